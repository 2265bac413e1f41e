//! Wind readings from weather stations.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::query;
use ts_rs::TS;

use crate::{Board, Error};

/// What a weather station measured.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct WindReading {
    /// The station's name. Its next reading replaces this one.
    pub source: String,
    /// Degrees north. A reading without a place counts for every pad.
    pub lat: Option<f64>,
    /// Degrees east.
    pub lon: Option<f64>,
    /// The mean.
    pub wind_m_s: f64,
    /// The strongest gust, which limits apply to as well.
    pub gust_m_s: Option<f64>,
    /// RFC 3339; left out, now.
    #[ts(type = "string | null", optional)]
    #[schemars(with = "Option<String>")]
    pub measured_at: Option<Timestamp>,
}

/// A weather station's latest reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Weather {
    /// As it was posted.
    pub reading: WindReading,
    /// Whether it is too old to count.
    pub stale: bool,
}

impl Board {
    /// Records a reading, unless its station has sent a later one.
    pub async fn post_weather(&self, reading: &WindReading) -> Result<(), Error> {
        let post = query("select artex.post_weather($1, $2, $3, $4, $5, coalesce($6::timestamptz, now()))");
        let post = post.bind(&reading.source).bind(reading.lat).bind(reading.lon).bind(reading.wind_m_s);
        self.run(post.bind(reading.gust_m_s).bind(reading.measured_at.map(|time| time.to_string()))).await
    }

    /// The latest reading of each weather station.
    pub async fn weather(&self) -> Result<Vec<Weather>, Error> {
        self.rows(query(
            "select jsonb_build_object('reading', w, 'stale', measured_at <= now() - artex.duration('weather.max_age'))
             from artex.weather w order by source",
        ))
        .await
    }
}
