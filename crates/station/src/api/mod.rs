//! The one API. The window calls it through Tauri's IPC, and everything else over HTTP.

mod board;
mod error;
mod missions;
mod plans;
mod system;
pub mod types;
#[cfg(test)]
mod typescript;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};

use self::types::{ApiError, ErrorCode};
use crate::Station;

type Answer<T> = Result<axum::Json<T>, ApiError>;

pub(crate) fn router(station: Station) -> Router {
    let routes = Router::new()
        .route("/info", get(system::info))
        .route("/events", get(system::events))
        .route("/connection", get(system::connection).put(system::connect))
        .route("/tiles/{zoom}/{x}/{y}", get(system::tile))
        .merge(missions::routes())
        .merge(plans::routes())
        .route("/jobs", get(board::jobs).post(board::submit))
        .route("/jobs/{id}/map", get(board::job_map))
        .route("/jobs/{id}/cancel", post(board::cancel_job))
        .route("/tasks", get(board::tasks))
        .route("/tasks/{id}/release", post(board::release_task))
        .route("/workers", get(board::workers))
        .route("/workers/release", post(board::release_worker))
        .route("/orders", post(board::order))
        .fallback(async || ApiError::new(ErrorCode::NotFound, "there is no such route"))
        .layer(DefaultBodyLimit::max(artex_formats::MAX_FILE_BYTES))
        .layer(axum::middleware::map_response(error::give_code));
    Router::new().nest("/api/v1", routes).with_state(station)
}

/// Runs file and planning work off the threads that serve heartbeats.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::from)?
}
