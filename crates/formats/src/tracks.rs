//! Planned and flown tracks as files.

use artex_mission::{Plan, Sortie, TerrainExtract, Track};
use serde_json::{Value, json};

use crate::error::WriteError;
use crate::text::split_name;
use crate::{archive, kml};

/// The endings that [`write_tracks`] knows, in lower case.
pub const TRACK_ENDINGS: &[&str] = &["geojson", "json", "kml", "kmz"];

/// A track, and what else is known of its flight.
pub(crate) struct Shown {
    pub track: Track,
    /// Whether its heights are above ground that was stated to be flat, rather than above sea level.
    pub is_flat: bool,
    pub details: Vec<(&'static str, Value)>,
}

/// Tracks in the format that the file's ending picks. One of fewer than two points has no leg, and is left out.
pub fn write_tracks(file_name: &str, tracks: &[Track]) -> Result<Vec<u8>, WriteError> {
    let shown = |track: &Track| {
        let is_flat = track.points.first().is_some_and(|pad| pad.msl_m.abs() < 0.5);
        Shown { track: track.clone(), is_flat, details: Vec::new() }
    };
    write(file_name, &tracks.iter().map(shown).collect::<Vec<_>>())
}

/// A plan's tracks, with their speeds, equipment and actions.
pub(crate) fn write_plan(file_name: &str, plan: &Plan) -> Result<Vec<u8>, WriteError> {
    let shown = |sortie: &Sortie| {
        let flight = &sortie.flight;
        let details = vec![
            ("speeds", Value::from_iter(flight.points.iter().skip(1).map(|point| point.at.speed_m_s))),
            ("equipment", json!(flight.equipment)),
            ("cues", json!(flight.cues)),
        ];
        Shown { track: sortie.track(), is_flat: sortie.task.terrain == TerrainExtract::Flat, details }
    };
    write(file_name, &plan.sorties.iter().map(shown).collect::<Vec<_>>())
}

fn write(file_name: &str, tracks: &[Shown]) -> Result<Vec<u8>, WriteError> {
    let tracks: Vec<&Shown> = tracks.iter().filter(|shown| shown.track.points.len() >= 2).collect();
    for Shown { track, .. } in &tracks {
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
        "kmz" => Ok(archive::pack([("doc.kml", kml::write_tracks(stem, &tracks).as_bytes())])?),
        _ => Err(WriteError::Ending),
    }
}

fn geojson_feature(Shown { track, details, .. }: &Shown) -> Value {
    let points = track.points.iter();
    let mut feature = json!({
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
    });
    details.iter().for_each(|(key, value)| feature["properties"][key] = value.clone());
    feature
}
