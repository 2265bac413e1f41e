//! The simulator alone on a fake clock, and flown through a `Vehicle` in real time.

mod autopilot;
mod vehicle;

use artex_mission::{AircraftProfile, LatLon, LocalFrame};
use artex_sim::Config;

const HOME: LatLon = LatLon { lat: 47.25, lon: 8.5 };
const HOME_MSL_M: f64 = 410.0;

fn config(speedup: f64) -> Config {
    Config { home: HOME, home_msl_m: HOME_MSL_M, profile: AircraftProfile::default(), reserve_percent: 25.0, speedup }
}

fn place(east: f64, north: f64) -> LatLon {
    LocalFrame::new(HOME).to_lat_lon([east, north])
}
