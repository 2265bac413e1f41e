//! The PostgreSQL blackboard and the private server that holds it.
//!
//! The rules are in `migrations/`, as SQL functions; this crate gives them types.

mod board;
mod error;
mod operator;
mod post;
mod private;
mod reads;
mod server;
mod signals;
mod views;
mod worker;

pub use board::Board;
pub use error::Error;
pub use post::{Flyers, NewJob};
pub use private::{PrivateServer, PrivateServerError};
pub use reads::JobPlan;
pub use server::{Server, Tls, options_from_url};
pub use signals::Signals;
pub use sqlx::postgres::PgConnectOptions;
pub use views::{FlightMode, Job, JobState, Order, Phase, TaskRow, TaskStatus, Telemetry, Trail, Worker};
pub use worker::{
    Airborne, Claim, Claimant, Launch, LoadMetrics, Outcome, Progress, Reply, Standing, Status, WorkerSession,
};
