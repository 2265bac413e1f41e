//! Routes for reading and writing missions. None needs the database.

use std::io::ErrorKind;

use anyhow::Context;
use artex_mission::{Mission, Sortie};
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::plans::planned;
use super::types::{ApiError, ErrorCode};
use super::{Answer, blocking};
use crate::Station;

const SAMPLE: &[u8] = include_bytes!("../../../../samples/polder-farm.kml");
const DRAFT_FILE: &str = "draft.kml";

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (Imported,);

pub(super) fn routes() -> Router<Station> {
    Router::new()
        .route("/sample", get(sample))
        .route("/draft", get(draft).put(keep_draft))
        .route("/import", post(import))
        .route("/export/mission", post(export_mission))
        .route("/export/plan", post(export_plan))
}

/// A file, read.
#[derive(Debug, Serialize, TS)]
pub struct Imported {
    /// What it holds.
    pub mission: Mission,
    /// Whether the settings and roles are the file's own, rather than defaults.
    pub saved_by_artex: bool,
    /// What could not be carried over.
    pub report: Vec<String>,
}

/// Only the name's ending and stem are used; it is never opened.
#[derive(Deserialize)]
pub(super) struct File {
    pub name: String,
}

pub(super) fn bad_file(name: &str, error: artex_formats::ReadError) -> ApiError {
    ApiError::new(ErrorCode::BadFile, format!("{name}: {error}"))
}

fn read(name: &str, bytes: &[u8]) -> Result<artex_formats::Import, ApiError> {
    artex_formats::read(name, bytes).map_err(|error| bad_file(name, error))
}

async fn sample() -> Answer<Mission> {
    Ok(Json(read("sample.kml", SAMPLE)?.mission))
}

async fn import(Query(File { name }): Query<File>, bytes: Bytes) -> Answer<Imported> {
    let import = blocking(move || read(&name, &bytes)).await?;
    Ok(Json(Imported { mission: import.mission, saved_by_artex: import.saved_by_artex, report: import.report }))
}

async fn draft(State(station): State<Station>) -> Answer<Option<Mission>> {
    let path = station.0.config.data_dir.join(DRAFT_FILE);
    blocking(move || match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Json(None)),
        bytes => {
            let bytes = bytes.context("cannot read the draft")?;
            read(DRAFT_FILE, &bytes).map(|draft| Json(Some(draft.mission))).inspect_err(|_| {
                // The next autosave would replace what a later ARTEX, or a person, may yet read.
                let _ = std::fs::rename(&path, path.with_extension("unread.kml"));
            })
        }
    })
    .await
}

async fn keep_draft(State(station): State<Station>, Json(mission): Json<Mission>) -> Answer<()> {
    let path = station.0.config.data_dir.join(DRAFT_FILE);
    let save = move || artex_formats::save(&path, artex_formats::write_mission(&mission).as_bytes());
    blocking(move || Ok(Json(save().context("cannot save the draft")?))).await
}

async fn export_mission(Json(mission): Json<Mission>) -> Result<Vec<u8>, ApiError> {
    blocking(move || Ok(artex_formats::write_mission(&mission).into_bytes())).await
}

async fn export_plan(
    State(station): State<Station>,
    Query(File { name }): Query<File>,
    Json(mission): Json<Mission>,
) -> Result<Vec<u8>, ApiError> {
    let (_, plan) = planned(station, mission).await?;
    blocking(move || {
        let tracks: Vec<_> = plan.sorties.iter().map(Sortie::track).collect();
        artex_formats::write_tracks(&name, &tracks).map_err(|error| ApiError::new(ErrorCode::BadRequest, error))
    })
    .await
}
