//! What an aircraft can do.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The performance of one type of multirotor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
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
