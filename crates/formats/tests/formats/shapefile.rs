//! Shapefiles.

use artex_formats::read_file;
use artex_mission::Geometry;

use crate::support::*;

pub const DEGREES: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;

pub const BRITISH_GRID: &str = r#"PROJCS["British_National_Grid",GEOGCS["GCS_OSGB_1936",DATUM["D_OSGB_1936",SPHEROID["Airy_1830",6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",400000.0],PARAMETER["False_Northing",-100000.0],PARAMETER["Central_Meridian",-2.0],PARAMETER["Scale_Factor",0.9996012717],PARAMETER["Latitude_Of_Origin",49.0],UNIT["Meter",1.0]]"#;

fn words(bytes: usize) -> [u8; 4] {
    (bytes as u32 / 2).to_be_bytes()
}

/// A .shp or .shx.
fn with_header(body: &[u8]) -> Vec<u8> {
    [&9994u32.to_be_bytes()[..], &[0; 20], &words(100 + body.len()), &[0; 72], body].concat()
}

fn shp(records: &[Vec<u8>]) -> Vec<u8> {
    let framed = records.iter().map(|record| [&1u32.to_be_bytes()[..], &words(record.len()), record].concat());
    with_header(&framed.collect::<Vec<_>>().concat())
}

fn point(x: f64, y: f64) -> Vec<u8> {
    [&1u32.to_le_bytes()[..], &x.to_le_bytes(), &y.to_le_bytes()].concat()
}

/// One record of squares, each from a corner and with a side that is negative for a hole.
pub fn squares(squares: &[(f64, f64)]) -> Vec<u8> {
    let count = squares.len() as u32;
    let numbers = [5, 0, 0, 0, 0, 0, 0, 0, 0, count, 5 * count].into_iter().chain((0..count).map(|ring| 5 * ring));
    let coordinates = squares.iter().flat_map(|&(low, side)| {
        let high = low + side.abs();
        let (a, b) = if side > 0.0 { (low, high) } else { (high, low) };
        [low, low, a, b, high, high, b, a, low, low]
    });
    shp(&[numbers.flat_map(u32::to_le_bytes).chain(coordinates.flat_map(f64::to_le_bytes)).collect()])
}

/// A table of one column, NAME, four bytes wide. Each row starts with its deletion mark.
pub fn dbf(rows: &[u8]) -> Vec<u8> {
    let mut head = [0; 65];
    head[32..36].copy_from_slice(b"NAME");
    (head[8], head[10], head[48], head[64]) = (65, 5, 4, b'\r');
    [&head, rows].concat()
}

fn zipped(shp: &[u8], prj: &str) -> Vec<u8> {
    zip(&[("in/a.shp", shp), ("in/A.PRJ", prj.as_bytes())])
}

#[test]
fn holes_go_to_the_tightest_outline_around_them() {
    let rings = [(4.0, -1.0), (3.0, 3.0), (1.0, -8.0), (0.0, 10.0), (20.0, -2.0)];
    let import = open("a.zip", zipped(&squares(&rings), DEGREES));
    let corners = import.mission.features.iter().map(|feature| match &feature.geometry {
        Geometry::Polygon(polygon) => (polygon.outer[0].lat, polygon.holes.iter().map(|hole| hole[0].lat).collect()),
        other => panic!("{other:?}"),
    });
    assert_eq!(corners.collect::<Vec<_>>(), [(0.0, vec![1.0]), (3.0, vec![4.0]), (20.0, vec![])]);
}

#[test]
fn the_prj_is_obeyed_datum_and_all_or_refused() {
    let read = |shp: &[u8], prj| open("a.zip", zipped(shp, prj)).mission.features.remove(0);
    let grid_point = shp(&[point(400_000.0, 300_000.0)]);
    // Without the datum's shift this would be 100 m away.
    assert_near(&read(&grid_point, BRITISH_GRID), 52.597_792, -2.001_433, 3.0);
    refused("a.zip", zipped(&grid_point, &BRITISH_GRID.replace("OSGB_1936", "Other")), "British_National_Grid");
    refused("a.zip", zipped(&grid_point, &DEGREES.replace("D_WGS_1984", "D_Vietnam_2000")), "converts accurately");
    refused("a.zip", zipped(&grid_point, DEGREES), "shape 1: latitude");
    refused("a.shp", &grid_point, "needs its .prj");

    let web = format!(r#"PROJCS["WGS_84_Pseudo_Mercator",{DEGREES},PROJECTION["Mercator"],UNIT["Meter",1]]"#);
    assert_near(&read(&shp(&[point(0.0, 5_621_521.486_2)]), &web), 45.0, 0.0, 0.001);
}

#[test]
fn loose_files_are_read_with_their_index_and_attributes() {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |ending: &str, content: &[u8]| std::fs::write(folder.path().join(format!("田 1.{ending}")), content).unwrap();
    write("shp", &shp(&[point(1.0, 1.0), point(2.0, 2.0), point(3.0, 3.0)]));
    // An editor has replaced the first record with the third, and deleted the second.
    write("shx", &with_header(&[words(156), words(20), words(128), words(20)].concat()));
    write("dbf", &dbf(b" \xb6\xab\xcc\xef*gone"));
    write("cpg", b"936");
    write("prj", DEGREES.as_bytes());
    let mission = read_file(&folder.path().join("田 1.shp"), &Default::default()).unwrap().mission;
    assert_eq!((mission.name.as_str(), mission.features.len()), ("田 1", 1));
    assert_eq!((mission.features[0].name.as_str(), places(&mission.features[0])), ("东田", vec![[3.0, 3.0]]));
}

#[test]
fn a_file_cut_short_is_refused() {
    let whole = shp(&[point(1.0, 1.0), point(2.0, 2.0)]);
    refused("a.zip", zipped(&whole[..128], DEGREES), "cut short");
}
