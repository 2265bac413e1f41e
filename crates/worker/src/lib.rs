//! Claims a task, checks it, flies it and reports.
//!
//! A worker serves one aircraft. It talks to that aircraft over MAVLink and to everything else
//! through the board, and it is the same code whether the aircraft is real or simulated.

mod backoff;
mod flying;
mod follower;
mod joining;
mod journal;
mod launch;
mod load;
mod local_orders;
mod orders;
mod pulse;
mod reattaching;
mod reporting;
mod returning;
mod sensor;
mod sortie;
mod thermal;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;

use artex_board::Capabilities;
pub use local_orders::{ground_locally, order_locally};
pub use sensor::{Detection, Sensor};
pub use thermal::ThermalCamera;
pub use worker::run;

/// Who a worker is.
#[derive(Clone, Default)]
pub struct Config {
    /// Its name on the board: up to 64 letters, digits, `-` and `_`.
    pub id: String,
    /// Where workers keep their journals, each in a folder of its own.
    pub journal_dir: PathBuf,
    /// Its aircraft's flying time from a full battery to an empty one.
    pub full_battery_s: f64,
    /// Set for a simulator that was started for one rehearsal.
    pub crew: Option<Crew>,
    /// What it has beside its `sensors` and what it measures of its computer, such as `rgb: true`.
    pub capabilities: Capabilities,
    /// The sensors that it reads in flight.
    pub sensors: Vec<Arc<dyn Sensor>>,
}

/// A simulator's place in the rehearsal that it was started for.
#[derive(Clone, Debug)]
pub struct Crew {
    /// The only job whose tasks it takes.
    pub job: i64,
    /// The aircraft of the plan whose tasks it takes first.
    pub stands_for: Option<String>,
}
