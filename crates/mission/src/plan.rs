//! A mission worked out for a fleet.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, Cue, Equipment, PathPoint, Problem, Severity, Task};

/// Checked sorties with their times.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// In order of take-off.
    pub sorties: Vec<Sortie>,
    /// What the operator should know before launch.
    pub warnings: Vec<Problem>,
}

impl Plan {
    /// The code of the warning that work is lower than the error margin of the elevation data.
    pub const TERRAIN_TOO_COARSE: &str = "terrain_too_coarse";

    /// What stops real aircraft from flying the plan, though it can be rehearsed.
    pub fn live_problem(&self) -> Option<Problem> {
        let warning = self.warnings.iter().find(|warning| warning.code == Self::TERRAIN_TOO_COARSE)?;
        Some(Problem { severity: Severity::Blocking, ..warning.clone() })
    }

    /// Time from the first take-off to the last landing.
    pub fn duration_s(&self) -> f64 {
        self.sorties.iter().map(|sortie| sortie.start_s + sortie.flight.duration_s()).fold(0.0, f64::max)
    }
}

/// One take-off to landing on one battery.
#[derive(Clone, Debug, PartialEq)]
pub struct Sortie {
    /// The aircraft it is planned for: `A1`, `A2` and so on. Another may claim it.
    pub aircraft: String,
    /// Counts that aircraft's sorties from 1.
    pub number: u32,
    /// Mission time of its take-off.
    pub start_s: f64,
    /// What goes on the board.
    pub task: Task,
    /// The task as flown from its planned pad.
    pub flight: Flight,
}

impl Sortie {
    /// Its planned path in mission time.
    pub fn track(&self) -> Track {
        let points = self.flight.points.iter().map(|point| TrackPoint {
            lat: point.at.lat,
            lon: point.at.lon,
            msl_m: point.at.msl_m,
            time_s: self.start_s + point.time_s,
            work: point.at.work,
        });
        Track { aircraft: self.aircraft.clone(), sortie: self.number, points: points.collect() }
    }
}

/// A checked path from the ground to the ground.
///
/// The first and last points are on the pad, with the second and the last but one straight above
/// it. The autopilot is given heights relative to the first point, so the flight is anchored to
/// the real take-off point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    /// At least four.
    pub points: Vec<FlightPoint>,
    /// Height above the pad at which the autopilot's own straight return clears the ground from
    /// anywhere on this flight.
    pub return_height_m: f64,
    /// The rate of climb that it is timed for; 0 leaves the autopilot's own.
    pub climb_m_s: f64,
    /// The rate of descent that it is timed for; 0 leaves the autopilot's own.
    pub descent_m_s: f64,
    /// What is on along its work legs.
    pub equipment: Equipment,
    /// What is done at its points; never at the first or the last.
    pub cues: Vec<Cue>,
}

impl Flight {
    /// Time from take-off to landing.
    pub fn duration_s(&self) -> f64 {
        self.points.last().map_or(0.0, |point| point.time_s)
    }

    /// How many photos it takes, by distance and at its points.
    pub fn photos(&self) -> u32 {
        let single = self.cues.iter().filter(|cue| cue.action == Action::Photo).count() as u32;
        let Equipment::Camera { every_m } = self.equipment else { return single };
        single + self.work_runs_m().map(|run_m| ((run_m + 0.01) / every_m) as u32 + 1).sum::<u32>()
    }

    /// How much it sprays.
    pub fn litres(&self) -> f64 {
        let Equipment::Sprayer { litres_per_km } = self.equipment else { return 0.0 };
        self.work_runs_m().sum::<f64>() * litres_per_km / 1000.0
    }

    /// The length of each unbroken run of work legs.
    fn work_runs_m(&self) -> impl Iterator<Item = f64> {
        let runs = self.points.chunk_by(|_, next| next.at.work).filter(|run| run.len() > 1);
        runs.map(|run| run[run.len() - 1].route_m - run[0].route_m)
    }
}

/// One point of a [`Flight`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlightPoint {
    /// Where it is, and how the leg to it is flown.
    pub at: PathPoint,
    /// Expected time since take-off.
    pub time_s: f64,
    /// How much of the task's route is behind the aircraft here. It stands still on the way out and the way home.
    pub route_m: f64,
}

/// One sortie's path, planned or flown, from the ground to the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Track {
    /// Who flies it.
    pub aircraft: String,
    /// Counts that aircraft's sorties from 1.
    pub sortie: u32,
    /// In order of time.
    pub points: Vec<TrackPoint>,
}

/// One point of a [`Track`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct TrackPoint {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
    /// Metres above sea level.
    pub msl_m: f64,
    /// Mission time.
    pub time_s: f64,
    /// Whether the payload is on for the leg that ends here.
    pub work: bool,
}
