//! What is ambiguous is asked, and the answer is obeyed.

use artex_formats::{Answers, Import, ReadError, read_answered};
use serde_json::{Value, json};

use crate::shapefile;
use crate::support::*;

fn answered(name: &str, content: &[u8], answers: &Value) -> Result<Import, ReadError> {
    read_answered(name, content, &[], &serde_json::from_value(answers.clone()).expect("answers"))
}

/// Checks that the file asks for each answer in turn, and is then read.
#[track_caller]
fn dialogue(name: &str, content: impl AsRef<[u8]>, answers: &[(&str, Value)]) -> Import {
    let mut given = json!({});
    for (option, answer) in answers {
        let error = answered(name, content.as_ref(), &given).expect_err("a question");
        assert_eq!(error.question().map(|question| question.option), Some(*option), "{error}");
        given[option] = answer.clone();
    }
    answered(name, content.as_ref(), &given).expect("the file opens")
}

#[test]
fn the_user_says_which_column_is_the_latitude() {
    for (answer, place) in [("first", [8.5, 47.25]), ("second", [47.25, 8.5])] {
        for table in ["47.25,8.5\n", "x;y\n47,25;8,5\n", "y,x\n47.25,8.5\n"] {
            assert_eq!(places(&dialogue("a.csv", table, &[("latitude", json!(answer))]).mission.features[0]), [place]);
        }
    }
}

#[test]
fn decimal_commas_are_read_only_once_confirmed() {
    let yes = ("decimal_commas", json!(true));
    for (name, content, more) in [
        ("a.kml", "<Point><coordinates>8,05,47,25,0</coordinates></Point>", None),
        ("a.csv", "id,lon,lat,height\n1,8,05,47,25,400\n", None),
        ("a.csv", "8,05,47,25\n", Some(("latitude", json!("second")))),
    ] {
        let answers: Vec<_> = [yes.clone()].into_iter().chain(more).collect();
        assert_eq!(places(&dialogue(name, content, &answers).mission.features[0]), [[8.05, 47.25]], "{content}");
    }
    let point = dialogue("a.json", r#"{"type": "Point", "coordinates": [-8,5,47,25]}"#, &[yes]);
    assert_eq!(places(&point.mission.features[0]), [[-8.5, 47.25]]);
    for (name, uneven) in [
        ("a.kml", "<LineString><coordinates>8,5,47,25 8,5,47</coordinates></LineString>"),
        ("a.json", r#"{"type": "LineString", "coordinates": [[8,5,47,25], [8,5,47]]}"#),
    ] {
        assert!(answered(name, uneven.as_bytes(), &json!({"decimal_commas": true})).is_err(), "{uneven}");
    }
    // Rows that have decimal points are left alone.
    let pointed = answered("a.csv", b"1,2,30.5001,114.2501\n", &json!({"decimal_commas": true})).unwrap();
    assert_eq!(places(&pointed.mission.features[0]), [[114.2501, 30.5001]]);
    // With a third comma it is not known which number was cut.
    assert!(answered("a.csv", b"lon,lat,z\n8,5,47,25,400,5\n", &json!({"decimal_commas": true})).is_err());
}

#[test]
fn a_missing_coordinate_system_can_be_given() {
    // On the central meridian of UTM zone 32, by PROJ.
    let utm = ("crs", json!("epsg:32632"));
    let grid = dialogue("a.csv", "X,Y\n5205164.11,500000.0\n", &[utm.clone(), ("latitude", json!("first"))]);
    assert_near(&grid.mission.features[0], 47.0, 9.0, 0.05);
    assert_near(
        &dialogue("a.csv", "Easting,Northing\n500000,5205164.11\n", &[utm]).mission.features[0],
        47.0,
        9.0,
        0.05,
    );

    let shp = shapefile::squares(&[(0.0, 9.0)]);
    let bare = dialogue("a.shp", &shp, &[("crs", json!("4326"))]);
    let beside = [("PRJ", shapefile::DEGREES.as_bytes())];
    assert_eq!(read_answered("a.shp", &shp, &beside, &Answers::default()), Ok(bare));
    assert!(answered("a.shp", &shp, &json!({"crs": "mercator"})).is_err());
}

#[test]
fn an_unknown_encoding_is_asked_for_with_samples() {
    let gbk = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    let table = dialogue("a.csv", gbk("名称,纬度,经度\n东门,30.5,114.25\n"), &[("encoding", json!("gbk"))]);
    assert_eq!((table.mission.features[0].name.as_str(), &table.question), ("东门", &None));

    // Where only names are in doubt, the shapes are read meanwhile.
    let question = open("a.csv", gbk("name,lat,lon\n东门,30.5,114.25\n")).question.unwrap();
    assert!(question.choices.iter().any(|choice| choice.value == "gbk" && choice.label.contains("东门")));
}
