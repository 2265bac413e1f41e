//! QGC WPL 110 and QGroundControl's .plan.

use artex_formats::write_mission;
use artex_mission::HeightReference::{Ground, Home, SeaLevel};
use artex_mission::{Action, Corridor, Height, LatLon, Pattern, Payload, Role, Scan};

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
    for words in ["A jump (command 177)", "own take-off", "after a landing"] {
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
    assert_eq!(
        roles(&import),
        [Role::LaunchSite, Role::Unused, Role::Fence, Role::NoFly { radius_m: 100.0 }, Role::Unused, ROUTE]
    );
    assert_eq!(heights(&features[5]), [Some((30.0, Home)), Some((50.0, Ground))]);
    assert_eq!((import.summary().waypoints, counts(&import)), (2, [0, 0, 1, 0]));
    assert_eq!(import.summary().bbox, Some([8.0, 47.0, 8.01, 47.01]));
    for words in ["every 20.0 m", "“fwLandingPattern” stores no waypoints", "rally"] {
        assert_reports(&import, words);
    }

    assert_eq!(refused("a.plan", PLAN.replace("47.001, ", ""), "seven parameters"), Some(4));
}

#[test]
fn speeds_holds_and_camera_commands_go_to_their_waypoints() {
    let rows = [
        "0 16 0 0 0 0 47 8 500",
        "2 178 1 4 -1 0 0 0 0",
        "2 205 -45 0 10 0 0 0 2",
        "3 16 5 0 0 90 47.001 8 40",
        "2 2000 0 0 1 0 0 0 0",
        "3 16 0 0 0 0 47.002 8 40",
        "2 178 1 9 -1 0 0 0 0",
        "3 195 0 0 0 0 47.5 8.5 12",
        "2 2500 0 0 0 0 0 0 0",
        "3 19 7 0 0 0 47.003 8 40",
        "2 115 30 0 0 1 0 0 0",
        "2 197 0 0 0 0 0 0 0",
    ];
    let list = format!("QGC WPL 110\n{}", rows.map(|row| format!("0 0 {row} 1\n")).concat());
    let import = open("a.txt", &list);
    let look = Action::LookAt { at: LatLon { lat: 47.5, lon: 8.5 }, height: Height { metres: 12.0, above: Home } };
    let first = vec![
        Action::Gimbal { pitch_deg: -45.0, yaw_deg: 10.0 },
        Action::Face { heading_deg: 90.0 },
        Action::Hold { seconds: 5.0 },
        Action::Photo,
    ];
    let last = vec![Action::Hold { seconds: 7.0 }, Action::LookAhead];
    assert_eq!(actions(&import.mission.features[1]), [first, vec![Action::LookAhead, look, Action::StartVideo], last]);
    assert_eq!(speeds(&import.mission.features[1]), [4.0, 9.0, 9.0].map(Some));
    assert_eq!(import.report, ["A change of heading (command 115) was left out."]);

    let steady = open("a.txt", list.replace("178 1 9", "178 1 4")).mission;
    assert_eq!((steady.settings.speed_m_s, speeds(&steady.features[1])), (4.0, vec![None; 3]));
}

pub const PATTERNS: &str = r#"{"mission": {"hoverSpeed": 6, "items": [
{"command": 22, "frame": 3, "params": [0, 0, 0, null, 47, 8, 30]},
{"complexItemType": "survey", "angle": 236, "polygon": [[47, 8], [47, 8.01], [47.01, 8]],
 "TransectStyleComplexItem": {"Refly90Degrees": true, "TurnAroundDistance": 10,
  "CameraCalc": {"AdjustedFootprintSide": 24, "DistanceMode": 1, "DistanceToSurface": 80, "CameraName": "Box",
   "FocalLength": 8, "SensorWidth": 12, "SensorHeight": 8, "ImageWidth": 6000, "ImageHeight": 4000,
   "Landscape": false, "FrontalOverlap": 75, "SideOverlap": 70},
  "Items": [{"command": 16, "frame": 3, "params": [0, 0, 0, null, 47.001, 8, 80]}]}},
{"complexItemType": "CorridorScan", "CorridorWidth": 50, "polyline": [[47, 8], [47, 8.01]],
 "TransectStyleComplexItem": {
  "CameraCalc": {"AdjustedFootprintSide": 25, "AdjustedFootprintFrontal": 9, "DistanceMode": 3, "DistanceToSurface": 50},
  "Items": [{"command": 16, "frame": 0, "params": [0, 0, 0, null, 47.002, 8, 550]}]}},
{"complexItemType": "StructureScan", "polygon": [[47, 8], [47.001, 8], [47.001, 8.001], [47, 8.001]], "Layers": 2,
 "ScanBottomAlt": 20, "StructureHeight": 60, "StartFromTop": true,
 "CameraCalc": {"AdjustedFootprintFrontal": 20, "DistanceToSurface": 30}}]}}"#;

#[test]
fn patterns_keep_their_camera_or_else_their_waypoints() {
    let import = open("a.plan", PATTERNS);
    let (settings, found) = (&import.mission.settings, roles(&import));
    let scan = Scan { direction_deg: Some(56.0), cross_hatch: true, overshoot_m: 10.0, holes: None };
    assert_eq!(found[..2], [Role::Work { pattern: Pattern::Scan(scan) }, Role::Unused]);
    assert!(import.has_settings && matches!(settings.payload, Payload::Survey(_)));
    // Upright, the sensor's short side is across the path: 80 m x 8 mm / 8 mm, less the overlap.
    assert!((settings.figures().spacing_m - 24.0).abs() < 1e-9);
    assert_eq!([settings.altitude_m, settings.speed_m_s], [80.0, 6.0]);
    // The corridor has another height and camera than the mission now has.
    assert_eq!(heights(&import.mission.features[4]), [Some((30.0, Home)), Some((550.0, SeaLevel))]);

    let Role::Work { pattern: Pattern::Orbit(orbit) } = &found[2] else { panic!("{found:?}") };
    assert_eq!((orbit.radius_m.round(), &orbit.heights_m[..]), (67.0 + 30.0, &[50.0, 30.0][..]));
    assert_near(&import.mission.features[2], 47.0005, 8.0005, 0.01);
    assert_eq!(found[3], Role::Obstacle { height_m: 60.0, radius_m: 0.0 });

    // Above sea level the survey cannot be a pattern, and so the corridor can.
    let import = open("a.plan", PATTERNS.replace("Mode\": 1", "Mode\": 2"));
    let strip = Corridor { left_m: 25.0, right_m: 25.0, structure_height_m: 0.0 };
    assert_eq!(roles(&import)[..2], [Role::Unused, Role::Work { pattern: Pattern::Corridor(strip) }]);
    assert_eq!(import.mission.settings.payload, Payload::Photos { every_m: 9.0 });
}
