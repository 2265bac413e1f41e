//! Masts, woods and wires, which a path may pass over.

use artex_mission::{Geometry, LocalFrame, Obstacle, Vertex};

use crate::{Segments, Xy};

#[derive(Debug)]
struct Shape {
    height_m: f64,
    /// Its radius and the margin.
    reach_m: f64,
    is_area: bool,
}

/// Obstacles with heights, laid out on the plane.
#[derive(Debug)]
pub struct Structures {
    edges: Segments,
    /// For each edge, the index of its shape, and its top above sea level at both ends.
    spans: Vec<(usize, Option<[f64; 2]>)>,
    shapes: Vec<Shape>,
    margin_m: f64,
    most_reach_m: f64,
}

impl Structures {
    /// Lays the obstacles out in `frame`.
    pub fn new<'a>(frame: &LocalFrame, obstacles: impl IntoIterator<Item = &'a Obstacle>, margin_m: f64) -> Self {
        let (mut edges, mut spans, mut shapes) = (Vec::new(), Vec::new(), Vec::new());
        let place = |vertex: &Vertex| Xy::of(frame, vertex.position());
        for obstacle in obstacles {
            if let Geometry::Polygon(area) = &obstacle.shape {
                for ring in [&area.outer].into_iter().chain(&area.holes) {
                    edges.extend(Segments::ring_edges(&ring.iter().map(place).collect::<Vec<_>>()));
                }
                spans.resize(edges.len(), (shapes.len(), None));
            } else {
                let points: Vec<Xy> = obstacle.shape.vertices().map(place).collect();
                for end in 0..points.len() {
                    let ends = [end.saturating_sub(1), end];
                    let [first, second] = ends.map(|end| obstacle.tops_msl_m.get(end).copied().flatten());
                    edges.push(ends.map(|end| points[end]));
                    spans.push((shapes.len(), first.or(second).zip(second.or(first)).map(Into::into)));
                }
            }
            let is_area = matches!(obstacle.shape, Geometry::Polygon(_));
            shapes.push(Shape { height_m: obstacle.height_m, reach_m: obstacle.radius_m + margin_m, is_area });
        }
        let most_reach_m = shapes.iter().map(|shape| shape.reach_m).fold(0.0, f64::max);
        Self { edges: Segments::new(edges), spans, shapes, margin_m, most_reach_m }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// Whether any of them comes within its margin, and `beyond_m` more, of `leg`.
    pub fn is_near(&self, leg: [Xy; 2], beyond_m: f64) -> bool {
        self.floor_m(leg, beyond_m, 0.0).is_finite()
    }

    /// The least height above sea level that keeps the margin above all that is near `leg`, over
    /// ground no higher than `ground_m`. Minus infinity if nothing is near.
    pub fn floor_m(&self, leg: [Xy; 2], beyond_m: f64, ground_m: f64) -> f64 {
        let mut top_m = f64::NEG_INFINITY;
        if self.is_empty() {
            return top_m;
        }
        self.edges.last_near(leg, self.most_reach_m + beyond_m, |index, edge @ [a, b]| {
            let (shape, tops) = (&self.shapes[self.spans[index].0], self.spans[index].1);
            if Xy::gap(leg, edge) < shape.reach_m + beyond_m {
                top_m = top_m.max(ground_m + shape.height_m);
                // A wire runs from top to top, however deep the valley under it.
                if let Some([a_m, b_m]) = tops {
                    let shares = leg.map(|end| a.distance(end.nearest_on(edge)) / a.distance(b).max(1e-9));
                    top_m = shares.iter().fold(top_m, |top_m, share| top_m.max(a_m + (b_m - a_m) * share));
                }
            }
            false
        });
        // The edges of one shape are crossed one after another.
        for crossed in self.edges.east_of(leg[0]).chunk_by(|a, b| self.spans[*a].0 == self.spans[*b].0) {
            let shape = &self.shapes[self.spans[crossed[0]].0];
            if shape.is_area && crossed.len() % 2 == 1 {
                top_m = top_m.max(ground_m + shape.height_m);
            }
        }
        top_m + self.margin_m
    }
}
