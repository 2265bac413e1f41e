//! DJI's WPML: the editable `template.kml` and the flown `waylines.wpml`.

use artex_mission::{Feature, Geometry, Height, HeightReference, Role, Vertex};

use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, Label, Report};
use crate::kml::{is_shape, read_shapes};
use crate::summary::Summary;
use crate::text::{number, position};
use crate::xml::{Element, Xml};

pub(crate) fn is_wpml(root: &Element) -> bool {
    root.attribute("wpml").is_some()
}

/// What one or both of a mission's files hold.
#[derive(Default)]
pub(crate) struct Wpml {
    waylines: Vec<Vec<Vertex>>,
    /// The areas and strips from which DJI's software works out waylines.
    shapes: Vec<Geometry>,
    take_off: Option<Vertex>,
}

/// The values in a folder or placemark, at any depth.
#[derive(Default)]
struct Values {
    height_mode: Option<String>,
    global_height: Option<f64>,
    uses_global_height: bool,
    height: Option<f64>,
    index: Option<f64>,
    shapes: Vec<Geometry>,
    waypoints: Vec<(Vertex, Values)>,
}

impl Wpml {
    /// Reads a file. Its waylines take the place of any read before, so the template goes first.
    pub fn read(&mut self, xml: &mut Xml, root: &Element, report: &mut Report) -> Result<()> {
        let earlier = std::mem::take(&mut self.waylines);
        self.read_folder(xml, root, report)?;
        if self.waylines.is_empty() {
            self.waylines = earlier;
        }
        Ok(())
    }

    pub fn finish(self, draft: &mut Draft) -> Result<()> {
        draft.report.note("DJI's speeds, headings, turns, camera actions and failsafe choices were left out");
        draft.waypoint_summary = Some(Summary::of_waypoints(&self.waylines, &self.shapes));
        if let Some(at) = self.take_off {
            draft.push_named("Take-off point", Geometry::Point { at }, Role::LaunchSite)?;
        }
        for shape in self.shapes {
            if self.waylines.is_empty() {
                draft.report.note("A template's height and overlap were left out; the mission's own are used");
                draft.push(Feature::new(shape))?;
            } else {
                draft.report.note("A template's outline is unused, since the waylines made from it are flown");
                draft.push_named("Outline", shape, Role::Unused)?;
            }
        }
        for (number, vertices) in (1..).zip(self.waylines) {
            let label = Label { name: format!("Wayline {number}"), notes: String::new() };
            draft.push_parts(label, vec![Geometry::Line { vertices }])?;
        }
        Ok(())
    }

    fn read_folder(&mut self, xml: &mut Xml, element: &Element, report: &mut Report) -> Result<()> {
        let mut folder = Values::default();
        self.read_values(xml, &mut folder, report)?;
        self.shapes.append(&mut folder.shapes);
        if !folder.waypoints.is_empty() {
            self.waylines.push(wayline(folder).map_err(|error| xml.place(element, error))?);
        }
        Ok(())
    }

    fn read_values(&mut self, xml: &mut Xml, values: &mut Values, report: &mut Report) -> Result<()> {
        while let Some(child) = xml.child()? {
            match child.name.as_str() {
                "folder" => self.read_folder(xml, &child, report)?,
                "placemark" => {
                    let mut placemark = Values::default();
                    self.read_values(xml, &mut placemark, report)?;
                    match (&placemark.shapes[..], placemark.index) {
                        ([Geometry::Point { at }], Some(_)) => values.waypoints.push((at.clone(), placemark)),
                        ([], Some(_)) => return Err(xml.error(&child, "this waypoint has no position")),
                        _ => values.shapes.append(&mut placemark.shapes),
                    }
                }
                "executeheightmode" | "heightmode" => values.height_mode = Some(xml.text()?),
                "globalheight" => values.global_height = Some(number(&xml.text()?)?),
                "useglobalheight" => values.uses_global_height = matches!(xml.text()?.as_str(), "1" | "true"),
                "executeheight" | "height" => values.height = Some(number(&xml.text()?)?),
                "index" => values.index = Some(number(&xml.text()?)?),
                "takeoffrefpoint" => self.take_off = take_off(&xml.text()?)?.or(self.take_off.take()),
                "coordinatemode" => {
                    let system = xml.text()?;
                    if !system.is_empty() && !system.eq_ignore_ascii_case("WGS84") {
                        return Err(xml.error(&child, format!("its positions are in {}, not WGS84", excerpt(&system))));
                    }
                }
                // Actions have heights and indices of their own.
                "action" | "actiongroup" | "startactiongroup" => xml.skip()?,
                name if is_shape(name) => values.shapes.append(&mut read_shapes(xml, &child, report)?),
                _ => self.read_values(xml, values, report)?,
            }
        }
        Ok(())
    }
}

fn wayline(mut folder: Values) -> Result<Vec<Vertex>> {
    let mode = folder.height_mode.unwrap_or_default();
    let above = match mode.to_ascii_lowercase().as_str() {
        "wgs84" => HeightReference::Ellipsoid,
        "egm96" => HeightReference::SeaLevel,
        "relativetostartpoint" => HeightReference::Home,
        "abovegroundlevel" | "realtimefollowsurface" => HeightReference::Ground,
        _ => return Err(ReadError::new(format!("this wayline's height mode, {}, is unknown", excerpt(&mode)))),
    };
    folder.waypoints.sort_by_key(|(_, waypoint)| waypoint.index.map(|index| index as i64));
    let with_height = |(at, waypoint): &(Vertex, Values)| {
        let metres = if waypoint.uses_global_height { folder.global_height } else { waypoint.height };
        let metres = metres.ok_or_else(|| {
            ReadError::new(format!("waypoint {} of this wayline has no height", waypoint.index.unwrap_or_default()))
        })?;
        Ok(Vertex { height: Some(Height { metres, above }), ..at.clone() })
    };
    folder.waypoints.iter().map(with_height).collect()
}

/// Latitude comes first here, unlike in waypoints. Zeros stand for no point.
fn take_off(text: &str) -> Result<Option<Vertex>> {
    let [lat, lon] = match text.split(',').collect::<Vec<_>>()[..] {
        [""] => return Ok(None),
        [lat, lon] | [lat, lon, _] => [number(lat)?, number(lon)?],
        _ => return Err(ReadError::new(format!("{} is not latitude,longitude,height", excerpt(text)))),
    };
    Ok(([lat, lon] != [0.0; 2]).then_some(position(lat, lon)?.into()))
}
