//! Missions that ARTEX saves.

use artex_formats::write_mission;
use artex_mission::HeightReference::{Ellipsoid, Home, SeaLevel};
use artex_mission::{
    Feature, Geometry, Ground, Height, HeightReference, Mission, Pattern, Polygon, Role, Settings, Vertex,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

/// Never edit this file: users have ones like it.
pub const VERSION_1: &str = include_str!("version-1.kml");
const HEDGE: &str = "8.1,47.1 8.2,47.2 8.3,47.3";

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
        (&artex_mission::Payload::Photos { every_m: 9.0 }, false, 3)
    );
    assert_eq!([profile.top_speed_m_s, profile.acceleration_m_s2, profile.climb_m_s], [15.0, 2.0, 4.0]);
    assert_eq!([profile.descent_m_s, profile.endurance_s, profile.swap_s], [1.5, 900.0, 90.0]);
    assert_eq!(profile.max_mission_items, 500);
    assert_eq!([limits.ceiling_m, limits.clearance_m, limits.zone_margin_m], [100.0, 25.0, 12.0]);
    assert_eq!([limits.separation_m, limits.reserve_percent], [18.0, 30.0]);
    assert_eq!(settings.ground, Ground::Elevation { name: "hill.tif".into(), digest: "00ff".into() });

    let work =
        [Pattern::Scan(artex_mission::Scan { direction_deg: Some(30.0), ..Default::default() }), Pattern::Waypoint]
            .map(|pattern| Role::Work { pattern });
    assert_eq!(roles(&import), [&work[..], &[Role::NO_FLY, Role::Fence, Role::LaunchSite, Role::Unused]].concat());
    assert_eq!(counts(&import), [1, 3, 2, 1]);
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
    assert_reports(&open("a.kml", VERSION_1.replace("ceiling_m", "wind_m_s")), "“wind_m_s” is unknown");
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
        let vertex = (float(), float(), float(), select(kinds)).prop_map(|(lat, lon, metres, above)| Vertex {
            lat,
            lon,
            height: above.map(|above| Height { metres, above }),
            waypoint: None,
        });
        let path = vec(vertex.clone(), 0..5);
        prop_oneof![
            vertex.prop_map(|at| Geometry::Point { at }),
            path.clone().prop_map(|vertices| Geometry::Line { vertices }),
            (path.clone(), vec(path, 0..3)).prop_map(|(outer, holes)| Geometry::Polygon(Polygon { outer, holes })),
        ]
    })
}

fn mission() -> impl Strategy<Value = Mission> {
    let role = prop_oneof![
        select(vec![Role::NO_FLY, Role::Fence, Role::LaunchSite, Role::Unused]),
        proptest::option::of(float()).prop_map(|direction_deg| Role::Work {
            pattern: Pattern::Scan(artex_mission::Scan { direction_deg, ..Default::default() })
        }),
    ];
    let feature = (text(), text(), geometry(), role).prop_map(|(name, notes, geometry, role)| Feature {
        name,
        notes,
        geometry,
        role,
    });
    (text(), vec(feature, 0..4), float(), text()).prop_map(|(name, features, altitude_m, file)| {
        let ground = Ground::Elevation { name: file, digest: String::new() };
        Mission { name, features, settings: Settings { altitude_m, ground, ..Settings::default() } }
    })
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
