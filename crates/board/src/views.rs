//! Jobs, tasks and workers as people and programs see them. Times are RFC 3339.

use artex_mission::{TaskType, TrackPoint};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// One run of a plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Job {
    /// Counts from 1 on each board.
    pub id: i64,
    /// The mission's name.
    pub name: String,
    /// False for a rehearsal.
    pub live: bool,
    /// How far it has come.
    pub state: JobState,
    /// When it was posted.
    pub created_at: String,
    /// When it ended.
    pub finished_at: Option<String>,
    /// Why it failed or was cancelled.
    pub reason: Option<String>,
    /// The length of all its routes.
    pub route_m: f64,
    /// How much of that has been flown.
    pub flown_m: f64,
}

/// How far a [`Job`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    /// On the board, with nothing launched yet.
    Ready,
    /// Something has launched and something is left.
    InProgress,
    /// All of its work was flown.
    Completed,
    /// It ended with work unflown.
    Failed,
    /// An operator stopped it. Aircraft already up finish their sorties.
    Cancelled,
}

impl JobState {
    /// Whether nothing more will launch.
    pub fn is_over(self) -> bool {
        !matches!(self, Self::Ready | Self::InProgress)
    }
}

/// A row of `task_queue`, without its payload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TaskRow {
    /// Counts from 1 on each board.
    pub id: i64,
    /// The job it belongs to.
    pub job_id: i64,
    /// False for a rehearsal.
    pub live: bool,
    /// The pattern of its work.
    pub task_type: TaskType,
    /// How far it has come.
    pub status: TaskStatus,
    /// The aircraft of the plan that it was meant for, such as `A1`.
    pub planned_for: String,
    /// Its place among that aircraft's sorties, from 1.
    pub sortie: u32,
    /// The worker that holds it, or held it to the end.
    pub assigned_to: Option<String>,
    /// Whether that worker's launch is committed.
    pub launched: bool,
    /// The length of its route; for a remainder, of what was left.
    pub route_m: f64,
    /// How much of that has been flown.
    pub flown_m: f64,
    /// The task whose unflown part this is.
    pub remainder_of: Option<i64>,
    /// A remainder of work that must not be repeated, waiting for a journal or an operator.
    pub held: bool,
    /// The unfinished tasks that it waits for.
    pub waits_for: Vec<i64>,
    /// What went wrong last.
    pub error_msg: Option<String>,
}

/// How far a task has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    /// Waiting for a worker.
    Pending,
    /// Held by a worker, on the ground or in the air.
    Assigned,
    /// Flown to its end.
    Completed,
    /// Given up, or cut short by a worker that reported back.
    Failed,
    /// Its worker fell silent after launch.
    Timeout,
    /// Withdrawn before launch.
    Cancelled,
}

/// A worker and its aircraft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Worker {
    /// Chosen by whoever started it.
    pub id: String,
    /// False only for ARTEX's own simulator; unknown until the aircraft has answered.
    pub live: Option<bool>,
    /// For a rehearsal's own simulator, the aircraft of the plan that it stands for, such as `A1`.
    pub stands_for: Option<String>,
    /// Whether its lease has lapsed. The other fields are then its last word.
    pub lost: bool,
    /// By the database's clock.
    pub last_heartbeat: String,
    /// What it is doing.
    pub phase: Phase,
    /// Why it waits, or what went wrong last.
    pub note: Option<String>,
    /// The task it holds.
    pub task_id: Option<i64>,
    /// That task's job.
    pub job_id: Option<i64>,
    /// For a launched task, the latest time at which the aircraft could still be in the air.
    pub airborne_until: Option<String>,
    /// The aircraft's last report.
    pub telemetry: Option<Telemetry>,
}

/// What a [`Worker`] is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Its aircraft cannot take a task; the note says why.
    #[default]
    NotReady,
    /// Ready, with nothing on the board for it.
    Idle,
    /// On the ground until its battery is swapped.
    AwaitingBattery,
    /// Checking and uploading a sortie.
    Preparing,
    /// Holding a task until other aircraft are out of its way.
    AwaitingAirspace,
    /// Holding a live task until a person clears the take-off.
    AwaitingClearance,
    /// From launch until the aircraft is down and disarmed.
    Flying,
}

/// An aircraft's last report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Telemetry {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
    /// Metres above the take-off point.
    pub above_home_m: f64,
    /// Clockwise from north.
    pub heading_deg: f64,
    /// Over the ground.
    pub speed_m_s: f64,
    /// Unknown where the autopilot has no battery monitor.
    pub battery_percent: Option<f64>,
    /// Whether the motors may turn.
    pub armed: bool,
    /// What the autopilot is doing.
    pub mode: FlightMode,
    /// Whether the radio link has been silent for five seconds, which makes the rest stale.
    pub link_lost: bool,
}

/// What an autopilot is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FlightMode {
    /// Flying the uploaded sortie.
    Mission,
    /// Hovering.
    Hold,
    /// Returning by its own straight path.
    Return,
    /// Landing where it is.
    Land,
    /// Waiting for a ground station's command.
    Guided,
    /// A person has the sticks.
    Pilot,
}

/// An operator's word to a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Clears one live take-off.
    Clear,
    /// Hover.
    Hold,
    /// Go on with the sortie.
    Resume,
    /// Come home by the autopilot's own return.
    Return,
    /// Land on the spot.
    Land,
}

/// A stretch of the path that one attempt really flew.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Trail {
    /// Identifies the flight.
    pub attempt: i64,
    /// The task flown.
    pub task_id: i64,
    /// Its job.
    pub job_id: i64,
    /// Who flew it.
    pub worker_id: String,
    /// How many of the flight's points come before these.
    pub first: usize,
    /// In mission time, which starts at the job's first launch and runs at the simulator's speed.
    pub points: Vec<TrackPoint>,
}
