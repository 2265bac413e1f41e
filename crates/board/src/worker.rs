//! A worker's side of the board: calls to the functions of `0003_worker_functions.sql`.

use artex_mission::{Flight, LatLon, Task, TrackPoint};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::board::in_time;
use crate::{Board, Error, Order, Phase, Telemetry};

/// One worker's access to the board.
#[derive(Clone, Debug)]
pub struct WorkerSession {
    /// The board.
    pub board: Board,
    /// The worker's public id.
    pub id: String,
    /// The same across restarts of this worker, and different for any other with its id.
    pub session: String,
}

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
    pub capabilities: serde_json::Map<String, serde_json::Value>,
}

/// `worker_status.load_metrics`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct LoadMetrics {
    /// Of all the computer's cores.
    pub cpu_percent: Option<f32>,
    /// Of the computer's memory.
    pub memory_percent: Option<f32>,
    /// The aircraft's charge.
    pub battery_percent: Option<f64>,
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
#[derive(Clone, Debug, sqlx::FromRow)]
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
}

/// A flight that may be in the air.
#[derive(Clone, Debug, sqlx::FromRow)]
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
    /// Its lease lapsed or its task was withdrawn.
    Superseded,
    /// It is live, and no person has cleared the take-off.
    Uncleared,
    /// It may ask to launch.
    Ready,
    /// The launch was refused: there is a flight that it has not been checked against.
    Traffic,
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

impl WorkerSession {
    /// Joins the board or stays on it.
    pub async fn heartbeat(&self, status: &Status, progress: Option<&Progress>) -> Result<Reply, Error> {
        let query = sqlx::query_scalar("select artex.heartbeat($1, $2, $3, $4)")
            .bind(&self.id)
            .bind(&self.session)
            .bind(Json(status))
            .bind(progress.map(Json));
        in_time(query.fetch_one(&self.board.pool)).await.map(|Json(reply)| reply)
    }

    /// Takes a task, if one suits. An unlaunched task that this worker still holds is given back instead.
    pub async fn claim(&self, claimant: Claimant<'_>) -> Result<Option<Claim>, Error> {
        let query = sqlx::query_as("select * from artex.claim($1, $2, $3, $4, $5, $6, $7, $8)")
            .bind(&self.id)
            .bind(&self.session)
            .bind(claimant.live)
            .bind(claimant.position.lat)
            .bind(claimant.position.lon)
            .bind(claimant.battery_percent)
            .bind(claimant.full_battery_s)
            .bind(claimant.declined);
        in_time(query.fetch_optional(&self.board.pool)).await
    }

    /// The flights that an attempt must keep clear of.
    pub async fn traffic(&self, attempt: i64) -> Result<Vec<Airborne>, Error> {
        let query =
            sqlx::query_as("select id, worker_id, flight, next_point, off_path from artex.traffic($1) order by id");
        in_time(query.bind(attempt).fetch_all(&self.board.pool)).await
    }

    /// Whether an unlaunched attempt may ask to launch.
    pub async fn standing(&self, attempt: i64) -> Result<Standing, Error> {
        let query = sqlx::query_scalar("select to_jsonb(artex.standing($1, $2))").bind(&self.id).bind(attempt);
        in_time(query.fetch_one(&self.board.pool)).await.map(|Json(standing)| standing)
    }

    /// Asks to launch. After an error the launch may or may not be committed: do not arm, and report.
    pub async fn launch(&self, launch: Launch<'_>) -> Result<Standing, Error> {
        let query = sqlx::query_scalar("select to_jsonb(artex.launch($1, $2, $3, $4, $5, $6))")
            .bind(&self.id)
            .bind(launch.attempt)
            .bind(Json(launch.flight))
            .bind(launch.seen)
            .bind(launch.flight_left_s)
            .bind(launch.speedup);
        in_time(query.fetch_one(&self.board.pool)).await.map(|Json(standing)| standing)
    }

    /// Ends an attempt whose aircraft is on the ground, however late, with its whole track.
    pub async fn report(&self, attempt: i64, outcome: &Outcome, track: &[TrackPoint]) -> Result<(), Error> {
        let query = sqlx::query("select artex.report($1, $2, $3, $4, $5, $6)")
            .bind(&self.id)
            .bind(attempt)
            .bind(outcome.flown_m)
            .bind(outcome.certain)
            .bind(&outcome.reason)
            .bind(Json(track));
        in_time(query.execute(&self.board.pool)).await.map(drop)
    }

    /// Leaves the board, unless a task is still held.
    pub async fn leave(&self) -> Result<(), Error> {
        let query = sqlx::query("select artex.leave($1, $2)").bind(&self.id).bind(&self.session);
        in_time(query.execute(&self.board.pool)).await.map(drop)
    }
}
