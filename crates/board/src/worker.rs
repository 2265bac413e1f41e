//! What a worker says to the board, and hears from it.

use artex_mission::{Flight, LatLon, Task, TrackPoint};
use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use crate::{Capabilities, LoadMetrics, Order, Phase, Telemetry};

/// What a worker says of itself in each heartbeat.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Status {
    /// Whether its aircraft is real; unknown until it has answered.
    pub live: Option<bool>,
    /// The job whose own simulator it is, or 0.
    pub crew: i64,
    /// The aircraft of that job's plan whose tasks it takes first.
    pub stands_for: Option<String>,
    /// What it is doing.
    pub phase: Phase,
    /// Why it waits, or what went wrong last.
    pub note: Option<String>,
    /// Its aircraft's last report.
    pub telemetry: Option<Telemetry>,
    /// How busy its computer is.
    pub load_metrics: LoadMetrics,
    /// What it has to offer.
    pub capabilities: Capabilities,
}

/// How far an attempt has come, sent with each heartbeat. It renews that attempt's lease.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Progress {
    /// The board that the attempt is on; any other ignores this.
    pub board: String,
    /// Which attempt.
    pub attempt: i64,
    /// Metres of the route behind the aircraft.
    pub flown_m: f64,
    /// The point of its flight that it is heading for.
    pub next_point: usize,
    /// Whether it has left its checked path, so that nobody knows what airspace it needs.
    pub off_path: bool,
    /// The longest it could stay up from now; unknown while its link is silent.
    pub flight_left_s: Option<f64>,
    /// How many track points come before `track`.
    pub track_first: usize,
    /// The points that the board lacks, timed from launch.
    pub track: Vec<TrackPoint>,
}

/// The board's answer to a heartbeat.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// Identifies the board.
    pub board: String,
    /// Another worker with this id is alive, and nothing was recorded.
    pub id_taken: bool,
    /// How many track points the board has for the attempt.
    pub track_points: usize,
    /// An order with its number. It is repeated until it expires.
    pub order: Option<(u32, Order)>,
    /// So many workers share the board that those in flight must beat more slowly.
    pub crowded: bool,
    /// How soon to plan again for a task that was declined.
    pub replan_s: f64,
}

/// The aircraft that asks for a task.
#[derive(Clone, Copy, Debug)]
pub struct Claimant<'a> {
    /// Whether it is real.
    pub live: bool,
    /// Where it stands.
    pub position: LatLon,
    /// Its charge.
    pub battery_percent: f64,
    /// Its flying time from full to empty.
    pub full_battery_s: f64,
    /// Tasks that it has found it cannot fly.
    pub declined: &'a [i64],
}

/// A hold on a task.
#[derive(Clone, Debug, FromRow)]
pub struct Claim {
    /// Fences every write.
    pub attempt: i64,
    /// The task.
    pub task_id: i64,
    /// Where on the route to begin; above 0 for a remainder.
    pub from_m: f64,
    /// The progress that completes the task.
    pub to_m: f64,
    /// What to fly.
    #[sqlx(rename = "payload", json)]
    pub task: Task,
    /// Whether it is part of a route in `dc` mode, so that another may follow in the air.
    pub is_chunk: bool,
}

/// A flight that may be in the air.
#[derive(Clone, Debug, FromRow)]
pub struct Airborne {
    /// Its attempt.
    pub id: i64,
    /// Its worker.
    pub worker_id: String,
    /// Its checked path.
    #[sqlx(json)]
    pub flight: Flight,
    /// The point that it was last known to be heading for.
    #[sqlx(try_from = "i32")]
    pub next_point: usize,
    /// Whether it has left that path. Nothing launches near it until it is down.
    pub off_path: bool,
}

/// A request to launch.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    /// Which attempt.
    pub attempt: i64,
    /// The path that it will hold.
    pub flight: &'a Flight,
    /// The attempts that this path was checked against.
    pub seen: &'a [i64],
    /// The longest that the aircraft could stay up.
    pub flight_left_s: f64,
    /// A simulator's speed-up; `None` for a real aircraft.
    pub speedup: Option<f64>,
}

/// Where an attempt stands on its way to launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// Its lease lapsed, or its task was withdrawn or blocked.
    Superseded,
    /// It is live, and no person has cleared the take-off.
    Uncleared,
    /// It may ask to launch.
    Ready,
    /// The launch was refused: there is a flight that it has not been checked against.
    Traffic,
    /// The worker fails a condition of the job, and has lost the task.
    Unfit,
    /// The launch is committed, and the aircraft may arm.
    Launched,
}

/// How an attempt ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Metres of the route flown.
    pub flown_m: f64,
    /// False if the aircraft may have flown more while out of contact.
    pub certain: bool,
    /// Why it did not complete.
    pub reason: Option<String>,
}

/// What a sensor has noticed in flight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    /// The sensor's name, which becomes the alert's kind.
    pub sensor: String,
    /// For people.
    pub message: String,
    /// Where the aircraft was.
    #[serde(flatten)]
    pub at: LatLon,
}
