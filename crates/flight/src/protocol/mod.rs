//! MAVLink's conversations as state machines, with no I/O and no clock.
//!
//! They see only the autopilot's messages, and leave the addressing of their own to the caller.

mod command;
mod download;
mod parameters;
#[cfg(test)]
mod tests;
mod upload;

use std::time::{Duration, Instant};

use mavlink::dialects::common::{MISSION_ACK_DATA, MavMessage, MavMissionResult, MavMissionType};

pub use self::command::Command;
pub use self::download::Download;
pub use self::parameters::{Names, ReadParameters, SetParameter, Values};
pub use self::upload::Upload;
use crate::Error;
use crate::error::in_words;

/// How long a conversation may go without progress. It outlasts the 8 s for which ArduPilot keeps
/// an abandoned upload open.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// The wait for an answer that may take the autopilot some work.
const SLOW_REPLY: Duration = Duration::from_millis(1500);
/// The wait for an answer to a command or a parameter request.
const REPLY: Duration = Duration::from_millis(500);
/// The wait for an answer in the middle of a mission transfer.
const ITEM_REPLY: Duration = Duration::from_millis(250);

pub const MISSION: MavMissionType = MavMissionType::MAV_MISSION_TYPE_MISSION;
pub const FENCE: MavMissionType = MavMissionType::MAV_MISSION_TYPE_FENCE;
pub const RALLY: MavMissionType = MavMissionType::MAV_MISSION_TYPE_RALLY;

/// `None` while a conversation goes on.
pub type Outcome<T> = Option<Result<T, Error>>;

/// One conversation with the autopilot.
pub trait Exchange {
    type Output;

    fn timer(&self) -> &Timer;

    /// Takes a message from the autopilot.
    fn handle_message(&mut self, now: Instant, message: &MavMessage) -> Outcome<Self::Output>;

    /// What to send now that the timer is due.
    fn transmit(&mut self, now: Instant) -> Vec<MavMessage>;

    /// The result once patience has run out.
    fn give_up(&mut self) -> Result<Self::Output, Error>;

    /// What to tell the autopilot when the conversation ends, finished or not.
    fn farewell(&self) -> Option<MavMessage> {
        None
    }

    /// Takes the passing of time, and adds what is due to `outbox`.
    fn handle_timeout(&mut self, now: Instant, outbox: &mut Vec<MavMessage>) -> Outcome<Self::Output> {
        if now >= self.timer().give_up_at {
            return Some(self.give_up());
        }
        if now >= self.timer().send_at {
            outbox.extend(self.transmit(now));
        }
        None
    }
}

/// When to send next, and when to stop trying.
#[derive(Debug)]
pub struct Timer {
    send_at: Instant,
    give_up_at: Instant,
}

impl Timer {
    /// Due at once, with full patience.
    fn start(now: Instant) -> Self {
        Self { send_at: now, give_up_at: now + PATIENCE }
    }

    pub fn wake_at(&self) -> Instant {
        self.send_at.min(self.give_up_at)
    }
}

fn mission_ack(mission_type: MavMissionType, result: MavMissionResult) -> MavMessage {
    MavMessage::MISSION_ACK(MISSION_ACK_DATA { mavtype: result, mission_type, ..Default::default() })
}

fn mission_refusal(action: &'static str, result: MavMissionResult) -> Error {
    let reason = match result {
        MavMissionResult::MAV_MISSION_NO_SPACE => "it has no room for so many items".into(),
        other => in_words(other, "MAV_MISSION_"),
    };
    Error::Refused { action, reason }
}
