//! CSV.

use artex_mission::HeightReference::{Ground, Home};
use artex_mission::{Action, Height, LatLon};

use crate::support::*;

pub const LITCHI: &str = "latitude, longitude, altitude(ft), heading(deg), curvesize(ft), altitudemode
47.25, 8.5, 100, 0, 0, 0
47.26, 8.5, 200, 0, 0, 1
";

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for table in [
        "name,lat,lon\nGate,-8.2525,115.5125\n",
        "\u{feff}Survey, May\r\n\r\nPoint name;Longitude (°);LATITUDE\r\n;;\r\nGate;115,5125;-8,2525\r\n",
        "名称\t纬度\t经度\nGate\t8°15'09\"S\tE 115° 30.75′\n",
        "name,lat,lon\nGate,\"−8,2525\",\"115,5125\",,\n",
        "Label,X,Y\nGate,-8.2525,115.5125",
        "Label,X,Y\nGate,115.5125,-8.2525",
    ] {
        let import = open("a.csv", table);
        assert_eq!((counts(&import), import.mission.features[0].name.as_str()), ([1, 0, 0, 0], "Gate"), "{table}");
        assert_near(&import.mission.features[0], -8.2525, 115.5125, 1e-6);
    }
    let headless = open("a.csv", "Outline\n115.5, -8.2\n115.5125, -8.2525\n");
    assert_eq!(headless.summary().bbox, Some([115.5, -8.2525, 115.5125, -8.2]));
}

#[test]
fn what_is_ambiguous_is_refused_with_the_cure() {
    for (table, words, line) in [
        ("47.2525,8.5125\n", "either column could be the latitude; head the columns", 1),
        ("x,y\n47.2525,8.5125\n", "either column", 1),
        ("x,y\n120.5,30.25\n", "may be metres", 1),
        ("8,5,47,25\n", "two with decimal commas", 1),
        ("a,b\n1,2\n", "no columns of latitude and longitude", 1),
        ("lat,lon,latitude\n1,2,3", "several columns", 1),
        ("lon,lat\r\n\r\n8,5,47,25\r\n", "more values than the header", 3),
        ("lat,lon\n47,8\n47°E,8\n", "not an angle", 3),
        ("lat,lon\n47°61',8\n", "not an angle", 2),
        ("lat,lon\n-47°S,8\n", "not an angle", 2),
        ("lat,lon\n47,\n", "only one of", 2),
        ("lat,lon,name\n47,8,\"Gate\n48,9,Barn\n", "never closed", 2),
    ] {
        assert_eq!(refused("a.csv", table, words), Some(line), "{table}");
    }
}

#[test]
fn litchi_heights_keep_their_unit_and_reference() {
    let import = open("a.csv", LITCHI);
    assert_eq!(heights(&import.mission.features[0]), [Some((30.48, Home)), Some((60.96, Ground))]);
    assert_eq!(import.summary().waypoints, 2);
    refused("a.csv", LITCHI.replace("altitude(ft)", "altitude"), "no unit");
}

pub const LITCHI_ACTIONS: &str =
    "latitude,longitude,altitude(m),heading(deg),curvesize(m),gimbalmode,gimbalpitchangle,\
actiontype1,actionparam1,actiontype2,actionparam2,speed(m/s),poi_latitude,poi_longitude,poi_altitude(m)
47.25,8.5,30,90,0.2,2,-30,0,1500,1,0,5,0,0,0
47.26,8.5,30,0,0.2,2,-30,-1,0,-1,0,0,0,0,0
47.27,8.5,30,10,5,1,0,2,0,-1,0,1,47.3,8.6,4
";

#[test]
fn litchi_speeds_headings_and_actions_are_kept() {
    let import = open("a.csv", LITCHI_ACTIONS);
    let first = vec![
        Action::Face { heading_deg: 90.0 },
        Action::Gimbal { pitch_deg: -30.0, yaw_deg: 0.0 },
        Action::Hold { seconds: 1.5 },
        Action::Photo,
    ];
    let look = Action::LookAt { at: LatLon { lat: 47.3, lon: 8.6 }, height: Height { metres: 4.0, above: Home } };
    assert_eq!(actions(&import.mission.features[0]), [first, vec![Action::LookAhead], vec![look, Action::StartVideo]]);
    assert_eq!(speeds(&import.mission.features[0]), [Some(5.0), None, Some(1.0)]);
    assert_reports(&import, "A curve");
}
