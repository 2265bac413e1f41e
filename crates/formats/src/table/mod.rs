//! CSV: a list of points, or a Litchi mission.

mod degrees;
mod layout;

use artex_mission::{Geometry, Height, HeightReference, Vertex};
use csv::StringRecord;

use self::degrees::degrees;
use self::layout::Layout;
use crate::error::{ReadError, Result};
use crate::import::{Draft, Label};
use crate::summary::Summary;
use crate::text::{FOOT_M, height_in_cell, number_in_cell, offset_in, position};

pub(crate) fn read(text: &str, draft: &mut Draft) -> Result<()> {
    let layout = Layout::find(text)?;
    match layout.column("curvesize").and(layout.column("altitude")) {
        Some(altitude) => read_litchi(text, &layout, altitude, draft),
        None => read_points(text, &layout, draft),
    }
}

fn read_points(text: &str, layout: &Layout, draft: &mut Draft) -> Result<()> {
    let is_name = |heading: &str| ["name", "label"].iter().any(|word| heading.to_lowercase().ends_with(word));
    let name = layout.header.iter().position(is_name);
    for (start, row) in layout.rows() {
        let at = vertex(layout, &row, start).map_err(|error| error.at(text, offset_in(text, start)))?;
        let mut label = Label::default();
        for (column, cell) in row.iter().enumerate().filter(|(column, _)| ![layout.lat, layout.lon].contains(column)) {
            label.add(if Some(column) == name { "name" } else { layout.header.get(column).unwrap_or_default() }, cell);
        }
        if row.as_slice().contains('\n') {
            draft.report.note("A quoted value runs over several lines; check that no row was taken into it");
        }
        draft.push_parts(label, Vec::from_iter(at.map(|at| Geometry::Point { at })))?;
    }
    if ["alt", "altitude", "height", "elevation", "z"].iter().any(|name| layout.column(name).is_some()) {
        draft.report.note("The points' heights do not say what they are measured from, and are kept only as notes");
    }
    Ok(())
}

fn read_litchi(text: &str, layout: &Layout, altitude: usize, draft: &mut Draft) -> Result<()> {
    let mut words = layout.header[altitude].split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let unit_m = match words.nth(1).map(str::to_lowercase).as_deref() {
        Some("m") => 1.0,
        Some("ft") => FOOT_M,
        _ => return Err(ReadError::new("the altitude has no unit; head its column altitude(m) or altitude(ft)")),
    };
    let mode = layout.column("altitudemode");
    let waypoint = |start: &str, row: &StringRecord| {
        let cell = |column| row.get(column).unwrap_or_default();
        let at = vertex(layout, row, start)?.ok_or_else(|| ReadError::new("this waypoint has no position"))?;
        let above = match mode.map(cell).map(number_in_cell) {
            None | Some(Ok(0.0)) => HeightReference::Home,
            Some(Ok(1.0)) => HeightReference::Ground,
            Some(_) => return Err(ReadError::new("this waypoint's altitude mode is neither 0 nor 1")),
        };
        let metres = height_in_cell(cell(altitude), cell(layout.lat))? * unit_m;
        Ok(Vertex { height: Some(Height { metres, above }), ..at })
    };
    let rows = layout.rows();
    let route = rows.map(|(start, row)| waypoint(start, &row).map_err(|error| error.at(text, offset_in(text, start))));
    let vertices: Vec<Vertex> = route.collect::<Result<_>>()?;
    draft.report.note("Litchi's speeds, headings, curves, points of interest and actions were left out");
    draft.waypoint_summary = Some(Summary::of_waypoints(std::slice::from_ref(&vertices), &[]));
    draft.push_parts(Label { name: "Route".to_owned(), notes: String::new() }, vec![Geometry::Line { vertices }])
}

/// `source` is the file from the row's start on.
fn vertex(layout: &Layout, row: &StringRecord, source: &str) -> Result<Option<Vertex>> {
    if !layout.header.is_empty() && row.iter().skip(layout.header.len()).any(|cell| !cell.is_empty()) {
        return Err(ReadError::new(
            "this row has more values than the header; with decimal commas, put semicolons between the values",
        ));
    }
    if row.as_slice().contains(['\n', '\r']) && source.matches('"').take(2).count() < 2 {
        return Err(ReadError::new("a quotation mark in this row is never closed"));
    }
    match [layout.lat, layout.lon].map(|column| row.get(column).unwrap_or_default()) {
        ["", ""] => Ok(None),
        ["", _] | [_, ""] => Err(ReadError::new("this row has only one of latitude and longitude")),
        [lat, lon] => Ok(Some(position(degrees(lat, ['N', 'S'])?, degrees(lon, ['E', 'W'])?)?.into())),
    }
}
