//! Routes for reading, planning and writing missions. None needs the database.

use std::io::ErrorKind;

use anyhow::Context;
use artex_mission::{Ground, Mission, Plan, Sortie};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Query, State};
use serde::Deserialize;

use super::types::{ApiError, ErrorCode, Imported, Preview};
use super::{Answer, blocking};
use crate::Station;

const SAMPLE: &[u8] = include_bytes!("../../../../samples/polder-farm.kml");
const DRAFT_FILE: &str = "draft.kml";

/// Only the name's ending and stem are used; it is never opened.
#[derive(Deserialize)]
pub(super) struct File {
    name: String,
}

fn bad_file(name: &str, error: artex_formats::ReadError) -> ApiError {
    ApiError::new(ErrorCode::BadFile, format!("{name}: {error}"))
}

fn read(name: &str, bytes: &[u8]) -> Result<artex_formats::Import, ApiError> {
    artex_formats::read(name, bytes).map_err(|error| bad_file(name, error))
}

pub(super) async fn sample() -> Answer<Mission> {
    Ok(Json(read("sample.kml", SAMPLE)?.mission))
}

pub(super) async fn import(Query(File { name }): Query<File>, bytes: Bytes) -> Answer<Imported> {
    let import = blocking(move || read(&name, &bytes)).await?;
    Ok(Json(Imported { mission: import.mission, saved_by_artex: import.saved_by_artex, report: import.report }))
}

pub(super) async fn draft(State(station): State<Station>) -> Answer<Option<Mission>> {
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

pub(super) async fn keep_draft(State(station): State<Station>, Json(mission): Json<Mission>) -> Answer<()> {
    let path = station.0.config.data_dir.join(DRAFT_FILE);
    let save = move || artex_formats::save(&path, artex_formats::write_mission(&mission).as_bytes());
    blocking(move || Ok(Json(save().context("cannot save the draft")?))).await
}

pub(super) async fn add_terrain(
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

pub(super) async fn plan(State(station): State<Station>, Json(mission): Json<Mission>) -> Answer<Preview> {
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

pub(super) async fn export_mission(Json(mission): Json<Mission>) -> Result<Vec<u8>, ApiError> {
    blocking(move || Ok(artex_formats::write_mission(&mission).into_bytes())).await
}

pub(super) async fn export_plan(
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
