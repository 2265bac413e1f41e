//! A flight as it is launched, and where it meets the chunks before and after it. No I/O and no clock.

use artex_airspace::Aloft;
use artex_flight::{Area, Fence, Firmware, Program, State};
use artex_mission::{Action, Cue, Flight, FlightPoint, Needs, PathPoint, Task, Terrain};
use serde::{Deserialize, Serialize};

/// Room between a flight and the fence that the autopilot enforces.
const FENCE_MARGIN_M: f64 = 50.0;
/// How long an aircraft waits at the end of a chunk to be given the next, before it goes home by itself.
const PAUSE_S: f64 = 5.0;
/// The same on the worker's clock, for a simulator so quick that it would be gone.
const LEAST_REAL_PAUSE_S: f64 = 0.25;

/// What is about to be launched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sortie {
    pub board: String,
    pub attempt: i64,
    pub from_m: f64,
    pub to_m: f64,
    pub flight: Flight,
    pub needs: Needs,
    /// Its ground and zones, by which to find a way home without the database.
    pub task: Option<Box<Task>>,
    /// `None` for a real aircraft.
    pub speedup: Option<f64>,
    /// The autopilot's clock just before arming.
    pub boot_s: f64,
    /// Set if the flight is entered in the air.
    pub entry: Option<Entry>,
    /// Set if it may be left for the next chunk.
    pub exit: Option<Exit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The first point that is flown.
    pub point: usize,
    /// Since take-off.
    pub time_s: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exit {
    /// Where the aircraft pauses, with all of its work done.
    pub point: usize,
    /// How far from the pad the fence lets it go on.
    pub reach_m: f64,
}

impl Sortie {
    /// What the autopilot is given. Its points are counted from [`Self::first_point`].
    pub(crate) fn program(&self, firmware: Firmware) -> Program {
        match self.entry {
            Some(Entry { point, .. }) => program_from(&self.flight, point, firmware),
            None => Program::new(&self.flight, firmware),
        }
    }

    pub(crate) fn first_point(&self) -> usize {
        self.entry.unwrap_or_default().point
    }
}

/// The program that enters a flight in the air, at `point`.
pub(crate) fn program_from(flight: &Flight, point: usize, firmware: Firmware) -> Program {
    let mut flown = flight.clone();
    flown.points.drain(..point);
    flown.cues.iter_mut().for_each(|cue| cue.point = cue.point.saturating_sub(point));
    Program::in_air(&flown, flight.points[0].at.msl_m, firmware)
}

/// Where an aircraft that took off from `pad` is, on a task's own scale of heights.
pub(crate) fn aloft(task: &Task, pad: PathPoint, state: &State, route_m: f64) -> Aloft {
    let pad_msl_m = task.terrain.elevation_m(pad.position()).unwrap_or(pad.msl_m);
    Aloft { at: state.position, msl_m: pad_msl_m + state.above_home_m, route_m }
}

/// Whether a straight line may not be a safe way home.
pub(crate) fn has_hazards(task: &Task) -> bool {
    !(task.zones.is_empty() && task.obstacles.is_empty() && task.fences.is_empty())
}

/// The fence for a flight. It cannot be changed in the air, so it has room for the chunks that may
/// follow, and for a way home that passes a zone on its other side.
pub(crate) fn fence(flight: &Flight, task: &Task, exit: Option<Exit>) -> Fence {
    let reach_m = exit.map(|exit| exit.reach_m).or_else(|| has_hazards(task).then(|| farthest_m(flight)));
    let Some(reach_m) = reach_m else { return Fence::around(flight, FENCE_MARGIN_M) };
    let circle = Area::Circle(flight.points[0].at.position(), reach_m + FENCE_MARGIN_M);
    Fence { keep_in: vec![circle], keep_out: Vec::new() }
}

/// How far a flight goes from its pad.
pub(crate) fn farthest_m(flight: &Flight) -> f64 {
    let pad = flight.points[0].at.position();
    flight.points.iter().map(|point| point.at.position().distance_m(pad)).fold(0.0, f64::max)
}

pub(crate) fn pause_s(speedup: Option<f64>) -> f64 {
    PAUSE_S.max(LEAST_REAL_PAUSE_S * speedup.unwrap_or(1.0)).ceil()
}

/// Has a flight hover at the end of its task's route, on a point of its own, whose index it returns.
pub(crate) fn add_pause(flight: &mut Flight, task: &Task, seconds: f64) -> Option<usize> {
    let (goal_msl_m, route_m) = (task.route.last()?.msl_m, flight.points.last()?.route_m);
    let is_end = |point: &FlightPoint| point.route_m >= route_m && (point.at.msl_m - goal_msl_m).abs() < 0.01;
    let end = flight.points.iter().position(is_end)?.max(flight.cues.last().map_or(0, |cue| cue.point));
    let last = *flight.points.get(end).filter(|_| end + 1 < flight.points.len())?;
    flight.points.insert(end + 1, FlightPoint { at: PathPoint { work: false, ..last.at }, ..last });
    flight.points[end + 1..].iter_mut().for_each(|point| point.time_s += seconds);
    flight.cues.push(Cue { point: end + 1, action: Action::Hold { seconds } });
    Some(end + 1)
}
