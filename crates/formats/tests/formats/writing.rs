//! Tracks, and saving.

use std::fs;

use artex_formats::{WriteError, save, write_tracks};
use artex_mission::HeightReference::{Ground, SeaLevel};
use artex_mission::{Track, TrackPoint};
use serde_json::{Value, json};

use crate::support::*;

fn track(ground_m: f64) -> Track {
    let point = |(lon, up_m, time_s, work)| TrackPoint { lat: 47.0, lon, msl_m: ground_m + up_m, time_s, work };
    let points = [(8.0, 0.0, 5.0, false), (8.0, 60.0, 25.0, false), (8.1, 60.0, 90.0, true)].map(point);
    Track { aircraft: "<A1>".into(), sortie: 2, points: points.into() }
}

#[test]
fn geojson_has_a_time_for_each_vertex_and_a_flag_for_each_leg() {
    let unflown = Track { points: Vec::new(), ..track(0.0) };
    let written: Value = serde_json::from_slice(&write_tracks("a.GeoJSON", &[track(400.0), unflown]).unwrap()).unwrap();
    let feature = json!({
        "type": "Feature",
        "properties": {"aircraft": "<A1>", "sortie": 2, "times": [5.0, 25.0, 90.0], "work": [false, true]},
        "geometry": {"type": "LineString", "coordinates": [[8.0, 47.0, 400.0], [8.0, 47.0, 460.0], [8.1, 47.0, 460.0]]},
    });
    assert_eq!(written, json!({"type": "FeatureCollection", "features": [feature]}));
}

#[test]
fn a_track_over_ground_stated_flat_is_not_buried() {
    for name in ["a.kml", "a.kmz"] {
        let features = open(name, write_tracks(name, &[track(0.0), track(400.0)]).unwrap()).mission.features;
        assert_eq!(features[0].name, "<A1> sortie 2");
        assert_eq!(heights(&features[0])[1], Some((60.0, Ground)));
        assert_eq!(heights(&features[1])[1], Some((460.0, SeaLevel)));
    }
}

#[test]
fn what_cannot_be_written_is_refused() {
    assert!(matches!(write_tracks("a.txt", &[]), Err(WriteError::Ending)));
    assert!(matches!(write_tracks("a.json", &[track(f64::NAN)]), Err(WriteError::NotANumber { sortie: 2, .. })));
}

#[test]
fn saving_replaces_a_file_whole_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let (path, old) = (folder.path().join("a.kml"), folder.path().join("old.kml"));
    save(&path, b"first").unwrap();
    fs::hard_link(&path, &old).unwrap();
    save(&path, b"second").unwrap();
    assert_eq!([fs::read(&old).unwrap(), fs::read(&path).unwrap()], [&b"first"[..], b"second"]);
    assert!(save(folder.path(), b"").is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn saving_respects_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [path, plain, link] = ["a", "plain", "link"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    save(&path, b"first").unwrap();
    fs::write(&plain, b"").unwrap();
    assert_eq!(mode(&path), mode(&plain));

    fs::set_permissions(&path, fs::Permissions::from_mode(0o660)).unwrap();
    symlink(&path, &link).unwrap();
    save(&link, b"second").unwrap();
    assert_eq!((mode(&path), link.is_symlink()), (0o660, true));

    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(save(&path, b"third").is_err());
    assert_eq!(fs::read(&path).unwrap(), b"second");
}
