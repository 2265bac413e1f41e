//! Finds the messages in a stream of bytes.

use mavlink::consts::{MAX_FRAME_SIZE, v2};
use mavlink::dialects::common::MavMessage;
use mavlink::{MAV_STX, MAV_STX_V2, MAVLinkMessageRaw, MAVLinkV1MessageRaw, MAVLinkV2MessageRaw, Message};

use crate::wire::Address;

/// Takes the earliest whole, valid frame.
///
/// The `mavlink` crate's reader waits out the length that a false start marker claims. Messages of
/// other dialects are full of such markers, so on a slow link it would hold replies back for seconds.
#[derive(Debug, Default)]
pub(super) struct Decoder {
    bytes: Vec<u8>,
}

impl Decoder {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub fn pop(&mut self) -> Option<(Address, MavMessage)> {
        for start in 0..self.bytes.len() {
            if let Some((length, from, message)) = frame_at(&self.bytes[start..]) {
                self.bytes.drain(..start + length);
                return Some((from, message));
            }
        }
        self.bytes.drain(..self.bytes.len().saturating_sub(MAX_FRAME_SIZE));
        None
    }
}

/// The length, sender and content of the frame with which `bytes` begins.
fn frame_at(bytes: &[u8]) -> Option<(usize, Address, MavMessage)> {
    let (length, valid, frame) = match *bytes {
        [MAV_STX_V2, _, flags, ..] if flags & !v2::IFLAG_SIGNED == 0 => {
            let frame = MAVLinkV2MessageRaw::from_bytes_unparsed(padded(bytes));
            (frame.raw_bytes().len(), frame.has_valid_crc::<MavMessage>(), MAVLinkMessageRaw::V2(frame))
        }
        [MAV_STX, ..] => {
            let frame = MAVLinkV1MessageRaw::from_bytes_unparsed(padded(bytes));
            (frame.raw_bytes().len(), frame.has_valid_crc::<MavMessage>(), MAVLinkMessageRaw::V1(frame))
        }
        _ => return None,
    };
    if !valid || length > bytes.len() {
        return None;
    }
    let from = Address { system: frame.system_id().try_into().ok()?, component: frame.component_id() };
    Some((length, from, MavMessage::parse(frame.version(), frame.message_id(), frame.payload()).ok()?))
}

fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut array = [0; N];
    let length = bytes.len().min(N);
    array[..length].copy_from_slice(&bytes[..length]);
    array
}

#[cfg(test)]
mod tests {
    use mavlink::dialects::common::{HEARTBEAT_DATA, MISSION_ITEM_REACHED_DATA};
    use mavlink::{MavHeader, MavlinkVersion, MessageData, calculate_crc, write_versioned_msg};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn reached(seq: u16) -> MavMessage {
        MavMessage::MISSION_ITEM_REACHED(MISSION_ITEM_REACHED_DATA { seq })
    }

    fn encode(version: MavlinkVersion, message: &MavMessage) -> Vec<u8> {
        let mut bytes = Vec::new();
        write_versioned_msg(&mut bytes, version, MavHeader::default(), message).unwrap();
        bytes
    }

    fn decode(bytes: &[u8], chunk: usize) -> Vec<MavMessage> {
        let mut decoder = Decoder::default();
        let mut messages = Vec::new();
        for chunk in bytes.chunks(chunk) {
            decoder.push(chunk);
            messages.extend(std::iter::from_fn(|| decoder.pop()).map(|(_, message)| message));
            assert!(decoder.bytes.len() <= MAX_FRAME_SIZE);
        }
        messages
    }

    #[test]
    fn an_unknown_message_or_enum_value_loses_nothing_else() {
        let frame = |id: u8, payload: &[u8], extra_crc| {
            let mut bytes = [&[MAV_STX_V2, payload.len() as u8, 0, 0, 0, 1, 1, id, 0, 0], payload].concat();
            bytes.extend(calculate_crc(&bytes[1..], extra_crc).to_le_bytes());
            bytes
        };
        let bytes = [
            frame(178, &[MAV_STX, 255, MAV_STX_V2, 255, 0], 47),
            encode(MavlinkVersion::V2, &reached(1)),
            frame(0, &[0, 0, 0, 0, 222, 3, 0, 3, 3], HEARTBEAT_DATA::EXTRA_CRC),
            encode(MavlinkVersion::V1, &reached(2)),
        ];
        assert_eq!(decode(&bytes.concat(), 1), [reached(1), reached(2)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn noise_between_frames_loses_and_delays_none(
            gaps in prop::collection::vec(
                prop::collection::vec(prop_oneof![any::<u8>(), Just(MAV_STX), Just(MAV_STX_V2), Just(1)], 0..40), 1..8,
            ),
            chunk in 1..400usize,
        ) {
            let sent: Vec<_> = (0..gaps.len() as u16).map(reached).collect();
            let bytes: Vec<u8> = gaps.into_iter().zip(&sent)
                .flat_map(|(noise, message)| [noise, encode(MavlinkVersion::V2, message)].concat())
                .collect();
            prop_assert_eq!(decode(&bytes, chunk), sent);
        }
    }
}
