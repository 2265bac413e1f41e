//! The one API. The window calls it through Tauri's IPC, and everything else over HTTP.

#[macro_use]
mod openapi;

mod chunks;
mod error;
mod health;
mod jobs;
mod library;
mod log;
mod maps;
mod missions;
mod plans;
mod settings;
mod system;
mod tasks;
pub mod types;
#[cfg(test)]
mod typescript;
mod webhooks;
mod workers;

use aide::axum::ApiRouter;
use axum::Router;
use axum::extract::DefaultBodyLimit;

pub use self::missions::export_plan;
use self::types::{ApiError, ErrorCode};
use crate::Station;

type Answer<T> = Result<axum::Json<T>, ApiError>;

pub(crate) fn router(station: Station) -> Router {
    let routes = ApiRouter::new()
        .merge(system::routes())
        .merge(maps::routes())
        .merge(missions::routes())
        .merge(plans::routes())
        .merge(jobs::routes())
        .merge(chunks::routes())
        .merge(tasks::routes())
        .merge(workers::routes())
        .merge(library::routes())
        .merge(log::routes())
        .merge(settings::routes())
        .merge(webhooks::routes())
        .merge(health::routes());
    let routes = openapi::described(routes)
        .fallback(async || ApiError::new(ErrorCode::NotFound, "there is no such route"))
        .layer(DefaultBodyLimit::max(artex_formats::MAX_FILE_BYTES))
        .layer(axum::middleware::map_response(error::give_code));
    Router::new().nest("/api/v1", routes).with_state(station)
}

/// The rows in a page: as many as asked for, or 1,000.
fn page_size(limit: Option<u32>) -> Result<u32, ApiError> {
    const MOST: u32 = 5000;
    let size = Some(limit.unwrap_or(1000)).filter(|size| (1..=MOST).contains(size));
    size.ok_or_else(|| ApiError::new(ErrorCode::BadRequest, format!("limit must be from 1 to {MOST}")))
}

fn found<T>(thing: Option<T>, kind: &str, id: i64) -> Result<T, ApiError> {
    thing.ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("there is no {kind} {id}")))
}

/// Runs file and planning work off the threads that serve heartbeats.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::from)?
}
