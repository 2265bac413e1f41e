//! Workers and their aircraft.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What a worker has to offer, by name: `true` for a sensor, a number for `cpu_cores`.
pub type Capabilities = BTreeMap<String, serde_json::Value>;

/// A worker and its aircraft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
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
    /// What it says that it has, overridden by what operators have set.
    #[ts(type = "Record<string, boolean | number>")]
    pub capabilities: Capabilities,
    /// How busy its computer is.
    pub load_metrics: LoadMetrics,
}

/// `worker_status.load_metrics`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct LoadMetrics {
    /// Of all the computer's cores.
    pub cpu_percent: Option<f32>,
    /// Of the computer's memory.
    pub memory_percent: Option<f32>,
    /// The aircraft's charge.
    pub battery_percent: Option<f64>,
    /// On the card of the aircraft's camera, if it says.
    pub free_storage_mb: Option<f64>,
}

/// What a [`Worker`] is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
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
    /// The autopilot's estimate, if it has one.
    pub wind_m_s: Option<f64>,
    /// Whether its satellite receiver has a 3D fix.
    pub has_fix: bool,
    /// In flight, the planned time until it lands.
    pub remaining_s: Option<f64>,
    /// Whether the motors may turn.
    pub armed: bool,
    /// What the autopilot is doing.
    pub mode: FlightMode,
    /// Whether the radio link has been silent for five seconds, which makes the rest stale.
    pub link_lost: bool,
}

/// What an autopilot is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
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
    #[default]
    Pilot,
}

/// An operator's word to a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Clears one live take-off.
    Clear,
    /// Hover.
    Hold,
    /// Go on with the sortie.
    Resume,
    /// Come home, by a checked way or else the autopilot's own return.
    Return,
    /// Land on the spot.
    Land,
}
