//! A simulated autopilot that speaks MAVLink, in ArduCopter's way.
//!
//! [`Autopilot`] is the whole simulator, with no I/O and no clock. [`run`] puts one on a link.

mod airframe;
mod autopilot;
mod battery;
mod missions;
mod parameters;
mod route;

use artex_flight::Link;
use artex_mission::{AircraftProfile, LatLon};
use tokio::time::{Instant, timeout};

pub use autopilot::Autopilot;

/// The most simulated seconds that may pass in one real second.
pub const MAX_SPEEDUP: f64 = 200.0;

/// One simulated aircraft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Config {
    /// Where it stands at first.
    pub home: LatLon,
    /// The height of the ground there, above sea level.
    pub home_msl_m: f64,
    /// How it flies.
    pub profile: AircraftProfile,
    /// A full battery lasts `profile.full_battery_s(reserve_percent)`, and below this charge the aircraft returns.
    pub reserve_percent: f64,
    /// Simulated seconds per real second, held to at most [`MAX_SPEEDUP`]. Anything not above zero counts as 1.
    pub speedup: f64,
}

/// Flies a simulated aircraft on a link, until the future is dropped or an in-memory peer has gone.
pub async fn run(config: Config, mut link: Link) {
    let mut autopilot = Autopilot::new(config);
    let booted = Instant::now();
    loop {
        let heard = timeout(autopilot.step_interval(), link.receive()).await;
        autopilot.step(booted.elapsed());
        match heard {
            Ok(Some((from, message))) => autopilot.handle_message(from, &message),
            Ok(None) => return,
            Err(_) => {}
        }
        link.send(Autopilot::ADDRESS, autopilot.take_messages());
    }
}
