//! Keeping aircraft apart in space, whatever the time.

use artex_mission::{Flight, LatLon};

use crate::{Airspace, Node, Segments, rough_distance_m};

/// An airborne aircraft.
#[derive(Clone, Debug, PartialEq)]
pub struct Traffic {
    /// What it is flying.
    pub flight: Flight,
    /// The index of the point that it is heading for. It may still occupy its path from the point before.
    pub next_point: usize,
}

/// The air that a path takes up.
#[derive(Clone, Debug)]
pub struct Occupied {
    legs: Segments,
    heights: Vec<[f64; 2]>,
}

impl Occupied {
    /// The air along `path`.
    pub fn along(path: &[Node]) -> Self {
        let (legs, heights) = legs(path).map(|[a, b]| ([a.at, b.at], [a.msl_m, b.msl_m])).unzip();
        Self { legs: Segments::new(legs), heights }
    }

    /// Whether `path` comes nearer than `separation_m`.
    pub fn conflicts(&self, path: &[Node], separation_m: f64) -> bool {
        legs(path).any(|leg| self.last_leg_near(leg, separation_m).is_some())
    }

    /// The last of its own legs that `path` comes nearer to than `separation_m`.
    pub fn last_conflict(&self, path: &[Node], separation_m: f64) -> Option<usize> {
        legs(path).filter_map(|leg| self.last_leg_near(leg, separation_m)).max()
    }

    fn last_leg_near(&self, [a, b]: [&Node; 2], separation_m: f64) -> Option<usize> {
        // Lines laid exactly a separation apart must pass, however they are rounded.
        let least = separation_m - 0.005;
        let (bottom, top) = (a.msl_m.min(b.msl_m) - least, a.msl_m.max(b.msl_m) + least);
        self.legs.last_near([a.at, b.at], least, |index, [c, d]| {
            let [c_m, d_m] = self.heights[index];
            let own = [a, b].map(|node| [node.at.x, node.at.y, node.msl_m]);
            c_m.max(d_m) > bottom && c_m.min(d_m) < top && gap(own, [[c.x, c.y, c_m], [d.x, d.y, d_m]]) < least
        })
    }
}

impl Traffic {
    /// What it may still occupy, as seen from `pad`; `None` if it is too far away to matter.
    pub(crate) fn occupied(&self, space: &Airspace, pad: LatLon, pad_msl_m: f64) -> Option<Occupied> {
        const BEYOND_ANY_FLIGHT_M: f64 = 1_000_000.0;
        let points = &self.flight.points;
        let its_pad = points.first()?.at;
        if rough_distance_m(pad, its_pad.position()) > BEYOND_ANY_FLIGHT_M {
            return None;
        }
        // Ground stated to be flat is placed at sea level, so a job with elevation data and one
        // without have different zeros. Matching the ground at its pad brings them together.
        let is_own_flat = space.ground.resolution_m().is_none();
        let shift_m = if is_own_flat || its_pad.msl_m == 0.0 {
            space.ground.elevation_m(its_pad.position()).unwrap_or(pad_msl_m) - its_pad.msl_m
        } else {
            0.0
        };
        let ahead = points[self.next_point.clamp(1, points.len()) - 1..].iter();
        let shifted = |node: Node| Node { msl_m: node.msl_m + shift_m, ..node };
        Some(Occupied::along(&ahead.map(|point| shifted(Node::of(&space.frame, &point.at))).collect::<Vec<_>>()))
    }
}

/// The legs of a path; a lone point counts as one.
fn legs(path: &[Node]) -> impl Iterator<Item = [&Node; 2]> {
    path.iter().zip(path.iter().skip(usize::from(path.len() > 1))).map(|(a, b)| [a, b])
}

/// The least distance between two segments in space.
fn gap([p, p_end]: [[f64; 3]; 2], [q, q_end]: [[f64; 3]; 2]) -> f64 {
    let minus = |a: [f64; 3], b: [f64; 3]| [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let share = |part: f64, whole: f64| if whole > 1e-12 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
    let (u, v, w) = (minus(p_end, p), minus(q_end, q), minus(p, q));
    let (uu, uv, vv, uw, vw) = (dot(u, u), dot(u, v), dot(v, v), dot(u, w), dot(v, w));
    // The nearest point of the first to the second's line, then of each to the other in turn.
    let s = share(uv * vw - vv * uw, uu * vv - uv * uv);
    let t = share(uv * s + vw, vv);
    let s = share(uv * t - uw, uu);
    let between = [0, 1, 2].map(|axis| w[axis] + s * u[axis] - t * v[axis]);
    dot(between, between).sqrt()
}
