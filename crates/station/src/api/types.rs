//! What the API takes and gives. `ui/src/api/generated.ts` is written from these.

use artex_board::{Alert, Job, Order, Server, TaskRow, Terms, Trail, Worker};
use artex_mission::{Mission, Settings, Track};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Facts about this station that do not change while it runs.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Info {
    /// ARTEX's version.
    pub version: &'static str,
    /// Where it keeps its state and logs.
    pub data_dir: String,
    /// Endings of the files that it imports, in lower case and without the dot.
    pub mission_endings: Vec<&'static str>,
    /// Endings of elevation files.
    pub elevation_endings: Vec<&'static str>,
    /// The settings of a new mission.
    pub default_settings: Settings,
    /// The fastest that a simulator runs.
    pub max_speedup: f64,
    /// The most simulators that one rehearsal may start.
    pub max_simulators: u32,
    /// Whether fetching map tiles is switched off.
    pub offline: bool,
}

/// A mission to plan and post.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct Submission {
    /// What to fly.
    pub mission: Mission,
    /// Who flies it.
    pub crew: Crew,
    /// How it is cut into tasks; `frame`, if left out.
    #[serde(default)]
    #[ts(as = "Option<PlanMode>", optional)]
    pub mode: PlanMode,
    /// When, and on what conditions.
    #[serde(flatten)]
    pub terms: Terms,
}

/// How a mission is cut into tasks.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum PlanMode {
    /// Whole sorties, all posted at once.
    #[default]
    Frame,
    /// One route in chunks, which are planned as the flight goes on and joined in the air.
    Dc,
}

/// Who flies a job.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Crew {
    /// A rehearsal, by simulators that this station starts on the plan's pads and stops afterwards.
    OwnSimulators {
        /// How many.
        count: u32,
        /// Simulated seconds in each real one.
        speedup: f64,
    },
    /// A rehearsal, by whichever simulators are on the board.
    AnySimulators,
    /// A live job, by real aircraft.
    Live,
}

/// A job, posted.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Posted {
    /// The new job, or the first of them.
    pub id: i64,
    /// One for each time of a schedule that is not over.
    pub ids: Vec<i64>,
}

/// What the map shows of a job.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct JobMap {
    /// As it was when posted.
    pub mission: Mission,
    /// The plan; a task's track is the one with its `planned_for` and `sortie`.
    pub planned: Vec<Track>,
    /// Each flight so far, from its first point.
    pub flown: Vec<Trail>,
}

/// An order for one worker, or for all that are flying.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct OrderRequest {
    /// What to do.
    pub order: Order,
    /// Without one, all. A take-off is cleared for one worker only.
    pub worker_id: Option<String>,
}

/// Who an order went to.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct OrderSent {
    /// Their ids.
    pub workers: Vec<String>,
    /// Set if the board could not be reached, so that aircraft linked elsewhere do not have it.
    pub warning: Option<String>,
}

/// Which database this station uses.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Connection {
    /// The one that ARTEX runs by itself.
    Private,
    /// The user's own.
    Server(Server),
    /// The one named by `ARTEX_DATABASE_URL`, which cannot be changed through the API.
    Environment,
}

/// Whether the board can be reached.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum DatabaseStatus {
    /// Being created, started or migrated.
    Starting,
    /// In use.
    Ready {
        /// `user@host:port/database`, or nothing for the private server.
        server: Option<String>,
    },
    /// Out of reach or refused. The station keeps trying.
    Unavailable {
        /// The cause.
        message: String,
    },
}

/// What the station pushes. A new stream starts with the present `database`, `board`, `workers` and `alerts`.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    /// The database came or went.
    Database {
        /// How it stands now.
        status: DatabaseStatus,
    },
    /// Replaces the jobs and tasks shown.
    Board {
        /// Every unfinished job and the latest finished ones, newest first.
        jobs: Vec<Job>,
        /// Their tasks, oldest first.
        tasks: Vec<TaskRow>,
    },
    /// Replaces the workers shown.
    Workers {
        /// By id.
        workers: Vec<Worker>,
    },
    /// Replaces the alerts shown.
    Alerts {
        /// Those not yet acknowledged, newest first.
        alerts: Vec<Alert>,
    },
    /// Adds to flown paths. A client that finds a gap before `first` fetches the job's map again.
    Trails {
        /// One for each flight with new points.
        trails: Vec<Trail>,
    },
}

/// The body of every response that is not a success.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct ApiError {
    /// For programs.
    pub code: ErrorCode,
    /// For people.
    pub message: String,
}

/// The stable kinds of [`ApiError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The request is malformed or out of range.
    BadRequest,
    /// A file cannot be read; the message has the line and the cause.
    BadFile,
    /// The mission has a blocking problem.
    Unplannable,
    /// The caller has not signed in.
    Unauthorized,
    /// The caller may not do this, or is a foreign web page.
    Forbidden,
    /// There is no such route, job or tile.
    NotFound,
    /// The board's present state does not allow it.
    Refused,
    /// The database cannot be reached or used.
    DatabaseUnavailable,
    /// Anything else; the log has more.
    Internal,
}
