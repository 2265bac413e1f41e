//! Other programs' KML and KMZ.

use artex_formats::{MAX_FILE_BYTES, read_file};
use artex_mission::HeightReference::{Ground, SeaLevel};
use artex_mission::{Feature, Settings};

use crate::support::*;

pub const FARM: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>东田</name>
<Style id="bare"><LineStyle/></Style>
<Folder><name>Fields</name><Folder>
<Placemark><name>A &amp; B</name><description><![CDATA[<b>wet</b>
in spring]]></description>
<ExtendedData><SchemaData><SimpleData name="crop">rye</SimpleData></SchemaData></ExtendedData>
<Polygon><outerBoundaryIs><LinearRing><coordinates>0,0 0.01,0 0.01,0.01 0,0.01 0,0</coordinates></LinearRing></outerBoundaryIs>
<innerBoundaryIs><LinearRing><coordinates>0.002,0.002 0.004,0.002 0.004,0.004</coordinates></LinearRing></innerBoundaryIs>
</Polygon></Placemark>
<Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>
  0.02, 0, 0
  0.03 ,0
  0.03,0.01
</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></Folder>
<Placemark><LineString><coordinates>0,0 1,0</coordinates></LineString></Placemark></Folder>
<Placemark><MultiGeometry><Point><coordinates>0,-1</coordinates></Point>
<MultiGeometry><Point><coordinates>0,0</coordinates></Point></MultiGeometry></MultiGeometry></Placemark>
<Placemark><Point><coordinates>0.5,0.5,0</coordinates></Point></Placemark>
</Document></kml>"#;

fn line(mode: &str, coordinates: &str) -> String {
    format!(
        "<kml><Placemark><LineString>\n<coordinates>{coordinates}</coordinates>{mode}</LineString></Placemark></kml>"
    )
}

#[test]
fn every_shape_in_nested_folders_is_read_and_measured() {
    let import = open("farm.kml", FARM);
    assert_eq!(counts(&import), [3, 1, 2, 1]);
    assert_eq!((import.mission.name.as_str(), import.saved_by_artex), ("东田", false));
    assert_eq!(import.mission.settings, Settings::default());
    assert_eq!(import.report, [""; 0]);
    let features = &import.mission.features;
    assert!(features.iter().all(|feature| feature.role == Feature::new(feature.geometry.clone()).role));
    assert_eq!((features[0].name.as_str(), features[0].notes.as_str()), ("A & B", "<b>wet</b>\nin spring\ncrop: rye"));
    assert_eq!(places(&features[0]).len(), 4 + 3);
    assert_eq!(places(&features[1]), [[0.02, 0.0], [0.03, 0.0], [0.03, 0.01]]);

    // At the equator a degree is 111,319.49 m eastwards and 110,574.28 m northwards.
    let summary = import.summary();
    assert_eq!(summary.bbox, Some([0.0, -1.0, 1.0, 0.5]));
    assert!((summary.length_m - 111_319.49).abs() < 0.01);
    assert!((summary.area_m2 - 1113.1949 * 1105.7428 * (1.0 - 0.02 + 0.5)).abs() < 1.0);
}

#[test]
fn short_legs_and_large_areas_are_measured_as_well() {
    assert!((open("a.kml", line("", "0,0 0.01,0")).summary().length_m - 1113.1949).abs() < 0.001);
    let eighth_of_the_globe = open("a.kml", "<Polygon><coordinates>0,0 0,90 90,0</coordinates></Polygon>");
    assert!((eighth_of_the_globe.summary().area_m2 * 8.0 / 1e6 - 510_065_621.7).abs() < 0.1);
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let utf16 = format!("\u{feff}{}", FARM.replace("UTF-8", "UTF-16"));
    let prefixed = ["Placemark", "Polygon", "coordinates"].iter().fold(FARM.to_owned(), |text, tag| {
        text.replace(&format!("<{tag}>"), &format!("<k:{tag}>")).replace(&format!("</{tag}>"), &format!("</k:{tag}>"))
    });
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{FARM}").into(),
        FARM.replace('\n', "\r\n").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        FARM.replace("UTF-8", "UTF-16").into(),
        encoding_rs::GBK.encode(&FARM.replace("UTF-8", "GB2312")).0.into(),
        FARM.replace("LineString", "linestring").replace("&amp;", "&").into(),
        prefixed.into(),
        zip(&[("__MACOSX/._a.kml", b"\0"), ("files/图.KML", FARM.as_bytes())]),
    ];
    for variant in variants {
        assert_eq!(open(r"C:\地块\FARM.OVKML", variant), open("farm.kml", FARM));
    }
}

#[test]
fn heights_keep_their_reference_and_clamped_lines_have_none() {
    let read = |mode: &str, coordinates| {
        heights(&open("a.kml", line(&format!("<altitudeMode>{mode}</altitudeMode>"), coordinates)).mission.features[0])
    };
    assert_eq!(read("absolute", "8,47,500 9,47"), [Some((500.0, SeaLevel)), None]);
    assert_eq!(read("relativeToGround", "8,47,0 9,47,30"), [Some((0.0, Ground)), Some((30.0, Ground))]);
    assert_eq!(read("clampToGround", "8,47,500 9,47,510"), [None, None]);
    assert_eq!(read("absolute", "8,47,0 9,47,0"), [None, None]);
    assert_reports(&open("a.kml", line("", "8,47,500 9,47,510")), "clamped");
    refused("a.kml", line("<altitudeMode>high</altitudeMode>", "8,47"), "altitude mode “high”");
}

#[test]
fn tracks_are_lines_and_take_the_mode_of_their_group() {
    let import = open(
        "walk.kml",
        "<Placemark><gx:MultiTrack><altitudeMode>absolute</altitudeMode><gx:Track><when>2020</when>\
         <gx:coord>8 47 500</gx:coord><gx:coord/><gx:coord>9 47 510</gx:coord></gx:Track></gx:MultiTrack></Placemark>",
    );
    assert_eq!(import.mission.name, "walk");
    assert_eq!(heights(&import.mission.features[0]), [Some((500.0, SeaLevel)), Some((510.0, SeaLevel))]);
}

#[test]
fn what_is_left_out_is_reported() {
    let kml = "<kml><NetworkLink/><NetworkLink/><GroundOverlay/><gx:Tour/><Placemark><Model/></Placemark></kml>";
    let import = open("a.kmz", zip(&[("doc.kml", kml.as_bytes()), ("layers/more.kml", FARM.as_bytes())]));
    for words in ["not followed; open that file itself (2 times)", "overlay", "tour", "model", "more.kml", "holds no"] {
        assert_reports(&import, words);
    }
    assert_reports(&open("a.kml", b"<kml><name>caf\xe9</name></kml>"), "not UTF-8");
}

#[test]
fn doubtful_coordinates_get_their_line_and_cause() {
    for (coordinates, words) in [
        ("8,5,47,25", "line 3, column 2: “8,5,47,25” is not two or three numbers"),
        ("8.5 47.25", "not two or three numbers"),
        ("35.4,116.2", "may be swapped"),
        ("500000,5200000", "map grid"),
        ("8.5,NaN", "“NaN” is not a number"),
        ("8.5,,47", "is not a number"),
    ] {
        assert_eq!(refused("a.kml", line("", &format!("8,47\r\n {coordinates}")), words), Some(3));
    }
    refused("a.kml", "<Point><coordinates>8,5 47,25</coordinates></Point>", "one position");
    refused("a.ovkml", "<Placemark><OvCoordType>GCJ02</OvCoordType></Placemark>", "CGCS2000");
}

#[test]
fn broken_files_get_their_line_and_cause() {
    assert_eq!(refused("a.kml", "<kml>\n<Folder>\n</kml>", "“kml” closes while “Folder” is still open"), Some(3));
    assert_eq!(refused("a.kml", "<kml>\n<Folder>\n", "cut short"), Some(2));
    assert_eq!(refused("a.kml", "\nhello<kml/>", "not XML"), Some(2));
    assert_eq!(refused("a.kml", "<kml/>\n<kml/>", "second document"), Some(2));
    assert_eq!(refused("a.kmz", zip(&[("doc.kml", b"\n<html/>")]), "in “doc.kml”, line 2"), Some(2));
    refused("a.kmz", zip(&[("icon.png", b"")]), "holds no KML");
    refused("a.kml", "", "empty");
    refused("a.docx", FARM, "does not end in .kml");
}

#[test]
fn limits_are_enforced_before_the_work_is_done() {
    refused("a.kml", "<!DOCTYPE kml [<!ENTITY a 'b'>]><kml>&a;</kml>", "entities");
    refused("a.kml", "<Folder>".repeat(100_000), "levels of nesting");

    let claiming = |size: u32| {
        let mut archive = zip(&[("doc.kml", FARM.as_bytes())]);
        let entry = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        archive
    };
    refused("a.kmz", claiming(1 << 30), "limit of 256 MiB");
    refused("a.kmz", claiming(10), "cannot be unpacked");

    let file = tempfile::Builder::new().suffix(".kml").tempfile().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert!(read_file(file.path(), &Default::default()).unwrap_err().to_string().contains("limit of 256 MiB"));
}
