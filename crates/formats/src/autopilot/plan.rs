//! QGroundControl's .plan.

use artex_mission::{Geometry, LatLon, Role, Vertex};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::items::{Item, Items, WAYPOINT};
use super::patterns::Complex;
use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, polygon};
use crate::json::Json;
use crate::text::position;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a QGroundControl plan")]
struct Plan<'a> {
    #[serde(borrow)]
    mission: Mission<'a>,
    #[serde(default)]
    geo_fence: GeoFence<'a>,
    #[serde(default)]
    rally_points: Rally<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a mission")]
struct Mission<'a> {
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
    planned_home_position: Option<&'a RawValue>,
    /// The speed that a multirotor's flight was planned for.
    hover_speed: Option<f64>,
    vehicle_type: Option<u8>,
}

/// A simple item, or a pattern with the simple items that were worked out for it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a mission item")]
struct Entry<'a> {
    /// Scripts write 16.0 for 16.
    command: Option<f64>,
    frame: Option<f64>,
    params: Vec<Option<f64>>,
    /// Older files keep the last three parameters here.
    coordinate: Option<[Option<f64>; 3]>,
    complex_item_type: Option<String>,
    #[serde(borrow)]
    polygon: Vec<&'a RawValue>,
    polyline: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct GeoFence<'a> {
    /// The one fence of version 1.
    #[serde(borrow)]
    polygon: Vec<&'a RawValue>,
    polygons: Vec<FencePolygon<'a>>,
    circles: Vec<FenceCircle<'a>>,
    breach_return: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct FencePolygon<'a> {
    inclusion: bool,
    #[serde(borrow)]
    polygon: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct FenceCircle<'a> {
    inclusion: bool,
    #[serde(borrow)]
    circle: Circle<'a>,
}

#[derive(Deserialize)]
struct Circle<'a> {
    #[serde(borrow)]
    center: &'a RawValue,
    radius: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Rally<'a> {
    #[serde(borrow)]
    points: Vec<&'a RawValue>,
}

pub(crate) fn read(text: &str, draft: &mut Draft) -> Result<()> {
    let json = Json(text);
    let Plan { mission, geo_fence, rally_points } = json.root()?;
    if matches!(mission.vehicle_type, Some(1 | 19..=25)) {
        draft.report.note("The plan is for an aircraft with wings; ARTEX plans for multirotors");
    } else if let Some(speed_m_s) = mission.hover_speed.filter(|speed| *speed > 0.0) {
        (draft.mission.settings.speed_m_s, draft.has_settings) = (speed_m_s, true);
    }
    let mut items = Items::new(draft);
    if let Some(home) = mission.planned_home_position {
        let place = json.parse::<[Option<f64>; 3]>(home)?.map(or_unset);
        let added = items.add_home(&Item { command: WAYPOINT, frame: 0, parameters: [0.0; 4], place });
        added.map_err(|error| json.place(home, error))?;
    }
    for raw in mission.items {
        let entry: Entry = json.parse(raw)?;
        match &entry.complex_item_type {
            Some(kind) => add_pattern(json, kind, &entry, &json.parse(raw)?, &mut items)
                .map_err(|error| json.place(raw, error))?,
            None => simple(json, raw, |item| items.add(item))?,
        }
    }
    let first_version = FencePolygon { inclusion: true, polygon: geo_fence.polygon };
    for fence in geo_fence.polygons.iter().chain([&first_version]).filter(|fence| !fence.polygon.is_empty()) {
        items.add_fence(path(json, &fence.polygon)?, fence.inclusion)?;
    }
    for FenceCircle { inclusion, circle } in geo_fence.circles {
        let added = items.add_circle(point(json, circle.center)?, circle.radius, inclusion);
        added.map_err(|error| json.place(circle.center, error))?;
    }
    for rally in rally_points.points.into_iter().chain(geo_fence.breach_return) {
        items.add_rally_point(point(json, rally)?)?;
    }
    items.finish()
}

/// Hands a simple item to `take`, and places its faults.
fn simple<'a>(json: Json<'a>, raw: &'a RawValue, take: impl FnOnce(&Item) -> Result<()>) -> Result<()> {
    let Entry { command, frame, params, coordinate, .. } = json.parse(raw)?;
    let place = coordinate.or_else(|| params.get(4..)?.try_into().ok());
    let code =
        |number: Option<f64>| number.filter(|number| number.fract() == 0.0 && *number >= 0.0).map(|code| code as u32);
    let taken = match (code(command), code(frame), place) {
        (Some(command), Some(frame), Some(place)) => {
            let parameters = std::array::from_fn(|index| or_unset(params.get(index).copied().flatten()));
            take(&Item { command, frame, parameters, place: place.map(or_unset) })
        }
        _ => Err(ReadError::new("a mission item needs a command, a frame and seven parameters")),
    };
    taken.map_err(|error| json.place(raw, error))
}

fn add_pattern<'a>(
    json: Json<'a>,
    kind: &str,
    entry: &Entry<'a>,
    complex: &Complex<'a>,
    items: &mut Items,
) -> Result<()> {
    let outline = match (&entry.polygon[..], &entry.polyline[..]) {
        ([], []) => None,
        ([], line) => Some(Geometry::Line { vertices: path(json, line)? }),
        (corners, _) => Some(polygon(path(json, corners)?, [])),
    };
    let role = match (&outline, kind) {
        _ if items.has_landed => None,
        (Some(outline), "StructureScan") => Some(complex.add_orbit(outline, items.draft)?),
        (Some(outline), "survey" | "CorridorScan") => {
            complex.as_lines(outline, !items.has_pattern, items.draft).map(|pattern| Role::Work { pattern })
        }
        _ => None,
    };
    let (stored, is_pattern) = (&complex.lines.items, role.is_some());
    items.has_pattern |= is_pattern;
    let fate = match role {
        Some(_) => "is planned afresh from its outline",
        None if stored.is_empty() => "stores no waypoints, so it is not flown",
        None => "is flown through its stored waypoints, and its outline is unused",
    };
    items.draft.report.note(format!("The pattern {} {fate}", excerpt(kind)));
    if let Some(outline) = outline {
        items.add_outline(kind, outline, role.unwrap_or(Role::Unused))?;
    }
    stored
        .iter()
        .try_for_each(|raw| simple(json, raw, |item| if is_pattern { items.count(item) } else { items.add(item) }))
}

fn path<'a>(json: Json<'a>, points: &[&'a RawValue]) -> Result<Vec<Vertex>> {
    points.iter().map(|raw| point(json, raw).map(Vertex::from)).collect()
}

fn point<'a>(json: Json<'a>, raw: &'a RawValue) -> Result<LatLon> {
    let at = match json.parse::<Vec<Option<f64>>>(raw)?[..] {
        [Some(lat), Some(lon)] | [Some(lat), Some(lon), _] => position(lat, lon),
        _ => Err(ReadError::new(format!("{} is not [latitude, longitude]", excerpt(raw.get())))),
    };
    at.map_err(|error| json.place(raw, error))
}

fn or_unset(value: Option<f64>) -> f64 {
    value.unwrap_or(f64::NAN)
}
