//! Asks the autopilot for the reports that ARTEX needs, and asks again when they stop.

use std::time::{Duration, Instant};

use mavlink::MessageData;
use mavlink::dialects::common::{
    ESTIMATOR_STATUS_DATA, EXTENDED_SYS_STATE_DATA, GLOBAL_POSITION_INT_DATA, GPS_RAW_INT_DATA, HOME_POSITION_DATA,
    MISSION_CURRENT_DATA, MavCmd, MavMessage, SYS_STATUS_DATA, WIND_COV_DATA,
};

use crate::Firmware;
use crate::protocol::Command;
use crate::wire::{EKF_STATUS_REPORT_ID, WIND_ID};

/// A stream that is quiet for this long is asked for again.
pub(super) const LAPSE: Duration = Duration::from_secs(3);
/// The same for one that many aircraft never send.
const LONG_LAPSE: Duration = Duration::from_secs(30);

/// Message ids and their intervals in microseconds. Position is last, so that the first state is whole.
const STREAMS: [(u32, f32, Duration); 8] = [
    (WIND_COV_DATA::ID, 2e6, LONG_LAPSE),
    (HOME_POSITION_DATA::ID, 5e6, LONG_LAPSE),
    (ESTIMATOR_STATUS_DATA::ID, 1e6, LONG_LAPSE),
    (SYS_STATUS_DATA::ID, 1e6, LAPSE),
    (GPS_RAW_INT_DATA::ID, 1e6, LAPSE),
    (EXTENDED_SYS_STATE_DATA::ID, 1e6, LAPSE),
    (MISSION_CURRENT_DATA::ID, 1e6, LAPSE),
    (GLOBAL_POSITION_INT_DATA::ID, 5e5, LAPSE),
];

/// When each stream was last asked for or heard. `None` is not yet asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Streams([Option<Instant>; STREAMS.len()]);

impl Streams {
    pub fn heard(&mut self, now: Instant, message_id: u32) {
        for ((id, ..), at) in STREAMS.iter().zip(&mut self.0) {
            if *id == message_id && at.is_some() {
                *at = Some(now);
            }
        }
    }

    pub fn requests(&mut self, now: Instant, firmware: Firmware) -> Vec<MavMessage> {
        let mut requests = Vec::new();
        for (&(id, interval_us, lapse), at) in STREAMS.iter().zip(&mut self.0) {
            if at.is_none_or(|at| now - at > lapse) {
                *at = Some(now);
                let id = match (firmware, id) {
                    (Firmware::ArduPilot, WIND_COV_DATA::ID) => WIND_ID,
                    (Firmware::ArduPilot, ESTIMATOR_STATUS_DATA::ID) => EKF_STATUS_REPORT_ID,
                    _ => id,
                };
                let request = Command::request(MavCmd::MAV_CMD_SET_MESSAGE_INTERVAL, &[id as f32, interval_us]);
                requests.push(MavMessage::COMMAND_LONG(request));
            }
        }
        requests
    }
}
