//! Damaged files are refused or read, and never cause a panic.

use artex_formats::{read, read_elevation, write_mission};
use artex_mission::LatLon;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;
use crate::{autopilot, dji, elevation, geojson, gpx, kml, saved, shapefile, table};

/// Where, how many bytes to cut, and what to put in their place.
type Edit = (Index, usize, Vec<u8>);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let tokens = select(&["", "-", ",", "\"", "<", "/>", "]", "\n", "田", "1e999", "99999999999", "null", "&#0;"][..]);
    let edit = prop_oneof![
        (any::<Index>(), 0..12usize, tokens.prop_map(|token| token.as_bytes().to_vec())),
        (any::<Index>(), Just(1), vec(prop_oneof![any::<u8>(), 0..4u8, b'0'..=b'9'], 1)),
    ];
    vec(edit, 1..4)
}

fn damage(original: impl AsRef<[u8]>, edits: &[Edit]) -> Vec<u8> {
    let mut bytes = original.as_ref().to_vec();
    for (place, cut, patch) in edits {
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + cut), patch.iter().copied());
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn whatever_is_read_from_a_damaged_file_can_be_saved(edits in edits()) {
        let (shp, dbf) = (shapefile::squares(&[(0.0, 9.0), (1.0, -1.0)]), shapefile::dbf(b" name"));
        let shapes = |shp: &[u8], prj: &[u8], dbf: &[u8]| zip(&[("a.shp", shp), ("a.prj", prj), ("a.dbf", dbf)]);
        let files = [
            ("a.kml", damage(kml::FARM, &edits)),
            ("a.kml", damage(saved::VERSION_1, &edits)),
            ("a.kmz", damage(zip(&[("a.kml", kml::FARM.as_bytes())]), &edits)),
            ("a.wpml", damage(dji::WAYLINES, &edits)),
            ("a.gpx", damage(gpx::WALK, &edits)),
            ("a.json", damage(geojson::FIELDS, &edits)),
            ("a.plan", damage(autopilot::PLAN, &edits)),
            ("a.plan", damage(autopilot::PATTERNS, &edits)),
            ("a.wpml", damage(dji::ACTIONS, &edits)),
            ("a.csv", damage(table::LITCHI_ACTIONS, &edits)),
            ("a.txt", damage(autopilot::LIST, &edits)),
            ("a.csv", damage(table::LITCHI, &edits)),
            ("a.zip", shapes(&damage(&shp, &edits), shapefile::DEGREES.as_bytes(), &dbf)),
            ("a.zip", shapes(&shp, &damage(shapefile::BRITISH_GRID, &edits), &dbf)),
            ("a.zip", shapes(&shp, shapefile::DEGREES.as_bytes(), &damage(&dbf, &edits))),
        ];
        for (name, bytes) in files {
            if let Ok(import) = read(name, &bytes) {
                prop_assert!(import.summary().length_m.is_finite());
                prop_assert_eq!(open("a.kml", write_mission(&import.mission)).mission, import.mission);
            }
        }
    }

    #[test]
    fn a_damaged_elevation_file_gives_no_impossible_height(edits in edits()) {
        let bytes = damage(elevation::geotiff(&elevation::GEOGRAPHIC, [8.0, 47.0], 0.01, ""), &edits);
        if let Ok(ground) = read_elevation("a.tif", &bytes) {
            let height = ground.elevation_m(LatLon { lat: 46.99, lon: 8.01 });
            prop_assert!(height.is_none_or(|metres| (-500.0..=9000.0).contains(&metres)));
        }
    }
}
