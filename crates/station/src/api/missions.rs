//! Routes for reading and writing missions. None needs the database.

use std::io::ErrorKind;

use anyhow::Context;
use artex_flight::{Firmware, Program};
use artex_formats::{Answers, Autopilot, Export, ExportOptions, Format, MissionItems, Question, WriteError};
use artex_mission::{Flight, LatLon, Mission, Plan};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Query, State};
use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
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
pub(super) type Types = (Reading, artex_formats::ExportFormat, Exported);

routes! {
    /// Gives the sample mission.
    GET "/sample" => sample,
    /// Gives the mission that was being edited, if there is one.
    GET "/draft" => draft,
    /// Keeps the mission that is being edited.
    PUT "/draft" => keep_draft,
    /// Reads a mission file, or asks what it must know to do so.
    POST "/import" => import,
    /// Writes a mission as KML that reopens without loss.
    POST "/export/mission" => export_mission,
    /// Lists the formats that a plan can be written in.
    GET "/export/formats" => export_formats,
    /// Plans a mission and writes its sorties; the ending of `name` picks the format.
    POST "/export/plan" => exported_plan,
    /// Reads typed coordinates, decimal or in degrees, minutes and seconds.
    GET "/position" => position,
}

/// What came of reading a file.
#[derive(Debug, Serialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reading {
    /// It was read.
    Imported(Box<Imported>),
    /// It is ambiguous, and is to be sent again with the answer.
    Question(Question),
}

/// A plan, written.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Exported {
    /// The file's name. Several files come as one zip.
    pub name: String,
    /// Its content.
    pub base64: String,
    /// What the format cannot hold, and what to set before flying.
    pub report: Vec<String>,
}

/// A file, read.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Imported {
    /// What it holds.
    pub mission: Mission,
    /// Whether the settings and roles are the file's own, rather than defaults.
    pub saved_by_artex: bool,
    /// Whether the file gave any settings. Another program's gives at most height, speed, spacing and payload.
    pub has_settings: bool,
    /// What could not be carried over.
    pub report: Vec<String>,
}

/// Only the name's ending and stem are used; it is never opened.
#[derive(Deserialize, JsonSchema)]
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

/// The files that follow a shapefile in the body, as `prj:145,dbf:2048`.
#[derive(Deserialize, JsonSchema)]
struct Beside {
    #[serde(default)]
    beside: String,
}

async fn import(
    Query(File { name }): Query<File>,
    Query(Beside { beside }): Query<Beside>,
    Query(answers): Query<Answers>,
    body: Bytes,
) -> Answer<Reading> {
    let read = move || {
        let mut bytes = &body[..];
        let take_last = |entry| {
            let (ending, length) = str::split_once(entry, ':')?;
            Some((ending, bytes.split_off(bytes.len().checked_sub(length.parse().ok()?)?..)?))
        };
        let beside: Option<Vec<_>> = beside.rsplit_terminator(',').map(take_last).collect();
        let beside = beside.ok_or_else(|| bad_request("`beside` must list ENDING:LENGTH for files in the body"))?;
        match artex_formats::read_answered(&name, bytes, &beside, &answers) {
            Ok(artex_formats::Import { question: Some(question), .. }) => Ok(Reading::Question(question)),
            Ok(artex_formats::Import { mission, saved_by_artex, has_settings, report, .. }) => {
                Ok(Reading::Imported(Box::new(Imported { mission, saved_by_artex, has_settings, report })))
            }
            Err(error) => match error.question().cloned() {
                Some(asked) => {
                    Ok(Reading::Question(Question { message: format!("{name}: {error}. {}", asked.message), ..asked }))
                }
                None => Err(bad_file(&name, error)),
            },
        }
    };
    blocking(read).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
struct Typed {
    text: String,
}

async fn position(Query(Typed { text }): Query<Typed>) -> Answer<LatLon> {
    text.parse().map(Json).map_err(bad_request)
}

fn bad_request(cause: impl ToString) -> ApiError {
    ApiError::new(ErrorCode::BadRequest, cause)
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

async fn export_formats() -> Json<Vec<artex_formats::ExportFormat>> {
    Json(artex_formats::export_formats())
}

async fn export_mission(Json(mission): Json<Mission>) -> Result<Vec<u8>, ApiError> {
    blocking(move || Ok(artex_formats::write_mission(&mission).into_bytes())).await
}

async fn exported_plan(
    State(station): State<Station>,
    Query(File { name }): Query<File>,
    Query(options): Query<ExportOptions>,
    Json(mission): Json<Mission>,
) -> Answer<Exported> {
    let format = Format::pick(&name, &options).map_err(bad_request)?;
    let (_, plan) = planned(station, mission).await?;
    blocking(move || {
        let export = export_plan(&plan, &name, format).map_err(bad_request)?;
        let report = export.report.clone();
        let (name, bytes) = export.into_one_file().map_err(bad_request)?;
        Ok(Json(Exported { name, base64: BASE64_STANDARD.encode(bytes), report }))
    })
    .await
}

/// Writes a plan. A MAVLink mission has the very items that a worker would upload.
pub fn export_plan(plan: &Plan, file_name: &str, format: Format) -> Result<Export, WriteError> {
    artex_formats::export(plan, file_name, format, mission_items)
}

fn mission_items(flight: &Flight, autopilot: Autopilot) -> Result<MissionItems, String> {
    let firmware = match autopilot {
        Autopilot::ArduPilot => Firmware::ArduPilot,
        Autopilot::Px4 => Firmware::Px4,
    };
    let program = Program::new(flight, firmware);
    Ok(MissionItems { items: program.plain_items().map_err(|error| error.to_string())?, notes: program.notes() })
}
