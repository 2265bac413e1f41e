//! KML's shapes and their coordinates.

use artex_mission::{Geometry, Height, HeightReference, Vertex};

use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, polygon};
use crate::limits::check_vertices;
use crate::question::Question;
use crate::text::{check_same_commas, number, position, with_decimal_commas};
use crate::xml::{Element, Xml};

/// Whether [`read_shapes`] reads an element of this name.
pub(crate) fn is_shape(name: &str) -> bool {
    matches!(
        name,
        "point" | "linestring" | "linearring" | "polygon" | "track" | "multigeometry" | "multitrack" | "model"
    )
}

/// Reads a geometry element into its parts, empty ones included.
pub(crate) fn read_shapes(xml: &mut Xml, element: &Element, draft: &mut Draft) -> Result<Vec<Geometry>> {
    let mut parts = Vec::new();
    read_parts(xml, element, None, draft, &mut parts)?;
    Ok(parts)
}

/// What heights are measured from. `None` is clamped to the ground.
type Mode = Option<HeightReference>;

fn read_parts(
    xml: &mut Xml,
    element: &Element,
    inherited: Mode,
    draft: &mut Draft,
    parts: &mut Vec<Geometry>,
) -> Result<()> {
    let mut content = Content::default();
    match element.name.as_str() {
        "model" => {
            draft.report.note("A 3D model was left out");
            return xml.skip();
        }
        "multigeometry" | "multitrack" => {
            while let Some(child) = xml.child()? {
                match child.name.as_str() {
                    "altitudemode" if element.name == "multitrack" => content.mode = read_mode(xml, &child, draft)?,
                    name if is_shape(name) => read_parts(xml, &child, content.mode, draft, parts)?,
                    _ => xml.skip()?,
                }
            }
            return Ok(());
        }
        _ => content.mode = inherited,
    }
    content.read(xml, false, draft)?;
    let Content { mode, mut lists, holes } = content;
    let vertices = lists.pop().unwrap_or_default();
    if !lists.is_empty() {
        return Err(xml.error(element, "this shape has more than one outline; put each in a shape of its own"));
    }
    let mut shape = match (element.name.as_str(), &vertices[..]) {
        ("polygon", _) => polygon(vertices, holes),
        ("point", []) => return Ok(()),
        ("point", [at]) => Geometry::Point { at: at.clone() },
        ("point", _) => return Err(xml.error(element, format!("a point has one position, not several; {TUPLE_FORM}"))),
        _ => Geometry::Line { vertices },
    };
    apply_mode(&mut shape, mode, draft);
    parts.push(shape);
    Ok(())
}

/// What is inside one shape's element.
#[derive(Default)]
struct Content {
    mode: Mode,
    lists: Vec<Vec<Vertex>>,
    holes: Vec<Vec<Vertex>>,
}

impl Content {
    fn read(&mut self, xml: &mut Xml, is_hole: bool, draft: &mut Draft) -> Result<()> {
        while let Some(child) = xml.child()? {
            match child.name.as_str() {
                "coordinates" if is_hole => self.holes.push(read_coordinates(xml, &child, draft)?),
                "coordinates" => self.lists.push(read_coordinates(xml, &child, draft)?),
                "coord" => self.read_track_point(xml, &child)?,
                "innerboundaryis" => self.read(xml, true, draft)?,
                "outerboundaryis" | "linearring" => self.read(xml, is_hole, draft)?,
                "altitudemode" => self.mode = read_mode(xml, &child, draft)?,
                "altitudeoffset" | "model" => {
                    draft.report.note("A height offset or a 3D model on a shape was left out");
                    xml.skip()?;
                }
                _ => xml.skip()?,
            }
        }
        Ok(())
    }

    fn read_track_point(&mut self, xml: &mut Xml, element: &Element) -> Result<()> {
        let text = xml.raw_text()?;
        let values: Result<Vec<f64>> = text.split_whitespace().take(4).map(number).collect();
        // A track marks a moment without a fix by an empty element.
        if !text.trim().is_empty() {
            let at = values.and_then(|values| vertex(&values, &text)).map_err(|error| xml.place(element, error))?;
            match self.lists.last_mut() {
                Some(track) => track.push(at),
                None => self.lists.push(vec![at]),
            }
        }
        Ok(())
    }
}

fn read_mode(xml: &mut Xml, element: &Element, draft: &mut Draft) -> Result<Mode> {
    let mode = xml.text()?;
    match mode.to_ascii_lowercase().as_str() {
        "" | "clamptoground" | "clampedtoground" | "clamptoseafloor" => Ok(None),
        "absolute" => Ok(Some(HeightReference::SeaLevel)),
        "relativetoground" => Ok(Some(HeightReference::Ground)),
        "relativetoseafloor" => {
            draft.report.note("Heights above the sea floor were read as heights above the ground");
            Ok(Some(HeightReference::Ground))
        }
        _ => Err(xml.error(
            element,
            format!("the altitude mode {} is not clampToGround, relativeToGround or absolute", excerpt(&mode)),
        )),
    }
}

/// Gives heights their reference. Programs write zeros where they have no heights, so those are none.
fn apply_mode(shape: &mut Geometry, mode: Mode, draft: &mut Draft) {
    let has_heights = has_heights(shape);
    if has_heights && mode.is_none() && matches!(shape, Geometry::Line { .. }) {
        draft.report.note("A line is clamped to the ground, so the mission's altitude is used in place of its heights");
    }
    let mode = mode.filter(|_| has_heights);
    for vertex in shape.vertices_mut() {
        vertex.height = vertex.height.zip(mode).map(|(height, above)| Height { above, ..height });
    }
}

pub(super) fn has_heights(shape: &Geometry) -> bool {
    shape.vertices().any(|vertex| vertex.height.is_some_and(|height| height.metres != 0.0))
}

const TUPLE_FORM: &str = "write longitude,latitude or longitude,latitude,height with decimal points, \
    and a space between one position and the next";

fn read_coordinates(xml: &mut Xml, element: &Element, draft: &Draft) -> Result<Vec<Vertex>> {
    let text = xml.raw_text()?;
    if draft.answers.decimal_commas {
        check_same_commas(text.split_whitespace()).map_err(|error| xml.place(element, error))?;
    }
    let mut vertices = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let tuple = first_tuple(rest).or_else(|error| {
            let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            match with_decimal_commas(word) {
                Some(values) if draft.answers.decimal_commas => Ok((vertex(&values, word)?, after.trim_start())),
                Some(_) => Err(error.asking(Question::decimal_commas())),
                None => Err(error),
            }
        });
        let (at, after) = tuple.map_err(|error| xml.place_in_text(element, rest, error))?;
        vertices.push(at);
        check_vertices(vertices.len())?;
        rest = after;
    }
    Ok(vertices)
}

/// The first position in `text`, and what follows it. Spaces beside a comma do not end a position.
fn first_tuple(text: &str) -> Result<(Vertex, &str)> {
    let (mut values, mut count, mut rest) = ([0.0; 4], 0, text);
    loop {
        let end = rest.bytes().position(|byte| byte == b',' || byte <= b' ').unwrap_or(rest.len());
        values[count] = number(&rest[..end]).map_err(|error| ReadError::new(format!("{error}; {TUPLE_FORM}")))?;
        count += 1;
        let tuple = &text[..text.len() - rest.len() + end];
        rest = rest[end..].trim_start();
        let after_comma = rest.strip_prefix(',').map(str::trim_start);
        rest = after_comma.unwrap_or(rest);
        if after_comma.is_none() || rest.is_empty() || count == values.len() {
            return Ok((vertex(&values[..count], tuple)?, rest));
        }
    }
}

/// A vertex whose height awaits [`apply_mode`].
fn vertex(values: &[f64], written: &str) -> Result<Vertex> {
    let (lon, lat, height) = match *values {
        [lon, lat] => (lon, lat, None),
        [lon, lat, metres] => (lon, lat, Some(Height { metres, above: HeightReference::Ground })),
        _ => return Err(ReadError::new(format!("{} is not two or three numbers; {TUPLE_FORM}", excerpt(written)))),
    };
    Ok(Vertex { height, ..position(lat, lon)?.into() })
}
