//! Cameras and sprayers: what the user asks of them, and what is switched on in flight.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What the work is for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Payload {
    /// Nothing is switched.
    #[default]
    None,
    /// Photos at a given distance, on lines at the mission's spacing.
    Photos {
        /// Distance between photos.
        every_m: f64,
    },
    /// Mapping: line spacing and photo distance follow from the camera.
    Survey(Survey),
    /// Spraying: lines are a swath apart, and a sortie ends when the tank is empty.
    Spray(Spray),
}

/// What a mapping job must deliver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Survey {
    /// It points straight down, with its width across the path.
    pub camera: Camera,
    /// Between successive photos.
    pub front_overlap_percent: f64,
    /// Between neighbouring lines.
    pub side_overlap_percent: f64,
    /// The ground size of a pixel. If given, it sets the height in place of the mission's altitude.
    pub ground_resolution_cm: Option<f64>,
}

/// A camera's geometry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Camera {
    /// Maker and model.
    pub name: String,
    /// Across the path.
    pub sensor_width_mm: f64,
    /// Pixels across the path.
    pub width_px: u32,
    /// Pixels along the path.
    pub height_px: u32,
    /// The true one, not a 35 mm equivalent.
    pub focal_length_mm: f64,
}

/// What a spraying job must deliver.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Spray {
    /// The width wetted by one pass.
    pub swath_m: f64,
    /// The dose.
    pub litres_per_ha: f64,
    /// The strip left dry inside a field's edge and around its holes.
    pub buffer_m: f64,
}

impl Spray {
    /// What one pass puts out.
    pub fn litres_per_km(&self) -> f64 {
        self.swath_m * self.litres_per_ha / 10.0
    }
}

/// What is switched on along work legs, and off everywhere else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Equipment {
    /// Nothing.
    #[default]
    None,
    /// A camera, which takes its first photo where the work starts.
    Camera {
        /// Distance between photos.
        every_m: f64,
    },
    /// A pump.
    Sprayer {
        /// What it puts out over the ground.
        litres_per_km: f64,
    },
}

/// What a job asks of an aircraft beside flying.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Needs {
    /// Sensors that it must carry, such as `thermal`.
    pub sensors: Vec<String>,
    /// The least number of cores of its worker's computer.
    pub min_cpu_cores: u32,
    /// Degrees Celsius above which a thermal camera raises an alert.
    pub alarm_temp: Option<f64>,
}
