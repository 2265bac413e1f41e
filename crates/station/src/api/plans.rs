//! Routes for planning a mission and for the ground under it. None needs the database.

use std::sync::Arc;

use anyhow::Context;
use artex_mission::{Ground, Mission, Plan, Problem};
use artex_planner::{Control, Effort};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Query, State};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use super::missions::{File, bad_file};
use super::types::ApiError;
use super::{Answer, blocking};
use crate::{Preview, Station};

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (Mission, Preview, artex_mission::Camera);

routes! {
    /// Stores an elevation file, and gives the ground that names it.
    POST "/terrain" => add_terrain,
    /// Plans a mission without posting it. With `quick`, less time goes into shortening the flights.
    POST "/plan" => plan,
    /// Lists the known cameras.
    GET "/cameras" => cameras,
}

async fn cameras() -> Json<Vec<artex_mission::Camera>> {
    Json(artex_mission::cameras())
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

#[derive(Deserialize, JsonSchema)]
struct Haste {
    #[serde(default)]
    quick: bool,
}

async fn plan(
    State(station): State<Station>,
    Query(Haste { quick }): Query<Haste>,
    Json(mission): Json<Mission>,
) -> Answer<Preview> {
    let effort = if quick { Effort::Quick } else { Effort::Full };
    plan_in_turn(station, mission, effort, |mission, planned| Ok(Json(Preview::of(&mission, planned)))).await
}

/// A mission with its plan, or an error that lists what blocks it.
pub(super) async fn planned(station: Station, mission: Mission) -> Result<(Mission, Plan), ApiError> {
    plan_in_turn(station, mission, Effort::Full, |mission, planned| match planned {
        Ok(plan) => Ok((mission, plan)),
        Err(problems) => Err(ApiError::unplannable(problems)),
    })
    .await
}

type Planned = Result<Plan, Vec<Problem>>;

/// Waits for a turn, plans, and gives the outcome to `answer`. Dropping the future cancels the plan.
async fn plan_in_turn<T: Send + 'static>(
    station: Station,
    mission: Mission,
    effort: Effort,
    answer: fn(Mission, Planned) -> Result<T, ApiError>,
) -> Result<T, ApiError> {
    let turn = Arc::clone(&station.0.elevation.turns).acquire_owned().await.map_err(anyhow::Error::from)?;
    let dropped = CancellationToken::new();
    let _guard = dropped.clone().drop_guard();
    blocking(move || {
        // The turn ends when the thread is free, which may be after the request has gone.
        let _turn = turn;
        let planned = station.0.elevation.plan_with(&mission, Control { effort, watch: &|_| !dropped.is_cancelled() });
        answer(mission, planned)
    })
    .await
}
