//! What ARTEX keeps in a KML file's extended data, and how that is squared with edits made elsewhere.
//!
//! The plain KML is the truth. Where it cannot hold a value exactly, the exact value is kept beside
//! it, and is used only while the plain KML still shows what was written for it.

use std::collections::{HashMap, VecDeque};

use artex_mission::{Feature, Geometry, HeightReference, Role, Settings, Vertex, Waypoint};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::circles::Circle;
use super::geometry::has_heights;
use super::markup::{shown_name, shown_notes};
use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, Label, Report};

/// Raised whenever an older ARTEX would fly a newer file wrongly.
pub(super) const FORMAT_VERSION: u32 = 1;

pub(super) const VERSION: &str = "artex.version";
pub(super) const SETTINGS: &str = "artex.settings";
pub(super) const ROLE: &str = "artex.role";
pub(super) const NAME: &str = "artex.name";
pub(super) const NOTES: &str = "artex.notes";
pub(super) const SHAPE: &str = "artex.shape";
pub(super) const CIRCLE: &str = "artex.circle";

/// ARTEX's data on one document or placemark.
#[derive(Default)]
pub(super) struct Saved {
    has_version: bool,
    /// Parsed only once the version is known to be ours.
    settings: Option<String>,
    gave_settings: bool,
    role: Option<Role>,
    name: Option<String>,
    notes: Option<String>,
    shape: Option<Geometry>,
    circle: Option<Circle>,
}

impl Saved {
    /// Keeps an entry, or returns false if it is another program's.
    pub fn take(&mut self, key: &str, json: &str, report: &mut Report) -> Result<bool> {
        match key {
            VERSION => {
                let version: u32 = parse(key, json, report)?;
                if version > FORMAT_VERSION {
                    return Err(ReadError::new(format!(
                        "it was saved by a newer ARTEX, in format {version}, and this one reads up to \
                         format {FORMAT_VERSION}; update ARTEX to open it"
                    )));
                }
                self.has_version = true;
            }
            SETTINGS => self.settings = Some(json.to_owned()),
            ROLE => self.role = Some(parse(key, json, report)?),
            NAME => self.name = Some(parse(key, json, report)?),
            NOTES => self.notes = Some(parse(key, json, report)?),
            SHAPE => self.shape = Some(parse(key, json, report)?),
            CIRCLE => self.circle = Some(parse(key, json, report)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn restore_settings(&mut self, draft: &mut Draft) -> Result<()> {
        let json = match (self.has_version, self.settings.take()) {
            (false, None) => return Ok(()),
            (true, Some(json)) => json,
            _ => return Err(ReadError::new(format!("a saved mission needs both {VERSION} and {SETTINGS}"))),
        };
        if draft.saved_by_artex {
            draft.report.note("The file holds a further saved mission, whose shapes were read but not its settings");
        } else {
            draft.mission.settings = parse::<Settings>(SETTINGS, &json, &mut draft.report)?;
            (draft.saved_by_artex, self.gave_settings) = (true, true);
        }
        Ok(())
    }

    pub fn gave_settings(&self) -> bool {
        self.gave_settings
    }

    pub fn restore_name(&mut self, shown: String) -> String {
        self.name.take().filter(|exact| shown_name(exact) == shown).unwrap_or(shown)
    }

    pub fn restore_label(&mut self, Label { name, notes }: Label) -> Label {
        let notes = self.notes.take().filter(|exact| shown_notes(exact) == notes).unwrap_or(notes);
        Label { name: self.restore_name(name), notes }
    }

    /// Adds a placemark's shapes. A saved role holds even in a placemark copied out of its mission,
    /// so that a no-fly zone never turns into a field.
    pub fn restore_feature(self, label: Label, mut parts: Vec<Geometry>, draft: &mut Draft) -> Result<()> {
        let Some(role) = self.role else {
            if draft.saved_by_artex && !parts.is_empty() {
                draft.report.note(format!("{} was added outside ARTEX; check its role", excerpt(&label.name)));
            }
            return draft.push_parts(label, parts);
        };
        if let Some(circle) = self.circle {
            if circle.only_shows(&parts, draft.mission.features.last()) {
                return Ok(());
            }
            let name = excerpt(&label.name);
            draft.report.note(format!("{name} was redrawn or parted from its centre, and is now a shape of its own"));
        }
        for loss in self.shape.map(|exact| restore_shape(&mut parts, exact)).unwrap_or_default() {
            draft.report.note(format!("{} was redrawn outside ARTEX, and {loss}", excerpt(&label.name)));
        }
        if parts.len() == 1 {
            return draft.push(Feature { name: label.name, notes: label.notes, geometry: parts.remove(0), role });
        }
        let first = draft.mission.features.len();
        draft.push_parts(label, parts)?;
        draft.mission.features[first..].iter_mut().for_each(|feature| feature.role = role.clone());
        Ok(())
    }
}

fn parse<T: DeserializeOwned + Serialize>(key: &str, json: &str, report: &mut Report) -> Result<T> {
    let unreadable = |error| ReadError::new(format!("{key} is damaged or from a newer ARTEX: {error}"));
    let written: Value = serde_json::from_str(json).map_err(unreadable)?;
    let value = T::deserialize(&written).map_err(unreadable)?;
    note_unknown_fields(&written, &serde_json::to_value(&value).map_err(unreadable)?, report);
    Ok(value)
}

fn note_unknown_fields(written: &Value, understood: &Value, report: &mut Report) {
    for (member, known) in written.as_array().into_iter().flatten().zip(understood.as_array().into_iter().flatten()) {
        note_unknown_fields(member, known, report);
    }
    for (field, value) in written.as_object().into_iter().flatten() {
        match understood.get(field) {
            Some(known) => note_unknown_fields(value, known, report),
            None if value.is_null() => {}
            None => report.note(format!("The setting {} is unknown to this ARTEX and was left out", excerpt(field))),
        }
    }
}

/// The one reference of a shape's heights, if KML has a word for it and would give them all back.
pub(super) fn shown_reference(shape: &Geometry) -> Option<HeightReference> {
    let mut references = shape.vertices().map(|vertex| vertex.height.map(|height| height.above));
    let first = references.next()??;
    let has_word = matches!(first, HeightReference::SeaLevel | HeightReference::Ground);
    (has_word && references.all(|other| other == Some(first)) && has_heights(shape)).then_some(first)
}

/// A shape as plain KML holds it. Heights that KML would misstate are not shown at all.
pub(super) fn shown_shape(exact: &Geometry) -> Geometry {
    let keeps_heights = shown_reference(exact).is_some();
    let mut shown = exact.clone();
    for vertex in shown.vertices_mut() {
        vertex.height = vertex.height.filter(|_| keeps_heights);
        vertex.waypoint = None;
        vertex.lat = vertex.lat.clamp(-90.0, 90.0);
        if vertex.lon.abs() > 180.0 {
            vertex.lon = (vertex.lon + 180.0).rem_euclid(360.0) - 180.0;
        }
    }
    shown
}

/// Puts back what plain KML could not hold, and says what an edit has cost.
fn restore_shape(parts: &mut [Geometry], exact: Geometry) -> Vec<&'static str> {
    let shown = shown_shape(&exact);
    if let [only] = parts
        && *only == shown
    {
        *only = exact;
        return Vec::new();
    }
    // Heights that are in the KML win.
    let restores_heights = !parts.iter().any(has_heights) && shown_reference(&exact).is_none();
    let saved: Vec<&Vertex> = exact.vertices().collect();
    let edited: Vec<&mut Vertex> = parts.iter_mut().flat_map(Geometry::vertices_mut).collect();
    let origins = origins(&shown, &edited);
    let mut speed_m_s = None;
    for (vertex, origin) in edited.into_iter().zip(&origins) {
        let origin = origin.map(|index| saved[index]);
        if restores_heights {
            vertex.height = origin.and_then(|origin| origin.height);
        }
        // A new vertex splits a leg, and both halves keep its speed.
        let same_speed = || speed_m_s.map(|_| Box::new(Waypoint { speed_m_s, actions: Vec::new() }));
        vertex.waypoint = origin.map_or_else(same_speed, |origin| origin.waypoint.clone());
        speed_m_s = vertex.waypoint.as_ref().and_then(|waypoint| waypoint.speed_m_s);
    }
    let lacks_heights = restores_heights && origins.contains(&None) && saved.iter().any(|at| at.height.is_some());
    let kept = origins.iter().flatten().filter(|index| saved[**index].waypoint.is_some()).count();
    let lacks_waypoints = kept < saved.iter().filter(|at| at.waypoint.is_some()).count();
    let losses = [
        lacks_heights.then_some("its new vertices have no heights"),
        lacks_waypoints.then_some("the speeds and actions of vertices that are gone were left out"),
    ];
    losses.into_iter().flatten().collect()
}

/// For each edited vertex, the index of the saved one that it was.
fn origins(saved: &Geometry, edited: &[&mut Vertex]) -> Vec<Option<usize>> {
    // Editors round the last digits, so vertices are recognised to the centimetre.
    let place = |vertex: &Vertex| [vertex.lat, vertex.lon].map(|degrees| (degrees * 1e7).round() as i64);
    let mut saved_at: HashMap<[i64; 2], VecDeque<usize>> = HashMap::new();
    for (index, vertex) in saved.vertices().enumerate() {
        saved_at.entry(place(vertex)).or_default().push_back(index);
    }
    let mut origins: Vec<Option<usize>> =
        edited.iter().map(|vertex| saved_at.get_mut(&place(vertex)).and_then(VecDeque::pop_front)).collect();
    // Where as many unknown vertices stand between two known ones as are missing there, they were moved.
    let mut is_missing = vec![false; saved.vertices().count()];
    saved_at.into_values().flatten().for_each(|index| is_missing[index] = true);
    let (mut run_start, mut saved_start) = (0, 0);
    for index in 0..=origins.len() {
        let Some(saved_end) = origins.get(index).copied().unwrap_or(Some(is_missing.len())) else { continue };
        let gap = saved_start..saved_end;
        if gap.len() == index - run_start && gap.clone().all(|saved| is_missing[saved]) {
            origins[run_start..index].iter_mut().zip(gap).for_each(|(origin, saved)| *origin = Some(saved));
        }
        (run_start, saved_start) = (index + 1, saved_end + 1);
    }
    origins
}
