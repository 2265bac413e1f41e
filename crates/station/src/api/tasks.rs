//! Routes for tasks.

use artex_board::{TaskFilter, TaskRow, TaskStatus};
use artex_mission::TaskType;
use axum::Json;
use axum::extract::{Path, Query, State};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::types::{ApiError, ErrorCode};
use super::{Answer, found, page_size};
use crate::Station;

routes! {
    /// Lists a page of tasks by id, each with why it waits. A page that is not full is the last.
    GET "/tasks" => tasks,
    /// Gives all that a worker is told of a task.
    GET "/tasks/{id}/payload" => payload,
    /// Lets the held remainder of work that must not be repeated fly.
    POST "/tasks/{id}/release" => release,
}

/// Which tasks to list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TaskQuery {
    /// Of this job.
    job: Option<i64>,
    /// With this status.
    status: Option<TaskStatus>,
    /// Of this pattern.
    task_type: Option<TaskType>,
    /// Held by this worker, now or to the end.
    worker: Option<String>,
    /// Live, or of rehearsals.
    live: Option<bool>,
    /// JSON that the payload contains, such as `{"sensors":["thermal"]}`.
    payload: Option<String>,
    /// Newest first.
    #[serde(default)]
    newest: bool,
    /// The last id of the page before.
    after: Option<i64>,
    /// The size of a page.
    limit: Option<u32>,
}

async fn tasks(State(station): State<Station>, Query(query): Query<TaskQuery>) -> Answer<Vec<TaskRow>> {
    let TaskQuery { job, status, task_type, worker, live, payload, newest, after, limit } = query;
    let payload = payload.as_deref().map(serde_json::from_str).transpose();
    let payload =
        payload.map_err(|error| ApiError::new(ErrorCode::BadRequest, format!("payload is not JSON: {error}")))?;
    let filter =
        TaskFilter { job, status, task_type, worker, live, payload, newest, after, limit: Some(page_size(limit)?) };
    Ok(Json(station.board().await?.find_tasks(&filter).await?))
}

async fn payload(State(station): State<Station>, Path(id): Path<i64>) -> Answer<Value> {
    found(station.board().await?.task_payload(id).await?, "task", id).map(Json)
}

async fn release(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.release_task(id).await?))
}
