//! Plans as files for aircraft. The whole-system tests have other programs read them too.

use std::fs;
use std::io::{Cursor, Read};

use artex_formats::{Export, ExportOptions, Format, MissionItems, WriteError, export, export_formats};
use artex_mission::*;
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

const PAD: LatLon = LatLon { lat: 47.0, lon: 8.0 };

/// Metres east, north and above the pad; the speed of the leg to there, and whether it is work.
type Leg = ([f64; 3], f64, bool);

const LINE: [Leg; 3] =
    [([50.0, 0.0, 40.0], 9.0, false), ([150.0, 0.0, 40.0], 5.0, true), ([250.0, 0.0, 45.0], 5.0, true)];

fn plan(pad_m: f64, legs: &[Leg], cues: &[(usize, Action)]) -> Plan {
    let [ground, top] = [0.0, 30.0].map(|up_m| ([0.0, 0.0, up_m], 9.0, false));
    let point = |&([east, north, up_m], speed_m_s, work): &Leg| {
        let LatLon { lat, lon } = LocalFrame::new(PAD).to_lat_lon([east, north]);
        FlightPoint { at: PathPoint { lat, lon, msl_m: pad_m + up_m, speed_m_s, work }, time_s: 0.0, route_m: 0.0 }
    };
    let flight = Flight {
        points: [&[ground, top], legs, &[top, ground]].concat().iter().map(point).collect(),
        return_height_m: 61.2,
        equipment: Equipment::Camera { every_m: 12.5 },
        cues: cues.iter().map(|&(point, action)| Cue { point, action }).collect(),
        ..Flight::default()
    };
    let task = json!({
        "task_type": "waypoint", "route": [], "pad": PAD, "transit_height_m": 30, "transit_speed_m_s": 9,
        "zones": [], "fences": [], "terrain": {"kind": "flat"}, "profile": {}, "limits": {}, "wind": {},
        "equipment": flight.equipment, "cues": [], "repeatable": true, "obstacles": [], "work_clearance_m": 20,
    });
    let task = serde_json::from_value(task).expect("a task");
    Plan {
        sorties: vec![Sortie { aircraft: "A1".into(), number: 1, start_s: 0.0, task, flight }],
        warnings: Vec::new(),
    }
}

fn write(name: &str, dji: Option<&str>, plan: &Plan) -> Result<Export, WriteError> {
    let format = Format::pick(name, &ExportOptions { autopilot: None, dji: dji.map(str::to_owned) })?;
    export(plan, name, format, |flight, _| {
        let item = |point: &FlightPoint| (16, 3, [0.0, 0.0, 0.0, f64::NAN, point.at.lat, point.at.lon, 1.0]);
        Ok(MissionItems { items: flight.points.iter().map(item).collect(), notes: Vec::new() })
    })
}

const FOR_DJI: [(&str, Option<&str>); 2] = [("a.csv", None), ("a.kmz", Some("m30t"))];

fn reread((name, dji): (&str, Option<&str>), plan: &Plan) -> Mission {
    open(name, &write(name, dji, plan).expect("an export").files[0].1).mission
}

fn member(zip: &[u8], path: &str) -> String {
    let (mut zip, mut text) = (zip::ZipArchive::new(Cursor::new(zip)).expect("a zip"), String::new());
    zip.by_name(path).expect("a member").read_to_string(&mut text).expect("text");
    text
}

fn values<'a>(xml: &'a str, tag: &str) -> Vec<&'a str> {
    xml.split(&format!("<wpml:{tag}>")).skip(1).filter_map(|rest| rest.split('<').next()).collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_flight_comes_back_with_its_places_speeds_and_heights_above_the_pad(
        legs in vec(([-600.0..600.0, -600.0..600.0, -50.0..120.0], 1.0..15.0, any::<bool>()), 1..12),
        pad_m in prop_oneof![Just(0.0), -400.0..4000.0],
    ) {
        let plan = plan(pad_m, &legs, &[]);
        let points = &plan.sorties[0].flight.points;
        for format in FOR_DJI {
            let mission = reread(format, &plan);
            let route: Vec<&Vertex> = mission.features[0].geometry.vertices().collect();
            prop_assert_eq!(route.len(), points.len() - 2);
            for (index, (vertex, leg)) in route.iter().zip(points[1..].windows(2)).enumerate() {
                let height = vertex.height.unwrap();
                prop_assert!(vertex.position().distance_m(leg[0].at.position()) < 0.01);
                prop_assert!(height.above == HeightReference::Home && (height.metres + pad_m - leg[0].at.msl_m).abs() < 0.01);
                let speed_m_s = speeds(&mission.features[0])[index].unwrap_or(mission.settings.speed_m_s);
                prop_assert!(index + 1 == route.len() || (speed_m_s - leg[1].at.speed_m_s).abs() < 0.01);
            }
            let takes_photos = mission.settings.payload == Payload::Photos { every_m: 12.5 };
            prop_assert_eq!(takes_photos, legs.iter().any(|leg| leg.2));
        }
    }
}

#[test]
fn cues_come_back_in_order_and_a_look_aims_before_its_photo() {
    let target = LocalFrame::new(PAD).to_lat_lon([250.0, -45.0]);
    let look = Action::LookAt { at: target, height: Height { metres: 500.0, above: HeightReference::SeaLevel } };
    let (face, hold) = (Action::Face { heading_deg: 270.0 }, Action::Hold { seconds: 4.0 });
    let cues = [(3, face), (3, hold), (3, Action::StartVideo), (4, Action::StopVideo), (4, look), (4, Action::Photo)];
    for format in FOR_DJI {
        let done = actions(&reread(format, &plan(500.0, &LINE, &cues)).features[0]);
        assert_eq!(done[0], [Action::Gimbal { pitch_deg: -90.0, yaw_deg: 0.0 }]);
        assert_eq!((&done[1][..], &done[2][..]), (&[Action::Photo][..], &[face, hold, Action::StartVideo][..]));
        let aimed =
            [Action::Face { heading_deg: 180.0 }, Action::Gimbal { pitch_deg: -45.0, yaw_deg: 0.0 }, Action::Photo];
        assert!(done[3].windows(3).any(|run| run == aimed), "{:?}", done[3]);
        assert!(
            done[3].iter().any(|action| matches!(action, Action::LookAt { at, .. } if at.distance_m(target) < 0.01))
        );
    }
}

#[test]
fn wpml_names_the_aircraft_triggers_on_work_only_and_lands_on_the_pad() {
    let kmz = write("a.kmz", Some("M30T"), &plan(0.0, &LINE, &[])).unwrap().files.remove(0).1;
    for xml in ["wpmz/template.kml", "wpmz/waylines.wpml"].map(|path| member(&kmz, path)) {
        for (tag, expected) in [
            ("droneEnumValue", "67"),
            ("droneSubEnumValue", "1"),
            ("payloadEnumValue", "53"),
            ("finishAction", "autoLand"),
            ("globalRTHHeight", "62"),
            ("takeOffSecurityHeight", "30"),
            ("index", "0 1 2 3 4"),
            ("waypointTurnDampingDist", "0 5 5 0 0"),
            ("actionGroupId", "0 1 2"),
            ("actionTriggerType", "reachPoint reachPoint multipleDistance"),
            ("actionGroupStartIndex", "0 1 1"),
            ("actionGroupEndIndex", "0 1 3"),
        ] {
            assert_eq!(values(&xml, tag).join(" "), expected, "{tag}");
        }
    }
    assert_eq!(
        heights(&open("template.kml", member(&kmz, "wpmz/template.kml")).mission.features[0]),
        heights(&open("a.kmz", kmz).mission.features[0])
    );
}

#[test]
fn litchi_s_legs_and_stays_are_cut_to_its_limits() {
    let legs = [([4500.0, 0.0, 30.0], 9.0, true), ([4500.2, 0.0, 30.0], 9.0, false)];
    let csv =
        write("a.csv", None, &plan(0.0, &legs, &[(3, Action::Hold { seconds: 50.0 })])).unwrap().files.remove(0).1;
    let route = open("a.csv", &csv).mission.features.remove(0);
    let places: Vec<LatLon> = route.geometry.vertices().map(Vertex::position).collect();
    assert_eq!(places.windows(2).map(|leg| leg[0].distance_m(leg[1]).round()).collect::<Vec<_>>(), [1500.0; 6]);
    assert_eq!(actions(&route)[3], [Action::Hold { seconds: 25.0 }; 2]);
    let rows = String::from_utf8(csv).unwrap();
    let triggers: Vec<&str> = rows.lines().skip(1).filter_map(|row| row.rsplit(',').next()).collect();
    assert_eq!(triggers, ["12.5", "12.5", "12.5", "-1", "-1", "-1", "-1"]);
    assert!(rows.lines().all(|row| row.split(',').count() == 46));
}

#[test]
fn what_a_format_cannot_hold_is_refused_or_reported() {
    let zigzag = |count: u32| {
        Vec::from_iter((1..=count).map(|step| ([f64::from(step), f64::from(step % 2) * 50.0, 30.0], 9.0, true)))
    };
    assert!(write("a.csv", None, &plan(0.0, &zigzag(97), &[])).is_ok());
    let changed = |change: fn(&mut Plan)| {
        let mut plan = plan(0.0, &LINE, &[]);
        change(&mut plan);
        plan
    };
    let spraying = changed(|plan| plan.sorties[0].flight.equipment = Equipment::Sprayer { litres_per_km: 9.0 });
    let too_low = changed(|plan| plan.warnings.push(Problem::warning(Plan::TERRAIN_TOO_COARSE, "Low.")));
    for (name, dji, plan, cause) in [
        ("a.csv", None, plan(0.0, &zigzag(98), &[]), "100 waypoints"),
        ("a.csv", None, plan(0.0, &[([9.0, 0.0, 501.0], 9.0, true)], &[]), "-200 to 500 m"),
        ("a.csv", None, plan(0.0, &LINE, &[(3, Action::Photo); 16]), "15 actions"),
        ("a.csv", None, changed(|plan| plan.sorties[0].task.profile.endurance_s = 1.0), "battery"),
        ("a.kmz", Some("m3e"), plan(0.0, &[([9.0, 0.0, 30.0], 15.1, true)], &[]), "up to 15 m/s"),
        ("a.kmz", Some("m3e"), spraying, "sprayer"),
        ("a.kmz", Some("mini"), plan(0.0, &LINE, &[]), "m3e, m3t"),
        ("a.plan", Some("m3e"), plan(0.0, &LINE, &[]), ".kmz"),
        ("a.waypoints", None, changed(|plan| plan.sorties[0].task.profile.max_mission_items = 7), "8 items"),
        ("a.plan", None, too_low.clone(), "must not be given to an aircraft"),
        ("a.plan", None, plan(f64::NAN, &LINE, &[]), "not a flight"),
    ] {
        let error = write(name, dji, &plan).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(write("a.kml", None, &too_low).is_ok());

    let mut panning = plan(0.0, &LINE, &[(2, Action::Gimbal { pitch_deg: 10.0, yaw_deg: 40.0 })]);
    panning.sorties[0].task.zones.push(Geometry::Point { at: PAD.into() });
    let report = |name, dji| write(name, dji, &panning).unwrap().report.join(" ");
    for words in [
        "yaw was left out",
        "range of -90° to 0°",
        "does not hold them",
        "return height to 62 m",
        "Straight Lines",
        "should be 9 m/s",
    ] {
        assert!(report("a.csv", None).contains(words), "{words}");
    }
    assert!(report("a.kmz", Some("m3e")).contains("yaw") && !report("a.kmz", Some("m30")).contains("yaw"));
    assert!(report("a.plan", None).contains("not in the fence"));
}

#[test]
fn every_format_on_offer_can_be_written_with_each_of_its_choices() {
    for offer in export_formats() {
        let name = format!("a.{}", offer.ending);
        let answers = offer.question.map_or(vec![json!({})], |question| {
            question.choices.iter().map(|choice| json!({ question.option: choice.value })).collect()
        });
        for answer in answers {
            assert!(Format::pick(&name, &serde_json::from_value(answer).unwrap()).is_ok(), "{name}");
        }
    }
}

fn sorties(count: usize) -> Export {
    let mut plan = plan(0.0, &LINE, &[]);
    plan.sorties = vec![plan.sorties.remove(0); count];
    write("farm.csv", None, &plan).expect("an export")
}

#[test]
fn an_earlier_export_is_set_aside_and_an_input_never_touched() {
    let folder = tempfile::tempdir().unwrap();
    let names = || {
        let mut names = Vec::from_iter(
            fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()),
        );
        names.sort();
        names.join(" ")
    };
    fs::write(folder.path().join("farm-notes.csv"), "mine").unwrap();
    sorties(1).save_in(folder.path(), &[]).unwrap();
    sorties(2).save_in(folder.path(), &[]).unwrap();
    let before = "farm-1of2-A1.csv farm-2of2-A1.csv farm-notes.csv farm.csv.old1";
    assert_eq!(names(), before);

    let input = folder.path().join("farm-2of2-A1.csv");
    for count in [2, 3] {
        assert!(matches!(sorties(count).save_in(folder.path(), &[&input]), Err(WriteError::IsInput(_))));
    }
    fs::create_dir(folder.path().join("farm-3of3-A1.csv")).unwrap();
    assert!(matches!(sorties(3).save_in(folder.path(), &[]), Err(WriteError::Save { .. })));
    fs::remove_dir(folder.path().join("farm-3of3-A1.csv")).unwrap();
    assert_eq!(names(), before);

    let mut shorter = sorties(1);
    shorter.save_in(folder.path(), &[]).unwrap();
    assert_eq!(names(), "farm-1of2-A1.csv.old1 farm-2of2-A1.csv.old1 farm-notes.csv farm.csv farm.csv.old1");
    assert!(shorter.report.iter().any(|line| line.starts_with("farm-2of2-A1.csv is not part")));
}

#[test]
fn several_files_come_as_one_zip_with_their_schedule() {
    let (name, zip) = sorties(10).into_one_file().unwrap();
    assert_eq!(name, "farm.zip");
    assert!(member(&zip, "farm-10of10-A1.csv").starts_with("latitude"));
    assert!(member(&zip, "sorties.txt").starts_with("farm-01of10-A1.csv: take off from 47.0000000,8.0000000 at 0 s"));
}
