//! QGC WPL 110 and QGroundControl's .plan.

use artex_formats::write_mission;
use artex_mission::HeightReference::{Ground, Home, SeaLevel};
use artex_mission::{LatLon, Pattern, Role};

use crate::support::*;

const ROUTE: Role = Role::Work { pattern: Pattern::Waypoint };

pub const LIST: &str = "QGC WPL 110
0\t1\t0\t16\t0\t0\t0\t0\t14.09\t80.69\t500\t1
1\t0\t3\t22\t0\t0\t0\t0\t0\t0\t20\t1
# Three frames
2\t0\t3\t16\t5\t0\t0\tnan\t14.09698\t80.6937\t40\t1
3\t0\t0\t16\t0\t0\t0\t0\t14.1\t80.7\t40\t1
4\t0\t10\t16\t0\t0\t0\t0\t14.11\t80.7\t40.5\t1
5\t0\t0\t177\t2\t3\t0\t0\t0\t0\t0\t1
6\t0\t3\t21\t0\t0\t0\t0\t14.12\t80.7\t0\t1
7\t0\t3\t16\t0\t0\t0\t0\t14.13\t80.7\t40\t1
";

pub const PLAN: &str = r#"{"fileType": "Plan", "mission": {"plannedHomePosition": [47, 8, 400], "items": [
{"command": 22, "frame": 3, "params": [0, 0, 0, null], "coordinate": [47, 8, 30]},
{"complexItemType": "survey", "polygon": [[47, 8], [47, 8.01], [47.01, 8]], "TransectStyleComplexItem": {"Items": [
 {"command": 16.0, "frame": 10, "params": [0, 0, 0, null, 47.001, 8, 50]},
 {"command": 206, "frame": 2, "params": [20, 0, 1, 0, 0, 0, 0]}]}},
{"complexItemType": "fwLandingPattern"}]},
"geoFence": {"polygons": [{"inclusion": true, "polygon": [[46, 7], [46, 9], [49, 8]]}],
 "circles": [{"inclusion": false, "circle": {"center": [47.1, 8.1], "radius": 100}}]},
"rallyPoints": {"points": [[47.2, 8.2, 50]]}}"#;

#[test]
fn frames_survive_reading_and_saving() {
    let import = open("a.waypoints", LIST);
    let features = &import.mission.features;
    assert_eq!(roles(&import), [Role::LaunchSite, ROUTE, Role::Unused]);
    assert_eq!(heights(&features[0]), [Some((500.0, SeaLevel))]);
    // The leg to the landing stays level rather than dive into the ground.
    assert_eq!(heights(&features[1]), [(40.0, Home), (40.0, SeaLevel), (40.5, Ground), (40.5, Ground)].map(Some));
    assert_eq!(open("a.kml", write_mission(&import.mission)).mission, import.mission);
    assert_eq!((import.summary().waypoints, counts(&import)), (5, [0; 4]));
    for words in ["A hold", "A jump (command 177)", "own take-off", "after a landing"] {
        assert_reports(&import, words);
    }
}

#[test]
fn decimal_commas_are_read_and_doubtful_rows_get_their_line() {
    assert_eq!(open("a.txt", LIST.replace('.', ",").replace('\n', "\r\n")), open("a.waypoints", LIST));
    assert_eq!(refused("a.txt", LIST.replace("40.5", "1,200"), "thousands separator"), Some(7));
    assert_eq!(refused("a.txt", LIST.replace("\t80.6937", ""), "twelve values"), Some(5));
    refused("a.txt", LIST.replace("110", "120"), "QGC WPL 110");
}

#[test]
fn a_fence_list_has_no_home_and_must_be_whole() {
    let corner = |(lat, lon)| format!("0 0 0 5002 3 0 0 0 {lat} {lon} 0 0\n");
    let [a, b, c] = [(47, 8), (47, 9), (48, 8)].map(corner);
    let import = open("a.txt", format!("QGC WPL 110\n{a}{b}{c}0 0 0 5003 500 0 0 0 47 8 0 0\n"));
    assert_eq!(roles(&import), [Role::NO_FLY, Role::Fence]);
    let centre = LatLon { lat: 47.0, lon: 8.0 };
    let mut corners = import.mission.features[1].geometry.vertices();
    assert!(corners.all(|corner| (499.0..=500.0).contains(&corner.position().distance_m(centre))));
    refused("a.txt", format!("QGC WPL 110\n{a}{b}"), "number of corners");
}

#[test]
fn a_plan_keeps_its_survey_fences_and_home() {
    let import = open("a.plan", PLAN);
    let features = &import.mission.features;
    assert_eq!(roles(&import), [Role::LaunchSite, Role::Unused, Role::Fence, Role::NO_FLY, Role::Unused, ROUTE]);
    assert_eq!(heights(&features[5]), [Some((30.0, Home)), Some((50.0, Ground))]);
    assert_eq!((import.summary().waypoints, counts(&import)), (2, [0, 0, 1, 0]));
    assert_eq!(import.summary().bbox, Some([8.0, 47.0, 8.01, 47.01]));
    for words in ["camera action", "“fwLandingPattern” stores no waypoints", "rally", "speeds"] {
        assert_reports(&import, words);
    }

    // The middle of an edge is where the zone's polygon comes nearest to its centre.
    let corners = places(&features[3]);
    let middle = LatLon { lat: corners[0][1].midpoint(corners[1][1]), lon: corners[0][0].midpoint(corners[1][0]) };
    assert!((middle.distance_m(LatLon { lat: 47.1, lon: 8.1 }) - 100.0).abs() < 0.001);

    assert_eq!(refused("a.plan", PLAN.replace("47.001, ", ""), "seven parameters"), Some(4));
}
