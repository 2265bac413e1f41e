//! Reads the autopilot's mission, fence or rally points.

use std::time::Instant;

use mavlink::dialects::common::{
    MISSION_ITEM_INT_DATA, MISSION_REQUEST_INT_DATA, MISSION_REQUEST_LIST_DATA, MavMessage, MavMissionResult,
    MavMissionType,
};

use super::{Exchange, ITEM_REPLY, Outcome, SLOW_REPLY, Timer, mission_ack, mission_refusal};
use crate::Error;

const ACTION: &str = "send what it holds";

pub struct Download {
    kind: MavMissionType,
    timer: Timer,
    count: Option<usize>,
    items: Vec<MISSION_ITEM_INT_DATA>,
    /// A refusal may be a late answer to an upload, or pass once that upload has lapsed, so it
    /// counts only if no progress follows.
    refusal: Option<MavMissionResult>,
    finished: bool,
}

impl Download {
    pub fn new(now: Instant, kind: MavMissionType) -> Self {
        Self { kind, timer: Timer::start(now), count: None, items: Vec::new(), refusal: None, finished: false }
    }
}

impl Exchange for Download {
    type Output = Vec<MISSION_ITEM_INT_DATA>;

    fn timer(&self) -> &Timer {
        &self.timer
    }

    fn handle_message(&mut self, now: Instant, message: &MavMessage) -> Outcome<Self::Output> {
        match message {
            MavMessage::MISSION_COUNT(list) if list.mission_type == self.kind && self.count.is_none() => {
                self.count = Some(list.count.into());
            }
            MavMessage::MISSION_ITEM_INT(item)
                if item.mission_type == self.kind
                    && self.count.is_some()
                    && usize::from(item.seq) == self.items.len() =>
            {
                self.items.push(item.clone());
            }
            MavMessage::MISSION_ACK(ack)
                if ack.mission_type == self.kind && ack.mavtype != MavMissionResult::MAV_MISSION_ACCEPTED =>
            {
                self.refusal = Some(ack.mavtype);
                if ack.mavtype == MavMissionResult::MAV_MISSION_UNSUPPORTED {
                    return Some(self.give_up());
                }
                return None;
            }
            _ => return None,
        }
        self.timer = Timer::start(now);
        self.refusal = None;
        self.finished = self.count == Some(self.items.len());
        self.finished.then(|| Ok(std::mem::take(&mut self.items)))
    }

    fn transmit(&mut self, now: Instant) -> Vec<MavMessage> {
        let mission_type = self.kind;
        if self.count.is_none() {
            self.timer.send_at = now + SLOW_REPLY;
            return vec![MavMessage::MISSION_REQUEST_LIST(MISSION_REQUEST_LIST_DATA {
                mission_type,
                ..Default::default()
            })];
        }
        self.timer.send_at = now + ITEM_REPLY;
        let seq = self.items.len() as u16;
        vec![MavMessage::MISSION_REQUEST_INT(MISSION_REQUEST_INT_DATA { seq, mission_type, ..Default::default() })]
    }

    fn give_up(&mut self) -> Result<Self::Output, Error> {
        Err(self.refusal.map_or(Error::NoAnswer(ACTION), |refusal| mission_refusal(ACTION, refusal)))
    }

    fn farewell(&self) -> Option<MavMessage> {
        Some(mission_ack(
            self.kind,
            if self.finished {
                MavMissionResult::MAV_MISSION_ACCEPTED
            } else {
                MavMissionResult::MAV_MISSION_OPERATION_CANCELLED
            },
        ))
    }
}
