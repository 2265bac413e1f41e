//! Options for what the aircraft can do.

use artex_mission::{AircraftGroup, Settings};
use clap::Args;

use super::set;

const HEADING: &str = "Aircraft options (for every aircraft)";

#[derive(Debug, Args)]
pub struct FleetOptions {
    /// Greatest rate of climb [default: 3]
    #[arg(long, value_name = "M/S", help_heading = HEADING)]
    climb: Option<f64>,
    /// Usable flying time for each sortie [default: 20]
    #[arg(long, value_name = "MIN", help_heading = HEADING)]
    endurance: Option<f64>,
    /// The tightest turn; at 0 it stops and turns on the spot [default: 0]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    turn_radius: Option<f64>,
    /// What the spray tank holds [default: 20]
    #[arg(long, value_name = "L", help_heading = HEADING)]
    tank: Option<f64>,
    /// How many mission items the autopilot holds [default: 650]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    max_items: Option<u32>,
}

impl FleetOptions {
    /// With a `total`, the fleet is its first so many aircraft, with more of the last type if it is short.
    pub fn apply(&self, Settings { fleet, .. }: &mut Settings, total: Option<u32>) {
        if let Some(mut left) = total {
            if fleet.is_empty() {
                fleet.push(AircraftGroup::default());
            }
            let last = fleet.len() - 1;
            for (index, group) in fleet.iter_mut().enumerate() {
                group.count = if index == last { left } else { group.count.min(left) };
                left -= group.count;
            }
        }
        for AircraftGroup { profile, .. } in fleet {
            profile.max_mission_items = self.max_items.unwrap_or(profile.max_mission_items);
            set([
                (&mut profile.climb_m_s, self.climb),
                (&mut profile.endurance_s, self.endurance.map(|minutes| minutes * 60.0)),
                (&mut profile.turn_radius_m, self.turn_radius),
                (&mut profile.tank_l, self.tank),
            ]);
        }
    }
}
