//! DJI's WPML: a KMZ with the route twice, once to edit and once to fly.

use artex_mission::Flight;

use super::dji_models::DjiModel;
use super::rounded;
use super::stops::{Nose, Step, Stop, stops, within_reach};
use crate::archive;
use crate::import::Report;
use crate::kml::Markup;
use crate::shapes::{bearing_deg, signed_deg};

const MOST_WAYPOINTS: usize = 65_535;
const HIGHEST_M: f64 = 1500.0;
const LOWEST_SAFE_TAKE_OFF_M: f64 = 1.2;
const LOWEST_RETURN_M: f64 = 20.0;
const HIGHEST_PITCH_DEG: f64 = 30.0;
/// How far before a gentle bend the turn begins. It cuts the corner by half a metre at most.
const GREATEST_DAMPING_M: f64 = 5.0;
const STOP: &str = "toPointAndStopWithDiscontinuityCurvature";
const PASS: &str = "toPointAndPassWithContinuityCurvature";
/// Above the real take-off point. This is right over ground stated to be flat too, which has no height above sea level.
const HEIGHT_MODE: &str = "relativeToStartPoint";

pub(super) fn write(flight: &Flight, model: &DjiModel, report: &mut Report) -> Result<Vec<u8>, String> {
    let stops = stops(flight, report)?;
    if stops.len() > MOST_WAYPOINTS {
        return Err(format!("it has {} waypoints and a DJI route holds {MOST_WAYPOINTS}", stops.len()));
    }
    if stops.iter().map(|stop| stop.height_m.abs()).fold(flight.return_height_m, f64::max) > HIGHEST_M {
        return Err(format!(
            "it flies or returns more than {HIGHEST_M} m from the pad's height, which DJI does not allow"
        ));
    }
    report.note("No DJI controller has opened ARTEX's files yet: check the route in DJI Pilot 2 before flying it");
    let [template, waylines] = [true, false].map(|is_template| {
        let writer = Writer { xml: Markup::wpml_document(), stops: &stops, model, is_template, groups: 0, report };
        writer.document(flight.return_height_m)
    });
    let members = [("wpmz/template.kml", template.as_bytes()), ("wpmz/waylines.wpml", waylines.as_bytes())];
    archive::pack(members).map_err(|error| error.to_string())
}

struct Writer<'a> {
    xml: Markup,
    stops: &'a [Stop],
    model: &'a DjiModel,
    is_template: bool,
    /// How many action groups have been written.
    groups: usize,
    report: &'a mut Report,
}

impl Writer<'_> {
    fn document(mut self, return_height_m: f64) -> String {
        self.mission_config(return_height_m);
        let (first, xml) = (&self.stops[0], &mut self.xml);
        xml.open("Folder");
        if self.is_template {
            xml.wpml("templateType", "waypoint").wpml("templateId", 0).open("wpml:waylineCoordinateSysParam");
            xml.wpml("coordinateMode", "WGS84").wpml("heightMode", HEIGHT_MODE).wpml("positioningType", "GPS").close();
            xml.wpml("globalHeight", rounded(first.height_m, 2)).wpml("gimbalPitchMode", "manual");
            heading(xml, "wpml:globalWaypointHeadingParam", Nose::Ahead);
            xml.wpml("globalWaypointTurnMode", STOP).wpml("globalUseStraightLine", 1);
        } else {
            xml.wpml("templateId", 0).wpml("executeHeightMode", HEIGHT_MODE).wpml("waylineId", 0);
        }
        xml.wpml("autoFlightSpeed", rounded(first.speed_m_s, 3));
        (0..self.stops.len()).for_each(|index| self.waypoint(index));
        self.xml.finish()
    }

    fn mission_config(&mut self, return_height_m: f64) {
        let (first, [aircraft, variant, camera], xml) = (&self.stops[0], self.model.codes, &mut self.xml);
        xml.open("wpml:missionConfig");
        // The route ends above the pad by a checked way home, which is also the best way once the link is lost.
        xml.wpml("flyToWaylineMode", "safely").wpml("finishAction", "autoLand");
        xml.wpml("exitOnRCLost", "goContinue").wpml("executeRCLostAction", "goBack");
        xml.wpml("takeOffSecurityHeight", rounded(first.height_m, 2).max(LOWEST_SAFE_TAKE_OFF_M));
        xml.wpml("globalTransitionalSpeed", rounded(first.speed_m_s, 3));
        xml.wpml("globalRTHHeight", return_height_m.ceil().max(LOWEST_RETURN_M)).open("wpml:droneInfo");
        xml.wpml("droneEnumValue", aircraft).wpml("droneSubEnumValue", variant).close();
        xml.open("wpml:payloadInfo");
        xml.wpml("payloadEnumValue", camera).wpml("payloadSubEnumValue", 0).wpml("payloadPositionIndex", 0).close();
        xml.close();
    }

    fn waypoint(&mut self, index: usize) {
        let (stop, xml) = (&self.stops[index], &mut self.xml);
        let height_m = rounded(stop.height_m, 2);
        xml.open("Placemark");
        xml.open("Point");
        xml.element("coordinates", &format!("{:.8},{:.8}", stop.at.lon, stop.at.lat));
        xml.close();
        xml.wpml("index", index);
        if self.is_template {
            // In this height mode DJI's own files have the same number in both.
            xml.wpml("ellipsoidHeight", height_m).wpml("height", height_m);
            for setting in ["useGlobalHeight", "useGlobalSpeed", "useGlobalHeadingParam", "useGlobalTurnParam"] {
                xml.wpml(setting, 0);
            }
        } else {
            xml.wpml("executeHeight", height_m);
        }
        xml.wpml("waypointSpeed", rounded(stop.speed_m_s, 3));
        heading(xml, "wpml:waypointHeadingParam", stop.nose);
        let before = index.checked_sub(1).map(|before| &self.stops[before]);
        let (turn, damping_m) = match before.zip(self.stops.get(index + 1)) {
            // A leg must be longer than the damping at its two ends together.
            Some((before, after)) if stop.is_flown_through(before, after) => {
                (PASS, (stop.distance_m(before).min(stop.distance_m(after)) / 3.0).min(GREATEST_DAMPING_M))
            }
            _ => (STOP, 0.0),
        };
        xml.open("wpml:waypointTurnParam");
        xml.wpml("waypointTurnMode", turn).wpml("waypointTurnDampingDist", rounded(damping_m, 2)).close();
        xml.wpml("useStraightLine", 1);
        if !stop.steps.is_empty() {
            let arriving_deg = before.map_or(0.0, |before| match before.nose {
                Nose::Ahead => bearing_deg(before.at, stop.at),
                Nose::Fixed { heading_deg } => heading_deg,
                Nose::Toward { at, .. } => bearing_deg(stop.at, at),
            });
            self.group([index, index], None, &stop.steps, arriving_deg);
        }
        if stop.photo_every_m.is_some() && before.is_none_or(|before| before.photo_every_m.is_none()) {
            let legs = self.stops[index..].iter().take_while(|stop| stop.photo_every_m.is_some()).count();
            self.group([index, index + legs], stop.photo_every_m, &[Step::Photo], 0.0);
        }
        self.xml.close();
    }

    /// Steps done on reaching a waypoint with the nose at `nose_deg`, or else at a distance along a range of them.
    fn group(&mut self, [start, end]: [usize; 2], every_m: Option<f64>, steps: &[Step], mut nose_deg: f64) {
        let xml = &mut self.xml;
        xml.open("wpml:actionGroup");
        xml.wpml("actionGroupId", self.groups).wpml("actionGroupStartIndex", start).wpml("actionGroupEndIndex", end);
        xml.wpml("actionGroupMode", "sequence").open("wpml:actionTrigger");
        match every_m {
            Some(every_m) => {
                xml.wpml("actionTriggerType", "multipleDistance").wpml("actionTriggerParam", rounded(every_m, 3))
            }
            None => xml.wpml("actionTriggerType", "reachPoint"),
        }
        .close();
        self.groups += 1;
        for (number, step) in steps.iter().enumerate() {
            self.action(number, *step, &mut nose_deg);
        }
        self.xml.close();
    }

    fn action(&mut self, number: usize, step: Step, nose_deg: &mut f64) {
        let function = match step {
            Step::Hover { .. } => "hover",
            Step::Turn { .. } => "rotateYaw",
            Step::Tilt { .. } => "gimbalRotate",
            Step::Photo | Step::FirstPhoto => "takePhoto",
            Step::StartVideo => "startRecord",
            Step::StopVideo => "stopRecord",
        };
        let xml = &mut self.xml;
        xml.open("wpml:action");
        xml.wpml("actionId", number).wpml("actionActuatorFunc", function).open("wpml:actionActuatorFuncParam");
        match step {
            Step::Hover { seconds } => xml.wpml("hoverTime", seconds),
            Step::Turn { heading_deg } => {
                let is_right = signed_deg(heading_deg - std::mem::replace(nose_deg, heading_deg)) >= 0.0;
                xml.wpml("aircraftHeading", rounded(heading_deg, 1));
                xml.wpml("aircraftPathMode", if is_right { "clockwise" } else { "counterClockwise" })
            }
            Step::Tilt { pitch_deg, yaw_deg } => {
                let [pitch_deg, yaw_deg] =
                    within_reach([pitch_deg, yaw_deg], HIGHEST_PITCH_DEG, self.model.pans, self.report);
                xml.wpml("gimbalHeadingYawBase", "aircraft").wpml("gimbalRotateMode", "absoluteAngle");
                xml.wpml("gimbalPitchRotateEnable", 1).wpml("gimbalPitchRotateAngle", rounded(pitch_deg, 1));
                xml.wpml("gimbalRollRotateEnable", 0).wpml("gimbalRollRotateAngle", 0);
                xml.wpml("gimbalYawRotateEnable", u8::from(self.model.pans))
                    .wpml("gimbalYawRotateAngle", rounded(yaw_deg, 1));
                xml.wpml("gimbalRotateTimeEnable", 0).wpml("gimbalRotateTime", 0).wpml("payloadPositionIndex", 0)
            }
            Step::Photo | Step::FirstPhoto | Step::StartVideo | Step::StopVideo => {
                xml.wpml("payloadPositionIndex", 0).wpml("useGlobalPayloadLensIndex", 0);
                xml.wpml("payloadLensIndex", self.model.lenses)
            }
        }
        .close();
        xml.close();
    }
}

fn heading(xml: &mut Markup, tag: &'static str, nose: Nose) {
    let (mode, angle_deg, [lat, lon]) = match nose {
        Nose::Ahead => ("followWayline", 0.0, [0.0; 2]),
        // It keeps the heading that the waypoint's actions leave.
        Nose::Fixed { heading_deg } => ("fixed", heading_deg, [0.0; 2]),
        Nose::Toward { at, .. } => ("towardPOI", 0.0, [at.lat, at.lon]),
    };
    xml.open(tag);
    xml.wpml("waypointHeadingMode", mode).wpml("waypointHeadingAngle", rounded(angle_deg, 1));
    xml.wpml("waypointPoiPoint", format_args!("{lat:.8},{lon:.8},0"))
        .wpml("waypointHeadingPathMode", "followBadArc")
        .close();
}
