//! MAVLink 2 signing, which proves who sent a frame and hides nothing.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fmt, io};

use sha2::{Digest, Sha256};

use super::frame::{Frame, SIGNATURE_BYTES};

/// Timestamps count ticks of 10 µs from the start of 2015.
const EPOCH: Duration = Duration::from_secs(1_420_070_400);
/// How far behind the first frame of a sender may be.
const FIRST_LAG_TICKS: u64 = 6_000_000;
const PROOF_BYTES: usize = 6;

pub(super) struct Signer {
    key: [u8; 32],
    /// Never behind the clock or the aircraft, so it keeps rising through a restart without being stored.
    ticks: u64,
    /// The last timestamp of each system, component and link id.
    streams: HashMap<[u8; 3], u64>,
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").finish_non_exhaustive()
    }
}

impl Signer {
    /// The error names neither the file nor its content, in case the key itself was typed for the name.
    pub async fn load(path: &Path) -> io::Result<Self> {
        let text = tokio::fs::read_to_string(path).await;
        let text = text.map_err(|error| io::Error::new(error.kind(), format!("cannot read the key file: {error}")))?;
        Self::new(&text).ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "the key file is empty"))
    }

    /// From 64 hexadecimal digits, or else from a passphrase, whose SHA-256 is the key.
    fn new(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let digits: Option<Vec<u32>> = text.chars().map(|digit| digit.to_digit(16)).collect();
        let key = match digits.filter(|digits| digits.len() == 64) {
            Some(digits) => std::array::from_fn(|at| (digits[2 * at] * 16 + digits[2 * at + 1]) as u8),
            None => Sha256::digest(text).into(),
        };
        (!text.is_empty()).then(|| Self { key, ticks: 0, streams: HashMap::new() })
    }

    fn catch_up(&mut self, now: SystemTime) {
        let since = now.duration_since(SystemTime::UNIX_EPOCH + EPOCH).unwrap_or_default();
        self.ticks = self.ticks.max((since.as_micros() / 10) as u64);
    }

    fn proof(&self, signed: &[u8]) -> u64 {
        number(&Sha256::new_with_prefix(self.key).chain_update(signed).finalize()[..PROOF_BYTES])
    }

    /// Appends the signature to a frame that is flagged as having one.
    pub fn sign(&mut self, now: SystemTime, frame: &mut Vec<u8>) {
        self.ticks += 1;
        self.catch_up(now);
        frame.push(0);
        frame.extend_from_slice(&self.ticks.to_le_bytes()[..6]);
        frame.extend_from_slice(&self.proof(frame).to_le_bytes()[..PROOF_BYTES]);
    }

    /// Whether a frame is signed with our key, and is not a replay.
    pub fn accepts(&mut self, now: SystemTime, frame: Frame) -> bool {
        let (signed, proof) = frame.bytes().split_at(frame.bytes().len() - PROOF_BYTES);
        if !frame.is_signed() || self.proof(signed) != number(proof) {
            return false;
        }
        self.catch_up(now);
        let tail = &signed[frame.bytes().len() - SIGNATURE_BYTES..];
        let (stream, ticks) = ([frame.sender().system, frame.sender().component, tail[0]], number(&tail[1..]));
        let is_new = self.streams.get(&stream).map_or(ticks + FIRST_LAG_TICKS >= self.ticks, |&last| ticks > last);
        if is_new {
            self.streams.insert(stream, ticks);
            self.ticks = self.ticks.max(ticks);
        }
        is_new
    }
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use mavlink::dialects::common::MavMessage;

    use super::*;
    use crate::link::frame::encode;
    use crate::wire::Address;

    #[test]
    fn unsigned_forged_changed_replayed_and_stale_frames_are_refused() {
        let now = SystemTime::UNIX_EPOCH + EPOCH * 2;
        let plain = encode(Address::GROUND_STATION, 0, &MavMessage::HEARTBEAT(Default::default()));
        let signed = |key: &str, at| {
            let mut frame = Frame::at(&plain).unwrap().renumbered(1, true);
            Signer::new(key).unwrap().sign(at, &mut frame);
            frame
        };
        let hexadecimal = format!("{:x}\r\n", Sha256::digest("field day"));
        let (good, mut changed) = (signed(&hexadecimal, now), signed("field day", now));
        changed[10] ^= 1;
        let stale = signed("field day", now - Duration::from_secs(61));
        let mut receiver = Signer::new("\u{feff}field day\n").unwrap();
        let frames = [&plain, &signed("other", now), &changed, &stale, &good, &good];
        let accepted = frames.map(|bytes| receiver.accepts(now, Frame::at(bytes).unwrap()));
        assert_eq!(accepted, [false, false, false, false, true, false]);
        assert!(Signer::new(" \n").is_none());
    }
}
