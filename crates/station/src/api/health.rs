//! Routes for the doctor. They answer even when the database does not.

use artex_doctor::Finding;
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;

use super::Answer;
use super::types::{ApiError, ErrorCode};
use crate::{Checkup, Station};

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (Finding,);

pub(super) fn routes() -> Router<Station> {
    Router::new().route("/health", get(findings)).route("/health/repair", post(repair))
}

/// A repair to make.
#[derive(Deserialize)]
struct ChosenRepair {
    /// As a finding gave it. Sending it is the consent that some repairs need.
    id: String,
}

/// Lists everything that is wrong, faults first.
async fn findings(State(station): State<Station>) -> Json<Vec<Finding>> {
    let checkup = Checkup::begin(&station.0.config).await;
    let findings = checkup.patient.examine().await;
    checkup.end().await;
    Json(findings)
}

/// Makes one repair, and lists what is still wrong.
async fn repair(State(station): State<Station>, Json(chosen): Json<ChosenRepair>) -> Answer<Vec<Finding>> {
    let checkup = Checkup::begin(&station.0.config).await;
    let repaired = checkup.patient.repair(&chosen.id, true).await;
    checkup.end().await;
    repaired.map_err(|error| ApiError::new(ErrorCode::Refused, format!("{error:#}")))?;
    Ok(findings(State(station)).await)
}
