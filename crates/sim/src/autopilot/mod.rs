//! The simulated autopilot: its state and its clock.

mod commands;
mod hazards;
mod mission;
mod payload;
mod reports;
mod streams;

use std::time::Duration;

use artex_flight::Firmware;
use artex_flight::wire::{Address, copter_mode, to_e7};
use artex_mission::{LatLon, LocalFrame};
use mavlink::dialects::common::MavMessage;

use self::payload::Payload;
use self::reports::Report;
use self::streams::Streams;
use crate::airframe::{Airframe, Vector};
use crate::battery::{Battery, Level};
use crate::fence::Fence;
use crate::missions::Missions;
use crate::parameters::Parameters;
use crate::route::DEFAULT_SPEED_M_S;
use crate::{Config, Fault, MAX_SPEEDUP, Setup, Truth};

/// The longest step of the physics, in simulated seconds.
const STEP_S: f64 = 0.1;
/// Real seconds for which it stays armed on the ground.
const IDLE_DISARM_S: f64 = 10.0;

/// A simulated aircraft. Feed it time and messages, and send on what it says.
#[derive(Debug)]
pub struct Autopilot {
    setup: Setup,
    frame: LocalFrame,
    origin_msl_m: f64,
    speedup: f64,
    /// Simulated seconds since boot.
    clock_s: f64,
    airframe: Airframe,
    battery: Battery,
    missions: Missions,
    parameters: Parameters,
    streams: Streams,
    outbox: Vec<MavMessage>,
    payload: Payload,
    fence: Fence,
    faults: Vec<Fault>,
    truth: Truth,

    /// In ArduCopter's numbers, whichever firmware it shows.
    mode: u32,
    /// The real time of arming, while armed.
    armed_at_s: Option<f64>,
    flying: bool,
    home: Vector,
    /// The current item. It outlasts uploads and flights.
    index: u16,
    complete: bool,
    mission_is_invalid: bool,
    /// Whether PX4's camera was on when it left the mission.
    was_photographing: bool,
    outside_fence: bool,
    mission_speed_m_s: f64,
    /// The worst battery level acted on in this flight.
    failsafe: Level,
}

impl Autopilot {
    /// Its address on the link, unless its setup gives another system id.
    pub const ADDRESS: Address = Address { system: 1, component: 1 };

    /// An aircraft with the default setup.
    pub fn new(config: Config) -> Self {
        Self::with_setup(config, Setup::default())
    }

    /// An aircraft that has just booted, disarmed and with a full battery.
    pub fn with_setup(config: Config, setup: Setup) -> Self {
        let battery = Battery::new(&config);
        let speedup = if config.speedup > 0.0 { config.speedup.min(MAX_SPEEDUP) } else { 1.0 };
        let mut autopilot = Self {
            frame: LocalFrame::new(config.home),
            origin_msl_m: config.home_msl_m,
            speedup,
            clock_s: 0.0,
            airframe: Airframe::new(config.profile),
            missions: Missions::new(setup.firmware, config.profile.max_mission_items),
            parameters: Parameters::new(&setup, &battery, [config.profile.climb_m_s, config.profile.descent_m_s]),
            battery,
            streams: Streams::new(speedup),
            outbox: Vec::new(),
            payload: Payload::default(),
            fence: Fence::default(),
            faults: Vec::new(),
            truth: Truth::default(),
            mode: copter_mode::STABILIZE,
            armed_at_s: None,
            flying: false,
            home: [0.0; 3],
            index: 0,
            complete: false,
            mission_is_invalid: false,
            was_photographing: false,
            outside_fence: false,
            mission_speed_m_s: DEFAULT_SPEED_M_S,
            failsafe: Level::Good,
            setup,
        };
        if autopilot.is_px4() {
            autopilot.mode = copter_mode::BRAKE;
            autopilot.streams.set_all(true);
        }
        autopilot.set_wind(autopilot.setup.wind);
        autopilot.set_home();
        autopilot
    }

    /// Its address on the link.
    pub fn address(&self) -> Address {
        Address { system: self.setup.system, ..Self::ADDRESS }
    }

    /// Flies on to a real time since boot, however far ahead that is.
    pub fn step(&mut self, since_boot: Duration) {
        let until_s = since_boot.as_secs_f64() * self.speedup;
        while self.clock_s < until_s {
            let next_s = self.send_due_reports(until_s).min(until_s);
            self.advance(next_s - self.clock_s);
        }
        self.outbox.extend(self.missions.handle_timeout(self.real_s()));
    }

    /// How often [`Self::step`] should be called for reports to flow evenly.
    pub fn step_interval(&self) -> Duration {
        Duration::from_secs_f64((0.5 / self.speedup).clamp(0.02, 0.1))
    }

    /// Takes a message from the link, at the time of the last step.
    pub fn handle_message(&mut self, from: Address, message: &MavMessage) {
        if !self.address().is_target_of(message) || self.has(Fault::RadioLoss) {
            return;
        }
        self.handle_request(from, message);
        self.outbox.extend(self.parameters.handle_message(message));
        self.outbox.extend(self.missions.handle_message(self.real_s(), from, message));
        self.follow_uploads();
    }

    /// The messages to send, in order.
    pub fn take_messages(&mut self) -> Vec<MavMessage> {
        let messages = std::mem::take(&mut self.outbox);
        if self.has(Fault::RadioLoss) { Vec::new() } else { messages }
    }

    fn real_s(&self) -> f64 {
        self.clock_s / self.speedup
    }

    fn is_px4(&self) -> bool {
        self.setup.firmware == Firmware::Px4
    }

    fn lat_lon(&self, [east, north, _]: Vector) -> LatLon {
        self.frame.to_lat_lon([east, north])
    }

    fn set_home(&mut self) {
        self.home = self.airframe.position();
        self.missions.set_home(to_e7(self.lat_lon(self.home)), self.origin_msl_m + self.home[2]);
    }

    /// Lets up to `most_s` pass, stopping early at the end of a leg.
    fn advance(&mut self, most_s: f64) {
        if self.flying {
            let from = self.airframe.position();
            let (taken_s, ended) = self.airframe.fly(most_s.min(STEP_S));
            self.clock_s += taken_s;
            self.battery.drain(taken_s * self.airframe.effort());
            let to = self.airframe.position();
            self.work((to[0] - from[0]).hypot(to[1] - from[1]), taken_s);
            if let Some(leg) = ended {
                self.end_leg(leg);
            }
            if self.flying {
                self.watch();
            }
            return;
        }
        self.clock_s += most_s;
        if let Some(armed_at_s) = self.armed_at_s {
            // This wait is the ground station's, which is not sped up.
            self.battery.drain(most_s / self.speedup);
            if self.real_s() - armed_at_s >= IDLE_DISARM_S {
                self.disarm();
            }
        } else if self.battery.rest(most_s) {
            self.stream(Report::Battery);
        }
    }

    fn disarm(&mut self) {
        self.armed_at_s = None;
        self.report(Report::Heartbeat);
    }
}
