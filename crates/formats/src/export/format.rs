//! The formats of export, and how one is picked.

use std::str::FromStr;

use artex_mission::Sortie;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::dji_models::{DJI_MODELS, DjiModel};
use super::{ToItems, litchi, mavlink, wpml};
use crate::error::{WriteError, excerpt};
use crate::import::Report;
use crate::question::{Choice, Question};
use crate::text::split_name;
use crate::tracks::TRACK_ENDINGS;

/// The firmware that is to fly a MAVLink mission. The two take different commands for the same action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Autopilot {
    /// ArduCopter.
    ArduPilot,
    /// PX4.
    Px4,
}

impl Autopilot {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::ArduPilot => "ArduPilot",
            Self::Px4 => "PX4",
        }
    }
}

impl FromStr for Autopilot {
    type Err = WriteError;

    fn from_str(name: &str) -> Result<Self, WriteError> {
        let known = [Self::ArduPilot, Self::Px4].into_iter().find(|known| known.label().eq_ignore_ascii_case(name));
        known.ok_or_else(|| WriteError::Option(format!("the autopilot {} is neither ardupilot nor px4", excerpt(name))))
    }
}

/// What a file's ending leaves open.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct ExportOptions {
    /// `px4`, as a .plan is by default, or `ardupilot`, as a .waypoints is.
    pub autopilot: Option<String>,
    /// The aircraft, which makes a .kmz a DJI mission.
    pub dji: Option<String>,
}

/// One format, with all that it needs to know.
#[derive(Clone, Copy, Debug)]
pub struct Format(pub(super) Kind);

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// All sorties in one file, to be looked at.
    Tracks,
    Flown(Flown),
}

/// The formats that hold one flight for an aircraft.
#[derive(Clone, Copy, Debug)]
pub(super) enum Flown {
    Plan(Autopilot),
    Wpl(Autopilot),
    Wpml(&'static DjiModel),
    Litchi,
}

impl Format {
    /// The format that a file's ending and the options pick. An option that it has no use for is refused.
    pub fn pick(file_name: &str, options: &ExportOptions) -> Result<Self, WriteError> {
        let autopilot = options.autopilot.as_deref().map(str::parse).transpose()?;
        let dji = options.dji.as_deref().map(DjiModel::named).transpose()?;
        let misplaced = |cause: &str| Err(WriteError::Option(cause.to_owned()));
        Ok(Self(match (split_name(file_name).1.as_str(), autopilot, dji) {
            ("plan", _, None) => Kind::Flown(Flown::Plan(autopilot.unwrap_or(Autopilot::Px4))),
            ("waypoints", _, None) => Kind::Flown(Flown::Wpl(autopilot.unwrap_or(Autopilot::ArduPilot))),
            ("kmz", None, Some(model)) => Kind::Flown(Flown::Wpml(model)),
            (_, _, Some(_)) => return misplaced("a DJI mission must end in .kmz, and has no autopilot to choose"),
            (_, Some(_), _) => return misplaced("only .plan and .waypoints are written for an autopilot"),
            ("csv", ..) => Kind::Flown(Flown::Litchi),
            (ending, ..) if TRACK_ENDINGS.contains(&ending) => Kind::Tracks,
            _ => return Err(WriteError::ExportEnding),
        }))
    }
}

impl Flown {
    pub fn write(self, sortie: &Sortie, to_items: ToItems, report: &mut Report) -> Result<Vec<u8>, String> {
        let has_zones = !(sortie.task.zones.is_empty() && sortie.task.fences.is_empty());
        if has_zones && !matches!(self, Self::Plan(_)) {
            report.note("The path respects the no-fly zones and fences, but the format does not hold them");
        }
        match self {
            Self::Plan(autopilot) => mavlink::plan(sortie, autopilot, to_items, report),
            Self::Wpl(autopilot) => mavlink::wpl(sortie, autopilot, to_items, report),
            Self::Wpml(model) => wpml::write(&sortie.flight, model, report),
            Self::Litchi => litchi::write(sortie, report),
        }
    }

    pub fn lacks_return_height(self) -> bool {
        !matches!(self, Self::Wpml(_))
    }
}

/// A format, as offered to the user.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct ExportFormat {
    /// Its name, which no other has.
    pub label: &'static str,
    /// Without the dot.
    pub ending: &'static str,
    /// What the user must choose for it.
    pub question: Option<Question>,
}

/// Every format that a plan can be written in.
pub fn export_formats() -> Vec<ExportFormat> {
    let ask = |option, message: &str, choices| Some(Question { option, message: message.into(), choices, open: false });
    let autopilot = |order: [Autopilot; 2]| {
        let choices = order.map(|autopilot| Choice::new(&autopilot.label().to_lowercase(), autopilot.label()));
        ask("autopilot", "Which autopilot will fly it?", choices.into())
    };
    let models = DJI_MODELS.iter().map(|model| Choice::new(model.name, model.label)).collect();
    let formats = [
        ("QGroundControl plan", "plan", autopilot([Autopilot::Px4, Autopilot::ArduPilot])),
        ("Mission Planner waypoints", "waypoints", autopilot([Autopilot::ArduPilot, Autopilot::Px4])),
        ("DJI Pilot 2 route", "kmz", ask("dji", "Which aircraft will fly it?", models)),
        ("Litchi mission", "csv", None),
        ("Google Earth KML", "kml", None),
        ("Google Earth KMZ", "kmz", None),
        ("GeoJSON", "geojson", None),
    ];
    formats.map(|(label, ending, question)| ExportFormat { label, ending, question }).into()
}
