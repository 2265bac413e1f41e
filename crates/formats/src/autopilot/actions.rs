//! The MAVLink commands that are done at a waypoint rather than flown to.

use artex_mission::{Action, Height, HeightReference};

use super::items::Item;
use crate::error::Result;
use crate::import::Draft;
use crate::route::Route;

const DELAY: u32 = 93;
const YAW: u32 = 115;
const CHANGE_SPEED: u32 = 178;
const LOOK_AT: u32 = 195;
const LOOK_AHEAD: u32 = 197;
const OLD_LOOK_AT: u32 = 201;
const OLD_PHOTO: u32 = 203;
const OLD_GIMBAL: u32 = 205;
const PHOTO_DISTANCE: u32 = 206;
const GIMBAL: u32 = 1000;
const START_PHOTOS: u32 = 2000;
const START_VIDEO: u32 = 2500;
const STOP_VIDEO: u32 = 2501;

/// The gimbal flag that measures yaw from north.
const YAW_LOCK: u32 = 16;

/// Carries a command over to the route, or reports it.
pub(super) fn apply(item: &Item, route: &mut Route, draft: &mut Draft) -> Result<()> {
    let [first, second, third, fourth] = item.parameters;
    let or_ahead = |yaw_deg: f64| if yaw_deg.is_nan() { 0.0 } else { yaw_deg };
    match item.command {
        // Types 2 and 3 are rates of climb and descent; -2 is the autopilot's own speed.
        CHANGE_SPEED if first < 2.0 && second > 0.0 => route.set_speed(Some(second)),
        CHANGE_SPEED if first < 2.0 && second == -2.0 => route.set_speed(None),
        DELAY if first >= 0.0 => route.act(Action::Hold { seconds: first }),
        YAW if first.is_finite() && fourth != 1.0 => route.act(Action::Face { heading_deg: first }),
        LOOK_AHEAD => route.act(Action::LookAhead),
        LOOK_AT | OLD_LOOK_AT if item.place[..2] == [0.0; 2] => route.act(Action::LookAhead),
        LOOK_AT | OLD_LOOK_AT if let Some(target) = item.vertex()? => {
            let height = target.height.unwrap_or(Height { metres: 0.0, above: HeightReference::Ground });
            route.act(Action::LookAt { at: target.position(), height });
        }
        OLD_GIMBAL if first.is_finite() => route.act(Action::Gimbal { pitch_deg: first, yaw_deg: or_ahead(third) }),
        GIMBAL if first.is_finite() && (item.place[0] as u32 & YAW_LOCK == 0 || second.is_nan()) => {
            route.act(Action::Gimbal { pitch_deg: first, yaw_deg: or_ahead(second) });
        }
        OLD_PHOTO => route.act(Action::Photo),
        START_PHOTOS if third == 1.0 => route.act(Action::Photo),
        START_VIDEO => route.act(Action::StartVideo),
        STOP_VIDEO => route.act(Action::StopVideo),
        PHOTO_DISTANCE if first > 0.0 => draft.take_photos_every(first),
        PHOTO_DISTANCE if third == 1.0 => route.act(Action::Photo),
        PHOTO_DISTANCE => {}
        other => draft.report.note(format!("{} (command {other}) was left out", describe(other))),
    }
    Ok(())
}

fn describe(command: u32) -> &'static str {
    match command {
        177 | 600 | 601 => "A jump",
        178 => "A change of speed",
        93 | 112 => "A delay",
        115 => "A change of heading",
        181..=184 | 187 => "A relay or servo action",
        195..=197 | 201 => "A point of interest",
        200 | 202 | 214 | 530..=532 | 2000..=2003 => "A camera action",
        204 | 205 | 1000 | 1001 => "A gimbal action",
        216 => "A sprayer action",
        _ => "An item",
    }
}
