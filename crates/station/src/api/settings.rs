//! Routes for what the board goes by: its settings and the weather.

use artex_board::{Setting, Weather, WindReading};
use axum::Json;
use axum::extract::{Path, State};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::Answer;
use crate::Station;

/// What these routes take and give.
#[cfg(test)]
pub(super) type Types = (Setting, SettingValue, Weather);

routes! {
    /// Lists the board's settings, by key.
    GET "/settings" => settings,
    /// Changes a setting for every station and worker, at once.
    PUT "/settings/{key}" => set,
    /// Lists the latest reading of each weather station.
    GET "/weather" => weather,
    /// Records a weather station's wind reading.
    POST "/weather" => post_weather,
}

/// A setting's new value.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct SettingValue {
    /// As text, such as `60s` or `50`.
    pub value: String,
}

async fn settings(State(station): State<Station>) -> Answer<Vec<Setting>> {
    Ok(Json(station.board().await?.settings().await?))
}

async fn set(
    State(station): State<Station>,
    Path(key): Path<String>,
    Json(new): Json<SettingValue>,
) -> Answer<Setting> {
    Ok(Json(station.board().await?.set_setting(&key, &new.value).await?))
}

async fn weather(State(station): State<Station>) -> Answer<Vec<Weather>> {
    Ok(Json(station.board().await?.weather().await?))
}

async fn post_weather(State(station): State<Station>, Json(reading): Json<WindReading>) -> Answer<()> {
    Ok(Json(station.board().await?.post_weather(&reading).await?))
}
