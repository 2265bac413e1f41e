//! Which items each firmware takes, and what is left of them when they are read back.

use artex_flight::Firmware;
use artex_flight::wire::{DO_SPRAYER, from_e7, plain_frame};
use artex_mission::LatLon;
use mavlink::dialects::common::MavCmd::*;
use mavlink::dialects::common::MavMissionResult::{self, *};
use mavlink::dialects::common::{MISSION_ITEM_INT_DATA as Item, MavFrame};

use super::MISSION;

pub fn as_stored(firmware: Firmware, item: &Item) -> Result<Item, MavMissionResult> {
    let is_px4 = firmware == Firmware::Px4;
    let has_place = match item.command {
        _ if item.mission_type != MISSION => true,
        MAV_CMD_NAV_WAYPOINT
        | MAV_CMD_NAV_TAKEOFF
        | MAV_CMD_NAV_LAND
        | MAV_CMD_DO_SET_ROI
        | MAV_CMD_DO_SET_ROI_LOCATION => true,
        MAV_CMD_NAV_RETURN_TO_LAUNCH
        | MAV_CMD_DO_CHANGE_SPEED
        | MAV_CMD_DO_SET_CAM_TRIGG_DIST
        | MAV_CMD_DO_DIGICAM_CONTROL
        | MAV_CMD_IMAGE_START_CAPTURE
        | MAV_CMD_IMAGE_STOP_CAPTURE
        | MAV_CMD_VIDEO_START_CAPTURE
        | MAV_CMD_VIDEO_STOP_CAPTURE
        | MAV_CMD_DO_SET_ROI_NONE
        | MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW => false,
        DO_SPRAYER | MAV_CMD_CONDITION_YAW if !is_px4 => false,
        MAV_CMD_DO_SET_ACTUATOR | MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE | MAV_CMD_SET_CAMERA_MODE if is_px4 => false,
        _ => return Err(MAV_MISSION_UNSUPPORTED),
    };
    let (frame, place) = (plain_frame(item.frame), from_e7(item.x, item.y));
    if has_place && !matches!(frame, MavFrame::MAV_FRAME_GLOBAL | MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT) {
        Err(MAV_MISSION_UNSUPPORTED_FRAME)
    } else if has_place && (LatLon::checked(place.lat, place.lon).is_err() || !item.z.is_finite()) {
        Err(MAV_MISSION_INVALID)
    } else if is_px4 {
        on_px4(Item { frame, ..item.clone() }, has_place)
    } else {
        on_ardupilot(Item { frame, ..item.clone() }, has_place)
    }
}

fn on_px4(item: Item, has_place: bool) -> Result<Item, MavMissionResult> {
    let frame = match item.frame {
        MavFrame::MAV_FRAME_MISSION => item.frame,
        _ if !has_place => return Err(MAV_MISSION_UNSUPPORTED),
        // These commands have no third parameter.
        _ if item.param3 != 0.0 && !item.param3.is_nan() => return Err(MAV_MISSION_INVALID_PARAM3),
        MavFrame::MAV_FRAME_GLOBAL => MavFrame::MAV_FRAME_GLOBAL_INT,
        _ => MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT_INT,
    };
    Ok(Item { frame, ..item })
}

fn on_ardupilot(item: Item, has_place: bool) -> Result<Item, MavMissionResult> {
    let Item { seq, command, frame, param1, param2, param3, param4, x, y, z, .. } = item;
    if ![param1, param2, param3].iter().all(|parameter| parameter.is_finite()) || !(has_place || param4.is_finite()) {
        return Err(MAV_MISSION_INVALID);
    }
    let bare = Item { seq, command, frame: MavFrame::MAV_FRAME_GLOBAL, autocontinue: 1, ..Default::default() };
    Ok(match command {
        _ if item.mission_type != MISSION => item,
        _ if has_place => {
            let (z, param4) = ((z * 100.0) as i32 as f32 * 0.01, f32::from(command == MAV_CMD_NAV_LAND));
            Item { frame, x, y, z, param1: (param1 as u16).into(), param4, ..bare }
        }
        MAV_CMD_NAV_RETURN_TO_LAUNCH => bare,
        MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW => Item { param1: param1.trunc(), param2: param2.trunc(), x, ..bare },
        _ => Item { param1, param2, param3, param4, x, ..bare },
    })
}
