//! Fences and rally points as mission items.

use std::f64::consts::TAU;

use artex_mission::{Flight, LatLon, LocalFrame};
use mavlink::dialects::common::{MavCmd, MavFrame, MavMissionType};

use super::is_place;
use super::item::{Item, place};
use crate::Error;

/// Enough to hug a flight, and few enough to leave most of ArduPilot's 70 fence items for zones.
const SIDES: u32 = 12;
/// ArduPilot counts a polygon's corners in a byte.
const MOST_CORNERS: usize = 255;

/// Limits that the autopilot enforces by itself. The default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fence {
    /// The aircraft must be inside every one of these.
    pub keep_in: Vec<Area>,
    /// And outside all of these.
    pub keep_out: Vec<Area>,
}

/// A part of a [`Fence`], at every height.
#[derive(Clone, Debug, PartialEq)]
pub enum Area {
    /// From 3 to 255 corners, without repeating the first.
    Polygon(Vec<LatLon>),
    /// A centre, and a radius in metres.
    Circle(LatLon, f64),
}

/// A place where the autopilot's own return may end instead of at home.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RallyPoint {
    /// Where it is.
    pub at: LatLon,
    /// The height at which to approach it, rounded up to a metre.
    pub above_home_m: f64,
}

impl Fence {
    /// Keeps the aircraft within a margin of a flight's outline. It is convex, so a straight return stays inside.
    pub fn around(flight: &Flight, margin_m: f64) -> Self {
        let frame = LocalFrame::new(flight.points.first().map(|pad| pad.at.position()).unwrap_or_default());
        let points: Vec<_> = flight.points.iter().map(|point| frame.to_metres(point.at.position())).collect();
        // Each side is a line, given by its outward direction and its distance from the pad.
        let side = |index: u32| {
            let (north, east) = (TAU * f64::from(index) / f64::from(SIDES)).sin_cos();
            (east, north, points.iter().map(|[x, y]| x * east + y * north).fold(0.0, f64::max) + margin_m)
        };
        let corners = (0..SIDES).map(|index| {
            let ((a, b, p), (c, d, q)) = (side(index), side(index + 1));
            frame.to_lat_lon([p * d - q * b, a * q - c * p].map(|part| part / (a * d - b * c)))
        });
        Self { keep_in: vec![Area::Polygon(corners.collect())], keep_out: Vec::new() }
    }

    pub(crate) fn items(&self) -> Result<Vec<Item>, Error> {
        use MavCmd::*;
        let kinds = [
            (&self.keep_in, MAV_CMD_NAV_FENCE_POLYGON_VERTEX_INCLUSION, MAV_CMD_NAV_FENCE_CIRCLE_INCLUSION),
            (&self.keep_out, MAV_CMD_NAV_FENCE_POLYGON_VERTEX_EXCLUSION, MAV_CMD_NAV_FENCE_CIRCLE_EXCLUSION),
        ];
        let mut items = Vec::new();
        for (areas, corner, circle) in kinds {
            for area in areas {
                let (command, places, param1, is_sound) = match area {
                    Area::Polygon(all) => (corner, &all[..], all.len() as f32, (3..=MOST_CORNERS).contains(&all.len())),
                    Area::Circle(at, radius_m) => (circle, &[*at][..], *radius_m as f32, *radius_m > 0.0),
                };
                if !is_sound || !places.iter().all(|&at| is_place(at, param1.into())) {
                    return Err(Error::InvalidFlight("its fence needs polygons of 3 to 255 corners, or circles"));
                }
                let frame = MavFrame::MAV_FRAME_GLOBAL;
                items.extend(places.iter().map(|&at| Item { frame, param1, ..place(command, at, 0.0) }));
            }
        }
        numbered(items, MavMissionType::MAV_MISSION_TYPE_FENCE)
    }
}

pub(crate) fn rally_items(points: &[RallyPoint]) -> Result<Vec<Item>, Error> {
    if !points.iter().all(|point| is_place(point.at, point.above_home_m)) {
        return Err(Error::InvalidFlight("one of its rally points is not a position"));
    }
    let items = points.iter().map(|point| place(MavCmd::MAV_CMD_NAV_RALLY_POINT, point.at, point.above_home_m.ceil()));
    numbered(items.collect(), MavMissionType::MAV_MISSION_TYPE_RALLY)
}

fn numbered(items: Vec<Item>, mission_type: MavMissionType) -> Result<Vec<Item>, Error> {
    let count = u16::try_from(items.len()).map_err(|_| Error::InvalidFlight("it needs more than 65,535 items"))?;
    Ok((0..count).zip(items).map(|(seq, item)| Item { seq, mission_type, ..item }).collect())
}
