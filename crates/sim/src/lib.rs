//! A simulated autopilot that speaks MAVLink, in ArduCopter's or PX4's way.
//!
//! [`Autopilot`] is the whole simulator, with no I/O and no clock. A [`Simulator`] puts one on a link,
//! and is the handle by which to disturb and watch it.

mod airframe;
mod autopilot;
mod battery;
mod fence;
mod missions;
mod parameters;
mod route;
mod world;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use artex_flight::Link;
use artex_mission::{AircraftProfile, LatLon, Wind};
use tokio::time::{Instant, timeout};

pub use autopilot::Autopilot;
pub use world::{Fault, Setup, Truth};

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

/// Runs a [`Simulator`] with the default [`Setup`].
pub async fn run(config: Config, link: Link) {
    Simulator::new(config, Setup::default()).run(link).await;
}

/// A simulated aircraft on the real clock. Clones are handles on the same one.
#[derive(Clone, Debug)]
pub struct Simulator {
    autopilot: Arc<Mutex<Autopilot>>,
    booted: Instant,
}

impl Simulator {
    /// Boots it. Its time passes from now, on a link or not.
    pub fn new(config: Config, setup: Setup) -> Self {
        Self { autopilot: Arc::new(Mutex::new(Autopilot::with_setup(config, setup))), booted: Instant::now() }
    }

    /// Serves a link, until the future is dropped or an in-memory peer has gone. The aircraft flies on
    /// after that, and can be given another link.
    pub async fn run(&self, mut link: Link) {
        let interval = self.now().step_interval();
        loop {
            let heard = timeout(interval, link.receive()).await;
            let mut autopilot = self.now();
            match heard {
                Ok(Some((from, message))) => autopilot.handle_message(from, &message),
                Ok(None) => return,
                Err(_) => {}
            }
            link.send(autopilot.address(), autopilot.take_messages());
        }
    }

    /// Makes something go wrong from now on.
    pub fn inject(&self, fault: Fault) {
        self.now().inject(fault);
    }

    /// Ends a fault.
    pub fn repair(&self, fault: Fault) {
        self.now().repair(fault);
    }

    /// Changes the wind.
    pub fn set_wind(&self, wind: Wind) {
        self.now().set_wind(wind);
    }

    /// What it has really done so far.
    pub fn truth(&self) -> Truth {
        self.now().truth().clone()
    }

    /// The autopilot, flown on to the present.
    fn now(&self) -> MutexGuard<'_, Autopilot> {
        let mut autopilot = self.autopilot.lock().unwrap_or_else(PoisonError::into_inner);
        autopilot.step(self.booted.elapsed());
        autopilot
    }
}
