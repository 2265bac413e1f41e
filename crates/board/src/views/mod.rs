//! Jobs, tasks and workers as people and programs see them. Times are RFC 3339.

mod workers;

use artex_mission::{TaskType, TrackPoint};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::workers::{Capabilities, FlightMode, LoadMetrics, Order, Phase, Telemetry, Worker};
use crate::Conditions;

/// One run of a plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Job {
    /// Counts from 1 on each board.
    pub id: i64,
    /// The mission's name.
    pub name: String,
    /// False for a rehearsal.
    pub live: bool,
    /// How far it has come.
    pub state: JobState,
    /// What decides when it flies.
    pub kind: JobKind,
    /// Tasks of a job with a higher one are claimed first.
    pub priority: i32,
    /// Nothing launches before this.
    pub starts_at: Option<String>,
    /// It expires if nothing has launched by then.
    pub launch_by: Option<String>,
    /// What it waits for, and checks at launch.
    pub conditions: Option<Conditions>,
    /// The job whose unflown work this tries again.
    pub parent_id: Option<i64>,
    /// Why its tasks may not be claimed yet.
    pub waiting: Option<String>,
    /// When it was posted.
    pub created_at: String,
    /// When it ended.
    pub finished_at: Option<String>,
    /// Why it is blocked, failed or was cancelled.
    pub reason: Option<String>,
    /// The length of all its routes.
    pub route_m: f64,
    /// How much of that has been flown.
    pub flown_m: f64,
}

/// What decides when a [`Job`] flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    /// At once.
    Immediate,
    /// At its time, or not at all.
    Timed,
    /// Within its window, once its conditions hold.
    Conditional,
}

/// How far a [`Job`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    /// Its start is more than a day away.
    Created,
    /// Its tasks are on the board, and wait for its time and conditions.
    Preparing,
    /// Its tasks may be claimed, and nothing has launched yet.
    Ready,
    /// Something has launched and something is left.
    InProgress,
    /// An operator has stopped its launches.
    Paused,
    /// A passing obstacle, such as wind, has stopped its launches.
    Blocked,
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
        matches!(self, Self::Completed | Self::Failed | Self::Cancelled)
    }
}

/// A row of `task_queue`, without its payload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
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
    /// Why it has not launched, such as `needs thermal; w1 has lidar, rgb`.
    pub waiting: Option<String>,
    /// What went wrong last.
    pub error_msg: Option<String>,
}

/// How far a task has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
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

/// A stretch of the path that one attempt really flew.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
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
    /// Whether it was entered in the air, from the chunk that the same worker flew before.
    #[ts(as = "Option<bool>", optional)]
    pub continues: bool,
    /// In mission time, which starts at the job's first launch and runs at the simulator's speed.
    pub points: Vec<TrackPoint>,
}
