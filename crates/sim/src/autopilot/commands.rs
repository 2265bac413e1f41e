//! What the autopilot does when a ground station asks.

use artex_flight::wire::{Address, copter_mode};
use mavlink::dialects::common::{COMMAND_ACK_DATA, COMMAND_INT_DATA, COMMAND_LONG_DATA, MavCmd, MavMessage, MavResult};

use super::Autopilot;
use super::reports::Report;
use crate::battery::Level;
use crate::parameters;
use crate::route::{DEFAULT_SPEED_M_S, speed_change};

/// A refusal, with the text that explains it, if ArduCopter gives one.
struct Refusal(MavResult, Option<&'static str>);

const FAILED: Refusal = Refusal(MavResult::MAV_RESULT_FAILED, None);

fn failed(text: &'static str) -> Result<(), Refusal> {
    Err(Refusal(MavResult::MAV_RESULT_FAILED, Some(text)))
}

impl Autopilot {
    #[expect(deprecated, reason = "other ground stations still send these")]
    pub(super) fn handle_request(&mut self, from: Address, message: &MavMessage) {
        let before = (self.mode, self.armed_at_s, self.index, self.mission_state());
        let outcome = match *message {
            MavMessage::COMMAND_LONG(COMMAND_LONG_DATA { command, param1, param2, .. })
            | MavMessage::COMMAND_INT(COMMAND_INT_DATA { command, param1, param2, .. }) => {
                let outcome = self.obey(command, param1, param2);
                let result = outcome.as_ref().map_or_else(|refusal| refusal.0, |()| MavResult::MAV_RESULT_ACCEPTED);
                let ack = COMMAND_ACK_DATA { command, result, ..Default::default() };
                self.outbox.push(from.direct(MavMessage::COMMAND_ACK(ack)));
                outcome
            }
            MavMessage::SET_MODE(ref set) => self.select_mode(set.custom_mode),
            MavMessage::MISSION_SET_CURRENT(ref set) => self.set_current(set.seq),
            MavMessage::REQUEST_DATA_STREAM(ref request) => {
                self.streams.set_all(request.start_stop != 0);
                Ok(())
            }
            _ => return,
        };
        if let Err(Refusal(_, Some(text))) = outcome {
            self.warn(text);
        }
        if before != (self.mode, self.armed_at_s, self.index, self.mission_state()) {
            self.announce();
        }
    }

    fn obey(&mut self, command: MavCmd, first: f32, second: f32) -> Result<(), Refusal> {
        match command {
            MavCmd::MAV_CMD_DO_SET_MODE if first as u8 & 1 == 1 => self.select_mode(second as u32)?,
            MavCmd::MAV_CMD_NAV_RETURN_TO_LAUNCH => self.enter(copter_mode::RTL),
            MavCmd::MAV_CMD_NAV_LAND => self.enter(copter_mode::LAND),
            MavCmd::MAV_CMD_COMPONENT_ARM_DISARM if first == 1.0 => self.arm()?,
            MavCmd::MAV_CMD_COMPONENT_ARM_DISARM if self.flying => return Err(FAILED),
            MavCmd::MAV_CMD_COMPONENT_ARM_DISARM => self.disarm(),
            MavCmd::MAV_CMD_MISSION_START if first == 0.0 && second == 0.0 => self.start_mission()?,
            MavCmd::MAV_CMD_MISSION_START => return Err(Refusal(MavResult::MAV_RESULT_DENIED, None)),
            MavCmd::MAV_CMD_DO_SET_MISSION_CURRENT => self.set_current(first as u16)?,
            MavCmd::MAV_CMD_DO_PAUSE_CONTINUE => self.pause(first == 0.0)?,
            MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST => self.parameters.set(parameters::PHOTO_EVERY_M, first),
            MavCmd::MAV_CMD_DO_CHANGE_SPEED => {
                self.mission_speed_m_s = speed_change(command, first, second).ok_or(FAILED)?;
                if self.is_flying_mission() {
                    self.replan_in_place();
                }
            }
            MavCmd::MAV_CMD_REQUEST_MESSAGE => self.report(Report::with_id(first as u32).ok_or(FAILED)?),
            MavCmd::MAV_CMD_SET_MESSAGE_INTERVAL => {
                self.streams.set(Report::with_id(first as u32).ok_or(FAILED)?, f64::from(second) / 1e6);
            }
            _ => return Err(Refusal(MavResult::MAV_RESULT_UNSUPPORTED, None)),
        }
        Ok(())
    }

    fn select_mode(&mut self, mode: u32) -> Result<(), Refusal> {
        use copter_mode::{AUTO, BRAKE, GUIDED, LAND, LOITER, RTL, STABILIZE};
        if ![STABILIZE, AUTO, GUIDED, LOITER, RTL, LAND, BRAKE].contains(&mode) {
            return failed("No such mode");
        }
        if mode == AUTO && self.armed_at_s.is_some() && !self.flying && !self.starts_with_takeoff() {
            return failed("Auto: Missing Takeoff Cmd");
        }
        self.enter(mode);
        Ok(())
    }

    /// A finished mission starts afresh, and any other where it left off.
    fn start_index(&self) -> u16 {
        if self.complete { 1 } else { self.index }
    }

    fn starts_with_takeoff(&self) -> bool {
        self.next_navigation(self.start_index())
            .is_some_and(|seq| self.missions.items()[usize::from(seq)].command == MavCmd::MAV_CMD_NAV_TAKEOFF)
    }

    fn arm(&mut self) -> Result<(), Refusal> {
        if self.armed_at_s.is_some() {
            return Ok(());
        } else if ![copter_mode::STABILIZE, copter_mode::GUIDED, copter_mode::LOITER].contains(&self.mode) {
            return failed("Arm: Mode not armable");
        } else if self.battery.level() != Level::Good {
            return failed("PreArm: Battery 1 low capacity failsafe");
        }
        self.armed_at_s = Some(self.real_s());
        self.failsafe = Level::Good;
        self.set_home();
        Ok(())
    }

    fn start_mission(&mut self) -> Result<(), Refusal> {
        if self.armed_at_s.is_none() || self.flying {
            return self.select_mode(copter_mode::AUTO);
        }
        self.select_mode(copter_mode::AUTO)?;
        self.mission_speed_m_s = DEFAULT_SPEED_M_S;
        self.begin_item(self.start_index());
        self.complete = false;
        self.stream(Report::Position);
        self.flying = true;
        self.stream(Report::Landed);
        self.replan();
        Ok(())
    }

    fn set_current(&mut self, seq: u16) -> Result<(), Refusal> {
        self.next_navigation(seq).ok_or(FAILED)?;
        self.index = seq.max(1);
        self.complete = false;
        if self.is_flying_mission() {
            self.begin_item(seq);
            self.replan();
        }
        self.report(Report::Mission);
        Ok(())
    }

    /// Only the way to a waypoint can be paused.
    fn pause(&mut self, paused: bool) -> Result<(), Refusal> {
        let current = self.missions.items().get(usize::from(self.index));
        let pausable = current.is_some_and(|item| item.command == MavCmd::MAV_CMD_NAV_WAYPOINT);
        if !self.is_flying_mission() || (paused && !pausable) {
            return failed(if paused { "Failed to pause" } else { "Failed to resume" });
        }
        self.airframe.paused = paused;
        Ok(())
    }
}
