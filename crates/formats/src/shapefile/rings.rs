//! Sorts a shapefile's rings into areas and their holes.

use artex_mission::{Geometry, Vertex};

use crate::error::{ReadError, Result};
use crate::import::polygon;

/// The steps that a whole file may take, since each hole is tried against each outline.
const MAX_STEPS: usize = 500_000_000;

#[derive(Default)]
pub(super) struct Nesting {
    steps: usize,
}

struct Outline {
    ring: Vec<Vertex>,
    south: f64,
    north: f64,
    holes: Vec<Vec<Vertex>>,
}

impl Nesting {
    /// Outlines run clockwise and holes the other way, in any order. A "hole" that lies in no outline
    /// is an outline drawn the wrong way round.
    pub fn polygons(&mut self, rings: Vec<Vec<Vertex>>) -> Result<Vec<Geometry>> {
        let mut rings: Vec<(f64, Vec<Vertex>)> = rings.into_iter().map(|ring| (signed_area(&ring), ring)).collect();
        // Largest first, so that a hole comes after its outline, and the last outline around it is the tightest.
        rings.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let mut outlines: Vec<Outline> = Vec::new();
        for (area, ring) in rings {
            match if area > 0.0 { self.owner(&mut outlines, &ring)? } else { None } {
                Some(owner) => owner.holes.push(ring),
                None => {
                    let latitudes = ring.iter().map(|vertex| vertex.lat);
                    let (south, north) = (latitudes.clone().fold(90.0, f64::min), latitudes.fold(-90.0, f64::max));
                    outlines.push(Outline { ring, south, north, holes: Vec::new() });
                }
            }
        }
        Ok(outlines.into_iter().map(|outline| polygon(outline.ring, outline.holes)).collect())
    }

    fn owner<'a>(&mut self, outlines: &'a mut [Outline], hole: &[Vertex]) -> Result<Option<&'a mut Outline>> {
        // A hole may touch its outline, so three of its vertices vote.
        let voters = [0, 1, 2].map(|third| &hole[third * hole.len() / 3]);
        for outline in outlines.iter_mut().rev() {
            let is_level = voters.iter().any(|voter| (outline.south..=outline.north).contains(&voter.lat));
            self.steps += if is_level { 3 * outline.ring.len() } else { 1 };
            if self.steps > MAX_STEPS {
                return Err(ReadError::new("it has too many holes to sort out; cut it down to the job's area"));
            }
            if is_level && voters.iter().filter(|voter| contains(&outline.ring, voter)).count() >= 2 {
                return Ok(Some(outline));
            }
        }
        Ok(None)
    }
}

fn edges(ring: &[Vertex]) -> impl Iterator<Item = (&Vertex, &Vertex)> {
    ring.iter().zip(ring.iter().cycle().skip(1))
}

/// In square degrees; positive anticlockwise.
fn signed_area(ring: &[Vertex]) -> f64 {
    edges(ring).map(|(a, b)| (a.lon - b.lon) * (a.lat + b.lat - 2.0 * ring[0].lat) / 2.0).sum()
}

fn contains(ring: &[Vertex], at: &Vertex) -> bool {
    let crosses = |(a, b): &(&Vertex, &Vertex)| {
        (a.lat > at.lat) != (b.lat > at.lat) && at.lon < a.lon + (b.lon - a.lon) * (at.lat - a.lat) / (b.lat - a.lat)
    };
    edges(ring).filter(crosses).count() % 2 == 1
}
