//! WPML's action groups and heading modes, as ARTEX's actions.

use std::collections::HashMap;

use artex_mission::{Action, Height, HeightReference};

use super::lat_lon;
use crate::error::{Result, excerpt};
use crate::import::Draft;
use crate::route::Route;
use crate::text::number;
use crate::xml::Xml;

/// The values in an element, by their names in lower case.
#[derive(Default)]
pub(super) struct Fields(HashMap<String, String>);

impl Fields {
    pub fn read(xml: &mut Xml) -> Result<Self> {
        let mut fields = Self::default();
        fields.add(xml, &mut Vec::new())?;
        Ok(fields)
    }

    fn add(&mut self, xml: &mut Xml, actions: &mut Vec<Self>) -> Result<()> {
        while let Some(child) = xml.child()? {
            match child.name.as_str() {
                "action" => actions.push(Self::read(xml)?),
                "actiontrigger" | "actionactuatorfuncparam" => self.add(xml, actions)?,
                _ => drop(self.0.insert(child.name, xml.text()?)),
            }
        }
        Ok(())
    }

    fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    fn number(&self, name: &str) -> Option<f64> {
        number(self.text(name)).ok()
    }
}

/// Actions that share a trigger.
pub(super) struct Group {
    fields: Fields,
    actions: Vec<Fields>,
}

impl Group {
    pub fn read(xml: &mut Xml) -> Result<Self> {
        let mut group = Self { fields: Fields::default(), actions: Vec::new() };
        group.fields.add(xml, &mut group.actions)?;
        Ok(group)
    }

    /// Adds the actions at the route's last vertex. `speed_m_s` turns a time between photos into a distance.
    pub fn apply(&self, speed_m_s: Option<f64>, route: &mut Route, draft: &mut Draft) {
        let trigger = self.fields.text("actiontriggertype").to_ascii_lowercase();
        let interval = self.fields.number("actiontriggerparam");
        for action in &self.actions {
            let name = action.text("actionactuatorfunc");
            let value = |name| action.number(name);
            let pitch_deg = value("gimbalpitchrotateangle");
            match (name.to_ascii_lowercase().as_str(), trigger.as_str()) {
                ("takephoto", "multipledistance") if let Some(every_m) = interval => draft.take_photos_every(every_m),
                ("takephoto", "multipletiming") => draft.take_timed_photos(interval, speed_m_s),
                ("starttimelapse", _) => draft.take_timed_photos(value("minshootinterval"), speed_m_s),
                ("stoptimelapse", _) => {}
                ("takephoto", _) => route.act(Action::Photo),
                ("startrecord", _) => route.act(Action::StartVideo),
                ("stoprecord", _) => route.act(Action::StopVideo),
                ("hover", _) if let Some(seconds) = value("hovertime") => route.act(Action::Hold { seconds }),
                ("rotateyaw", _) if let Some(heading_deg) = value("aircraftheading") => {
                    route.act(Action::Face { heading_deg });
                }
                ("gimbalrotate", _)
                    if let Some(pitch_deg) = pitch_deg
                        && action.text("gimbalpitchrotateenable") != "0" =>
                {
                    let mut yaw_deg =
                        value("gimbalyawrotateangle").filter(|_| action.text("gimbalyawrotateenable") == "1");
                    if action.text("gimbalheadingyawbase") != "aircraft" && yaw_deg.take().is_some() {
                        draft.report.note("A gimbal's yaw from north was left out; the camera faces as the nose does");
                    }
                    route.act(Action::Gimbal { pitch_deg, yaw_deg: yaw_deg.unwrap_or(0.0) });
                }
                ("orientedshoot" | "accurateshoot", _)
                    if let Some((pitch_deg, heading_deg)) = pitch_deg.zip(value("aircraftheading")) =>
                {
                    draft.report.note("An aimed photo keeps its heading and pitch, but not its zoom or gimbal yaw");
                    route.act(Action::Face { heading_deg });
                    route.act(Action::Gimbal { pitch_deg, yaw_deg: 0.0 });
                    route.act(Action::Photo);
                }
                _ => draft.report.note(format!("The action {} was left out", excerpt(name))),
            }
        }
        if trigger == "reachpoint"
            && self.fields.text("actiongroupstartindex") != self.fields.text("actiongroupendindex")
        {
            draft.report.note("Actions for a range of waypoints are done at the first of them only");
        }
    }
}

/// Adds a waypoint's actions within its turns of the nose: one on arriving, and one for the leg that follows.
pub(super) fn with_heading(
    heading: Option<&Fields>,
    route: &mut Route,
    draft: &mut Draft,
    actions: impl FnOnce(&mut Route, &mut Draft),
) -> Result<()> {
    let unset = Fields::default();
    let heading = heading.unwrap_or(&unset);
    let mode = heading.text("waypointheadingmode").to_ascii_lowercase();
    if let ("smoothtransition", Some(heading_deg)) = (mode.as_str(), heading.number("waypointheadingangle")) {
        draft.report.note("The nose turns at each waypoint, not gradually between them");
        route.act(Action::Face { heading_deg });
    }
    actions(route, draft);
    match mode.as_str() {
        "" | "followwayline" => route.act(Action::LookAhead),
        "towardpoi" if let Some(target) = lat_lon(heading.text("waypointpoipoint"))? => {
            // DJI ignores the point's height.
            let height = Height { metres: 0.0, above: HeightReference::Ground };
            route.act(Action::LookAt { at: target.position(), height });
        }
        _ if route.looks_ahead() => draft.report.note("A locked or hand-steered heading now follows the path"),
        _ => {}
    }
    Ok(())
}
