//! Routes for the map under a mission, and for carrying a job to a computer with no network.

use artex_maps::{Area, FieldPack, MapSource, NewMapSource, Prepared, Tile};
use artex_mission::{Ground, Mission, Vertex};
use artex_planner::{Control, Effort};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::types::{ApiError, ErrorCode};
use super::{Answer, blocking};
use crate::Station;

/// How far beyond a mission's shapes its map is stored.
const MARGIN_M: f64 = 500.0;

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (MapSource, NewMapSource, FieldJob, Prepared);

routes! {
    /// Lists the maps that can be shown.
    GET "/maps" => sources,
    /// Adds a tile server or a map file.
    POST "/maps" => add,
    /// Forgets a map and its cached tiles.
    DELETE "/maps/{id}" => remove,
    /// Gives one tile of a map, as a picture in WGS 84.
    GET "/maps/{id}/{zoom}/{x}/{y}" => tile,
    /// Gives one tile of an elevation file's relief, as a translucent picture.
    GET "/hillshade/{zoom}/{x}/{y}" => hillshade,
    /// Stores a job's terrain, and its map where the map's terms allow, and says what is missing.
    POST "/field-pack/prepare" => prepare,
    /// Writes a job with its terrain and its map as one file.
    POST "/field-pack/export" => export,
    /// Opens such a file, and keeps its terrain and its map.
    POST "/field-pack/import" => import,
}

/// A mission, and the map to show under it.
#[derive(Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct FieldJob {
    /// What is to be flown.
    pub mission: Mission,
    /// The id of a map, or none.
    pub source: Option<String>,
}

/// An elevation file that the station has stored.
#[derive(Deserialize, JsonSchema)]
struct ElevationFile {
    /// As in the mission's ground.
    name: String,
    /// As in the mission's ground.
    digest: String,
}

fn refusal(error: anyhow::Error) -> ApiError {
    ApiError::new(ErrorCode::BadRequest, format!("{error:#}"))
}

fn no_tile() -> ApiError {
    ApiError::new(ErrorCode::NotFound, "this tile is not on this computer and cannot be had")
}

fn picture(bytes: Option<Vec<u8>>) -> Result<Response, ApiError> {
    let bytes = bytes.ok_or_else(no_tile)?;
    Ok(([(CONTENT_TYPE, artex_maps::picture_type(&bytes).ok_or_else(no_tile)?)], bytes).into_response())
}

async fn sources(State(station): State<Station>) -> Answer<Vec<MapSource>> {
    Ok(Json(station.0.maps.sources().await?))
}

async fn add(State(station): State<Station>, Json(new): Json<NewMapSource>) -> Answer<MapSource> {
    station.0.maps.add(new).await.map(Json).map_err(refusal)
}

async fn remove(State(station): State<Station>, Path(id): Path<String>) -> Answer<()> {
    station.0.maps.remove(&id).await.map(Json).map_err(refusal)
}

async fn tile(
    State(station): State<Station>,
    Path((id, zoom, x, y)): Path<(String, u8, u32, u32)>,
) -> Result<Response, ApiError> {
    picture(station.0.maps.tile(&id, Tile::new(zoom, x, y).ok_or_else(no_tile)?).await.map_err(refusal)?)
}

async fn hillshade(
    State(station): State<Station>,
    Path((zoom, x, y)): Path<(u8, u32, u32)>,
    Query(ElevationFile { name, digest }): Query<ElevationFile>,
) -> Result<Response, ApiError> {
    let tile = Tile::new(zoom, x, y).ok_or_else(no_tile)?;
    let terrain = move || station.0.elevation.terrain(&Ground::Elevation { name, digest }).ok().flatten();
    picture(blocking(move || Ok(terrain().and_then(|terrain| artex_maps::hillshade(&*terrain, tile)))).await?)
}

async fn pack(station: Station, FieldJob { mission, source }: FieldJob) -> Result<(FieldPack, Prepared), ApiError> {
    let places = mission.features.iter().flat_map(|feature| feature.geometry.vertices().map(Vertex::position));
    let area = Area::around(places, MARGIN_M)
        .ok_or_else(|| ApiError::new(ErrorCode::BadRequest, "the mission has no shapes"))?;
    let (mut pack, mut prepared) = match source {
        Some(id) => station.0.maps.prepare(&id, area).await.map_err(refusal)?,
        None => Default::default(),
    };
    blocking(move || {
        pack.mission = artex_formats::write_mission(&mission).into_bytes();
        let elevation = &station.0.elevation;
        let gap = match elevation.gather(&mission) {
            Ok(files) => {
                pack.terrain = files;
                // A stored elevation file may still not reach everywhere that the mission goes.
                let planned = elevation.plan_with(&mission, Control { effort: Effort::Quick, ..Control::default() });
                planned.err().into_iter().flatten().find(|problem| problem.code == "terrain_unknown")
            }
            Err(problem) => Some(problem),
        };
        prepared.missing += usize::from(gap.is_some());
        prepared.notes.extend(gap.map(|problem| problem.message));
        Ok((pack, prepared))
    })
    .await
}

async fn prepare(State(station): State<Station>, Json(job): Json<FieldJob>) -> Answer<Prepared> {
    Ok(Json(pack(station, job).await?.1))
}

async fn export(State(station): State<Station>, Json(job): Json<FieldJob>) -> Result<Vec<u8>, ApiError> {
    let (pack, _) = pack(station, job).await?;
    let file = blocking(move || Ok(pack.write()?)).await?;
    if file.len() > artex_formats::MAX_FILE_BYTES {
        return Err(ApiError::new(
            ErrorCode::BadRequest,
            "the pack is too large to open; cut the elevation file or the area down",
        ));
    }
    Ok(file)
}

async fn import(State(station): State<Station>, file: Bytes) -> Answer<FieldJob> {
    let keeper = station.clone();
    let read = move || {
        let pack = FieldPack::read(&file)?;
        let mission = artex_formats::read("mission.kml", &pack.mission)?.mission;
        pack.terrain.iter().try_for_each(|(name, bytes)| keeper.0.elevation.keep(name, bytes))?;
        anyhow::Ok((pack, mission))
    };
    let (pack, mission) =
        blocking(move || read().map_err(|error| ApiError::new(ErrorCode::BadFile, format!("{error:#}")))).await?;
    Ok(Json(FieldJob { mission, source: station.0.maps.unpack(&pack).await? }))
}
