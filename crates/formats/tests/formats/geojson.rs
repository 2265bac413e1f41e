//! GeoJSON.

use crate::support::*;

pub const FIELDS: &str = r#"{"type": "FeatureCollection", "name": "Fields",
"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}, "features": [
{"type": "Feature", "properties": {"NAME": "North", "ha": 2.5, "owner": null}, "geometry": {"type": "MultiPolygon",
 "coordinates": [[[[8, 47], [9, 47], [9, 48], [8, 47]], [[8.6, 47.1], [8.8, 47.1], [8.8, 47.3]]], [[[1, 1], [2, 1], [2, 2]]]]}},
{"type": "Feature", "properties": [], "geometry": {"type": "GeometryCollection", "geometries": [
 {"coordinates": [[8.5, 47.5, 412.0], [8.6, 47.5, 415.5]], "type": "LineString"},
 {"type": "MultiPoint", "coordinates": [[3, 4], [5, 6]]}, {"type": "Point", "coordinates": []}]}},
{"type": "Feature", "properties": null, "geometry": null}]}"#;

fn point_in(crs: &str, coordinates: &str) -> String {
    format!(r#"{{"type": "Point", "crs": {{"properties": {{"name": "{crs}"}}}}, "coordinates": [{coordinates}]}}"#)
}

#[test]
fn parts_and_properties_are_read_and_elevations_are_not_flown() {
    let import = open("a.geojson", format!("\u{feff}{FIELDS}"));
    let features = &import.mission.features;
    assert_eq!((import.mission.name.as_str(), counts(&import)), ("Fields", [2, 1, 2, 1]));
    assert_eq!([&features[0].name, &features[0].notes, &features[1].name], ["North", "ha: 2.5", "North"]);
    assert_eq!(places(&features[2]), [[8.5, 47.5], [8.6, 47.5]]);
    assert_eq!(heights(&features[2]), [None, None]);
    assert_reports(&import, "heights were left out");
    assert_reports(&import, "without coordinates");
}

#[test]
fn another_coordinate_system_is_converted_or_refused() {
    let read = |crs, coordinates| open("a.json", point_in(crs, coordinates)).mission.features.remove(0);
    assert_near(&read("urn:ogc:def:crs:EPSG::32632", "500000, 0"), 0.0, 9.0, 0.001);
    assert_near(&read("EPSG:3857", "1113194.9079, 5621521.4862"), 45.0, 10.0, 0.001);
    assert_near(&read("EPSG:2056", "2600000, 1200000"), 46.951_082_8, 7.438_632_4, 0.5);
    assert_eq!(places(&read("EPSG:4490", "116.2, 35.4")), [[116.2, 35.4]]);
    for old_or_unknown in ["EPSG:4267", "EPSG:4214", "EPSG:4610", "EPSG:4756", "EPSG:1", "GCJ-02"] {
        refused("a.json", point_in(old_or_unknown, "100, 30"), old_or_unknown);
    }
}

#[test]
fn faults_get_their_line_and_cause() {
    for (from, to, words, line) in [
        ("[3, 4]", "[35.4, 116.2]", "may be swapped", 7),
        ("[3, 4]", "[8,5, 47,25]", "with decimal points", 7),
        ("[3, 4]", r#"["3", 4]"#, "expected a number", 7),
        ("[9, 48], ", "[9, 48] ", "JSON is broken", 4),
        ("LineString", "Curve", "“Curve” is not a type", 6),
        ("null}]}", "null}", "cut short", 8),
    ] {
        assert_eq!(refused("a.geojson", FIELDS.replace(from, to), words), Some(line));
    }
    refused("a.json", r#"{"type": "GeometryCollection", "geometries": ["#.repeat(10_000), "recursion limit");
}
