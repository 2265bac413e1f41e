//! Planned and flown tracks as files.

use artex_mission::Track;
use serde_json::{Value, json};

use crate::error::WriteError;
use crate::text::split_name;
use crate::{archive, kml};

/// The endings that [`write_tracks`] knows, in lower case.
pub const TRACK_ENDINGS: &[&str] = &["geojson", "json", "kml", "kmz"];

/// Tracks in the format that the file's ending picks. One of fewer than two points has no leg, and is left out.
pub fn write_tracks(file_name: &str, tracks: &[Track]) -> Result<Vec<u8>, WriteError> {
    let tracks: Vec<&Track> = tracks.iter().filter(|track| track.points.len() >= 2).collect();
    for track in &tracks {
        if !track.points.iter().flat_map(|at| [at.lat, at.lon, at.msl_m, at.time_s]).all(f64::is_finite) {
            return Err(WriteError::NotANumber { aircraft: track.aircraft.clone(), sortie: track.sortie });
        }
    }
    let (stem, ending) = split_name(file_name);
    match ending.as_str() {
        "geojson" | "json" => {
            let features: Vec<String> = tracks.iter().map(|track| geojson_feature(track).to_string()).collect();
            Ok(format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n", features.join(",\n")).into_bytes())
        }
        "kml" => Ok(kml::write_tracks(stem, &tracks).into_bytes()),
        "kmz" => Ok(archive::pack("doc.kml", kml::write_tracks(stem, &tracks).as_bytes())?),
        _ => Err(WriteError::Ending),
    }
}

fn geojson_feature(track: &Track) -> Value {
    let points = track.points.iter();
    json!({
        "type": "Feature",
        "properties": {
            "aircraft": track.aircraft,
            "sortie": track.sortie,
            "times": Value::from_iter(points.clone().map(|point| point.time_s)),
            "work": Value::from_iter(points.clone().skip(1).map(|point| point.work)),
        },
        "geometry": {
            "type": "LineString",
            "coordinates": Value::from_iter(points.map(|point| [point.lon, point.lat, point.msl_m])),
        },
    })
}
