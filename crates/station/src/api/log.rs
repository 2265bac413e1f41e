//! Routes for the event log and alerts.

use std::time::Duration;

use artex_board::{Alert, LogEntry};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;

use super::types::{ApiError, ErrorCode};
use super::{Answer, page_size};
use crate::Station;

const POLL: Duration = Duration::from_millis(250);

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (LogEntry,);

routes! {
    /// Lists a page of changes of state, oldest first.
    GET "/log" => log,
    /// Streams changes of state as server-sent events: after `Last-Event-ID`, else after `after`, else from now.
    GET "/log/stream" => log_stream,
    /// Lists the latest alerts that nobody has acknowledged, newest first.
    GET "/alerts" => alerts,
    /// Records that a person has seen an alert.
    POST "/alerts/{id}/acknowledge" => acknowledge,
}

/// A place in the log.
#[derive(Deserialize, JsonSchema)]
struct Cursor {
    /// The id of the last event that the caller has.
    after: Option<i64>,
    /// Only this job's events.
    job: Option<i64>,
    /// Only this task's events.
    task: Option<i64>,
    /// The size of a page.
    limit: Option<u32>,
}

/// Which alerts to list.
#[derive(Deserialize, JsonSchema)]
struct WhichAlerts {
    /// Acknowledged ones too.
    #[serde(default)]
    all: bool,
}

async fn log(State(station): State<Station>, Query(cursor): Query<Cursor>) -> Answer<Vec<LogEntry>> {
    let Cursor { after, job, task, limit } = cursor;
    Ok(Json(station.board().await?.events_of(job, task, after.unwrap_or(0), page_size(limit)?).await?))
}

async fn log_stream(
    State(station): State<Station>,
    headers: HeaderMap,
    Query(cursor): Query<Cursor>,
) -> Result<Response, ApiError> {
    let resumed = headers.get("last-event-id").map(|id| String::from_utf8_lossy(id.as_bytes()).parse()).transpose();
    let resumed = resumed.map_err(|_| ApiError::new(ErrorCode::BadRequest, "Last-Event-ID must be an event's id"))?;
    let (board, limit) = (station.board().await?, page_size(cursor.limit)?);
    let last = board.last_event().await?;
    let after = resumed.or(cursor.after).unwrap_or(last);
    if after > last {
        return Err(ApiError::new(ErrorCode::Refused, format!("the last event on this board is {last}")));
    }
    // An outage only delays the stream.
    let pages = stream::unfold((board, after), move |(board, after)| async move {
        let page = board.events_of(cursor.job, cursor.task, after, limit).await.unwrap_or_default();
        if page.is_empty() {
            tokio::time::sleep(POLL).await;
        }
        let after = page.last().map_or(after, |entry| entry.id);
        Some((stream::iter(page), (board, after)))
    });
    let events = pages.flatten().map(|entry| sse::Event::default().id(entry.id.to_string()).json_data(entry));
    // An id with no data, so that a client cut off before the first event still resumes from here.
    let start = stream::iter([Ok(sse::Event::default().id(after.to_string()))]);
    Ok(Sse::new(start.chain(events).take_until(station.leaves_board()))
        .keep_alive(KeepAlive::default())
        .into_response())
}

async fn alerts(State(station): State<Station>, Query(which): Query<WhichAlerts>) -> Answer<Vec<Alert>> {
    Ok(Json(station.board().await?.alerts(which.all).await?))
}

async fn acknowledge(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.acknowledge(id).await?))
}
