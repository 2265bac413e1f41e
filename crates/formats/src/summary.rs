//! What a file holds, in figures.

use artex_mission::{Geometry, LocalFrame, Vertex};
use geographiclib_rs::{Geodesic, PolygonArea, Winding};
use serde::Serialize;
use ts_rs::TS;

/// Counts and geodesic sizes. The parts of a multi-geometry count one by one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Summary {
    /// Single places.
    pub points: usize,
    /// Paths, closed or not.
    pub lines: usize,
    /// Areas.
    pub polygons: usize,
    /// Inner rings of the areas.
    pub holes: usize,
    /// Positions that an autopilot's mission flies through. They are not also points or a line.
    pub waypoints: usize,
    /// West, south, east and north of all that is counted.
    pub bbox: Option<[f64; 4]>,
    /// Along the lines, or in an autopilot's mission through the waypoints.
    pub length_m: f64,
    /// Of the areas, less their holes.
    pub area_m2: f64,
}

impl Summary {
    /// The figures of some shapes.
    pub fn of_shapes<'a>(shapes: impl IntoIterator<Item = &'a Geometry>) -> Self {
        let earth = Geodesic::wgs84();
        let mut summary = Self::default();
        for shape in shapes {
            shape.vertices().for_each(|vertex| summary.include(vertex));
            match shape {
                Geometry::Point { .. } => summary.points += 1,
                Geometry::Line { vertices } => {
                    summary.lines += 1;
                    summary.length_m += length_m(vertices);
                }
                Geometry::Polygon(polygon) => {
                    summary.polygons += 1;
                    summary.holes += polygon.holes.len();
                    let holes_m2: f64 = polygon.holes.iter().map(|hole| area_m2(&earth, hole)).sum();
                    summary.area_m2 += area_m2(&earth, &polygon.outer) - holes_m2;
                }
            }
        }
        summary
    }

    /// An autopilot's mission: its routes, and the outlines from which they were worked out.
    pub(crate) fn of_waypoints(routes: &[Vec<Vertex>], outlines: &[Geometry]) -> Self {
        let mut summary = Self { length_m: 0.0, ..Self::of_shapes(outlines) };
        for route in routes {
            route.iter().for_each(|vertex| summary.include(vertex));
            summary.waypoints += route.len();
            summary.length_m += length_m(route);
        }
        summary
    }

    fn include(&mut self, &Vertex { lat, lon, .. }: &Vertex) {
        let [west, south, east, north] = self.bbox.unwrap_or([lon, lat, lon, lat]);
        self.bbox = Some([west.min(lon), south.min(lat), east.max(lon), north.max(lat)]);
    }
}

/// Within a few kilometres a flat frame is right to a part in a million, and far quicker than geodesics.
fn is_near(a: &Vertex, b: &Vertex) -> bool {
    (a.lat - b.lat).abs().max((a.lon - b.lon).abs()) < 0.05
}

pub(crate) fn length_m(path: &[Vertex]) -> f64 {
    let leg_m = |from: &Vertex, to: &Vertex| {
        if !is_near(from, to) {
            return from.position().distance_m(to.position());
        }
        let [east, north] = LocalFrame::new(from.position()).to_metres(to.position());
        east.hypot(north)
    };
    path.windows(2).map(|leg| leg_m(&leg[0], &leg[1])).sum()
}

fn area_m2(earth: &Geodesic, ring: &[Vertex]) -> f64 {
    let [first, _, _, ..] = ring else { return 0.0 };
    if ring.iter().all(|vertex| is_near(first, vertex)) {
        let frame = LocalFrame::new(first.position());
        let corners: Vec<[f64; 2]> = ring.iter().map(|vertex| frame.to_metres(vertex.position())).collect();
        // The closing edge ends at the origin, and so adds nothing.
        let twice_m2: f64 = corners.windows(2).map(|edge| edge[0][0] * edge[1][1] - edge[1][0] * edge[0][1]).sum();
        return twice_m2.abs() / 2.0;
    }
    let mut area = PolygonArea::new(earth, Winding::CounterClockwise);
    ring.iter().for_each(|vertex| area.add_point(vertex.lat, vertex.lon));
    let (_perimeter, signed_m2, _count) = area.compute(true);
    signed_m2.abs()
}
