//! The stored mission, and ArduPilot's side of its transfers.
#![expect(deprecated, reason = "ArduPilot asks with MISSION_REQUEST")]

use artex_flight::wire::{Address, from_e7, plain_frame};
use artex_mission::LatLon;
use mavlink::dialects::common::{
    MISSION_ACK_DATA, MISSION_COUNT_DATA, MISSION_ITEM_INT_DATA as Item, MISSION_REQUEST_DATA,
    MISSION_REQUEST_INT_DATA, MavCmd, MavFrame, MavMessage, MavMissionResult, MavMissionType,
};

const MISSION: MavMissionType = MavMissionType::MAV_MISSION_TYPE_MISSION;
const ASK_AGAIN_S: f64 = 1.0;
const ABANDON_S: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
struct Upload {
    from: Address,
    count: u16,
    next: u16,
    asked_s: f64,
    heard_s: f64,
}

/// All times here are real seconds, since the ground station does not speed up.
#[derive(Debug)]
pub struct Missions {
    /// Index 0 is home, whatever was sent for it.
    items: Vec<Item>,
    capacity: u32,
    upload: Option<Upload>,
    changed: bool,
}

impl Missions {
    pub fn new(capacity: u32) -> Self {
        Self { items: vec![Item::default()], capacity, upload: None, changed: false }
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn set_home(&mut self, [x, y]: [i32; 2], msl_m: f64) {
        let (command, frame) = (MavCmd::MAV_CMD_NAV_WAYPOINT, MavFrame::MAV_FRAME_GLOBAL);
        self.items[0] = Item { command, frame, x, y, z: msl_m as f32, autocontinue: 1, ..Default::default() };
    }

    /// Whether the items have changed since this was last asked.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    pub fn handle_timeout(&mut self, now_s: f64) -> Option<MavMessage> {
        let upload = self.upload.as_mut()?;
        let from = upload.from;
        if now_s - upload.heard_s >= ABANDON_S {
            self.upload = None;
            return Some(from.direct(ack(MISSION, MavMissionResult::MAV_MISSION_OPERATION_CANCELLED)));
        }
        (now_s - upload.asked_s >= ASK_AGAIN_S).then(|| from.direct(upload.ask(now_s)))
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
            _ => return None,
        };
        Some(from.direct(answer.unwrap_or_else(|result| ack(kind, result))))
    }

    fn begin_upload(&mut self, now_s: f64, from: Address, kind: MavMissionType, count: u16) -> Answer {
        if kind != MISSION {
            return Err(MavMissionResult::MAV_MISSION_UNSUPPORTED);
        } else if self.upload.is_some_and(|upload| upload.from != from) {
            return Err(MavMissionResult::MAV_MISSION_DENIED);
        } else if u32::from(count) > self.capacity {
            return Err(MavMissionResult::MAV_MISSION_NO_SPACE);
        }
        // Items are overwritten in place, so an interrupted upload leaves old and new mixed.
        self.items.truncate(count.max(1).into());
        self.proceed(Upload { from, count, next: 0, asked_s: now_s, heard_s: now_s })
    }

    fn receive(&mut self, now_s: f64, from: Address, item: &Item) -> Answer {
        let upload = self.upload.filter(|_| item.mission_type == MISSION).ok_or(MavMissionResult::MAV_MISSION_ERROR)?;
        if upload.from != from {
            return Err(MavMissionResult::MAV_MISSION_DENIED);
        } else if item.seq != upload.next {
            return Err(MavMissionResult::MAV_MISSION_INVALID_SEQUENCE);
        }
        self.upload = None;
        if item.seq > 0 {
            let item = as_stored(item)?;
            match self.items.get_mut(usize::from(item.seq)) {
                Some(old) => *old = item,
                None => self.items.push(item),
            }
        }
        self.proceed(Upload { next: upload.next + 1, heard_s: now_s, ..upload })
    }

    fn proceed(&mut self, upload: Upload) -> Answer {
        self.changed = true;
        self.upload = (upload.next < upload.count).then_some(upload);
        Ok(match &mut self.upload {
            Some(upload) => upload.ask(upload.heard_s),
            None => ack(MISSION, MavMissionResult::MAV_MISSION_ACCEPTED),
        })
    }

    fn readable(&self, kind: MavMissionType) -> Result<&[Item], MavMissionResult> {
        match self.upload {
            _ if kind != MISSION => Ok(&[]),
            Some(_) => Err(MavMissionResult::MAV_MISSION_DENIED),
            None => Ok(&self.items),
        }
    }

    fn count(&self, mission_type: MavMissionType) -> Answer {
        let count = self.readable(mission_type)?.len() as u16;
        Ok(MavMessage::MISSION_COUNT(MISSION_COUNT_DATA { count, mission_type, ..Default::default() }))
    }

    fn item(&self, kind: MavMissionType, seq: u16) -> Answer {
        let item = self.readable(kind)?.get(usize::from(seq)).ok_or(MavMissionResult::MAV_MISSION_INVALID_SEQUENCE)?;
        Ok(MavMessage::MISSION_ITEM_INT(item.clone()))
    }
}

/// A reply, or the refusal to send in its place.
type Answer = Result<MavMessage, MavMissionResult>;

impl Upload {
    fn ask(&mut self, now_s: f64) -> MavMessage {
        self.asked_s = now_s;
        MavMessage::MISSION_REQUEST(MISSION_REQUEST_DATA { seq: self.next, ..Default::default() })
    }
}

fn ack(mission_type: MavMissionType, result: MavMissionResult) -> MavMessage {
    MavMessage::MISSION_ACK(MISSION_ACK_DATA { mavtype: result, mission_type, ..Default::default() })
}

/// What is left of an item once ArduPilot has packed it.
fn as_stored(item: &Item) -> Result<Item, MavMissionResult> {
    let Item { seq, command, param1, param2, param3, x, y, .. } = *item;
    let bare = Item { seq, command, frame: MavFrame::MAV_FRAME_GLOBAL, autocontinue: 1, ..Default::default() };
    if ![param1, param2, param3].iter().all(|parameter| parameter.is_finite()) {
        return Err(MavMissionResult::MAV_MISSION_INVALID);
    }
    match command {
        MavCmd::MAV_CMD_NAV_WAYPOINT | MavCmd::MAV_CMD_NAV_TAKEOFF | MavCmd::MAV_CMD_NAV_LAND => {
            let (frame, place) = (plain_frame(item.frame), from_e7(x, y));
            if !matches!(frame, MavFrame::MAV_FRAME_GLOBAL | MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT) {
                return Err(MavMissionResult::MAV_MISSION_UNSUPPORTED_FRAME);
            } else if LatLon::checked(place.lat, place.lon).is_err() || !item.z.is_finite() {
                return Err(MavMissionResult::MAV_MISSION_INVALID);
            }
            let z = (item.z * 100.0) as i32 as f32 * 0.01;
            let param4 = f32::from(command == MavCmd::MAV_CMD_NAV_LAND);
            Ok(Item { frame, x, y, z, param1: (param1 as u16).into(), param4, ..bare })
        }
        MavCmd::MAV_CMD_NAV_RETURN_TO_LAUNCH => Ok(bare),
        MavCmd::MAV_CMD_DO_CHANGE_SPEED
        | MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST
        | MavCmd::MAV_CMD_IMAGE_START_CAPTURE
        | MavCmd::MAV_CMD_IMAGE_STOP_CAPTURE
        | MavCmd::MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW => Ok(Item { param1, param2, param3, ..bare }),
        _ => Err(MavMissionResult::MAV_MISSION_UNSUPPORTED),
    }
}
