//! One message as it is on the wire, whether or not ARTEX knows its kind.

use mavlink::consts::v2::IFLAG_SIGNED;
use mavlink::dialects::common::MavMessage;
use mavlink::{MAV_STX, MAV_STX_V2, MAVLinkV2MessageRaw, MavHeader, MavlinkVersion, Message, calculate_crc};

use super::ardupilot;
use crate::wire::Address;

pub(super) const SIGNATURE_BYTES: usize = 13;
const CHECKSUM_BYTES: usize = 2;

/// A whole frame of MAVLink 1 or 2.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame<'a>(&'a [u8]);

impl<'a> Frame<'a> {
    /// The frame with which `bytes` begins, if all of it is there. Its checksum may be wrong.
    pub fn at(bytes: &'a [u8]) -> Option<Self> {
        let length = match *bytes {
            [MAV_STX_V2, payload, 0, ..] => 10 + usize::from(payload),
            [MAV_STX_V2, payload, IFLAG_SIGNED, ..] => 10 + usize::from(payload) + SIGNATURE_BYTES,
            [MAV_STX, payload, ..] => 6 + usize::from(payload),
            _ => return None,
        };
        bytes.get(..length + CHECKSUM_BYTES).map(Self)
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    fn is_v2(self) -> bool {
        self.0[0] == MAV_STX_V2
    }

    pub fn is_signed(self) -> bool {
        self.is_v2() && self.0[2] == IFLAG_SIGNED
    }

    pub fn sender(self) -> Address {
        let at = if self.is_v2() { 5 } else { 3 };
        Address { system: self.0[at], component: self.0[at + 1] }
    }

    pub fn id(self) -> u32 {
        if self.is_v2() { u32::from_le_bytes([self.0[7], self.0[8], self.0[9], 0]) } else { self.0[5].into() }
    }

    fn payload_range(self) -> std::ops::Range<usize> {
        let start = if self.is_v2() { 10 } else { 6 };
        start..start + usize::from(self.0[1])
    }

    /// Each kind of message seeds its checksum, so only known kinds can be checked.
    fn seed(self) -> u8 {
        ardupilot::checksum_seed(self.id()).unwrap_or_else(|| MavMessage::extra_crc(self.id()))
    }

    pub fn is_of_unknown_kind(self) -> bool {
        self.seed() == 0
    }

    fn checksum(self) -> [u8; CHECKSUM_BYTES] {
        calculate_crc(&self.0[1..self.payload_range().end], self.seed()).to_le_bytes()
    }

    pub fn is_intact(self) -> bool {
        self.0[self.payload_range().end..].starts_with(&self.checksum())
    }

    /// `None` for an unknown kind or enum value.
    pub fn message(self) -> Option<MavMessage> {
        let version = if self.is_v2() { MavlinkVersion::V2 } else { MavlinkVersion::V1 };
        ardupilot::parse(version, self.id(), &self.0[self.payload_range()])
    }

    /// One of our own frames with another sequence number, and ready for a signature if it is `to_be_signed`.
    pub fn renumbered(self, sequence: u8, to_be_signed: bool) -> Vec<u8> {
        let mut bytes = self.0.to_vec();
        bytes[2] = if to_be_signed { IFLAG_SIGNED } else { 0 };
        bytes[4] = sequence;
        mend_checksum(bytes)
    }
}

/// A message as an unsigned frame of MAVLink 2.
pub(super) fn encode(from: Address, sequence: u8, message: &MavMessage) -> Vec<u8> {
    let mut raw = MAVLinkV2MessageRaw::new();
    raw.serialize_message(MavHeader { system_id: from.system.into(), component_id: from.component, sequence }, message);
    let mut bytes = raw.raw_bytes().to_vec();
    let (id, payload) = (Frame(&bytes).id(), Frame(&bytes).payload_range());
    if ardupilot::restore_command(id, &mut bytes[payload]) { mend_checksum(bytes) } else { bytes }
}

fn mend_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let (checksum, at) = (Frame(&bytes).checksum(), Frame(&bytes).payload_range().end);
    bytes[at..].copy_from_slice(&checksum);
    bytes
}
