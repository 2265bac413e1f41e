//! Routes for planning a mission and for the ground under it. None needs the database.

use anyhow::Context;
use artex_mission::{Ground, Mission, Plan};
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::routing::post;
use axum::{Json, Router};

use super::missions::{File, bad_file};
use super::types::{ApiError, ErrorCode};
use super::{Answer, blocking};
use crate::{Preview, Station};

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (Mission, Preview);

pub(super) fn routes() -> Router<Station> {
    Router::new().route("/terrain", post(add_terrain)).route("/plan", post(plan))
}

async fn add_terrain(
    State(station): State<Station>,
    Query(File { name }): Query<File>,
    bytes: Bytes,
) -> Answer<Ground> {
    blocking(move || {
        artex_formats::read_elevation(&name, &bytes).map_err(|error| bad_file(&name, error))?;
        Ok(Json(station.0.elevation.add(&name, &bytes).context("cannot store the elevation file")?))
    })
    .await
}

async fn plan(State(station): State<Station>, Json(mission): Json<Mission>) -> Answer<Preview> {
    blocking(move || {
        Ok(Json(match station.0.elevation.plan(&mission) {
            Ok(plan) => crate::preview(&plan),
            Err(problems) => Preview { sorties: Vec::new(), duration_s: 0.0, problems },
        }))
    })
    .await
}

/// A mission with its plan, or an error that lists what blocks it.
pub(super) async fn planned(station: Station, mission: Mission) -> Result<(Mission, Plan), ApiError> {
    blocking(move || match station.0.elevation.plan(&mission) {
        Ok(plan) => Ok((mission, plan)),
        Err(problems) => {
            let messages: Vec<String> = problems.into_iter().map(|problem| problem.message).collect();
            Err(ApiError::new(ErrorCode::Unplannable, messages.join("\n")))
        }
    })
    .await
}
