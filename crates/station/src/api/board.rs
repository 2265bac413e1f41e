//! Routes for jobs, tasks and workers.

use artex_board::{Job, TaskRow, Worker};
use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Deserialize;

use super::Answer;
use super::types::{ApiError, ErrorCode, JobMap, OrderRequest, OrderSent, Posted, Submission};
use crate::Station;

#[derive(Deserialize)]
pub(super) struct OfJob {
    job: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct OfWorker {
    worker_id: String,
}

pub(super) async fn jobs(State(station): State<Station>) -> Answer<Vec<Job>> {
    Ok(Json(station.board().await?.jobs().await?))
}

pub(super) async fn submit(State(station): State<Station>, Json(submission): Json<Submission>) -> Answer<Posted> {
    let (mission, plan) = super::plans::planned(station.clone(), submission.mission).await?;
    // On a task of its own: a caller that hangs up must not leave a posted job without its simulators.
    let submit = tokio::spawn(async move { station.submit(&mission, &plan, submission.crew).await });
    Ok(Json(Posted { id: submit.await.map_err(anyhow::Error::from)?? }))
}

pub(super) async fn job_map(State(station): State<Station>, Path(id): Path<i64>) -> Answer<JobMap> {
    let board = station.board().await?;
    let plan = board.job_plan(id).await?;
    let plan = plan.ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("there is no job {id}")))?;
    Ok(Json(JobMap { mission: plan.mission, planned: plan.tracks, flown: board.trails(id).await? }))
}

pub(super) async fn cancel_job(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.cancel_job(id).await?))
}

pub(super) async fn tasks(State(station): State<Station>, Query(of): Query<OfJob>) -> Answer<Vec<TaskRow>> {
    Ok(Json(station.board().await?.tasks_of(of.job).await?))
}

pub(super) async fn release_task(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.release_task(id).await?))
}

pub(super) async fn workers(State(station): State<Station>) -> Answer<Vec<Worker>> {
    Ok(Json(station.board().await?.workers().await?))
}

pub(super) async fn release_worker(State(station): State<Station>, Json(of): Json<OfWorker>) -> Answer<()> {
    Ok(Json(station.board().await?.release_worker(&of.worker_id).await?))
}

pub(super) async fn order(State(station): State<Station>, Json(request): Json<OrderRequest>) -> Answer<OrderSent> {
    let workers = station.board().await?.order(request.worker_id.as_deref(), request.order).await?;
    Ok(Json(OrderSent { workers }))
}
