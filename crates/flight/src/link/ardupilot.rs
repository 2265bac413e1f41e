//! The few words of ArduPilot's own dialect that ARTEX needs, translated to and from the common one.

use mavlink::dialects::common::{
    CAMERA_IMAGE_CAPTURED_DATA, COMMAND_ACK_DATA, COMMAND_INT_DATA, COMMAND_LONG_DATA, ESTIMATOR_STATUS_DATA,
    EstimatorStatusFlags, MISSION_ITEM_INT_DATA, MavBool, MavCmd, MavMessage,
};
use mavlink::{MavlinkVersion, Message, MessageData};

use crate::wire::{DO_SPRAYER, DO_SPRAYER_ID, EKF_STATUS_REPORT_ID, WIND_ID, wind_report};

const CAMERA_FEEDBACK_ID: u32 = 180;
/// Stands for any command that the common dialect lacks, so that a mission with one can still be read.
const UNKNOWN_COMMAND: MavCmd = MavCmd::MAV_CMD_USER_2;

pub(super) fn checksum_seed(id: u32) -> Option<u8> {
    match id {
        WIND_ID => Some(1),
        CAMERA_FEEDBACK_ID => Some(52),
        EKF_STATUS_REPORT_ID => Some(71),
        _ => None,
    }
}

/// Where a message's payload names a command.
fn command_offset(id: u32) -> Option<usize> {
    match id {
        COMMAND_ACK_DATA::ID => Some(0),
        COMMAND_LONG_DATA::ID | COMMAND_INT_DATA::ID => Some(28),
        MISSION_ITEM_INT_DATA::ID => Some(30),
        _ => None,
    }
}

/// Puts the sprayer command's true number in place of its stand-in, and says whether there was one.
pub(super) fn restore_command(id: u32, payload: &mut [u8]) -> bool {
    let command = command_offset(id).and_then(|at| payload.get_mut(at..at + 2));
    let stand_in = command.filter(|command| **command == (DO_SPRAYER as u16).to_le_bytes());
    stand_in.map(|command| command.copy_from_slice(&DO_SPRAYER_ID.to_le_bytes())).is_some()
}

pub(super) fn parse(version: MavlinkVersion, id: u32, payload: &[u8]) -> Option<MavMessage> {
    if let Ok(message) = MavMessage::parse(version, id, payload) {
        return Some(message);
    }
    // MAVLink 2 leaves out trailing zeros.
    let mut padded = [0; 255];
    padded[..payload.len()].copy_from_slice(payload);
    let word = |at: usize| [padded[at], padded[at + 1], padded[at + 2], padded[at + 3]];
    let short = |at: usize| u16::from_le_bytes([padded[at], padded[at + 1]]);
    let millimetres = |at| (f32::from_le_bytes(word(at)) * 1000.0) as i32;
    Some(match id {
        WIND_ID => {
            let [from_deg, speed_m_s] = [0, 4].map(|at| f32::from_le_bytes(word(at)).into());
            // Exactly zero is what it sends when it has no estimate.
            let speed_m_s = if speed_m_s == 0.0 { f64::NAN } else { speed_m_s };
            MavMessage::WIND_COV(wind_report(artex_mission::Wind { speed_m_s, from_deg }))
        }
        // The lowest ten flags mean the same in both messages.
        EKF_STATUS_REPORT_ID => MavMessage::ESTIMATOR_STATUS(ESTIMATOR_STATUS_DATA {
            flags: EstimatorStatusFlags::from_bits_retain(short(20) & 0x3ff),
            ..Default::default()
        }),
        CAMERA_FEEDBACK_ID => MavMessage::CAMERA_IMAGE_CAPTURED(CAMERA_IMAGE_CAPTURED_DATA {
            lat: i32::from_le_bytes(word(8)),
            lon: i32::from_le_bytes(word(12)),
            alt: millimetres(16),
            relative_alt: millimetres(20),
            // ArduPilot counts from 1.
            image_index: i32::from(short(40)) - 1,
            capture_result: MavBool::MAV_BOOL_TRUE,
            ..Default::default()
        }),
        _ => {
            let at = command_offset(id)?;
            let stand_in = if short(at) == DO_SPRAYER_ID { DO_SPRAYER } else { UNKNOWN_COMMAND };
            padded[at..at + 2].copy_from_slice(&(stand_in as u16).to_le_bytes());
            MavMessage::parse(version, id, &padded[..payload.len().max(at + 2)]).ok()?
        }
    })
}
