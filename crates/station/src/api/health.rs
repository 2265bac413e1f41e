//! Routes for the doctor. They answer even when the database does not.

use artex_doctor::Finding;
use axum::Json;
use axum::extract::State;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Answer;
use super::types::{ApiError, ErrorCode};
use crate::{Checkup, Station};

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (Finding,);

routes! {
    /// Lists everything that is wrong, faults first.
    GET "/health" => findings,
    /// Makes one repair, and lists what is still wrong.
    POST "/health/repair" => repair,
}

/// A repair to make.
#[derive(Deserialize, JsonSchema)]
struct ChosenRepair {
    /// As a finding gave it. Sending it is the consent that some repairs need.
    id: String,
}

async fn findings(State(station): State<Station>) -> Json<Vec<Finding>> {
    let checkup = Checkup::begin(&station.0.config).await;
    let findings = checkup.patient.examine().await;
    checkup.end().await;
    Json(findings)
}

async fn repair(State(station): State<Station>, Json(chosen): Json<ChosenRepair>) -> Answer<Vec<Finding>> {
    let checkup = Checkup::begin(&station.0.config).await;
    let repaired = checkup.patient.repair(&chosen.id, true).await;
    checkup.end().await;
    repaired.map_err(|error| ApiError::new(ErrorCode::Refused, format!("{error:#}")))?;
    Ok(findings(State(station)).await)
}
