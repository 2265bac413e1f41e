//! GPX: waypoints, routes and tracks.

use artex_mission::{Geometry, Vertex};

use crate::error::Result;
use crate::import::{Draft, ELEVATIONS_LEFT_OUT, Label};
use crate::text::{number, position};
use crate::xml::{Element, Xml};

/// Reads the children of the `gpx` element.
pub(crate) fn read(xml: &mut Xml, draft: &mut Draft) -> Result<()> {
    let mut reader = Reader::default();
    while let Some(child) = xml.child()? {
        let mut label = Label::default();
        match child.name.as_str() {
            "wpt" => {
                let at = reader.read_point(xml, &child, &mut label)?;
                draft.push_parts(label, vec![Geometry::Point { at }])?;
            }
            "rte" | "trk" => {
                let mut lines = Vec::new();
                reader.read_lines(xml, &mut label, &mut lines)?;
                draft.push_parts(label, lines)?;
            }
            "name" => draft.mission.name = xml.text()?,
            "metadata" => draft.mission.name = xml.child_text("name")?,
            _ => xml.skip()?,
        }
    }
    if reader.has_elevations {
        draft.report.note(ELEVATIONS_LEFT_OUT);
    }
    if reader.has_details {
        draft.report.note("The names and times of the points along routes and tracks were left out");
    }
    Ok(())
}

#[derive(Default)]
struct Reader {
    has_elevations: bool,
    has_details: bool,
}

impl Reader {
    /// Reads a route, a track, or one segment of a track.
    fn read_lines(&mut self, xml: &mut Xml, label: &mut Label, lines: &mut Vec<Geometry>) -> Result<()> {
        let mut vertices = Vec::new();
        while let Some(child) = xml.child()? {
            match child.name.as_str() {
                "rtept" | "trkpt" => {
                    let mut details = Label::default();
                    vertices.push(self.read_point(xml, &child, &mut details)?);
                    self.has_details |= !(details.name.is_empty() && details.notes.is_empty());
                }
                "trkseg" => self.read_lines(xml, label, lines)?,
                _ => read_detail(xml, &child, label)?,
            }
        }
        lines.push(Geometry::Line { vertices });
        Ok(())
    }

    fn read_point(&mut self, xml: &mut Xml, point: &Element, label: &mut Label) -> Result<Vertex> {
        let degrees = |name| match point.attribute(name) {
            Some(text) => number(&text),
            None => Err(xml.error(point, format!("this point has no {name}"))),
        };
        let at = degrees("lat").and_then(|lat| position(lat, degrees("lon")?));
        let at = at.map_err(|error| xml.place(point, error))?;
        while let Some(child) = xml.child()? {
            match child.name.as_str() {
                "ele" => self.has_elevations |= number(&xml.raw_text()?).is_ok_and(|metres| metres != 0.0),
                _ => read_detail(xml, &child, label)?,
            }
        }
        Ok(at.into())
    }
}

fn read_detail(xml: &mut Xml, element: &Element, label: &mut Label) -> Result<()> {
    match element.name.as_str() {
        key @ ("name" | "desc" | "cmt" | "type" | "time") => xml.text().map(|text| label.add(key, &text)),
        _ => xml.skip(),
    }
}
