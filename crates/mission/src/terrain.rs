//! Ground heights.

use serde::{Deserialize, Serialize};

use crate::LatLon;

/// A source of ground heights.
pub trait Terrain: Send + Sync {
    /// Metres above sea level, interpolated between samples. `None` where the source has no data:
    /// unknown ground is never zero.
    fn elevation_m(&self, at: LatLon) -> Option<f64>;

    /// The least distance between the source's samples, or `None` where the ground is stated to be flat.
    fn resolution_m(&self) -> Option<f64>;

    /// How far the real ground may be from what the source says. Files do not state it, so it is
    /// judged by their resolution: 16 m for radar models such as SRTM, and 0.5 m for a fine survey.
    fn error_m(&self) -> f64 {
        self.resolution_m().map_or(0.0, |resolution| resolution.clamp(0.5, 16.0))
    }
}

/// The ground that travels with a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TerrainExtract {
    /// Stated to be flat, and placed at sea level.
    Flat,
    /// Sampled from an elevation source.
    Grid(TerrainGrid),
}

impl Terrain for TerrainExtract {
    fn elevation_m(&self, at: LatLon) -> Option<f64> {
        match self {
            Self::Flat => Some(0.0),
            Self::Grid(grid) => grid.elevation_m(at),
        }
    }

    fn resolution_m(&self) -> Option<f64> {
        match self {
            Self::Flat => None,
            Self::Grid(grid) => grid.resolution_m(),
        }
    }
}

/// Ground heights at even steps of latitude and longitude.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TerrainGrid {
    /// Where the first sample is.
    pub south_west: LatLon,
    /// Degrees between rows.
    pub lat_step: f64,
    /// Degrees between columns.
    pub lon_step: f64,
    /// Samples in a row.
    pub columns: usize,
    /// Metres above sea level, row by row from the south; `None` where unknown.
    pub samples: Vec<Option<f32>>,
}

impl Terrain for TerrainGrid {
    fn elevation_m(&self, at: LatLon) -> Option<f64> {
        // `rem_euclid` and `fract` are library calls, and this is the inner loop of terrain following.
        let east = at.lon - self.south_west.lon;
        let x = if east < 0.0 { east + 360.0 } else { east } / self.lon_step;
        let y = (at.lat - self.south_west.lat) / self.lat_step;
        if !(y >= 0.0 && x >= 0.0 && x + 1.0 < self.columns as f64) {
            return None;
        }
        let (column, row) = (x as u32, y as u32);
        let (eastward, northward) = (x - f64::from(column), y - f64::from(row));
        let along_row = |row: usize| {
            let west = row.checked_mul(self.columns)?.checked_add(column as usize)?;
            let [west, east] = *self.samples.get(west..)?.first_chunk()?;
            Some(f64::from(west?) * (1.0 - eastward) + f64::from(east?) * eastward)
        };
        Some(along_row(row as usize)? * (1.0 - northward) + along_row(row as usize + 1)? * northward)
    }

    fn resolution_m(&self) -> Option<f64> {
        const METRES_PER_DEGREE: f64 = 111_195.0;
        Some(METRES_PER_DEGREE * self.lat_step.min(self.lon_step * self.south_west.lat.to_radians().cos()))
    }
}
