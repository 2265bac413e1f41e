//! CSV: a list of points, or a Litchi mission.

mod degrees;
mod layout;

use artex_mission::{Geometry, Height, HeightReference, Pattern, Role, Vertex};
use csv::StringRecord;

use self::degrees::degrees;
use self::layout::Layout;
use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, Label};
use crate::summary::Summary;
use crate::text::{FOOT_M, height_in_cell, number_in_cell, offset_in, position};

pub(crate) fn read(text: &str, draft: &mut Draft) -> Result<()> {
    let layout = Layout::find(text)?;
    let litchi_altitude = layout.column("curvesize").and(layout.column("altitude"));
    let mut route = Vec::new();
    for (start, row) in layout.rows() {
        let mut add = || match (vertex(&layout, &row, start)?, litchi_altitude) {
            (None, None) => draft.push_parts(Label::default(), Vec::new()),
            (None, Some(_)) => Err(ReadError::new("this waypoint has no position")),
            (Some(at), None) => draft.push_parts(label(&layout, &row), vec![Geometry::Point { at }]),
            (Some(at), Some(altitude)) => {
                route.push(Vertex { height: Some(litchi_height(&layout, &row, altitude)?), ..at });
                Ok(())
            }
        };
        add().map_err(|error| error.at(text, offset_in(text, start)))?;
    }
    if !route.is_empty() {
        draft.report.note("Litchi's speeds, headings, curves, points of interest and actions were left out");
        draft.waypoint_summary = Some(Summary::of_waypoints(std::slice::from_ref(&route), &[]));
        draft.push_named("Route", Geometry::Line { vertices: route }, Role::Work { pattern: Pattern::Waypoint })?;
    } else if ["alt", "altitude", "height", "elevation", "z"].iter().any(|name| layout.column(name).is_some()) {
        draft.report.note("The points' heights do not say what they are measured from, and are kept only as notes");
    }
    Ok(())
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
        [lat, lon] => Ok(Some(position(degrees(lat, ['N', 'S'])?, degrees(lon, ['E', 'W'])?)?.into())),
    }
}

fn label(layout: &Layout, row: &StringRecord) -> Label {
    let mut label = Label::default();
    for (column, cell) in row.iter().enumerate().filter(|(column, _)| ![layout.lat, layout.lon].contains(column)) {
        let heading = layout.header.get(column).unwrap_or_default();
        let is_name = ["name", "label"].iter().any(|word| heading.to_lowercase().ends_with(word));
        label.add(if is_name && label.name.is_empty() { "name" } else { heading }, cell);
    }
    label
}

fn litchi_height(layout: &Layout, row: &StringRecord, altitude: usize) -> Result<Height> {
    let cell = |column| row.get(column).unwrap_or_default();
    let unit_m = match layout.header[altitude].to_lowercase().split(['(', ')']).nth(1).map(str::trim) {
        Some("m") => 1.0,
        Some("ft") => FOOT_M,
        _ => return Err(ReadError::new("the altitude has no unit; head its column altitude(m) or altitude(ft)")),
    };
    let mode = layout.column("altitudemode").map_or("0", cell);
    let above = match number_in_cell(mode) {
        Ok(0.0) => HeightReference::Home,
        Ok(1.0) => HeightReference::Ground,
        _ => return Err(ReadError::new(format!("the altitude mode {} is neither 0 nor 1", excerpt(mode)))),
    };
    Ok(Height { metres: height_in_cell(cell(altitude), cell(layout.lat))? * unit_m, above })
}
