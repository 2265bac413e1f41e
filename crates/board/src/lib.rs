//! The PostgreSQL blackboard and the private server that holds it.
//!
//! The rules are in `migrations/`, as SQL functions; this crate gives them types.

mod board;
mod error;
mod library;
mod log;
mod operator;
mod pool;
mod post;
mod private;
mod reads;
mod server;
mod session;
mod settings;
mod signals;
mod terms;
mod upkeep;
mod views;
mod weather;
mod worker;

pub use board::{Board, Statement};
pub use error::Error;
pub use jiff::Timestamp;
pub use library::{LibraryEntry, SavedMission};
pub use log::{Alert, LogEntry, LogKind};
pub use post::{Flyers, NewJob, Submitted};
pub use private::{PrivateServer, PrivateServerError};
pub use reads::{JobPlan, TaskFilter};
pub use server::{Server, Tls, options_from_url};
pub use session::WorkerSession;
pub use settings::Setting;
pub use signals::Signals;
pub use sqlx::postgres::PgConnectOptions;
pub use terms::{Conditions, Period, Terms, When};
pub use views::{Capabilities, FlightMode, Job, JobKind, LoadMetrics, JobState, Order, Phase, TaskRow, TaskStatus, Telemetry, Trail, Worker};
pub use weather::{Weather, WindReading};
pub use worker::{
    Airborne, Alarm, Claim, Claimant, Launch, Outcome, Progress, Reply, Standing, Status,
};
