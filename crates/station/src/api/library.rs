//! Routes for the missions kept on the board.

use artex_board::{LibraryEntry, SavedMission};
use artex_mission::Mission;
use axum::extract::{Path, Query, State};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::{Answer, found};
use crate::Station;

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (SavedMission,);

pub(super) fn routes() -> Router<Station> {
    Router::new().route("/missions", get(list).post(add)).route("/missions/{id}", get(open).put(save).delete(remove))
}

/// Which revision to read.
#[derive(Deserialize)]
struct AnyRevision {
    /// The latest, if left out.
    revision: Option<i32>,
}

/// The revision that the caller last saw.
#[derive(Deserialize)]
struct SeenRevision {
    /// As it was given when the mission was opened or saved.
    revision: i32,
}

/// Lists the missions in the library, by name.
async fn list(State(station): State<Station>) -> Answer<Vec<LibraryEntry>> {
    Ok(Json(station.board().await?.library().await?))
}

/// Adds a mission to the library.
async fn add(State(station): State<Station>, Json(mission): Json<Mission>) -> Answer<LibraryEntry> {
    Ok(Json(station.board().await?.save_mission(&mission, None).await?))
}

/// Gives a mission, or an earlier revision of it.
async fn open(
    State(station): State<Station>,
    Path(id): Path<i64>,
    Query(which): Query<AnyRevision>,
) -> Answer<SavedMission> {
    found(station.board().await?.saved_mission(id, which.revision).await?, "mission", id).map(Json)
}

/// Saves a new revision. If someone else has saved first, this becomes a new mission with `copy_of` set.
async fn save(
    State(station): State<Station>,
    Path(id): Path<i64>,
    Query(seen): Query<SeenRevision>,
    Json(mission): Json<Mission>,
) -> Answer<LibraryEntry> {
    Ok(Json(station.board().await?.save_mission(&mission, Some((id, seen.revision))).await?))
}

/// Takes a mission off the list, unless someone has saved it since.
async fn remove(State(station): State<Station>, Path(id): Path<i64>, Query(seen): Query<SeenRevision>) -> Answer<()> {
    Ok(Json(station.board().await?.remove_mission(id, seen.revision).await?))
}
