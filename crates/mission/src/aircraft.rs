//! What an aircraft can do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Some aircraft of one type. A fleet is a list of these, and its aircraft are numbered through the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct AircraftGroup {
    /// The type, as the user calls it.
    pub name: String,
    /// How many there are.
    pub count: u32,
    /// What each can do.
    pub profile: AircraftProfile,
    /// What each carries, such as `rgb` or `thermal`.
    pub sensors: Vec<String>,
    /// The name of the launch site where they stand. Without one the planner chooses.
    pub site: Option<String>,
}

impl Default for AircraftGroup {
    fn default() -> Self {
        Self { name: String::new(), count: 1, profile: AircraftProfile::default(), sensors: Vec::new(), site: None }
    }
}

/// The performance of one type of multirotor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct AircraftProfile {
    /// Greatest ground speed.
    pub top_speed_m_s: f64,
    /// Horizontal acceleration and braking.
    pub acceleration_m_s2: f64,
    /// Greatest rate of climb.
    pub climb_m_s: f64,
    /// Greatest rate of descent.
    pub descent_m_s: f64,
    /// The tightest turn that it may be asked to fly; at 0 it stops and turns on the spot.
    pub turn_radius_m: f64,
    /// What its spray tank holds.
    pub tank_l: f64,
    /// Flying time from a full battery down to the reserve.
    pub endurance_s: f64,
    /// Time on the ground between two sorties.
    pub swap_s: f64,
    /// How many mission items its autopilot holds.
    pub max_mission_items: u32,
}

impl Default for AircraftProfile {
    fn default() -> Self {
        Self {
            top_speed_m_s: 20.0,
            acceleration_m_s2: 2.5,
            climb_m_s: 3.0,
            descent_m_s: 2.5,
            turn_radius_m: 0.0,
            tank_l: 20.0,
            endurance_s: 20.0 * 60.0,
            swap_s: 60.0,
            max_mission_items: 650,
        }
    }
}

impl AircraftProfile {
    /// Flying time from a full battery to an empty one.
    pub fn full_battery_s(&self, reserve_percent: f64) -> f64 {
        self.endurance_s / (1.0 - reserve_percent / 100.0)
    }
}
