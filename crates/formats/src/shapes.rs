//! Small pieces of geometry that several formats need.

use std::f64::consts::TAU;

use artex_mission::{LatLon, LocalFrame, Vertex};

pub(crate) const CIRCLE_CORNERS: u32 = 64;
/// Beyond this a flat frame no longer draws a circle.
pub(crate) const MAX_RADIUS_M: f64 = 100_000.0;

/// A ring whose corners are on a circle.
pub(crate) fn circle(centre: LatLon, radius_m: f64) -> Vec<Vertex> {
    let frame = LocalFrame::new(centre);
    let corner = |index| {
        let (east, north) = (TAU * f64::from(index) / f64::from(CIRCLE_CORNERS)).sin_cos();
        frame.to_lat_lon([east * radius_m, north * radius_m]).into()
    };
    (0..CIRCLE_CORNERS).map(corner).collect()
}

/// Clockwise from north, -180 to 180.
pub(crate) fn bearing_deg(from: LatLon, to: LatLon) -> f64 {
    let [east, north] = LocalFrame::new(from).to_metres(to);
    east.atan2(north).to_degrees()
}

/// The same direction, -180 to 180.
pub(crate) fn signed_deg(degrees: f64) -> f64 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}
