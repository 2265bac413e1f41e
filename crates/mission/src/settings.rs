//! How a mission is to be flown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::AircraftProfile;

/// Heights, speeds, fleet and limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    /// Height of the work above the ground, where a vertex has none of its own.
    pub altitude_m: f64,
    /// Ground speed, at work and in transit.
    pub speed_m_s: f64,
    /// Distance between scan lines.
    pub spacing_m: f64,
    /// Distance between photos on work legs. Without one the camera is not triggered.
    pub photo_every_m: Option<f64>,
    /// False for work that must not be done twice: after a lost flight its remainder waits for the
    /// worker's journal or an operator.
    pub repeatable: bool,
    /// How many aircraft share the work.
    pub aircraft: u32,
    /// What each of them can do.
    pub profile: AircraftProfile,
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
            photo_every_m: None,
            repeatable: true,
            aircraft: 1,
            profile: AircraftProfile::default(),
            limits: Limits::default(),
            ground: Ground::Unknown,
        }
    }
}

/// What a plan may not break.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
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
}

impl Default for Limits {
    fn default() -> Self {
        Self { ceiling_m: 120.0, clearance_m: 20.0, zone_margin_m: 10.0, separation_m: 15.0, reserve_percent: 25.0 }
    }
}

/// Where a mission's ground heights come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ground {
    /// Nobody has said, so the mission cannot be planned.
    Unknown,
    /// The user states that the ground is level with the launch site.
    Flat,
    /// An elevation file that the station has stored.
    Elevation {
        /// The file's name, as the user knows it.
        name: String,
        /// SHA-256 of its content, in hexadecimal.
        digest: String,
    },
}
