//! How a mission is to be flown.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AircraftGroup, Needs, Payload};

/// Heights, speeds, fleet and limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Settings {
    /// Height of the work above the ground, where a vertex has none of its own.
    pub altitude_m: f64,
    /// Ground speed, at work and in transit.
    pub speed_m_s: f64,
    /// Distance between lines, where the payload does not set it.
    pub spacing_m: f64,
    /// What the work is for.
    pub payload: Payload,
    /// What an aircraft must carry to take part.
    pub needs: Needs,
    /// False for work that must not be done twice: after a lost flight its remainder waits for the
    /// worker's journal or an operator. Spraying is never repeated, whatever this says.
    pub repeatable: bool,
    /// The aircraft that share the work.
    pub fleet: Vec<AircraftGroup>,
    /// The wind to plan for.
    pub wind: Wind,
    /// What a plan may not break.
    pub limits: Limits,
    /// Where ground heights come from.
    pub ground: Ground,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            altitude_m: 60.0,
            speed_m_s: 10.0,
            spacing_m: 20.0,
            payload: Payload::None,
            needs: Needs::default(),
            repeatable: true,
            fleet: vec![AircraftGroup::default()],
            wind: Wind::default(),
            limits: Limits::default(),
            ground: Ground::Unknown,
        }
    }
}

impl Settings {
    /// How many aircraft the fleet has.
    pub fn aircraft(&self) -> u32 {
        self.fleet.iter().fold(0, |total, group| total.saturating_add(group.count))
    }
}

/// A steady wind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Wind {
    /// At the height of the work.
    pub speed_m_s: f64,
    /// Where it comes from, clockwise from north.
    pub from_deg: f64,
}

impl Wind {
    /// How much faster than in still air the battery runs down on a round trip at `speed_m_s`.
    ///
    /// Power is taken to grow with the cube of airspeed, to twice that of a hover at top speed, and
    /// the trip to be straight into the wind and back, which is the dearest.
    pub fn drain(&self, speed_m_s: f64, top_speed_m_s: f64) -> f64 {
        let power = |airspeed: f64| 1.0 + (airspeed.abs() / top_speed_m_s).min(1.0).powi(3);
        (f64::midpoint(power(speed_m_s + self.speed_m_s), power(speed_m_s - self.speed_m_s)) / power(speed_m_s))
            .max(1.0)
    }
}

/// What a plan may not break.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Limits {
    /// Greatest height above the ground.
    pub ceiling_m: f64,
    /// Least height above the ground, take-off and landing apart.
    pub clearance_m: f64,
    /// Least distance from a no-fly zone or the fence.
    pub zone_margin_m: f64,
    /// Least distance between airborne aircraft.
    pub separation_m: f64,
    /// Share of a full battery left on landing.
    pub reserve_percent: f64,
    /// The strongest wind to fly in.
    pub wind_m_s: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            ceiling_m: 120.0,
            clearance_m: 20.0,
            zone_margin_m: 10.0,
            separation_m: 15.0,
            reserve_percent: 25.0,
            wind_m_s: 10.0,
        }
    }
}

/// Where a mission's ground heights come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ground {
    /// Nobody has said, so the mission cannot be planned.
    Unknown,
    /// The user states that the ground is level with the launch site.
    Flat,
    /// Public elevation tiles, about 30 m fine, which the station fetches and keeps.
    Tiles,
    /// An elevation file that the station has stored.
    Elevation {
        /// The file's name, as the user knows it.
        name: String,
        /// SHA-256 of its content, in hexadecimal.
        digest: String,
    },
}
