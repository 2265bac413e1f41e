//! MAVLink missions, for QGroundControl and Mission Planner.

use artex_mission::{Geometry, Sortie, Task, Vertex};
use serde_json::{Value, json};

use super::{Autopilot, FEWER_ITEMS, MissionItems, ToItems, rounded};
use crate::import::Report;

const WAYPOINT: u16 = 16;
const SEA_LEVEL_FRAME: u8 = 0;
const HOME_FRAME: u8 = 3;
const QUADROTOR: u8 = 2;
/// QGroundControl's word for heights above home.
const RELATIVE: u8 = 1;
/// The fence corners that ArduPilot holds without a memory card.
const SURE_FENCE_CORNERS: usize = 70;

type Item = (u16, u8, [f64; 7]);

pub(super) fn plan(
    sortie: &Sortie,
    autopilot: Autopilot,
    to_items: ToItems,
    report: &mut Report,
) -> Result<Vec<u8>, String> {
    let entry = |(number, (command, frame, values)): (u32, Item)| {
        // JSON writes NaN as null, which is QGroundControl's word for it too.
        let mut entry = json!({
            "type": "SimpleItem", "autoContinue": true, "doJumpId": number,
            "command": command, "frame": frame, "params": values,
        });
        if frame == HOME_FRAME {
            (entry["Altitude"], entry["AltitudeMode"]) = (values[6].into(), RELATIVE.into());
            entry["AMSLAltAboveTerrain"] = Value::Null;
        }
        entry
    };
    let items: Vec<Value> = (1..).zip(items(sortie, autopilot, to_items, report)?).map(entry).collect();
    let plan = json!({
        "fileType": "Plan", "version": 1, "groundStation": "ARTEX",
        "mission": {
            "version": 2,
            "firmwareType": if autopilot == Autopilot::Px4 { 12 } else { 3 },
            "vehicleType": QUADROTOR,
            "globalPlanAltitudeMode": RELATIVE,
            "cruiseSpeed": sortie.task.transit_speed_m_s,
            "hoverSpeed": sortie.task.transit_speed_m_s,
            "plannedHomePosition": home(sortie),
            "items": items,
        },
        "geoFence": {"version": 2, "circles": [], "polygons": fence(&sortie.task, autopilot, report)},
        "rallyPoints": {"version": 2, "points": []},
    });
    Ok(format!("{plan:#}\n").into_bytes())
}

pub(super) fn wpl(
    sortie: &Sortie,
    autopilot: Autopilot,
    to_items: ToItems,
    report: &mut Report,
) -> Result<Vec<u8>, String> {
    let [lat, lon, msl_m] = home(sortie);
    let home = (WAYPOINT, SEA_LEVEL_FRAME, [0.0, 0.0, 0.0, 0.0, lat, lon, msl_m]);
    let row = |(index, (command, frame, values)): (usize, Item)| {
        // Mission Planner's table takes no NaN. ArduPilot reads a zero the same way, but PX4 would face north.
        let unset = if autopilot == Autopilot::Px4 { "nan" } else { "0" };
        let values = values.map(|value| if value.is_nan() { unset.to_owned() } else { value.to_string() });
        format!("{index}\t{}\t{frame}\t{command}\t{}\t1\n", u8::from(index == 0), values.join("\t"))
    };
    let rows: String =
        [home].into_iter().chain(items(sortie, autopilot, to_items, report)?).enumerate().map(row).collect();
    Ok(format!("QGC WPL 110\n{rows}").into_bytes())
}

/// Its height is only shown: every item is relative to the real take-off point.
fn home(sortie: &Sortie) -> [f64; 3] {
    let pad = sortie.flight.points[0].at;
    [rounded(pad.lat, 7), rounded(pad.lon, 7), rounded(pad.msl_m, 2)]
}

fn items(sortie: &Sortie, autopilot: Autopilot, to_items: ToItems, report: &mut Report) -> Result<Vec<Item>, String> {
    let MissionItems { mut items, notes } = to_items(&sortie.flight, autopilot)?;
    let count = items.len() + usize::from(autopilot == Autopilot::ArduPilot);
    let limit = sortie.task.profile.max_mission_items;
    if count > limit as usize {
        return Err(format!("it has {count} items and the autopilot holds {limit}; {FEWER_ITEMS}"));
    }
    report.note(format!("The commands are those of {}", autopilot.label()));
    notes.iter().for_each(|note| report.note(note.trim_end_matches('.')));
    for (_, _, values) in &mut items {
        *values = std::array::from_fn(|index| rounded(values[index], if matches!(index, 4 | 5) { 7 } else { 3 }));
    }
    Ok(items)
}

/// Only what the flight was checked against, so that following the path never breaches it.
fn fence(task: &Task, autopilot: Autopilot, report: &mut Report) -> Vec<Value> {
    let mut rings: Vec<(bool, &[Vertex])> = Vec::new();
    let shapes = task.fences.iter().map(|fence| (true, fence)).chain(task.zones.iter().map(|zone| (false, zone)));
    for (is_fence, shape) in shapes {
        match shape {
            Geometry::Polygon(area) if is_fence || area.holes.is_empty() => {
                rings.push((is_fence, &area.outer));
                rings.extend(area.holes.iter().map(|hole| (false, &hole[..])));
            }
            _ => report.note("A no-fly zone that is a point, a line or has holes is avoided, but is not in the fence"),
        }
    }
    let corners: usize = rings.iter().map(|(_, ring)| ring.len()).sum();
    if autopilot == Autopilot::ArduPilot && corners > 0 {
        report.note("ArduPilot obeys the fence only with FENCE_ENABLE set");
        if corners > SURE_FENCE_CORNERS {
            report.note(format!("The fence has {corners} corners, and some boards hold only {SURE_FENCE_CORNERS}"));
        }
    } else if task.fences.len() > 1 {
        report.note("The path is inside all of the fences, but PX4 is content with any one of them");
    }
    let polygon = |(inclusion, ring): (bool, &[Vertex])| json!({"version": 1, "inclusion": inclusion, "polygon": Value::from_iter(ring.iter().map(|at| [at.lat, at.lon]))});
    rings.into_iter().map(polygon).collect()
}
