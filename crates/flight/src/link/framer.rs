//! Finds the frames in a stream of bytes.

use mavlink::consts::MAX_FRAME_SIZE;

use super::frame::Frame;

/// The most bytes kept while no frame of a known kind turns up.
const KEPT_BYTES: usize = 4096;

/// Takes the earliest whole, intact frame, and any frames of unknown kinds that lead exactly up to it.
///
/// The `mavlink` crate's reader waits out the length that a false start marker claims. Messages of
/// other dialects are full of such markers, so on a slow link it would hold replies back for seconds.
#[derive(Debug, Default)]
pub(super) struct Framer {
    bytes: Vec<u8>,
}

impl Framer {
    /// Takes more bytes, and hands over each frame that they complete.
    pub fn push(&mut self, bytes: &[u8], mut take: impl FnMut(Frame)) {
        // Anything that starts earlier was whole, and so was judged, the last time.
        let mut start = self.bytes.len().saturating_sub(MAX_FRAME_SIZE);
        self.bytes.extend_from_slice(bytes);
        let mut used = 0;
        while start < self.bytes.len() {
            match Frame::at(&self.bytes[start..]).filter(|frame| frame.is_intact()) {
                Some(frame) => {
                    let gap = &self.bytes[used..start];
                    let unknown = (0..gap.len()).find_map(|skipped| unknown_frames(&gap[skipped..]));
                    unknown.into_iter().flatten().chain([frame]).for_each(&mut take);
                    start += frame.bytes().len();
                    used = start;
                }
                None => start += 1,
            }
        }
        self.bytes.drain(..used.max(self.bytes.len().saturating_sub(KEPT_BYTES)));
    }
}

/// The frames that `bytes` consists of, if all are of unknown kinds.
fn unknown_frames(mut bytes: &[u8]) -> Option<Vec<Frame<'_>>> {
    let mut frames = Vec::new();
    while !bytes.is_empty() {
        let frame = Frame::at(bytes).filter(|frame| frame.is_of_unknown_kind())?;
        bytes = &bytes[frame.bytes().len()..];
        frames.push(frame);
    }
    Some(frames)
}

#[cfg(test)]
mod tests {
    use mavlink::dialects::common::{HEARTBEAT_DATA, MISSION_ITEM_REACHED_DATA, MavMessage};
    use mavlink::{MAV_STX, MAV_STX_V2, MavHeader, MavlinkVersion, MessageData, calculate_crc, write_versioned_msg};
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

    fn decode(bytes: &[u8], chunk: usize) -> (Vec<Vec<u8>>, Vec<MavMessage>) {
        let (mut framer, mut frames, mut messages) = (Framer::default(), Vec::new(), Vec::new());
        for chunk in bytes.chunks(chunk) {
            framer.push(chunk, |frame| {
                frames.push(frame.bytes().to_vec());
                messages.extend(frame.message());
            });
            assert!(framer.bytes.len() <= KEPT_BYTES);
        }
        (frames, messages)
    }

    #[test]
    fn an_unknown_message_or_enum_value_is_kept_as_a_frame_and_loses_nothing_else() {
        let frame = |id: u8, payload: &[u8], extra_crc| {
            let mut bytes = [&[MAV_STX_V2, payload.len() as u8, 0, 0, 0, 1, 1, id, 0, 0], payload].concat();
            bytes.extend(calculate_crc(&bytes[1..], extra_crc).to_le_bytes());
            bytes
        };
        let frames = vec![
            frame(178, &[MAV_STX, 255, MAV_STX_V2, 255, 0], 47),
            encode(MavlinkVersion::V2, &reached(1)),
            frame(0, &[0, 0, 0, 0, 222, 3, 0, 3, 3], HEARTBEAT_DATA::EXTRA_CRC),
            encode(MavlinkVersion::V1, &reached(2)),
        ];
        let bytes = [vec![7; 5000], frames.concat()].concat();
        assert_eq!(decode(&bytes, 1), (frames, vec![reached(1), reached(2)]));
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
            prop_assert_eq!(decode(&bytes, chunk).1, sent);
        }
    }
}
