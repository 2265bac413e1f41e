//! The simulated autopilot: its clock, flight modes and failsafes.

mod commands;
mod reports;

use std::time::Duration;

use artex_flight::wire::{Address, copter_mode, to_e7};
use artex_mission::{LatLon, LocalFrame};
use mavlink::dialects::common::{MISSION_ITEM_REACHED_DATA, MavCmd, MavMessage, MissionState};

use self::reports::{Report, Streams};
use crate::airframe::{Airframe, Leg, Vector};
use crate::battery::{Battery, Level};
use crate::missions::Missions;
use crate::parameters::{self, Parameters};
use crate::route::{DEFAULT_SPEED_M_S, Route, is_navigation, speed_change};
use crate::{Config, MAX_SPEEDUP};

/// The longest step of the physics, in simulated seconds.
const STEP_S: f64 = 0.1;
/// Real seconds for which it stays armed on the ground.
const IDLE_DISARM_S: f64 = 10.0;

/// A simulated aircraft. Feed it time and messages, and send on what it says.
#[derive(Debug)]
pub struct Autopilot {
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

    mode: u32,
    /// The real time of arming, while armed.
    armed_at_s: Option<f64>,
    flying: bool,
    home: Vector,
    /// The current item. It outlasts uploads and flights.
    index: u16,
    complete: bool,
    mission_speed_m_s: f64,
    /// The worst battery level acted on in this flight.
    failsafe: Level,
}

impl Autopilot {
    /// Its address on the link.
    pub const ADDRESS: Address = Address { system: 1, component: 1 };

    /// An aircraft that has just booted, disarmed and with a full battery.
    pub fn new(config: Config) -> Self {
        let battery = Battery::new(&config);
        let speedup = if config.speedup > 0.0 { config.speedup.min(MAX_SPEEDUP) } else { 1.0 };
        let mut autopilot = Self {
            frame: LocalFrame::new(config.home),
            origin_msl_m: config.home_msl_m,
            speedup,
            clock_s: 0.0,
            airframe: Airframe::new(config.profile),
            missions: Missions::new(config.profile.max_mission_items),
            parameters: Parameters::new(&battery),
            battery,
            streams: Streams::new(speedup),
            outbox: Vec::new(),
            mode: copter_mode::STABILIZE,
            armed_at_s: None,
            flying: false,
            home: [0.0; 3],
            index: 0,
            complete: false,
            mission_speed_m_s: DEFAULT_SPEED_M_S,
            failsafe: Level::Good,
        };
        autopilot.set_home();
        autopilot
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
        if !Self::ADDRESS.is_target_of(message) {
            return;
        }
        self.handle_request(from, message);
        self.outbox.extend(self.parameters.handle_message(message));
        self.outbox.extend(self.missions.handle_message(self.real_s(), from, message));
        // A mission that no longer reaches the current item leaves the old path to be flown.
        if self.missions.take_changed() && self.is_flying_mission() && self.next_navigation(self.index).is_some() {
            self.replan_in_place();
        }
    }

    /// The messages to send, in order.
    pub fn take_messages(&mut self) -> Vec<MavMessage> {
        std::mem::take(&mut self.outbox)
    }

    fn real_s(&self) -> f64 {
        self.clock_s / self.speedup
    }

    fn is_flying_mission(&self) -> bool {
        self.flying && self.mode == copter_mode::AUTO
    }

    fn mission_state(&self) -> MissionState {
        match () {
            () if self.missions.items().len() < 2 => MissionState::MISSION_STATE_NO_MISSION,
            () if self.complete => MissionState::MISSION_STATE_COMPLETE,
            () if !self.is_flying_mission() => MissionState::MISSION_STATE_NOT_STARTED,
            () if self.airframe.paused => MissionState::MISSION_STATE_PAUSED,
            () => MissionState::MISSION_STATE_ACTIVE,
        }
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
            let (taken_s, ended) = self.airframe.fly(most_s.min(STEP_S));
            self.clock_s += taken_s;
            self.battery.drain(taken_s);
            if let Some(leg) = ended {
                self.end_leg(leg);
            }
            self.watch_battery();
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

    fn end_leg(&mut self, leg: Leg) {
        self.stream(Report::Position);
        if leg.lands {
            self.flying = false;
            self.stream(Report::Battery);
            self.stream(Report::Landed);
        }
        if let Some(seq) = leg.item {
            self.outbox.push(MavMessage::MISSION_ITEM_REACHED(MISSION_ITEM_REACHED_DATA { seq }));
            self.complete = leg.lands || !self.begin_item(seq.saturating_add(1));
            self.stream(Report::Mission);
        }
        if leg.lands {
            self.disarm();
            self.stream(Report::Position);
        }
    }

    fn next_navigation(&self, from: u16) -> Option<u16> {
        self.missions.items().iter().skip(from.max(1).into()).find(|item| is_navigation(item)).map(|item| item.seq)
    }

    /// Runs the instant items from `from` on, and makes the one after them current, if there is one.
    fn begin_item(&mut self, from: u16) -> bool {
        for item in self.missions.items().iter().skip(from.max(1).into()) {
            if is_navigation(item) {
                self.index = item.seq;
                return true;
            } else if item.command == MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST {
                self.parameters.set(parameters::PHOTO_EVERY_M, item.param1);
            } else if let Some(speed_m_s) = speed_change(item.command, item.param1, item.param2) {
                self.mission_speed_m_s = speed_m_s;
            }
        }
        false
    }

    fn watch_battery(&mut self) {
        let level = self.battery.level();
        if level <= self.failsafe {
            return;
        }
        self.failsafe = level;
        let (text, action) = match level {
            Level::Critical => ("Battery 1 is critical", parameters::CRITICAL_BATTERY_ACTION),
            _ => ("Battery 1 is low", parameters::LOW_BATTERY_ACTION),
        };
        self.warn(text);
        let action = self.parameters.get(action);
        if self.flying && action != 0.0 && self.mode != copter_mode::LAND && !self.airframe.is_landing() {
            self.enter(if action == 1.0 { copter_mode::LAND } else { copter_mode::RTL });
            self.announce();
        }
    }

    fn disarm(&mut self) {
        self.armed_at_s = None;
        self.report(Report::Heartbeat);
    }

    fn enter(&mut self, mode: u32) {
        if std::mem::replace(&mut self.mode, mode) != mode && self.flying {
            self.replan();
        }
    }

    fn replan_in_place(&mut self) {
        let paused = self.airframe.paused;
        self.replan();
        self.airframe.paused = paused;
    }

    /// Gives the airframe the path that the mode calls for. Modes with none hover.
    fn replan(&mut self) {
        let mut route = Route {
            frame: self.frame,
            origin_msl_m: self.origin_msl_m,
            home: self.home,
            return_height_m: self.parameters.get(parameters::RETURN_HEIGHT_CM) / 100.0,
            speed_m_s: self.mission_speed_m_s,
            end: self.airframe.stopping_point(),
            legs: Vec::new(),
        };
        match self.mode {
            copter_mode::AUTO if !self.complete => {
                route.fly_items(self.missions.items().get(self.index.max(1).into()..).unwrap_or_default());
            }
            copter_mode::RTL => route.return_home(),
            copter_mode::LAND => route.land(),
            _ => {}
        }
        self.airframe.follow(route.legs);
    }
}
