//! The stored mission, fence and rally points, and each firmware's side of their transfers.
#![expect(deprecated, reason = "ArduPilot asks with MISSION_REQUEST")]

mod storage;

use artex_flight::Firmware;
use artex_flight::wire::Address;
use mavlink::dialects::common::{
    MISSION_ACK_DATA, MISSION_COUNT_DATA, MISSION_ITEM_INT_DATA as Item, MISSION_REQUEST_DATA,
    MISSION_REQUEST_INT_DATA, MavCmd, MavFrame, MavMessage, MavMissionResult, MavMissionType,
};

const MISSION: MavMissionType = MavMissionType::MAV_MISSION_TYPE_MISSION;
const FENCE: MavMissionType = MavMissionType::MAV_MISSION_TYPE_FENCE;
const FENCE_CAPACITY: u32 = 70;
const RALLY_CAPACITY: u32 = 10;

/// A reply, silence, or the refusal to send in their place.
type Answer = Result<Option<MavMessage>, MavMissionResult>;

#[derive(Debug)]
struct Upload {
    from: Address,
    kind: MavMissionType,
    count: u16,
    received: Vec<Item>,
    asked_s: f64,
    heard_s: f64,
}

/// What a transfer has changed.
#[derive(Debug, Default)]
pub struct Changes {
    pub mission: bool,
    pub fence: bool,
    /// The index of the item that was marked current, on PX4.
    pub current: Option<u16>,
}

/// All times here are real seconds, since the ground station does not speed up.
#[derive(Debug)]
pub struct Missions {
    firmware: Firmware,
    /// By kind. The mission's index 0 is home, which PX4 does not show, so its numbers on the link are one less.
    lists: [Vec<Item>; 3],
    capacity: u32,
    upload: Option<Upload>,
    changes: Changes,
}

impl Missions {
    pub fn new(firmware: Firmware, capacity: u32) -> Self {
        let lists = [vec![Item::default()], Vec::new(), Vec::new()];
        Self { firmware, lists, capacity, upload: None, changes: Changes::default() }
    }

    pub fn items(&self) -> &[Item] {
        &self.lists[MISSION as usize]
    }

    pub fn fence(&self) -> &[Item] {
        &self.lists[FENCE as usize]
    }

    /// How much an index into [`Self::items`] exceeds that item's number on the link.
    pub fn hidden(&self) -> u16 {
        1 - self.firmware.first_item()
    }

    pub fn set_home(&mut self, [x, y]: [i32; 2], msl_m: f64) {
        let (command, frame) = (MavCmd::MAV_CMD_NAV_WAYPOINT, MavFrame::MAV_FRAME_GLOBAL);
        self.lists[MISSION as usize][0] =
            Item { command, frame, x, y, z: msl_m as f32, autocontinue: 1, ..Default::default() };
    }

    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    pub fn handle_timeout(&mut self, now_s: f64) -> Option<MavMessage> {
        let (ask_again_s, abandon_s) = if self.is_px4() { (0.25, 5.0) } else { (1.0, 8.0) };
        let &Upload { from, kind, asked_s, heard_s, .. } = self.upload.as_ref()?;
        if now_s - heard_s >= abandon_s {
            self.upload = None;
            return Some(from.direct(ack(kind, MavMissionResult::MAV_MISSION_OPERATION_CANCELLED)));
        }
        (now_s - asked_s >= ask_again_s).then(|| self.ask(now_s))?.map(|ask| from.direct(ask))
    }

    pub fn handle_message(&mut self, now_s: f64, from: Address, message: &MavMessage) -> Option<MavMessage> {
        let (kind, answer) = match *message {
            MavMessage::MISSION_COUNT(MISSION_COUNT_DATA { count, mission_type, .. }) => {
                (mission_type, self.begin_upload(now_s, from, mission_type, count))
            }
            MavMessage::MISSION_CLEAR_ALL(ref clear) => {
                (clear.mission_type, self.begin_upload(now_s, from, clear.mission_type, 0))
            }
            MavMessage::MISSION_ITEM_INT(ref item) => (item.mission_type, self.receive(now_s, from, item)),
            MavMessage::MISSION_REQUEST_LIST(ref list) => (list.mission_type, self.count(list.mission_type)),
            MavMessage::MISSION_REQUEST(MISSION_REQUEST_DATA { seq, mission_type, .. })
            | MavMessage::MISSION_REQUEST_INT(MISSION_REQUEST_INT_DATA { seq, mission_type, .. }) => {
                (mission_type, self.item(mission_type, seq))
            }
            MavMessage::MISSION_ACK(MISSION_ACK_DATA { mavtype, mission_type, .. }) if self.is_px4() => {
                self.upload.take_if(|upload| upload.from == from && mavtype != MavMissionResult::MAV_MISSION_ACCEPTED);
                (mission_type, Ok(None))
            }
            _ => return None,
        };
        answer.unwrap_or_else(|result| Some(ack(kind, result))).map(|answer| from.direct(answer))
    }

    fn is_px4(&self) -> bool {
        self.firmware == Firmware::Px4
    }

    /// ArduPilot overwrites its mission as the items come, so an interrupted upload leaves old and new mixed.
    fn writes_in_place(&self, kind: MavMissionType) -> bool {
        kind == MISSION && !self.is_px4()
    }

    fn begin_upload(&mut self, now_s: f64, from: Address, kind: MavMissionType, count: u16) -> Answer {
        let capacities = [self.capacity, FENCE_CAPACITY, RALLY_CAPACITY];
        let capacity = *capacities.get(kind as usize).ok_or(MavMissionResult::MAV_MISSION_UNSUPPORTED)?;
        if self.upload.as_ref().is_some_and(|upload| upload.from != from) {
            return Err(MavMissionResult::MAV_MISSION_DENIED);
        } else if u32::from(count) > capacity {
            return Err(MavMissionResult::MAV_MISSION_NO_SPACE);
        } else if self.writes_in_place(kind) {
            self.lists[MISSION as usize].truncate(count.max(1).into());
            self.changes.mission = true;
        }
        self.proceed(Upload { from, kind, count, received: Vec::new(), asked_s: now_s, heard_s: now_s })
    }

    fn receive(&mut self, now_s: f64, from: Address, item: &Item) -> Answer {
        let (kind, seq) = (item.mission_type, usize::from(item.seq));
        let Some(mut upload) = self.upload.take_if(|up| (up.from, up.kind, up.received.len()) == (from, kind, seq))
        else {
            return match &self.upload {
                None if self.is_px4() && seq + 1 == self.shown(kind)?.len() => {
                    Err(MavMissionResult::MAV_MISSION_ACCEPTED)
                }
                Some(upload) if upload.from != from => Err(MavMissionResult::MAV_MISSION_DENIED),
                Some(_) if self.is_px4() => Ok(None),
                Some(upload) if upload.kind == kind => Err(MavMissionResult::MAV_MISSION_INVALID_SEQUENCE),
                _ => Err(MavMissionResult::MAV_MISSION_ERROR),
            };
        };
        let is_home = self.writes_in_place(kind) && seq == 0;
        let item = if is_home { item.clone() } else { storage::as_stored(self.firmware, item)? };
        if self.writes_in_place(kind) && !is_home {
            let items = &mut self.lists[MISSION as usize];
            items.splice(seq..items.len().min(seq + 1), [item.clone()]);
            self.changes.mission = true;
        }
        upload.received.push(item);
        self.proceed(Upload { heard_s: now_s, ..upload })
    }

    fn proceed(&mut self, upload: Upload) -> Answer {
        let (kind, now_s) = (upload.kind, upload.heard_s);
        if upload.received.len() < upload.count.into() {
            self.upload = Some(upload);
            return Ok(self.ask(now_s));
        }
        self.upload = None;
        if kind != MISSION {
            self.lists[kind as usize] = upload.received;
            self.changes.fence |= kind == FENCE;
        } else if self.is_px4() {
            let items = upload.received.into_iter().map(|item| Item { seq: item.seq + 1, ..item });
            self.lists[MISSION as usize].splice(1.., items);
            self.changes.current = self.items().iter().find(|item| item.current == 1).map(|item| item.seq);
            self.changes.mission = true;
        }
        Ok(Some(ack(kind, MavMissionResult::MAV_MISSION_ACCEPTED)))
    }

    fn ask(&mut self, now_s: f64) -> Option<MavMessage> {
        let upload = self.upload.as_mut()?;
        upload.asked_s = now_s;
        let (seq, mission_type) = (upload.received.len() as u16, upload.kind);
        Some(match self.firmware {
            Firmware::ArduPilot => {
                MavMessage::MISSION_REQUEST(MISSION_REQUEST_DATA { seq, mission_type, ..Default::default() })
            }
            Firmware::Px4 => {
                MavMessage::MISSION_REQUEST_INT(MISSION_REQUEST_INT_DATA { seq, mission_type, ..Default::default() })
            }
        })
    }

    fn shown(&self, kind: MavMissionType) -> Result<&[Item], MavMissionResult> {
        let list = self.lists.get(kind as usize).ok_or(MavMissionResult::MAV_MISSION_UNSUPPORTED)?;
        let hidden = if kind == MISSION { self.hidden().into() } else { 0 };
        if self.upload.is_some() { Err(MavMissionResult::MAV_MISSION_DENIED) } else { Ok(&list[hidden..]) }
    }

    fn count(&self, mission_type: MavMissionType) -> Answer {
        let count = self.shown(mission_type)?.len() as u16;
        Ok(Some(MavMessage::MISSION_COUNT(MISSION_COUNT_DATA { count, mission_type, ..Default::default() })))
    }

    fn item(&self, kind: MavMissionType, seq: u16) -> Answer {
        let item = self.shown(kind)?.get(usize::from(seq)).ok_or(MavMissionResult::MAV_MISSION_INVALID_SEQUENCE)?;
        Ok(Some(MavMessage::MISSION_ITEM_INT(Item { seq, ..item.clone() })))
    }
}

fn ack(mission_type: MavMissionType, result: MavMissionResult) -> MavMessage {
    MavMessage::MISSION_ACK(MISSION_ACK_DATA { mavtype: result, mission_type, ..Default::default() })
}
