//! Faults, wind, fence and ground, and what the autopilot does about them.

use artex_flight::wire::copter_mode::{BRAKE, LAND, LOITER, RTL};
use artex_mission::{TrackPoint, Wind};

use super::Autopilot;
use super::reports::Report;
use crate::battery::Level;
use crate::route::PAD_RADIUS_M;
use crate::world::keep;
use crate::{Fault, Truth, parameters};

const TRACK_STEP_S: f64 = 1.0;

impl Autopilot {
    /// Makes something go wrong from now on.
    pub fn inject(&mut self, fault: Fault) {
        match fault {
            Fault::BatterySag { percent } => self.battery.lose(percent),
            Fault::PilotTakesOver => self.enter(LOITER),
            _ if self.has(fault) => {}
            _ => self.faults.push(fault),
        }
        match fault {
            Fault::GpsLoss => self.fail_safe("Failsafe: position lost", Some(LAND)),
            Fault::CompassFailure => self.warn("Compass not healthy"),
            _ => {}
        }
        self.tell_health();
    }

    /// Ends a fault. The aircraft stays in whatever mode the fault put it in.
    pub fn repair(&mut self, fault: Fault) {
        self.faults.retain(|&other| other != fault);
        self.tell_health();
    }

    /// Changes the wind at once.
    pub fn set_wind(&mut self, wind: Wind) {
        self.setup.wind = wind;
        self.airframe.set_wind(wind);
        if self.flying {
            self.replan_in_place();
        }
        self.stream(Report::Wind);
    }

    /// What it has really done so far.
    pub fn truth(&self) -> &Truth {
        &self.truth
    }

    pub(super) fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    fn tell_health(&mut self) {
        [Report::Gps, Report::Battery].into_iter().for_each(|report| self.stream(report));
        self.announce();
    }

    /// Why its own checks fail, if they do.
    pub(super) fn pre_arm_fault(&self) -> Option<String> {
        let faults = [
            (self.truth.crash.is_some(), "Crashed"),
            (self.has(Fault::GpsLoss), "GPS 1: Bad fix"),
            (self.has(Fault::CompassFailure), "Compass not healthy"),
            (self.battery.level() != Level::Good, "Battery 1 low capacity failsafe"),
            (self.is_outside_fence(), "Vehicle outside fence"),
        ];
        let prefix = if self.is_px4() { "Preflight Fail" } else { "PreArm" };
        faults.iter().find(|(applies, _)| *applies).map(|(_, text)| format!("{prefix}: {text}"))
    }

    pub(super) fn here(&self) -> TrackPoint {
        let position = self.airframe.position();
        let (at, msl_m) = (self.lat_lon(position), self.origin_msl_m + position[2]);
        TrackPoint { lat: at.lat, lon: at.lon, msl_m, time_s: self.clock_s, work: self.payload.is_working() }
    }

    /// Adds the present point to the true track.
    pub(super) fn mark(&mut self) {
        if self.flying && self.truth.track.last().is_none_or(|last| last.time_s < self.clock_s) {
            let here = self.here();
            keep(&mut self.truth.track, here);
        }
    }

    /// Looks for trouble after a step of the flight.
    pub(super) fn watch(&mut self) {
        if self.truth.track.last().is_none_or(|last| self.clock_s - last.time_s >= TRACK_STEP_S) {
            self.mark();
        }
        let position @ [east, north, up] = self.airframe.position();
        let is_over_pad = (east - self.home[0]).hypot(north - self.home[1]) < PAD_RADIUS_M;
        let ground = self.setup.terrain.as_ref().filter(|_| !is_over_pad && !self.airframe.is_landing());
        let ground_msl_m = ground.and_then(|terrain| terrain.elevation_m(self.lat_lon(position)));
        if ground_msl_m.is_some_and(|ground_msl_m| self.origin_msl_m + up < ground_msl_m) {
            return self.crash("Crash: hit the ground");
        } else if self.battery.percent() <= 0.0 {
            return self.crash("Crash: battery empty");
        }
        self.watch_battery();
        let outside = self.is_outside_fence();
        if !std::mem::replace(&mut self.outside_fence, outside) && outside {
            self.truth.fence_breaches += 1;
            let action = match self.is_px4() {
                true => [(2.0, BRAKE), (3.0, RTL), (5.0, LAND)],
                false => [(4.0, BRAKE), (1.0, RTL), (2.0, LAND)],
            };
            let chosen = self.parameters.get(if self.is_px4() { "GF_ACTION" } else { "FENCE_ACTION" });
            self.fail_safe("Fence breached", action.iter().find(|(code, _)| *code == chosen).map(|&(_, mode)| mode));
        }
    }

    fn is_outside_fence(&self) -> bool {
        let [east, north, _] = self.airframe.position();
        !self.fence.allows([east, north]) && (self.is_px4() || self.parameters.get("FENCE_ENABLE") != 0.0)
    }

    fn watch_battery(&mut self) {
        let level = self.battery.level();
        if level <= self.failsafe {
            return;
        }
        self.failsafe = level;
        let (text, name) = match level {
            Level::Critical => ("Battery 1 is critical", parameters::CRITICAL_BATTERY_ACTION),
            _ => ("Battery 1 is low", parameters::LOW_BATTERY_ACTION),
        };
        let (name, lands) = if self.is_px4() { (parameters::PX4_BATTERY_ACTION, 2.0) } else { (name, 1.0) };
        let action = self.parameters.get(name);
        let lands = action == lands || (self.is_px4() && level == Level::Critical);
        self.fail_safe(text, (action != 0.0).then_some(if lands { LAND } else { RTL }));
    }

    /// A landing carries on through any failsafe.
    fn fail_safe(&mut self, text: &str, mode: Option<u32>) {
        self.warn(text);
        if let Some(mode) = mode.filter(|_| self.flying && self.mode != LAND && !self.airframe.is_landing()) {
            self.enter(mode);
            self.announce();
        }
    }

    fn crash(&mut self, text: &str) {
        self.mark();
        self.truth.crash = Some(self.here());
        self.airframe.wreck();
        self.flying = false;
        self.warn(text);
        self.stream(Report::Landed);
        self.disarm();
        self.tell_health();
    }
}
