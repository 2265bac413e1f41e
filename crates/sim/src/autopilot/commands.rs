//! What the autopilot does when a ground station asks.

use artex_flight::wire::{Address, copter_mode, px4_mode};
use mavlink::dialects::common::{
    COMMAND_ACK_DATA, COMMAND_INT_DATA, COMMAND_LONG_DATA, MISSION_ITEM_INT_DATA as Item, MavCmd, MavMessage, MavResult,
};

use super::Autopilot;
use super::reports::Report;
use crate::Fault;
use crate::battery::Level;
use crate::route::{DEFAULT_SPEED_M_S, speed_change};

/// The modes that PX4 shows, as ArduCopter's number and then PX4's main mode and submode.
pub(super) const PX4_MODES: [(u32, [u8; 2]); 5] = [
    (copter_mode::LOITER, [px4_mode::POSITION, 0]),
    (copter_mode::BRAKE, [px4_mode::AUTO, px4_mode::HOLD]),
    (copter_mode::AUTO, [px4_mode::AUTO, px4_mode::MISSION]),
    (copter_mode::RTL, [px4_mode::AUTO, px4_mode::RETURN]),
    (copter_mode::LAND, [px4_mode::AUTO, px4_mode::LAND]),
];

/// A refusal, with the text that explains it, if the firmware gives one.
struct Refusal(MavResult, Option<String>);

const FAILED: Refusal = Refusal(MavResult::MAV_RESULT_FAILED, None);

fn failed(text: &str) -> Result<(), Refusal> {
    Err(Refusal(MavResult::MAV_RESULT_FAILED, Some(text.into())))
}

impl Autopilot {
    #[expect(deprecated, reason = "other ground stations still send these")]
    pub(super) fn handle_request(&mut self, from: Address, message: &MavMessage) {
        let before = (self.mode, self.armed_at_s, self.index, self.mission_state());
        let outcome = match *message {
            MavMessage::COMMAND_LONG(COMMAND_LONG_DATA { command, param1, param2, param3, param5, param6, .. }) => self
                .answer(
                    from,
                    &Item { command, param1, param2, param3, x: param5 as i32, y: param6 as i32, ..Default::default() },
                ),
            MavMessage::COMMAND_INT(COMMAND_INT_DATA { command, param1, param2, param3, x, y, .. }) => {
                self.answer(from, &Item { command, param1, param2, param3, x, y, ..Default::default() })
            }
            MavMessage::SET_MODE(ref set) if self.is_px4() => {
                let [.., main, sub] = set.custom_mode.to_le_bytes();
                self.select_px4_mode([main, sub])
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
            self.warn(&text);
        }
        if before != (self.mode, self.armed_at_s, self.index, self.mission_state()) {
            self.announce();
        }
    }

    fn answer(&mut self, from: Address, item: &Item) -> Result<(), Refusal> {
        let outcome = self.obey(item);
        let result = outcome.as_ref().map_or_else(|refusal| refusal.0, |()| MavResult::MAV_RESULT_ACCEPTED);
        let ack = COMMAND_ACK_DATA { command: item.command, result, ..Default::default() };
        self.outbox.push(from.direct(MavMessage::COMMAND_ACK(ack)));
        outcome
    }

    fn obey(&mut self, item: &Item) -> Result<(), Refusal> {
        let (first, second) = (item.param1, item.param2);
        match item.command {
            MavCmd::MAV_CMD_DO_SET_MODE if self.is_px4() => self.select_px4_mode([second as u8, item.param3 as u8])?,
            MavCmd::MAV_CMD_DO_SET_MODE if first as u8 & 1 == 1 => self.select_mode(second as u32)?,
            MavCmd::MAV_CMD_NAV_RETURN_TO_LAUNCH => self.enter(copter_mode::RTL),
            MavCmd::MAV_CMD_NAV_LAND => self.enter(copter_mode::LAND),
            MavCmd::MAV_CMD_COMPONENT_ARM_DISARM if first == 1.0 => self.arm()?,
            MavCmd::MAV_CMD_COMPONENT_ARM_DISARM if self.flying => return Err(FAILED),
            MavCmd::MAV_CMD_COMPONENT_ARM_DISARM => self.disarm(),
            MavCmd::MAV_CMD_MISSION_START if first == 0.0 && second == 0.0 => self.start_mission()?,
            MavCmd::MAV_CMD_MISSION_START => return Err(Refusal(MavResult::MAV_RESULT_DENIED, None)),
            MavCmd::MAV_CMD_DO_SET_MISSION_CURRENT => self.set_current(first as u16)?,
            MavCmd::MAV_CMD_DO_PAUSE_CONTINUE if !self.is_px4() => self.pause(first == 0.0)?,
            MavCmd::MAV_CMD_RUN_PREARM_CHECKS => self.pre_arm_fault().into_iter().for_each(|text| self.warn(&text)),
            MavCmd::MAV_CMD_DO_CHANGE_SPEED if second > 0.0 => {
                self.mission_speed_m_s = speed_change(self.setup.firmware, item).unwrap_or(self.mission_speed_m_s);
                if self.is_flying_mission() {
                    self.replan_in_place();
                }
            }
            MavCmd::MAV_CMD_REQUEST_MESSAGE => self.report(Report::with_id(first as u32).ok_or(FAILED)?),
            MavCmd::MAV_CMD_SET_MESSAGE_INTERVAL => {
                self.streams.set(Report::with_id(first as u32).ok_or(FAILED)?, f64::from(second) / 1e6);
            }
            _ if self.operate(item) => {}
            _ => return Err(Refusal(MavResult::MAV_RESULT_UNSUPPORTED, None)),
        }
        Ok(())
    }

    fn select_px4_mode(&mut self, numbers: [u8; 2]) -> Result<(), Refusal> {
        self.select_mode(PX4_MODES.iter().find(|(_, own)| *own == numbers).ok_or(FAILED)?.0)
    }

    fn select_mode(&mut self, mode: u32) -> Result<(), Refusal> {
        use copter_mode::{AUTO, BRAKE, GUIDED, LAND, LOITER, RTL, STABILIZE};
        if ![STABILIZE, AUTO, GUIDED, LOITER, RTL, LAND, BRAKE].contains(&mode) {
            return failed("No such mode");
        }
        if self.flying && self.has(Fault::GpsLoss) && ![STABILIZE, LAND].contains(&mode) {
            return failed("Mode change failed: requires position");
        }
        if mode == AUTO && self.mission_is_invalid {
            return failed("No valid mission");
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
        } else if !self.is_px4()
            && ![copter_mode::STABILIZE, copter_mode::GUIDED, copter_mode::LOITER].contains(&self.mode)
        {
            return failed("Arm: Mode not armable");
        } else if let Some(text) = self.pre_arm_fault() {
            return failed(&text);
        } else if self.has(Fault::RefusedArming) {
            return failed("Arm: Motors Emergency Stopped");
        }
        self.armed_at_s = Some(self.real_s());
        self.failsafe = Level::Good;
        self.set_home();
        Ok(())
    }

    fn start_mission(&mut self) -> Result<(), Refusal> {
        // PX4 arms as part of starting, and starts from the item that it is given.
        if self.is_px4() && !self.flying && !self.mission_is_invalid {
            self.set_current(0)?;
            self.arm()?;
        }
        if self.armed_at_s.is_none() || self.flying {
            return self.select_mode(copter_mode::AUTO);
        }
        self.select_mode(copter_mode::AUTO)?;
        self.mission_speed_m_s = DEFAULT_SPEED_M_S;
        self.begin_item(self.start_index());
        self.complete = false;
        self.stream(Report::Position);
        self.flying = true;
        self.mark();
        self.stream(Report::Landed);
        self.replan();
        Ok(())
    }

    fn set_current(&mut self, seq: u16) -> Result<(), Refusal> {
        let seq = seq.saturating_add(self.missions.hidden());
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
