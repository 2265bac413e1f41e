//! The station: upkeep, rehearsals, map tiles and the API.
//!
//! It runs the same in the window's process and under `artex-cli`, and needs no window.

mod api;
mod checkup;
mod config;
mod database;
mod feed;
mod logging;
mod orders;
mod planning;
mod rehearsal;
mod routes;
mod station;
mod webhooks;

pub use api::export_plan;
pub use api::types::{ApiError, Crew, DatabaseStatus, ErrorCode, Event, OrderSent};
pub use checkup::Checkup;
pub use config::Config;
pub use database::Database;
pub use logging::{init_logging, init_logging_with_console};
pub use orders::send_order;
pub use planning::{ElevationStore, Preview, plan_chunks, preview, waypoints_of};
pub use rehearsal::simulated_worker;
pub use routes::append_waypoints;
pub use station::Station;
pub use webhooks::{AddedWebhook, add_webhook};
