//! What only some aircraft report: texts, wind, home, photos and storage.

use std::sync::Arc;
use std::time::{Duration, Instant};

use artex_mission::Wind;
use mavlink::dialects::common::{MavBool, MavMessage, MavSeverity, STATUSTEXT_DATA, StorageStatus};

use super::Notice;
use crate::wire::wind_of;

const WIND_KEEPS: Duration = Duration::from_secs(10);
const MOST_NOTICES: usize = 32;
/// A text comes in chunks of 50 characters.
const MOST_CHUNKS: u8 = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    pub notices: Arc<Vec<Notice>>,
    pub home_msl_m: Option<f64>,
    pub free_storage_mib: Option<f64>,
    wind: Option<(Instant, Wind)>,
    /// The id and chunk number of the last text.
    chunk: (u16, u8),
    /// An autopilot and its camera may both report one photo, so each kind of report counts alone.
    triggers: Counter,
    captures: Counter,
    camera_captures: Counter,
}

/// Counts by a sender's running number, so that lost and repeated reports do not matter.
#[derive(Clone, Debug, Default)]
struct Counter {
    last: Option<i64>,
    count: u32,
}

impl Counter {
    fn note(&mut self, number: i64) {
        let new = self.last.replace(number).and_then(|last| u32::try_from(number - last).ok());
        self.count = self.count.saturating_add(new.unwrap_or(1));
    }
}

impl Extras {
    pub fn handle_message(&mut self, now: Instant, message: &MavMessage) {
        match message {
            MavMessage::STATUSTEXT(status) => self.handle_text(status),
            MavMessage::HOME_POSITION(home) => self.home_msl_m = Some(f64::from(home.altitude) / 1000.0),
            MavMessage::WIND_COV(report) => self.wind = wind_of(report).map(|wind| (now, wind)),
            MavMessage::CAMERA_TRIGGER(trigger) => self.triggers.note(trigger.seq.into()),
            MavMessage::CAMERA_IMAGE_CAPTURED(photo) => self.captures.note(photo.image_index.into()),
            _ => {}
        }
    }

    /// Takes a message from a part of the aircraft other than its autopilot.
    pub fn handle_accessory(&mut self, message: &MavMessage) {
        match message {
            MavMessage::CAMERA_IMAGE_CAPTURED(photo) if photo.capture_result == MavBool::MAV_BOOL_TRUE => {
                self.camera_captures.note(photo.image_index.into());
            }
            MavMessage::STORAGE_INFORMATION(card) if card.storage_id <= 1 => {
                self.free_storage_mib = match card.status {
                    StorageStatus::STORAGE_STATUS_READY => Some(card.available_capacity.into()),
                    StorageStatus::STORAGE_STATUS_NOT_SUPPORTED => None,
                    _ => Some(0.0),
                };
            }
            _ => {}
        }
    }

    fn handle_text(&mut self, status: &STATUSTEXT_DATA) {
        // PX4 ends some texts with a tab.
        let text = status.text.to_str().unwrap_or_default().replace(char::is_control, "");
        let (id, chunk) = std::mem::replace(&mut self.chunk, (status.id, status.chunk_seq));
        let continues = id == status.id && chunk < MOST_CHUNKS && chunk + 1 == status.chunk_seq;
        let notices = Arc::make_mut(&mut self.notices);
        match notices.last_mut() {
            Some(last) if continues => last.text.push_str(&text),
            last => {
                let number = last.map_or(1, |last| last.number + 1);
                let is_warning = status.severity as u8 <= MavSeverity::MAV_SEVERITY_WARNING as u8;
                notices.push(Notice { number, is_warning, text });
                notices.drain(..notices.len().saturating_sub(MOST_NOTICES));
            }
        }
    }

    pub fn wind(&self, now: Instant) -> Option<Wind> {
        self.wind.filter(|&(at, _)| now - at < WIND_KEEPS).map(|(_, wind)| wind)
    }

    pub fn photos(&self) -> u32 {
        self.triggers.count.max(self.captures.count).max(self.camera_captures.count)
    }
}

#[cfg(test)]
mod tests {
    use mavlink::dialects::common::{CAMERA_TRIGGER_DATA, STORAGE_INFORMATION_DATA};

    use super::*;

    #[test]
    fn chunks_are_joined_photos_counted_across_losses_and_a_missing_card_has_no_room() {
        let text = |id, chunk_seq, text: &str| {
            MavMessage::STATUSTEXT(STATUSTEXT_DATA { id, chunk_seq, text: text.into(), ..Default::default() })
        };
        let photos = [7, 7, 10, 0].map(|seq| MavMessage::CAMERA_TRIGGER(CAMERA_TRIGGER_DATA { seq, time_usec: 0 }));
        let mut extras = Extras::default();
        for message in [text(3, 0, "Pre"), text(3, 1, "Arm"), text(0, 0, "Ready\t")].iter().chain(&photos) {
            extras.handle_message(Instant::now(), message);
        }
        let card = STORAGE_INFORMATION_DATA { status: StorageStatus::STORAGE_STATUS_EMPTY, ..Default::default() };
        extras.handle_accessory(&MavMessage::STORAGE_INFORMATION(card));
        let texts: Vec<_> = extras.notices.iter().map(|notice| (notice.number, notice.text.as_str())).collect();
        assert_eq!(
            (texts, extras.photos(), extras.free_storage_mib),
            (vec![(1, "PreArm"), (2, "Ready")], 5, Some(0.0))
        );
    }
}
