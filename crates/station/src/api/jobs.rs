//! Routes for jobs.

use artex_board::Job;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::types::{ApiError, ErrorCode, JobMap, PlanMode, Posted, Submission};
use super::{Answer, found};
use crate::Station;

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (Priority,);

routes! {
    /// Lists every unfinished job and the latest finished ones, newest first.
    GET "/jobs" => jobs,
    /// Plans a mission and posts it. The header `Idempotency-Key` may stand in for `key`.
    POST "/jobs" => submit,
    /// Gives one job.
    GET "/jobs/{id}" => job,
    /// Gives a job's mission, its planned paths and what has been flown.
    GET "/jobs/{id}/map" => job_map,
    /// Withdraws all of a job that has not launched. Aircraft in the air finish their sorties.
    POST "/jobs/{id}/cancel" => cancel,
    /// Stops a job's launches until it is resumed. Aircraft in the air finish their sorties.
    POST "/jobs/{id}/pause" => pause,
    /// Lets a paused job go on, or a blocked one try again at once.
    POST "/jobs/{id}/resume" => resume,
    /// Flies now, as a new job, what a failed or cancelled one left unflown.
    POST "/jobs/{id}/retry" => retry,
    /// Changes the priority of an unfinished job.
    PUT "/jobs/{id}/priority" => set_priority,
}

/// A job's new priority.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct Priority {
    /// Higher is claimed first; 0 is usual.
    pub priority: i32,
}

async fn jobs(State(station): State<Station>) -> Answer<Vec<Job>> {
    Ok(Json(station.board().await?.jobs().await?))
}

async fn job(State(station): State<Station>, Path(id): Path<i64>) -> Answer<Job> {
    found(station.board().await?.job(id).await?, "job", id).map(Json)
}

async fn submit(
    State(station): State<Station>,
    headers: HeaderMap,
    Json(submission): Json<Submission>,
) -> Answer<Posted> {
    let Submission { mission, crew, mode, mut terms } = submission;
    let header = headers.get("idempotency-key").map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned());
    terms.key = terms.key.or(header);
    terms.check().map_err(|cause| ApiError::new(ErrorCode::BadRequest, cause))?;
    let turn = station.turn_to_plan().await?;
    let (mission, plan, route) = match mode {
        PlanMode::Frame => {
            super::plans::planned(station.clone(), mission).await.map(|(mission, plan)| (mission, plan, None))?
        }
        PlanMode::Dc => super::chunks::planned(station.clone(), mission).await?,
    };
    drop(turn);
    // On a task of its own: a caller that hangs up must not leave a posted job without its simulators.
    let submit = tokio::spawn(async move { station.submit_on(&mission, &plan, route.as_ref(), crew, &terms).await });
    let ids = submit.await.map_err(anyhow::Error::from)??;
    Ok(Json(Posted { id: ids[0], ids }))
}

async fn job_map(State(station): State<Station>, Path(id): Path<i64>) -> Answer<JobMap> {
    let board = station.board().await?;
    let plan = found(board.job_plan(id).await?, "job", id)?;
    Ok(Json(JobMap { mission: plan.mission, planned: plan.tracks, flown: board.trails(id).await? }))
}

async fn cancel(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.cancel_job(id).await?))
}

async fn pause(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.pause_job(id).await?))
}

async fn resume(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.resume_job(id).await?))
}

async fn retry(State(station): State<Station>, Path(id): Path<i64>) -> Answer<Posted> {
    let id = station.board().await?.retry_job(id).await?;
    Ok(Json(Posted { id, ids: vec![id] }))
}

async fn set_priority(State(station): State<Station>, Path(id): Path<i64>, Json(new): Json<Priority>) -> Answer<()> {
    Ok(Json(station.board().await?.set_priority(id, new.priority).await?))
}
