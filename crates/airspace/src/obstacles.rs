//! No-fly zones and fences, laid out on the plane.

use std::cell::OnceCell;

use artex_mission::{Geometry, LocalFrame, Vertex};

use crate::router::{self, Corner};
use crate::{Segments, Xy};

/// Built paths keep this much more than the margin, so that rounding never takes them inside it.
const SPARE_M: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// A point or a line, which has no inside.
    Thin,
    Zone,
    Fence,
}

/// Where an aircraft may not be, at any height: near or in a zone, and near or outside any fence.
#[derive(Debug)]
pub struct Obstacles {
    edges: Segments,
    /// For each edge, the index of its shape in `kinds`.
    owners: Vec<usize>,
    kinds: Vec<Kind>,
    /// Each vertex between its two neighbours.
    bends: Vec<[Xy; 3]>,
    margin_m: f64,
    corners: OnceCell<Vec<Corner>>,
}

impl Obstacles {
    /// Lays the shapes out in `frame`. They must be on its side of the globe.
    pub fn new(frame: &LocalFrame, zones: &[Geometry], fences: &[Geometry], margin_m: f64) -> Self {
        let (mut edges, mut owners, mut kinds, mut bends) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let shapes = zones.iter().map(|zone| (zone, Kind::Zone)).chain(fences.iter().map(|fence| (fence, Kind::Fence)));
        for (shape, kind) in shapes {
            let (outlines, closed): (Vec<&[Vertex]>, bool) = match shape {
                Geometry::Point { at } => (vec![std::slice::from_ref(at)], false),
                Geometry::Line { vertices } => (vec![vertices], false),
                Geometry::Polygon(area) => {
                    ([&area.outer].into_iter().chain(&area.holes).map(|r| &r[..]).collect(), true)
                }
            };
            for outline in outlines {
                let mut points: Vec<Xy> = outline.iter().map(|vertex| Xy::of(frame, vertex.position())).collect();
                points.dedup();
                if closed && points.len() > 1 && points.first() == points.last() {
                    points.pop();
                }
                let count = points.len();
                for (index, &point) in points.iter().enumerate() {
                    let (mut before, mut after) = (points[(index + count - 1) % count], points[(index + 1) % count]);
                    // A path doubles back around the end of a line.
                    if !closed && index == 0 {
                        before = after;
                    }
                    if !closed && index + 1 == count {
                        after = before;
                    }
                    bends.push([before, point, after]);
                    edges.push([point, after]);
                }
            }
            owners.resize(edges.len(), kinds.len());
            kinds.push(if closed || kind == Kind::Fence { kind } else { Kind::Thin });
        }
        Self { edges: Segments::new(edges), owners, kinds, bends, margin_m, corners: OnceCell::new() }
    }

    /// Whether there is nothing to avoid.
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Whether a path may pass through `point`.
    pub fn is_free(&self, point: Xy) -> bool {
        self.is_clear(point, point) && self.is_on_open_side(point)
    }

    /// Whether a path that has reached `from` may go straight on to `to`.
    pub fn is_clear(&self, from: Xy, to: Xy) -> bool {
        self.edges.within([from, to], self.margin_m + SPARE_M).is_none()
    }

    /// The shortest way between two free points, both included, or `None` if one is walled in.
    pub fn way(&self, from: Xy, to: Xy) -> Option<Vec<Xy>> {
        if self.is_clear(from, to) {
            return Some(vec![from, to]);
        }
        let corners = self.corners.get_or_init(|| {
            let all = self.bends.iter().flat_map(|bend| Corner::around(*bend, self.margin_m + 2.0 * SPARE_M));
            all.filter(|corner| self.is_free(corner.at)).collect()
        });
        router::shortest(corners, from, to, |a, b| self.is_clear(a, b))
    }

    /// The parts of a straight line that may be flown, in order.
    pub fn free_parts(&self, from: Xy, to: Xy) -> Vec<[Xy; 2]> {
        let (radius, length, along) = (self.margin_m + 2.0 * SPARE_M, from.distance(to), (to - from).unit());
        let mut shut = vec![[length, f64::INFINITY]];
        self.edges.last_near([from, to], radius, |_, edge| {
            shut.extend(from.stretch_within(along, edge, radius));
            false
        });
        shut.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut parts, mut start) = (Vec::new(), 0.0);
        for [low, high] in shut {
            if low > start && self.is_on_open_side(from + along * f64::midpoint(start, low)) {
                parts.push([from + along * start, from + along * low]);
            }
            start = high.max(start);
        }
        parts
    }

    /// Where a leg breaks the margin, and whether it is a fence's. Unlike [`Self::is_clear`] it allows
    /// the margin itself, and looks at the inside of shapes as well as their edges.
    pub(crate) fn breach(&self, leg: [Xy; 2]) -> Option<(Xy, bool)> {
        let Some(index) = self.edges.within(leg, (self.margin_m - 0.005).max(0.005)) else {
            return self.excluded_by(leg[0]).map(|kind| (leg[0], kind == Kind::Fence));
        };
        let edge = self.edges.all()[index];
        let place = Xy::crossing(leg, edge).unwrap_or_else(|| edge[0].nearest_on(leg).nearest_on(edge).nearest_on(leg));
        Some((place, self.kinds[self.owners[index]] == Kind::Fence))
    }

    fn is_on_open_side(&self, point: Xy) -> bool {
        self.excluded_by(point).is_none()
    }

    fn excluded_by(&self, point: Xy) -> Option<Kind> {
        if self.is_empty() {
            return None;
        }
        let mut inside = vec![false; self.kinds.len()];
        for edge in self.edges.east_of(point) {
            inside[self.owners[edge]] ^= true;
        }
        let mut shapes = self.kinds.iter().copied().zip(inside);
        shapes.find(|shape| matches!(shape, (Kind::Zone, true) | (Kind::Fence, false))).map(|(kind, _)| kind)
    }
}
