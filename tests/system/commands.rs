//! `artex-cli` on files, and a whole rehearsal from one command.

use std::fs;

use artex_mission::{LatLon, LocalFrame};
use serde_json::Value;

use crate::support::{Artex, field_kml};

/// A sortie's `[east, north, height]` and times, and whether each leg is work.
type Sortie = (Vec<[f64; 3]>, Vec<f64>, Vec<bool>);

fn sorties(artex: &Artex, file: &str) -> Vec<Sortie> {
    let frame = LocalFrame::new(LatLon { lat: 47.0, lon: 8.0 });
    let collection: Value = serde_json::from_slice(&fs::read(artex.path(file)).unwrap()).unwrap();
    let sortie = |feature: &Value| {
        let vertices: Vec<[f64; 3]> = serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap();
        let local = vertices.iter().map(|&[lon, lat, height]| {
            let [east, north] = frame.to_metres(LatLon { lat, lon });
            [east, north, height]
        });
        let about = &feature["properties"];
        let (times, work) = (about["times"].clone(), about["work"].clone());
        (local.collect(), serde_json::from_value(times).unwrap(), serde_json::from_value(work).unwrap())
    };
    collection["features"].as_array().unwrap().iter().map(sortie).collect()
}

#[test]
fn run_flies_a_field_on_several_aircraft_and_batteries_with_no_set_up() {
    let artex = Artex::new(None);
    let options = "--home 47,8 --flat --altitude 30 --spacing 16 --endurance 3.5";
    let summary = artex.json(&format!("run field.kml {options} --sim 2 --speedup 40 --track flown.geojson"));
    assert!(summary["job"]["state"] == "completed" && summary["aircraft"] == 2, "{summary}");
    assert!(!artex.data("postgres/cluster/postmaster.pid").exists());
    assert!(fs::read_dir(artex.data("logs/run")).unwrap().flatten().any(|log| log.metadata().unwrap().len() > 0));

    let flown = sorties(&artex, "flown.geojson");
    assert!(flown.len() > 2);
    let mut work_legs = Vec::new();
    for (points, times, work) in &flown {
        assert!(points[0][2].abs() < 0.5 && points[points.len() - 1][2].abs() < 0.5);
        assert!(times.is_sorted() && times[times.len() - 1] - times[0] <= 3.5 * 60.0);
        work_legs.extend(points.windows(2).zip(work).filter(|(_, work)| **work).map(|(leg, _)| (leg[0], leg[1])));
    }
    for (x, y) in (45..340).step_by(10).flat_map(|x| (65..260).step_by(10).map(move |y| (f64::from(x), f64::from(y)))) {
        let is_under = |(a, b): &([f64; 3], [f64; 3])| {
            let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
            let share = (((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
            (a[0] + share * dx - x).hypot(a[1] + share * dy - y) <= 9.0 && (a[2] - 30.0).abs() < 1.0
        };
        assert!(work_legs.iter().any(is_under), "nothing flew over {x}, {y}");
    }
}

#[test]
fn plan_and_inspect_need_no_database() {
    let artex = Artex::new(Some("not a database".into()));
    let held = artex.json("inspect field.kml");
    assert!(held["polygons"] == 1 && (held["area_m2"].as_f64().unwrap() - 60_000.0).abs() < 1.0, "{held}");

    let plan = artex.json("plan field.kml --home 47,8 --flat --aircraft 2 --altitude 45 --out plan.geojson");
    let written = sorties(&artex, "plan.geojson");
    assert_eq!((plan["sorties"].as_array().unwrap().len(), written.len()), (2, 2));
    let (points, _, work) = &written[0];
    assert!(points[1..].iter().zip(work).all(|(point, work)| !work || point[2] == 45.0));
}

#[test]
fn a_mistake_gets_its_cause_and_writes_nothing() {
    let artex = Artex::new(None);
    fs::write(artex.path("broken.kml"), field_kml().replace("</coordinates>", "</coords>")).unwrap();
    fs::write(artex.path("empty.kml"), "<kml/>").unwrap();
    for (words, cause) in [
        ("plan broken.kml --home 47,8 --flat --out o.kml", "line 3"),
        ("plan absent.kml --home 47,8 --flat --out o.kml", "absent.kml"),
        ("plan field.kml --home 47,8 --out o.kml", "--flat"),
        ("plan field.kml --flat --out o.kml", "--home"),
        ("plan field.kml --home 147,8 --flat --out o.kml", "latitude"),
        ("plan field.kml --home 47,8 --flat --altitude 12,5 --out o.kml", "--altitude"),
        ("plan field.kml --home 47,8 --flat --no-fly empty.kml --out o.kml", "empty.kml"),
        ("plan field.kml --home 47,8 --flat --out field.kml", "one of the inputs"),
        ("run field.kml --home 47,8 --flat --sim 1 --track o.xyz", "o.xyz"),
        ("run field.kml --home 47,8 --flat --sim 1 --speedup 0", "--speedup"),
    ] {
        let message = artex.refusal(words);
        assert!(message.contains(cause), "{words}: {message}");
    }
    assert!(!artex.path("o.kml").exists() && !artex.data("").exists());
    assert_eq!(fs::read_to_string(artex.path("field.kml")).unwrap(), field_kml());
}
