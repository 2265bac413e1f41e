//! Routes for jobs in `dc` mode.

use artex_board::Route;
use artex_mission::{Mission, Plan, Problem, Vertex};
use axum::Json;
use axum::extract::{Path, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::types::ApiError;
use super::{Answer, blocking};
use crate::Station;

routes! {
    /// Adds waypoints to the route of an unfinished job in `dc` mode, if all of them can be flown.
    POST "/jobs/{id}/waypoints" => append,
}

/// Waypoints for the end of a route.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MoreWaypoints {
    /// In the order to fly them.
    waypoints: Vec<Vertex>,
}

/// What came of appending waypoints.
#[derive(Serialize, JsonSchema)]
struct Appended {
    /// What the operator should know of them.
    warnings: Vec<Problem>,
}

async fn append(
    State(station): State<Station>,
    Path(id): Path<i64>,
    Json(more): Json<MoreWaypoints>,
) -> Answer<Appended> {
    let _turn = station.turn_to_plan().await?;
    let warnings = crate::append_waypoints(&station.board().await?, &station.0.config, id, more.waypoints).await?;
    Ok(Json(Appended { warnings }))
}

/// A mission with its first chunks and the rest of its route, or an error that lists what blocks it.
pub(super) async fn planned(station: Station, mission: Mission) -> Result<(Mission, Plan, Option<Route>), ApiError> {
    let size = station.board().await?.chunk_size().await?;
    blocking(move || {
        let planned = station.0.elevation.plan_chunks(&mission, size, Route::CHUNKS_AHEAD);
        planned.map(|(plan, route)| (mission, plan, Some(route))).map_err(ApiError::unplannable)
    })
    .await
}
