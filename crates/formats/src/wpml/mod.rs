//! DJI's WPML: the editable `template.kml` and the flown `waylines.wpml`.

mod actions;

use artex_mission::{Action, Corridor, Feature, Geometry, Height, HeightReference, Pattern, Role, Scan, Vertex};

use self::actions::{Fields, Group, with_heading};
use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, Label};
use crate::kml::{is_shape, read_shapes};
use crate::route::Route;
use crate::summary::Summary;
use crate::text::{number, position};
use crate::xml::{Element, Xml};

pub(crate) fn is_wpml(root: &Element) -> bool {
    root.attribute("wpml").is_some()
}

/// What one or both of a mission's files hold.
#[derive(Default)]
pub(crate) struct Wpml {
    /// Each a folder with waypoints, in order, and their heights.
    waylines: Vec<Values>,
    /// The areas and strips from which DJI's software works out waylines.
    shapes: Vec<Feature>,
    /// The height above the ground that those are to be flown at.
    survey_height: Option<f64>,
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
    speed: Option<f64>,
    uses_global_speed: bool,
    heading: Option<Fields>,
    uses_global_heading: bool,
    uses_own_pitch: bool,
    pitch: Option<f64>,
    groups: Vec<Group>,
    scan: Scan,
    corridor: Option<Corridor>,
    shapes: Vec<Feature>,
    waypoints: Vec<(Vertex, Values)>,
}

impl Wpml {
    /// Reads a file. Its waylines take the place of any read before, so the template goes first.
    pub fn read(&mut self, xml: &mut Xml, root: &Element, draft: &mut Draft) -> Result<()> {
        let earlier = std::mem::take(&mut self.waylines);
        self.read_folder(xml, root, draft)?;
        if self.waylines.is_empty() {
            self.waylines = earlier;
        }
        Ok(())
    }

    pub fn finish(self, draft: &mut Draft) -> Result<()> {
        draft.report.note("DJI's turn styles, lens and failsafe choices were left out");
        let routes: Vec<Vec<Vertex>> = self.waylines.iter().map(|folder| folder.route(draft)).collect::<Result<_>>()?;
        let outlines: Vec<Geometry> = self.shapes.iter().map(|shape| shape.geometry.clone()).collect();
        draft.waypoint_summary = Some(Summary::of_waypoints(&routes, &outlines));
        if let Some(at) = self.take_off {
            draft.push_named("Take-off point", Geometry::Point { at }, Role::LaunchSite)?;
        }
        for shape in self.shapes {
            if self.waylines.is_empty() {
                draft.report.note("A template's camera, overlap and speed were left out; the mission's own are used");
                if let Some(altitude_m) = self.survey_height {
                    (draft.mission.settings.altitude_m, draft.has_settings) = (altitude_m, true);
                }
                draft.push(shape)?;
            } else {
                draft.report.note("A template's outline is unused, since the waylines made from it are flown");
                draft.push_named("Outline", shape.geometry, Role::Unused)?;
            }
        }
        for (number, vertices) in (1..).zip(routes) {
            let label = Label { name: format!("Wayline {number}"), notes: String::new() };
            draft.push_parts(label, vec![Geometry::Line { vertices }])?;
        }
        Ok(())
    }

    fn read_folder(&mut self, xml: &mut Xml, element: &Element, draft: &mut Draft) -> Result<()> {
        let mut folder = Values::default();
        self.read_values(xml, &mut folder, draft)?;
        self.shapes.append(&mut folder.shapes);
        if !folder.waypoints.is_empty() {
            self.waylines.push(with_heights(folder).map_err(|error| xml.place(element, error))?);
        }
        Ok(())
    }

    fn read_values(&mut self, xml: &mut Xml, values: &mut Values, draft: &mut Draft) -> Result<()> {
        while let Some(child) = xml.child()? {
            match child.name.as_str() {
                "folder" => self.read_folder(xml, &child, draft)?,
                "placemark" => {
                    let mut placemark = Values::default();
                    self.read_values(xml, &mut placemark, draft)?;
                    match (&placemark.shapes[..], placemark.index) {
                        ([Feature { geometry: Geometry::Point { at }, .. }], Some(_)) => {
                            values.waypoints.push((at.clone(), placemark))
                        }
                        ([], Some(_)) => return Err(xml.error(&child, "this waypoint has no position")),
                        _ => values.shapes.extend(placemark.outlines()),
                    }
                }
                "executeheightmode" | "heightmode" => values.height_mode = Some(xml.text()?),
                "globalheight" => values.global_height = Some(number(&xml.text()?)?),
                "useglobalheight" => values.uses_global_height = is_set(xml)?,
                "autoflightspeed" | "waypointspeed" => {
                    values.speed = Some(number(&xml.text()?)?).filter(|speed| *speed > 0.0)
                }
                "useglobalspeed" => values.uses_global_speed = is_set(xml)?,
                "waypointheadingparam" | "globalwaypointheadingparam" => values.heading = Some(Fields::read(xml)?),
                "useglobalheadingparam" => values.uses_global_heading = is_set(xml)?,
                "gimbalpitchmode" => values.uses_own_pitch = xml.text()? == "usePointSetting",
                "gimbalpitchangle" => values.pitch = number(&xml.text()?).ok(),
                "globalshootheight" => self.survey_height = number(&xml.text()?).ok(),
                "direction" => values.scan.direction_deg = number(&xml.text()?).ok(),
                "leftextend" => values.corridor.get_or_insert_default().left_m = number(&xml.text()?)?,
                "rightextend" => values.corridor.get_or_insert_default().right_m = number(&xml.text()?)?,
                "executeheight" | "height" => values.height = Some(number(&xml.text()?)?),
                "index" => values.index = Some(number(&xml.text()?)?),
                "takeoffrefpoint" => self.take_off = lat_lon(&xml.text()?)?.or(self.take_off.take()),
                "coordinatemode" => {
                    let system = xml.text()?;
                    if !system.is_empty() && !system.eq_ignore_ascii_case("WGS84") {
                        return Err(xml.error(&child, format!("its positions are in {}, not WGS84", excerpt(&system))));
                    }
                }
                "actiongroup" | "startactiongroup" => values.groups.push(Group::read(xml)?),
                // A template's own action has heights and indices that are not the placemark's.
                "action" => xml.skip()?,
                name if is_shape(name) => {
                    values.shapes.extend(read_shapes(xml, &child, draft)?.into_iter().map(Feature::new))
                }
                _ => self.read_values(xml, values, draft)?,
            }
        }
        Ok(())
    }
}

impl Values {
    /// A template's shapes, with its pattern.
    fn outlines(self) -> impl Iterator<Item = Feature> {
        self.shapes.into_iter().map(move |shape| match (&shape.geometry, self.corridor) {
            (Geometry::Polygon(_), _) => Feature { role: Role::Work { pattern: Pattern::Scan(self.scan) }, ..shape },
            (Geometry::Line { .. }, Some(strip)) => {
                Feature { role: Role::Work { pattern: Pattern::Corridor(strip) }, ..shape }
            }
            _ => shape,
        })
    }

    /// A folder's waypoints, with their speeds and actions.
    fn route(&self, draft: &mut Draft) -> Result<Vec<Vertex>> {
        let mut route = Route::default();
        self.groups.iter().for_each(|group| group.apply(self.speed, &mut route, draft));
        for (at, own) in &self.waypoints {
            let speed_m_s = own.speed.filter(|_| !own.uses_global_speed).or(self.speed);
            route.push(at.clone());
            route.set_speed(speed_m_s);
            if let Some(pitch_deg) = own.pitch.filter(|_| self.uses_own_pitch) {
                route.act(Action::Gimbal { pitch_deg, yaw_deg: 0.0 });
            }
            let heading = own.heading.as_ref().filter(|_| !own.uses_global_heading).or(self.heading.as_ref());
            with_heading(heading, &mut route, draft, |route, draft| {
                own.groups.iter().for_each(|group| group.apply(speed_m_s, route, draft));
            })?;
        }
        Ok(route.vertices)
    }
}

fn is_set(xml: &mut Xml) -> Result<bool> {
    Ok(matches!(xml.text()?.as_str(), "1" | "true"))
}

fn with_heights(mut folder: Values) -> Result<Values> {
    let mode = folder.height_mode.take().unwrap_or_default();
    let above = match mode.to_ascii_lowercase().as_str() {
        "wgs84" => HeightReference::Ellipsoid,
        "egm96" => HeightReference::SeaLevel,
        "relativetostartpoint" => HeightReference::Home,
        "abovegroundlevel" | "realtimefollowsurface" => HeightReference::Ground,
        _ => return Err(ReadError::new(format!("this wayline's height mode, {}, is unknown", excerpt(&mode)))),
    };
    folder.waypoints.sort_by_key(|(_, waypoint)| waypoint.index.map(|index| index as i64));
    for (at, waypoint) in &mut folder.waypoints {
        let metres = if waypoint.uses_global_height { folder.global_height } else { waypoint.height };
        let metres = metres.ok_or_else(|| {
            ReadError::new(format!("waypoint {} of this wayline has no height", waypoint.index.unwrap_or_default()))
        })?;
        at.height = Some(Height { metres, above });
    }
    Ok(folder)
}

/// Latitude comes first here, unlike in waypoints. Zeros stand for no point.
fn lat_lon(text: &str) -> Result<Option<Vertex>> {
    let [lat, lon] = match text.split(',').collect::<Vec<_>>()[..] {
        [""] => return Ok(None),
        [lat, lon] | [lat, lon, _] => [number(lat)?, number(lon)?],
        _ => return Err(ReadError::new(format!("{} is not latitude,longitude,height", excerpt(text)))),
    };
    Ok(([lat, lon] != [0.0; 2]).then_some(position(lat, lon)?.into()))
}
