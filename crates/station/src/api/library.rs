//! Routes for the missions kept on the board.

use artex_board::{LibraryEntry, SavedMission};
use artex_mission::Mission;
use axum::Json;
use axum::extract::{Path, Query, State};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, found};
use crate::Station;

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (SavedMission,);

routes! {
    /// Lists the missions in the library, by name.
    GET "/missions" => list,
    /// Adds a mission to the library.
    POST "/missions" => add,
    /// Gives a mission, or an earlier revision of it.
    GET "/missions/{id}" => open,
    /// Saves a new revision. If someone else has saved first, this becomes a new mission with `copy_of` set.
    PUT "/missions/{id}" => save,
    /// Takes a mission off the list, unless someone has saved it since.
    DELETE "/missions/{id}" => remove,
}

/// Which revision to read.
#[derive(Deserialize, JsonSchema)]
struct AnyRevision {
    /// The latest, if left out.
    revision: Option<i32>,
}

/// The revision that the caller last saw.
#[derive(Deserialize, JsonSchema)]
struct SeenRevision {
    /// As it was given when the mission was opened or saved.
    revision: i32,
}

async fn list(State(station): State<Station>) -> Answer<Vec<LibraryEntry>> {
    Ok(Json(station.board().await?.library().await?))
}

async fn add(State(station): State<Station>, Json(mission): Json<Mission>) -> Answer<LibraryEntry> {
    Ok(Json(station.board().await?.save_mission(&mission, None).await?))
}

async fn open(
    State(station): State<Station>,
    Path(id): Path<i64>,
    Query(which): Query<AnyRevision>,
) -> Answer<SavedMission> {
    found(station.board().await?.saved_mission(id, which.revision).await?, "mission", id).map(Json)
}

async fn save(
    State(station): State<Station>,
    Path(id): Path<i64>,
    Query(seen): Query<SeenRevision>,
    Json(mission): Json<Mission>,
) -> Answer<LibraryEntry> {
    Ok(Json(station.board().await?.save_mission(&mission, Some((id, seen.revision))).await?))
}

async fn remove(State(station): State<Station>, Path(id): Path<i64>, Query(seen): Query<SeenRevision>) -> Answer<()> {
    Ok(Json(station.board().await?.remove_mission(id, seen.revision).await?))
}
