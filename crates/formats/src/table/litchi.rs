//! Litchi's CSV: a row for each waypoint.

use artex_mission::{Action, Geometry, Height, HeightReference, Vertex};
use csv::StringRecord;

use super::layout::Layout;
use crate::error::{ReadError, Result};
use crate::import::{Draft, Label};
use crate::route::Route;
use crate::shapes::{bearing_deg, signed_deg};
use crate::summary::Summary;
use crate::text::{FOOT_M, height_in_cell, number_in_cell, offset_in, position};

/// The codes of Litchi's actions.
pub(crate) mod action {
    pub const NONE: i8 = -1;
    pub const STAY: i8 = 0;
    pub const PHOTO: i8 = 1;
    pub const START_VIDEO: i8 = 2;
    pub const STOP_VIDEO: i8 = 3;
    pub const ROTATE: i8 = 4;
    pub const TILT: i8 = 5;
    /// How many a waypoint holds.
    pub const SLOTS: usize = 15;
}

/// The gimbal mode in which each waypoint has its own pitch.
const OWN_PITCH: f64 = 2.0;
/// Litchi writes this radius where there is no curve.
const NO_CURVE_M: f64 = 0.21;

/// Where a file's columns are. Only the altitude is required.
struct Columns {
    unit_m: f64,
    altitude: usize,
    first_action: Option<usize>,
    named: Vec<(&'static str, usize)>,
}

pub(super) fn read(text: &str, layout: &Layout, altitude: usize, draft: &mut Draft) -> Result<()> {
    let mut words = layout.header[altitude].split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let unit_m = match words.nth(1).map(str::to_lowercase).as_deref() {
        Some("m") => 1.0,
        Some("ft") => FOOT_M,
        _ => return Err(ReadError::new("the altitude has no unit; head its column altitude(m) or altitude(ft)")),
    };
    let names = "heading curvesize gimbalmode gimbalpitchangle altitudemode speed poilatitude poilongitude \
        poialtitude poialtitudemode phototimeinterval photodistinterval";
    let named = names.split(' ').filter_map(|name| Some((name, layout.column(name)?))).collect();
    let columns = Columns { unit_m, altitude, first_action: layout.column("actiontype1"), named };
    let place = |start, error: ReadError| error.at(text, offset_in(text, start));
    let waypoint = |(start, row)| columns.vertex(layout, &row, start).map_err(|error| place(start, error));
    let vertices: Vec<Vertex> = layout.rows().map(waypoint).collect::<Result<_>>()?;
    // Programs that set no headings write zeros.
    let has_headings = layout.rows().any(|(_, row)| columns.value(&row, "heading").is_ok_and(|heading| heading != 0.0));
    let mut route = Route::default();
    for (index, (start, row)) in layout.rows().enumerate() {
        route.push(vertices[index].clone());
        let leg = vertices.get(index..index + 2).or_else(|| vertices.get(index.checked_sub(1)?..));
        let course_deg = leg.map_or(0.0, |leg| bearing_deg(leg[0].position(), leg[1].position()));
        let added = columns.add_actions(&row, has_headings.then_some(course_deg), &mut route, draft);
        added.map_err(|error| place(start, error))?;
    }
    draft.waypoint_summary = Some(Summary::of_waypoints(&[vertices], &[]));
    let label = Label { name: "Route".to_owned(), notes: String::new() };
    draft.push_parts(label, vec![Geometry::Line { vertices: route.vertices }])
}

impl Columns {
    /// Zero where the column or the cell is missing, as Litchi has it.
    fn value(&self, row: &StringRecord, name: &str) -> Result<f64> {
        let column = self.named.iter().find(|(known, _)| *known == name);
        column.and_then(|(_, column)| row.get(*column)).filter(|cell| !cell.is_empty()).map_or(Ok(0.0), number_in_cell)
    }

    fn reference(&self, row: &StringRecord, name: &str) -> Result<HeightReference> {
        match self.value(row, name) {
            Ok(0.0) => Ok(HeightReference::Home),
            Ok(1.0) => Ok(HeightReference::Ground),
            _ => Err(ReadError::new("this waypoint's altitude mode is neither 0 nor 1")),
        }
    }

    fn vertex(&self, layout: &Layout, row: &StringRecord, start: &str) -> Result<Vertex> {
        let cell = |column| row.get(column).unwrap_or_default();
        let at = layout.vertex(row, start)?.ok_or_else(|| ReadError::new("this waypoint has no position"))?;
        let metres = height_in_cell(cell(self.altitude), cell(layout.lat))? * self.unit_m;
        Ok(Vertex { height: Some(Height { metres, above: self.reference(row, "altitudemode")? }), ..at })
    }

    /// `course_deg` is the path's bearing here, if the file has headings.
    fn add_actions(
        &self,
        row: &StringRecord,
        course_deg: Option<f64>,
        route: &mut Route,
        draft: &mut Draft,
    ) -> Result<()> {
        let value = |name| self.value(row, name);
        let speed_m_s = Some(value("speed")?).filter(|speed| *speed > 0.0);
        route.set_speed(speed_m_s);
        let (target, heading_deg) = ([value("poilatitude")?, value("poilongitude")?], value("heading")?);
        if target != [0.0; 2] {
            let height =
                Height { metres: value("poialtitude")? * self.unit_m, above: self.reference(row, "poialtitudemode")? };
            route.act(Action::LookAt { at: position(target[0], target[1])?, height });
        } else if course_deg.is_some_and(|course_deg| signed_deg(heading_deg - course_deg).abs() > 3.0) {
            draft.report.note("A heading is used, although the file does not say whether Litchi's heading mode did");
            route.act(Action::Face { heading_deg });
        } else {
            route.act(Action::LookAhead);
        }
        if value("gimbalmode")? == OWN_PITCH {
            route.act(Action::Gimbal { pitch_deg: value("gimbalpitchangle")?, yaw_deg: 0.0 });
        }
        let slots = self.first_action.into_iter().flat_map(|first| (first..).step_by(2).take(action::SLOTS));
        // A shorter list of actions ends where another known column begins.
        for slot in slots.take_while(|slot| self.named.iter().all(|(_, column)| column != slot)) {
            let Some(code) = row.get(slot).filter(|code| !code.is_empty()) else { continue };
            let parameter = || number_in_cell(row.get(slot + 1).unwrap_or_default());
            match number_in_cell(code)? as i8 {
                action::NONE => {}
                action::STAY => route.act(Action::Hold { seconds: parameter()? / 1000.0 }),
                action::PHOTO => route.act(Action::Photo),
                action::START_VIDEO => route.act(Action::StartVideo),
                action::STOP_VIDEO => route.act(Action::StopVideo),
                action::ROTATE => route.act(Action::Face { heading_deg: parameter()? }),
                action::TILT => route.act(Action::Gimbal { pitch_deg: parameter()?, yaw_deg: 0.0 }),
                other => draft.report.note(format!("Action {other} is unknown and was left out")),
            }
        }
        match [value("photodistinterval")?, value("phototimeinterval")?] {
            [every_m, _] if every_m > 0.0 => draft.take_photos_every(every_m),
            [_, every_s] if every_s > 0.0 => draft.take_timed_photos(Some(every_s), speed_m_s),
            _ => {}
        }
        if value("curvesize")? * self.unit_m > NO_CURVE_M {
            draft.report.note("A curve was read as a corner");
        }
        Ok(())
    }
}
