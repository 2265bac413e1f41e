//! Missions that ARTEX saves.

use artex_formats::write_mission;
use artex_mission::HeightReference::{Ellipsoid, Home, SeaLevel};
use artex_mission::*;
use proptest::array::uniform;
use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

/// Never edit this file: users have ones like it.
pub const VERSION_1: &str = include_str!("version-1.kml");
const HEDGE: &str = "8.1,47.1 8.2,47.2 8.3,47.3";

fn every_action([seconds, heading_deg, lat, lon, metres, pitch_deg, yaw_deg]: [f64; 7]) -> Vec<Action> {
    vec![
        Action::Hold { seconds },
        Action::Face { heading_deg },
        Action::LookAt { at: LatLon { lat, lon }, height: Height { metres, above: HeightReference::Ground } },
        Action::LookAhead,
        Action::Gimbal { pitch_deg, yaw_deg },
        Action::Photo,
        Action::StartVideo,
        Action::StopVideo,
    ]
}

#[test]
fn a_version_1_file_opens_whole() {
    let import = open("a.kml", VERSION_1);
    assert!(import.saved_by_artex);
    assert_eq!(import.report, [""; 0]);
    let Mission { name, features, settings } = &import.mission;
    assert_eq!(name, "Orchard");

    let (profile, limits) = (settings.fleet[0].profile, settings.limits);
    assert_eq!([settings.altitude_m, settings.speed_m_s, settings.spacing_m], [45.5, 8.0, 12.0]);
    assert_eq!(
        (&settings.payload, settings.repeatable, settings.aircraft()),
        (&Payload::Photos { every_m: 9.0 }, false, 3)
    );
    assert_eq!([profile.top_speed_m_s, profile.acceleration_m_s2, profile.climb_m_s], [15.0, 2.0, 4.0]);
    assert_eq!([profile.descent_m_s, profile.endurance_s, profile.swap_s], [1.5, 900.0, 90.0]);
    assert_eq!(profile.max_mission_items, 500);
    assert_eq!([limits.ceiling_m, limits.clearance_m, limits.zone_margin_m], [100.0, 25.0, 12.0]);
    assert_eq!([limits.separation_m, limits.reserve_percent], [18.0, 30.0]);
    assert_eq!(settings.ground, Ground::Elevation { name: "hill.tif".into(), digest: "00ff".into() });

    assert_eq!([profile.turn_radius_m, profile.tank_l, limits.wind_m_s], [5.0, 16.0, 8.0]);
    assert_eq!(settings.needs, Needs { sensors: vec!["thermal".into()], min_cpu_cores: 4, alarm_temp: Some(70.0) });
    assert_eq!(settings.wind, Wind { speed_m_s: 3.0, from_deg: 240.0 });
    let group = &settings.fleet[0];
    assert_eq!((&*group.name, &*group.sensors[0], group.site.as_deref()), ("Quad", "thermal", Some("Yard")));

    let work = |pattern| Role::Work { pattern };
    let scan = Scan { direction_deg: Some(30.0), cross_hatch: true, overshoot_m: 6.0, holes: Some(Holes::Obstacle) };
    let expected = [
        work(Pattern::Scan(scan)),
        work(Pattern::Waypoint),
        Role::NO_FLY,
        Role::Fence,
        Role::LaunchSite,
        Role::Unused,
        work(Pattern::Orbit(Orbit { radius_m: 25.0, turns: 2.0, heights_m: vec![30.0, 50.0], target_height_m: 10.0 })),
        work(Pattern::Corridor(Corridor { left_m: 10.0, right_m: 30.0, structure_height_m: 22.0 })),
        Role::Obstacle { height_m: 35.0, radius_m: 4.0 },
        Role::NoFly { radius_m: 150.0 },
    ];
    assert_eq!(roles(&import), expected);
    assert_eq!(counts(&import), [4, 4, 2, 1]);
    let done = every_action([4.0, 90.0, 47.0, 8.0, 5.0, -60.0, 15.0]);
    assert_eq!(
        (actions(&features[1]), speeds(&features[1])),
        (vec![vec![], done, vec![]], vec![None, Some(3.0), None])
    );
    assert_eq!((features[0].name.as_str(), features[0].notes.as_str()), (" Pears", "a < b\nc"));
    assert_eq!(places(&features[0])[..3], [[8.0, 47.0], [8.01, 47.0], [8.01, 47.01]]);
    assert_eq!(heights(&features[1]), [Some((40.0, Home)), Some((550.0, Ellipsoid)), None]);
    assert_eq!(heights(&features[2]), [Some((480.0, SeaLevel)), Some((490.0, SeaLevel))]);
}

#[test]
fn a_newer_or_damaged_file_is_refused_rather_than_half_read() {
    let newer = VERSION_1.replace("<value>1<", "<value>2<").replace("45.5", "{}");
    assert_eq!(refused("a.kml", newer, "newer ARTEX, in format 2"), Some(6));
    refused("a.kml", VERSION_1.replace("no_fly", "no_entry"), "artex.role is damaged");
    refused("a.kml", VERSION_1.replace("artex.version", "other"), "needs both");
    assert_reports(&open("a.kml", VERSION_1.replace("tank_l", "wings")), "“wings” is unknown");
}

#[test]
fn edits_made_in_google_earth_win() {
    let edit = |from: &str, to: &str| open("a.kml", VERSION_1.replace(from, to));
    let (first, second) = (Some((40.0, Home)), Some((550.0, Ellipsoid)));

    let moved = edit(HEDGE, "8.100000000000001,47.1,0 8.25,47.25,0 8.3,47.3,0");
    assert_eq!(places(&moved.mission.features[1])[1], [8.25, 47.25]);
    assert_eq!((heights(&moved.mission.features[1]), moved.report), (vec![first, second, None], vec![]));

    assert_eq!(heights(&edit(HEDGE, "8.2,47.2 8.3,47.3").mission.features[1]), [second, None]);

    let inserted = edit(HEDGE, "8.1,47.1 8.15,47.15 8.2,47.2");
    assert_eq!(heights(&inserted.mission.features[1]), [first, None, second]);
    assert_reports(&inserted, "“Hedge” was redrawn");

    let raised = edit(&format!("<coordinates>{HEDGE}"), "<altitudeMode>absolute</altitudeMode><coordinates>8.1,47.1,7");
    assert_eq!(heights(&raised.mission.features[1]), [Some((7.0, SeaLevel))]);

    assert_eq!(edit("<name>Pears", "<name>Plums").mission.features[0].name, "Plums");
    let pin = "<Placemark><name>Pin</name><Point><coordinates>8,47</coordinates></Point></Placemark></Document>";
    assert_reports(&edit("</Document>", pin), "“Pin” was added outside ARTEX");
}

#[test]
fn speeds_and_actions_follow_their_vertex_through_edits() {
    let edit = |to: &str| {
        let import = open("a.kml", VERSION_1.replace(&format!("<coordinates>{HEDGE}"), to));
        let route = &import.mission.features[1];
        (actions(route).iter().map(Vec::len).collect::<Vec<_>>(), speeds(route), import.report.join(" "))
    };
    let (slow, raised) = (Some(3.0), "<altitudeMode>absolute</altitudeMode><coordinates>");
    assert_eq!(
        edit(&format!("{raised}8.1,47.1,7 8.22,47.2,8 8.3,47.3,9")),
        (vec![0, 8, 0], vec![None, slow, None], "".into())
    );
    assert_eq!(edit("<coordinates>8.1,47.1 8.2,47.2 8.25,47.2 8.3,47.3").1, [None, slow, slow, None]);
    assert_eq!(edit("<coordinates>8,47 8.1,47.1 8.22,47.2 8.3,47.3").0, [0, 0, 8, 0]);
    assert!(edit("<coordinates>8.1,47.1 8.3,47.3").2.contains("actions of vertices that are gone"));
}

#[test]
fn a_circle_shows_as_a_ring_that_counts_only_once_it_is_edited() {
    let mut mission = open("a.kml", VERSION_1).mission;
    mission.features.drain(..9);
    let kml = write_mission(&mission);
    let shown = open("a.kml", kml.replace("artex.circle", "other")).mission.features;
    let centre = LatLon { lat: 47.0, lon: 8.06 };
    assert!(shown[1].geometry.vertices().all(|at| (at.position().distance_m(centre) - 150.0).abs() < 0.01));

    let moved = open("a.kml", kml.replace(" 8.06,47\n", " 8.07,47\n"));
    assert_eq!((moved.mission.features.len(), places(&moved.mission.features[0])), (1, vec![[8.07, 47.0]]));

    let widened = open("a.kml", kml.replace(&places(&shown[1])[5][0].to_string(), "8.07"));
    assert_eq!(roles(&widened), [Role::NoFly { radius_m: 150.0 }, Role::NO_FLY]);
    assert_reports(&widened, "a shape of its own");
    let (pin, ring) = (kml.find("<Placemark>").unwrap(), kml.rfind("<Placemark>").unwrap());
    assert_eq!(roles(&open("a.kml", [&kml[..pin], &kml[ring..]].concat())), [Role::NO_FLY]);
}

#[test]
fn notes_stay_text_in_a_balloon() {
    let mut mission = open("a.kml", VERSION_1).mission;
    mission.features[0].notes = "<img src=x>".into();
    assert!(write_mission(&mission).contains("<description>&amp;lt;img src=x&amp;gt;</description>"));
}

fn text() -> impl Strategy<Value = String> {
    let awkward = select(&[" ", "\r", "\n", "\t", "\0", "\u{85}", "\u{ffff}", "]]>", "<b>", "&amp;", "\"", "田"][..]);
    vec(prop_oneof![awkward.prop_map(str::to_owned), any::<char>().prop_map(String::from)], 0..5)
        .prop_map(|pieces| pieces.concat())
}

fn float() -> impl Strategy<Value = f64> + Clone {
    use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    prop_oneof![6 => -90.0..90.0, 2 => select(&[0.0, -0.0][..]), 1 => POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO]
}

/// Shapes, finished or not, whose heights are all of one kind or mixed.
fn geometry() -> impl Strategy<Value = Geometry> {
    let kinds = vec![None, Some(SeaLevel), Some(HeightReference::Ground), Some(Home), Some(Ellipsoid)];
    proptest::sample::subsequence(kinds, 1..=2).prop_flat_map(|kinds| {
        let actions = (uniform(float()), 0..9usize).prop_map(|(values, count)| every_action(values)[..count].to_vec());
        let waypoint =
            (of(float()), actions).prop_map(|(speed_m_s, actions)| Box::new(Waypoint { speed_m_s, actions }));
        let vertex =
            (float(), float(), float(), select(kinds), of(waypoint)).prop_map(|(lat, lon, metres, above, waypoint)| {
                Vertex { lat, lon, height: above.map(|above| Height { metres, above }), waypoint }
            });
        let path = vec(vertex.clone(), 0..5);
        prop_oneof![
            vertex.prop_map(|at| Geometry::Point { at }),
            path.clone().prop_map(|vertices| Geometry::Line { vertices }),
            (path.clone(), vec(path, 0..3)).prop_map(|(outer, holes)| Geometry::Polygon(Polygon { outer, holes })),
        ]
    })
}

fn role() -> impl Strategy<Value = Role> {
    (uniform(float()), any::<bool>()).prop_flat_map(|([a, b, c, d], flag)| {
        let scan = Scan {
            direction_deg: flag.then_some(a),
            cross_hatch: flag,
            overshoot_m: b,
            holes: flag.then_some(Holes::Skip),
        };
        let patterns = [
            Pattern::Waypoint,
            Pattern::Scan(scan),
            Pattern::Orbit(Orbit { radius_m: a, turns: b, heights_m: vec![c, a], target_height_m: d }),
            Pattern::Corridor(Corridor { left_m: a, right_m: b, structure_height_m: c }),
        ];
        let zones = [Role::NoFly { radius_m: a }, Role::Obstacle { height_m: a, radius_m: b }];
        let others = [Role::Fence, Role::LaunchSite, Role::Unused];
        select([&patterns.map(|pattern| Role::Work { pattern })[..], &zones, &others].concat())
    })
}

fn settings() -> impl Strategy<Value = Settings> {
    (uniform(float()), text(), any::<u32>(), 0..12usize).prop_map(|([a, b, c, d], name, count, pick)| {
        let camera =
            Camera { name: name.clone(), sensor_width_mm: a, width_px: count, height_px: !count, focal_length_mm: b };
        let survey =
            Survey { camera, front_overlap_percent: c, side_overlap_percent: d, ground_resolution_cm: Some(a) };
        let spray = Spray { swath_m: a, litres_per_ha: b, buffer_m: c };
        let payloads = [Payload::None, Payload::Photos { every_m: a }, Payload::Survey(survey), Payload::Spray(spray)];
        let grounds = [Ground::Flat, Ground::Tiles, Ground::Elevation { name: name.clone(), digest: "00".into() }];
        let profile = AircraftProfile { turn_radius_m: a, tank_l: b, max_mission_items: count, ..Default::default() };
        let group =
            AircraftGroup { name: name.clone(), count, profile, sensors: vec![name.clone()], site: Some(name.clone()) };
        Settings {
            altitude_m: d,
            payload: payloads[pick % 4].clone(),
            needs: Needs { sensors: vec![name], min_cpu_cores: count, alarm_temp: Some(c) },
            fleet: vec![group; pick / 4],
            wind: Wind { speed_m_s: a, from_deg: d },
            limits: Limits { wind_m_s: b, ..Limits::default() },
            ground: grounds[pick % 3].clone(),
            ..Settings::default()
        }
    })
}

fn mission() -> impl Strategy<Value = Mission> {
    let feature = (text(), text(), geometry(), role()).prop_map(|(name, notes, geometry, role)| Feature {
        name,
        notes,
        geometry,
        role,
    });
    (text(), vec(feature, 0..4), settings()).prop_map(|(name, features, settings)| Mission { name, features, settings })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_mission_reopens_bit_for_bit(mission in mission()) {
        let kml = write_mission(&mission);
        let is_forbidden_in_xml = |c: char| (c < ' ' && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
        prop_assert!(!kml.contains(is_forbidden_in_xml));
        let import = open("other name.kml", kml);
        // Unlike `==`, printing tells 0 from -0.
        prop_assert_eq!(format!("{:?}", import.mission), format!("{mission:?}"));
        prop_assert!(import.saved_by_artex && import.report.is_empty());
    }
}
