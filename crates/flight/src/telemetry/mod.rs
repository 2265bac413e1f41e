//! The aircraft's state, pieced together from what its autopilot streams.

mod extras;
mod replay;
mod state;
mod streams;

use std::time::Instant;

use mavlink::Message;
use mavlink::dialects::common::{
    EstimatorStatusFlags, GLOBAL_POSITION_INT_DATA, GpsFixType, HEARTBEAT_DATA, MISSION_CURRENT_DATA, MavLandedState,
    MavMessage, MissionState,
};

use self::extras::Extras;
pub use self::replay::replay;
pub use self::state::{Notice, State};
use self::streams::{LAPSE, Streams};
use crate::firmware::{is_armed, is_autopilot};
use crate::wire::{Address, from_e7};
use crate::{Firmware, Mode};

#[derive(Clone, Debug, Default)]
pub(crate) struct Telemetry {
    /// The first autopilot heard.
    pub autopilot: Option<Address>,
    pub extras: Extras,
    pub heartbeat: Option<HEARTBEAT_DATA>,
    heard_at: Option<Instant>,
    position: Option<GLOBAL_POSITION_INT_DATA>,
    boot_ms: u64,
    has_fix: bool,
    battery_percent: Option<f64>,
    on_ground: Option<bool>,
    mission: Option<MISSION_CURRENT_DATA>,
    /// ArduCopter disarms inside a final landing item and resets, without ever reporting completion.
    flew_last_item: bool,
    taken_over: bool,
    /// The receiver has a fix well before the autopilot trusts it.
    estimate_is_bad: bool,
    streams: Streams,
}

impl Telemetry {
    /// Takes any message on the link. `None` if it is not from our autopilot to us, and otherwise
    /// whether it is news for the flown track.
    pub fn hear(&mut self, now: Instant, from: Address, message: &MavMessage) -> Option<bool> {
        if matches!(message, MavMessage::HEARTBEAT(heartbeat) if is_autopilot(heartbeat)) {
            self.autopilot.get_or_insert(from);
        }
        let autopilot = self.autopilot.filter(|_| Address::GROUND_STATION.is_target_of(message))?;
        if from != autopilot && from.system == autopilot.system {
            self.extras.handle_accessory(message);
        }
        (from == autopilot).then(|| self.handle_message(now, message))
    }

    fn handle_message(&mut self, now: Instant, message: &MavMessage) -> bool {
        let milestones = |state: State| (state.item, state.armed, state.on_ground, state.mode, state.mission_complete);
        let before = self.state().map(milestones);
        if self.heard_at.replace(now).is_some_and(|last| now - last > LAPSE) {
            self.streams = Streams::default();
        }
        self.streams.heard(now, message.message_id());
        self.extras.handle_message(now, message);
        match message {
            MavMessage::HEARTBEAT(heartbeat) => self.handle_heartbeat(heartbeat),
            MavMessage::GLOBAL_POSITION_INT(position) => {
                self.handle_position(position);
                return true;
            }
            MavMessage::GPS_RAW_INT(gps) => self.has_fix = gps.fix_type as u8 >= GpsFixType::GPS_FIX_TYPE_3D_FIX as u8,
            MavMessage::ESTIMATOR_STATUS(estimator) => {
                let absolute =
                    EstimatorStatusFlags::ESTIMATOR_POS_HORIZ_ABS | EstimatorStatusFlags::ESTIMATOR_PRED_POS_HORIZ_ABS;
                self.estimate_is_bad = !estimator.flags.intersects(absolute);
            }
            MavMessage::SYS_STATUS(status) => {
                self.battery_percent = (status.battery_remaining >= 0).then(|| status.battery_remaining.into());
            }
            MavMessage::EXTENDED_SYS_STATE(extended) => {
                self.on_ground = (extended.landed_state != MavLandedState::MAV_LANDED_STATE_UNDEFINED)
                    .then_some(extended.landed_state == MavLandedState::MAV_LANDED_STATE_ON_GROUND);
            }
            MavMessage::MISSION_CURRENT(mission) => {
                let flying_mission = self.heartbeat.as_ref().is_some_and(|heartbeat| {
                    Firmware::of(heartbeat) == Ok(Firmware::ArduPilot) && is_flying_mission(heartbeat)
                });
                // ArduPilot's total leaves out home, so it is also the last index.
                self.flew_last_item |= flying_mission && mission.total > 0 && mission.seq == mission.total;
                self.mission = Some(mission.clone());
            }
            _ => {}
        }
        self.state().map(milestones) != before
    }

    fn handle_heartbeat(&mut self, heartbeat: &HEARTBEAT_DATA) {
        let was_armed = self.heartbeat.replace(heartbeat.clone()).is_some_and(|last| is_armed(&last));
        if is_armed(heartbeat) && !(was_armed && is_flying_mission(heartbeat)) {
            self.forget_ending();
        }
        if is_armed(heartbeat) {
            self.taken_over = (self.taken_over && was_armed) || Mode::of(heartbeat) == Mode::Pilot;
        }
    }

    fn handle_position(&mut self, position: &GLOBAL_POSITION_INT_DATA) {
        let last = self.position.replace(position.clone());
        // The clock wraps after 49 days, which a fast simulator reaches in six hours.
        match last.map(|last| position.time_boot_ms.wrapping_sub(last.time_boot_ms)) {
            Some(passed) if passed < u32::MAX / 2 => self.boot_ms += u64::from(passed),
            rebooted => {
                self.boot_ms = position.time_boot_ms.into();
                if rebooted.is_some() {
                    self.streams = Streams::default();
                }
            }
        }
    }

    /// Stops counting the last flight's mission as complete.
    pub fn forget_ending(&mut self) {
        self.flew_last_item = false;
    }

    /// Requests for the streams that are missing, or that a reboot or a lost link may have reset.
    pub fn stream_requests(&mut self, now: Instant) -> Vec<MavMessage> {
        let firmware = self.heartbeat.as_ref().and_then(|heartbeat| Firmware::of(heartbeat).ok());
        self.streams.requests(now, firmware.unwrap_or_default())
    }

    pub fn mission_is(&self, state: MissionState) -> bool {
        self.mission.as_ref().is_some_and(|mission| mission.mission_state == state)
    }

    pub fn state(&self) -> Option<State> {
        let (heartbeat, position) = (self.heartbeat.as_ref()?, self.position.as_ref()?);
        let armed = is_armed(heartbeat);
        // PX4 too says "paused" while it holds, and for a moment after it has resumed.
        let paused =
            Firmware::of(heartbeat) == Ok(Firmware::ArduPilot) && self.mission_is(MissionState::MISSION_STATE_PAUSED);
        let wind = self.extras.wind(self.heard_at?);
        Some(State {
            heard_at: self.heard_at?,
            boot_s: self.boot_ms as f64 / 1000.0,
            position: from_e7(position.lat, position.lon),
            msl_m: f64::from(position.alt) / 1000.0,
            above_home_m: f64::from(position.relative_alt) / 1000.0,
            heading_deg: if position.hdg == u16::MAX { 0.0 } else { f64::from(position.hdg) / 100.0 },
            speed_m_s: f64::from(position.vx).hypot(position.vy.into()) / 100.0,
            has_fix: self.has_fix && !self.estimate_is_bad,
            battery_percent: self.battery_percent,
            armed,
            on_ground: self.on_ground.unwrap_or(!armed),
            mode: match Mode::of(heartbeat) {
                Mode::Mission if armed && paused => Mode::Hold,
                mode => mode,
            },
            item: self.mission.as_ref().map(|mission| mission.seq),
            mission_complete: self.mission_is(MissionState::MISSION_STATE_COMPLETE) || (self.flew_last_item && !armed),
            taken_over: self.taken_over,
            wind_m_s: wind.map(|wind| wind.speed_m_s),
            wind_from_deg: wind.map(|wind| wind.from_deg),
            home_msl_m: self.extras.home_msl_m,
            photos: self.extras.photos(),
            free_storage_mib: self.extras.free_storage_mib,
            notices: self.extras.notices.clone(),
        })
    }
}

/// Whether the aircraft is armed and in its mission mode, paused or not.
pub(crate) fn is_flying_mission(heartbeat: &HEARTBEAT_DATA) -> bool {
    is_armed(heartbeat) && Mode::of(heartbeat) == Mode::Mission
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use mavlink::dialects::common::{MavAutopilot, MavModeFlag, MavType};

    use super::*;
    use crate::wire::copter_mode::{AUTO, RTL};

    fn heartbeat(custom_mode: u32, armed: bool) -> MavMessage {
        MavMessage::HEARTBEAT(HEARTBEAT_DATA {
            custom_mode,
            mavtype: MavType::MAV_TYPE_HEXAROTOR,
            autopilot: MavAutopilot::MAV_AUTOPILOT_ARDUPILOTMEGA,
            base_mode: if armed { MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED } else { MavModeFlag::empty() },
            ..Default::default()
        })
    }

    fn position(time_boot_ms: u32) -> MavMessage {
        MavMessage::GLOBAL_POSITION_INT(GLOBAL_POSITION_INT_DATA { time_boot_ms, ..Default::default() })
    }

    fn item(seq: u16) -> MavMessage {
        MavMessage::MISSION_CURRENT(MISSION_CURRENT_DATA { seq, total: 9, ..Default::default() })
    }

    fn after(messages: &[MavMessage]) -> Option<State> {
        let mut telemetry = Telemetry::default();
        for message in messages {
            telemetry.handle_message(Instant::now(), message);
        }
        telemetry.state()
    }

    #[test]
    fn a_state_needs_a_heartbeat_and_a_position_and_assumes_no_more() {
        assert_eq!(after(&[heartbeat(AUTO, true)]), None);
        let state = after(&[heartbeat(AUTO, true), position(0)]).unwrap();
        assert_eq!((state.on_ground, state.has_fix, state.battery_percent, state.item), (false, false, None, None));
    }

    #[test]
    fn the_clock_runs_on_when_it_wraps_and_restarts_on_a_reboot() {
        let boot_s =
            |first, second| after(&[heartbeat(AUTO, false), position(first), position(second)]).unwrap().boot_s;
        assert_eq!(boot_s(u32::MAX, 704), 4_294_968.0);
        assert_eq!(boot_s(900_000, 2000), 2.0);
    }

    #[test]
    fn disarming_in_the_last_item_completes_the_mission() {
        let complete = |seq, mode| {
            let flight =
                [heartbeat(AUTO, true), position(0), item(seq), heartbeat(mode, true), item(1), heartbeat(mode, false)];
            after(&flight).unwrap().mission_complete
        };
        assert_eq!([complete(9, AUTO), complete(8, AUTO), complete(9, RTL)], [true, false, false]);
    }

    #[test]
    fn streams_are_asked_for_at_first_when_missing_and_after_a_reboot_or_a_silence() {
        let (mut telemetry, start) = (Telemetry::default(), Instant::now());
        let asked =
            [(0, 9000), (2, 11_000), (4, 13_000), (5, 1000), (6, 2000), (20, 16_000)].map(|(second, boot_ms)| {
                let now = start + Duration::from_secs(second);
                telemetry.handle_message(now, &position(boot_ms));
                telemetry.stream_requests(now).len()
            });
        assert_eq!(asked, [8, 0, 4, 8, 0, 8]);
    }
}
