//! What the tests share.

use std::io::{Cursor, Write};

use artex_formats::{Import, read};
use artex_mission::{Action, Feature, Height, HeightReference, LatLon, Role};
use proptest::test_runner::{Config, RngSeed};
use zip::write::SimpleFileOptions;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

#[track_caller]
pub fn open(name: &str, content: impl AsRef<[u8]>) -> Import {
    read(name, content.as_ref()).expect("the file opens")
}

/// Checks that a file is refused, with a message that holds `words`, and returns the line at fault.
#[track_caller]
pub fn refused(name: &str, content: impl AsRef<[u8]>, words: &str) -> Option<usize> {
    let error = read(name, content.as_ref()).expect_err("the file is refused");
    assert!(error.to_string().contains(words), "{error}");
    error.line()
}

#[track_caller]
pub fn assert_reports(import: &Import, words: &str) {
    assert!(import.report.iter().any(|sentence| sentence.contains(words)), "{:?}", import.report);
}

#[track_caller]
pub fn assert_near(feature: &Feature, lat: f64, lon: f64, within_m: f64) {
    let at = feature.geometry.vertices().next().expect("a vertex").position();
    assert!(at.distance_m(LatLon { lat, lon }) <= within_m, "{at:?}");
}

/// Longitude and latitude of each vertex.
pub fn places(feature: &Feature) -> Vec<[f64; 2]> {
    feature.geometry.vertices().map(|vertex| [vertex.lon, vertex.lat]).collect()
}

pub fn heights(feature: &Feature) -> Vec<Option<(f64, HeightReference)>> {
    feature.geometry.vertices().map(|vertex| vertex.height.map(|Height { metres, above }| (metres, above))).collect()
}

pub fn actions(feature: &Feature) -> Vec<Vec<Action>> {
    feature.geometry.vertices().map(|vertex| vertex.waypoint.clone().unwrap_or_default().actions).collect()
}

pub fn speeds(feature: &Feature) -> Vec<Option<f64>> {
    feature.geometry.vertices().map(|vertex| vertex.waypoint.as_ref()?.speed_m_s).collect()
}

pub fn roles(import: &Import) -> Vec<Role> {
    import.mission.features.iter().map(|feature| feature.role.clone()).collect()
}

/// Points, lines, polygons and holes.
pub fn counts(import: &Import) -> [usize; 4] {
    let summary = import.summary();
    [summary.points, summary.lines, summary.polygons, summary.holes]
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in members {
        zip.start_file(path, SimpleFileOptions::default()).expect("a member");
        zip.write_all(content).expect("room in memory");
    }
    zip.finish().expect("an archive").into_inner()
}
