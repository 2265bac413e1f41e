//! The PostgreSQL blackboard and the private server that holds it.
//!
//! The rules are in `migrations/`, as SQL functions; this crate gives them types.

mod backup;
mod board;
mod error;
mod library;
mod log;
mod operator;
mod pool;
mod post;
mod private;
mod reads;
mod routes;
mod server;
mod session;
mod settings;
mod signals;
mod terms;
mod upkeep;
mod views;
mod weather;
mod webhooks;
mod worker;

pub use backup::{BackupError, backup_path};
pub use board::{Board, Statement};
pub use error::Error;
pub use jiff::Timestamp;
pub use library::{LibraryEntry, SavedMission};
pub use log::{Alert, LogEntry, LogKind};
pub use post::{Flyers, NewJob, Submitted};
pub use private::{PrivateServer, PrivateServerError, write_secret};
pub use reads::{JobPlan, TaskFilter};
pub use routes::{DueChunk, Route, RouteEnd};
pub use server::{Server, Tls, options_from_url};
pub use session::WorkerSession;
pub use settings::Setting;
pub use signals::Signals;
pub use sqlx::postgres::PgConnectOptions;
pub use terms::{Conditions, Period, Terms, When};
pub use views::{
    Capabilities, FlightMode, Job, JobKind, JobState, LoadMetrics, Order, Phase, TaskRow, TaskStatus, Telemetry, Trail,
    Worker,
};
pub use weather::{Weather, WindReading};
pub use webhooks::{Webhook, WebhookTurn};
pub use worker::{Airborne, Alarm, Claim, Claimant, Launch, Outcome, Progress, Reply, Standing, Status};
