//! The simulator alone on a fake clock, and flown through a `Vehicle` in real time.
#![cfg(test)]

mod autopilot;
mod links;
mod peers;
mod sorties;
mod vehicle;

use artex_flight::Link;
use artex_mission::{AircraftProfile, LatLon, LocalFrame};
use artex_sim::Config;

const HOME: LatLon = LatLon { lat: 47.25, lon: 8.5 };
const HOME_MSL_M: f64 = 410.0;

fn config(speedup: f64) -> Config {
    Config { home: HOME, home_msl_m: HOME_MSL_M, profile: AircraftProfile::default(), reserve_percent: 25.0, speedup }
}

fn free_address() -> String {
    std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

async fn open(endpoint: &str) -> Link {
    Link::open(&endpoint.parse().unwrap()).await.unwrap()
}

fn place(east: f64, north: f64) -> LatLon {
    LocalFrame::new(HOME).to_lat_lon([east, north])
}
