//! Mission items: how they are made, and when two are the same.

use artex_mission::LatLon;
pub(crate) use mavlink::dialects::common::MISSION_ITEM_INT_DATA as Item;
use mavlink::dialects::common::{MavCmd, MavFrame};

use crate::wire::{DO_SPRAYER, plain_frame, to_e7};
use crate::{Error, Firmware};

/// ArduPilot cuts heights to centimetres.
const HEIGHT_ROUNDING_M: f32 = 0.011;
/// PX4 stores yaw in radians.
const YAW_ROUNDING_DEG: f32 = 0.01;

/// An item at a place, with its height above home.
pub(crate) fn place(command: MavCmd, at: LatLon, up_m: f64) -> Item {
    let [x, y] = to_e7(at);
    // ArduPilot reads a position of zero as "where the aircraft is now".
    let x = if [x, y] == [0, 0] { 1 } else { x };
    Item { command, frame: MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT, x, y, z: up_m as f32, ..Default::default() }
}

/// An item with no place. Parameters left out are zero.
pub(crate) fn action(command: MavCmd, parameters: &[f32]) -> Item {
    let [param1, param2, param3, param4] = std::array::from_fn(|index| parameters.get(index).copied().unwrap_or(0.0));
    Item { command, frame: MavFrame::MAV_FRAME_MISSION, param1, param2, param3, param4, ..Default::default() }
}

/// Photos at a distance, the first of them at once, or none.
pub(crate) fn camera(every_m: Option<f64>) -> Item {
    action(MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST, &every_m.map_or([0.0; 3], |every_m| [every_m as f32, 0.0, 1.0]))
}

/// One photo. Unlike `IMAGE_START_CAPTURE`, this reaches a shutter on a wire from PX4 too.
pub(crate) fn photo() -> Item {
    Item { x: 1, ..action(MavCmd::MAV_CMD_DO_DIGICAM_CONTROL, &[]) }
}

/// PX4 knows no sprayer, so there the pump is its first free actuator.
pub(crate) fn sprayer(firmware: Firmware, on: bool) -> Item {
    match firmware {
        Firmware::ArduPilot => action(DO_SPRAYER, &[on.into()]),
        Firmware::Px4 => {
            action(MavCmd::MAV_CMD_DO_SET_ACTUATOR, &[if on { 1.0 } else { -1.0 }, f32::NAN, f32::NAN, f32::NAN])
        }
    }
}

/// Whether an item is flown to. The others take effect as the next such item begins.
pub(crate) fn moves(item: &Item) -> bool {
    item.command as u32 <= MavCmd::MAV_CMD_NAV_LAST as u32
}

pub(crate) fn has_place(item: &Item) -> bool {
    item.frame != MavFrame::MAV_FRAME_MISSION
}

/// Fails unless `held` is `sent` from item `first` on, allowing for how autopilots store items.
pub(crate) fn compare(sent: &[Item], held: &[Item], first: u16) -> Result<(), Error> {
    if held.len() != sent.len() {
        return Err(Error::Mismatch(format!("it has {} items instead of {}", held.len(), sent.len())));
    }
    match sent.iter().zip(held).skip(first.into()).find(|(sent, held)| !is_same(sent, held)) {
        Some((sent, _)) => Err(Error::Mismatch(format!("item {} differs", sent.seq))),
        None => Ok(()),
    }
}

/// Unset parameters are left out, as is the frame of an item with no place: ArduPilot keeps neither.
fn is_same(sent: &Item, held: &Item) -> bool {
    let near = |sent: f32, held: f32, within: f32| sent.is_nan() || (sent - held).abs() <= within;
    let rounding = u32::from(has_place(sent));
    held.command == sent.command
        && held.autocontinue >= sent.autocontinue
        && near(sent.param1, held.param1, 0.0)
        && near(sent.param2, held.param2, 0.0)
        && near(sent.param3, held.param3, 0.0)
        && near(sent.param4, held.param4, YAW_ROUNDING_DEG)
        && held.x.abs_diff(sent.x) <= rounding
        && held.y.abs_diff(sent.y) <= rounding
        && near(sent.z, held.z, HEIGHT_ROUNDING_M)
        && (!has_place(sent) || plain_frame(held.frame) == sent.frame)
}
