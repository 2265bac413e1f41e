//! The ways in which a shape can be flown.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How a shape is flown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Pattern {
    /// Through the vertices in order.
    Waypoint,
    /// In circles around each vertex.
    Orbit(Orbit),
    /// Back and forth over an area.
    Scan(Scan),
    /// Along a line, on passes beside each other.
    Corridor(Corridor),
}

/// Circles around a place, with the camera on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Orbit {
    /// From the centre.
    pub radius_m: f64,
    /// Laps at each height.
    pub turns: f64,
    /// Above the ground at the centre, in the order flown. With none, the mission's altitude.
    pub heights_m: Vec<f64>,
    /// Where the camera aims, above the ground at the centre.
    pub target_height_m: f64,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { radius_m: 30.0, turns: 1.0, heights_m: Vec::new(), target_height_m: 0.0 }
    }
}

/// Parallel lines over an area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Scan {
    /// The lines' bearing, clockwise from north. Without one the planner picks the quickest.
    pub direction_deg: Option<f64>,
    /// Whether the area is flown again, at right angles.
    pub cross_hatch: bool,
    /// How far each line runs on beyond the edge, with the payload off.
    pub overshoot_m: f64,
    /// Without one, holes are skipped at survey height and are obstacles to low work.
    pub holes: Option<Holes>,
}

/// What a hole in an area means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Holes {
    /// It is overflown with the payload off.
    Skip,
    /// It is flown around.
    Obstacle,
}

/// A strip along a line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Corridor {
    /// Its width to the left, looking from the line's first vertex.
    pub left_m: f64,
    /// Its width to the right.
    pub right_m: f64,
    /// The height of the pylons and wires on the line.
    pub structure_height_m: f64,
}

impl Default for Corridor {
    fn default() -> Self {
        Self { left_m: 20.0, right_m: 20.0, structure_height_m: 0.0 }
    }
}
