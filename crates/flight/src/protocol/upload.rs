//! Sends a mission, a fence or rally points to the autopilot.

use std::time::Instant;

use mavlink::dialects::common::{
    MISSION_COUNT_DATA, MISSION_ITEM_INT_DATA, MavMessage, MavMissionResult, MavMissionType,
};

use super::{Exchange, FENCE, ITEM_REPLY, Outcome, RALLY, SLOW_REPLY, Timer, mission_ack, mission_refusal};
use crate::Error;

/// Success means that the autopilot probably has the items. Only reading them back proves it.
pub struct Upload<'a> {
    kind: MavMissionType,
    items: &'a [MISSION_ITEM_INT_DATA],
    timer: Timer,
    requested: Option<usize>,
    furthest: Option<usize>,
    /// How often the requested item has been sent.
    sends: u32,
    last_item_sends: u32,
    ended: bool,
}

impl<'a> Upload<'a> {
    pub fn new(now: Instant, kind: MavMissionType, items: &'a [MISSION_ITEM_INT_DATA]) -> Self {
        Self {
            kind,
            items,
            sends: 0,
            timer: Timer::start(now),
            requested: None,
            furthest: None,
            last_item_sends: 0,
            ended: false,
        }
    }

    fn action(&self) -> &'static str {
        match self.kind {
            FENCE => "take the fence",
            RALLY => "take the rally points",
            _ => "take the mission",
        }
    }

    fn handle_request(&mut self, now: Instant, seq: usize) {
        if seq >= self.items.len() {
            return;
        }
        (self.requested, self.sends) = (Some(seq), 0);
        self.timer.send_at = now;
        // Repeats are not progress, or an autopilot stuck on one item would hold us for ever.
        if self.requested > self.furthest {
            self.furthest = self.requested;
            self.timer = Timer::start(now);
        }
    }

    fn handle_ack(&mut self, now: Instant, result: MavMissionResult) -> Outcome<()> {
        match result {
            // Before the last item, this is left over from an earlier transfer.
            MavMissionResult::MAV_MISSION_ACCEPTED => {
                (self.last_item_sends > 0 || self.items.is_empty()).then_some(Ok(()))
            }
            // ArduPilot's answer to a repeated item. Its request for the next was lost, and would take a second to recur.
            MavMissionResult::MAV_MISSION_INVALID_SEQUENCE => {
                if let Some(seq) = self.requested.filter(|_| self.sends > 1) {
                    self.handle_request(now, seq + 1);
                }
                None
            }
            // Its answer to a repeated last item that it has stored.
            MavMissionResult::MAV_MISSION_ERROR if self.last_item_sends > 1 => Some(Ok(())),
            // PX4 says this while an abandoned transfer runs out.
            MavMissionResult::MAV_MISSION_ERROR if self.requested.is_none() => None,
            refusal => Some(Err(mission_refusal(self.action(), refusal))),
        }
    }
}

impl Exchange for Upload<'_> {
    type Output = ();

    fn timer(&self) -> &Timer {
        &self.timer
    }

    #[expect(deprecated, reason = "ArduPilot asks with MISSION_REQUEST")]
    fn handle_message(&mut self, now: Instant, message: &MavMessage) -> Outcome<()> {
        match message {
            MavMessage::MISSION_REQUEST(ask) if ask.mission_type == self.kind => {
                self.handle_request(now, ask.seq.into())
            }
            MavMessage::MISSION_REQUEST_INT(ask) if ask.mission_type == self.kind => {
                self.handle_request(now, ask.seq.into());
            }
            MavMessage::MISSION_ACK(ack) if ack.mission_type == self.kind => {
                let outcome = self.handle_ack(now, ack.mavtype);
                self.ended = outcome.is_some();
                return outcome;
            }
            _ => {}
        }
        None
    }

    fn transmit(&mut self, now: Instant) -> Vec<MavMessage> {
        let Some(seq) = self.requested else {
            self.timer.send_at = now + SLOW_REPLY;
            let (count, mission_type) = (self.items.len() as u16, self.kind);
            return vec![MavMessage::MISSION_COUNT(MISSION_COUNT_DATA { count, mission_type, ..Default::default() })];
        };
        self.timer.send_at = now + ITEM_REPLY;
        self.sends += 1;
        self.last_item_sends += u32::from(seq + 1 == self.items.len());
        vec![MavMessage::MISSION_ITEM_INT(self.items[seq].clone())]
    }

    fn give_up(&mut self) -> Result<(), Error> {
        Err(Error::NoAnswer(self.action()))
    }

    fn farewell(&self) -> Option<MavMessage> {
        (!self.ended).then(|| mission_ack(self.kind, MavMissionResult::MAV_MISSION_OPERATION_CANCELLED))
    }
}
