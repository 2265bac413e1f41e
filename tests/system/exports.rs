//! Exports, read back by programs that share no code with ARTEX: GDAL, pymavlink and MAVSDK.

use std::fs;
use std::path::Path;
use std::process::Command;

use artex_mission::LatLon;
use serde_json::{Value, json};

use crate::support::{Artex, Scratch};

const PLAN: &str = "plan job.plan --flat --endurance 4";

/// A survey with a camera, a fence and a round no-fly zone, as QGroundControl saves it.
fn job() -> Value {
    let camera = json!({"AdjustedFootprintSide": 40, "AdjustedFootprintFrontal": 12.5, "DistanceMode": 3, "DistanceToSurface": 45});
    let survey = json!({
        "complexItemType": "survey", "angle": 90, "TransectStyleComplexItem": {"CameraCalc": camera},
        "polygon": [[47.0005, 8.0005], [47.0005, 8.0045], [47.0023, 8.0045], [47.0023, 8.0005]],
    });
    json!({
        "mission": {"hoverSpeed": 8, "plannedHomePosition": [47, 8, 400], "items": [survey]},
        "geoFence": {
            "polygons": [{"inclusion": true, "polygon": [[46.99, 7.99], [46.99, 8.01], [47.01, 8.01], [47.01, 7.99]]}],
            "circles": [{"inclusion": false, "circle": {"center": [47.001, 7.9992], "radius": 20}}],
        },
    })
}

/// The program with that job, and each sortie's longitudes, latitudes and heights from the ground to the ground.
fn planned() -> (Artex, Vec<Vec<[f64; 3]>>) {
    let artex = Artex::new(None);
    fs::write(artex.path("job.plan"), job().to_string()).unwrap();
    artex.json(&format!("{PLAN} --out plan.geojson"));
    let plan: Value = serde_json::from_slice(&fs::read(artex.path("plan.geojson")).unwrap()).unwrap();
    let paths: Vec<_> = plan["features"].as_array().unwrap().iter().map(coordinates).collect();
    assert!(paths.len() > 1);
    (artex, paths)
}

fn coordinates<T: serde::de::DeserializeOwned>(feature: &Value) -> T {
    serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap()
}

/// The files of an export, one for each sortie.
fn export(artex: &Artex, options: &str) -> Vec<String> {
    let result = artex.json(&format!("{PLAN} --out {options}"));
    let file = |sortie: &Value| artex.path(sortie["file"].as_str().unwrap()).display().to_string();
    result["sorties"].as_array().unwrap().iter().map(file).collect()
}

fn run(command: &mut Command) -> Vec<u8> {
    let done = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; `cargo xtask test` installs it"));
    assert!(done.status.success(), "{command:?}: {}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

/// The features that GDAL finds in one layer.
fn by_gdal(path: &str, options: &[&str]) -> Vec<Value> {
    let geojson = run(Command::new("ogr2ogr").args(["-f", "GeoJSON", "/vsistdout/", path]).args(options));
    serde_json::from_slice::<Value>(&geojson).unwrap()["features"].as_array().unwrap().clone()
}

/// Rows of command, frame and seven parameters, by MAVSDK for a .plan and by pymavlink for a list.
fn by_python(path: &str) -> Value {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/system/read_back.py");
    let (python, result) = (std::env::var_os("ARTEX_TEST_PYTHON").unwrap_or("python3".into()), format!("{path}.json"));
    run(Command::new(python).arg(script).args([path, &result]));
    serde_json::from_slice(&fs::read(result).unwrap()).unwrap()
}

#[track_caller]
fn assert_same_path(read: &[[f64; 3]], planned: &[[f64; 3]]) {
    assert_eq!(read.len(), planned.len());
    for (&[lon, lat, up_m], expected) in read.iter().zip(planned) {
        let off_m = LatLon { lat, lon }.distance_m(LatLon { lat: expected[1], lon: expected[0] });
        assert!(off_m < 0.02 && (up_m - expected[2]).abs() < 0.03, "{lon} {lat} {up_m} for {expected:?}");
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap()
}

#[test]
fn gdal_reads_tracks_litchi_and_wpml() {
    let (artex, paths) = planned();
    for name in ["a.geojson", "a.kml", "a.kmz"] {
        let tracks = by_gdal(&export(&artex, name)[0], if name == "a.geojson" { &[] } else { &["A1"] });
        assert_eq!(tracks.len(), paths.len());
        for (track, path) in tracks.iter().zip(&paths) {
            assert_same_path(&coordinates::<Vec<_>>(track), path);
            assert!(track["properties"]["equipment"].to_string().contains("12.5"), "{name}");
        }
    }
    let files = export(&artex, "a.csv").into_iter().zip(export(&artex, "dji.kmz --dji m3e"));
    for ((csv, kmz), path) in files.zip(&paths) {
        let in_the_air = &path[1..path.len() - 1];
        let cells = |row: &Value| ["longitude", "latitude", "altitude(m)"].map(|name| number(&row["properties"][name]));
        assert_same_path(&by_gdal(&csv, &[]).iter().map(cells).collect::<Vec<_>>(), in_the_air);
        // GDAL knows the KML in WPML, and so the places but not DJI's heights.
        let waypoints = by_gdal(&format!("/vsizip/{{{kmz}}}/wpmz/template.kml"), &[]);
        let place = |(waypoint, planned): (&Value, &[f64; 3])| {
            let at: Vec<f64> = coordinates(waypoint);
            [at[0], at[1], planned[2]]
        };
        assert_eq!(waypoints.len(), in_the_air.len());
        assert_same_path(&waypoints.iter().zip(in_the_air).map(place).collect::<Vec<_>>(), in_the_air);
    }
}

#[test]
fn mavsdk_and_pymavlink_read_the_missions() {
    let (artex, paths) = planned();
    for options in ["a.plan", "b.plan --autopilot ardupilot", "a.waypoints", "b.waypoints --autopilot px4"] {
        let (files, path) = (export(&artex, options), &paths[paths.len() - 1]);
        assert_eq!(files.len(), paths.len());
        let read = by_python(&files[files.len() - 1]);
        let rows = |list: &str, wanted: &[u64]| -> Vec<Value> {
            read[list]
                .as_array()
                .unwrap()
                .iter()
                .filter(|row| wanted.contains(&row[0].as_u64().unwrap()))
                .cloned()
                .collect()
        };
        let place = |row: &Value| [7, 6, 8].map(|column| number(&row[column]));
        let flown = rows("mission", &[16, 21, 22]);
        assert_same_path(&flown.iter().map(place).collect::<Vec<_>>(), &path[1..]);
        assert!(flown.iter().all(|row| row[1] == 3 || row[1] == 6), "heights are above home");
        assert_eq!([&flown[0][0], &flown[flown.len() - 1][0]], [22, 21]);
        assert!(rows("mission", &[178]).iter().any(|row| row[2] == 1.0 && row[3] == 8.0));
        let triggers: Vec<f64> = rows("mission", &[206]).iter().map(|row| number(&row[2])).collect();
        assert!(triggers.contains(&12.5) && triggers.ends_with(&[0.0]), "{triggers:?}");
        if options.contains(".plan") {
            assert_eq!(rows("fence", &[5001]).len(), 4);
            let from_centre_m =
                |[lon, lat, _]: [f64; 3]| LatLon { lat, lon }.distance_m(LatLon { lat: 47.001, lon: 7.9992 });
            let zone: Vec<f64> = rows("fence", &[5002])
                .iter()
                .map(|row| from_centre_m([number(&row[7]), number(&row[6]), 0.0]))
                .collect();
            assert!(zone.len() >= 8 && zone.iter().all(|metres| (19.9..23.0).contains(metres)), "{zone:?}");
        } else {
            assert_same_path(&[place(&read["home"])], &path[..1]);
        }
    }
}

#[test]
fn a_height_keeps_its_frame_from_one_list_to_the_next() {
    let artex = Artex::new(None);
    // Home is at 500 m, and the ground north of it at 520 m.
    let rows = (0..1201).flat_map(|row| (if row < 1078 { 520i16 } else { 500 }).to_be_bytes().repeat(1201));
    fs::write(artex.path("N47E008.hgt"), rows.collect::<Vec<u8>>()).unwrap();
    let plan = "plan in.waypoints --dem N47E008.hgt --out out.waypoints";
    let write = |frame: u8, height_m: u32| {
        let row = |lon| format!("1 0 {frame} 16 0 0 0 0 47.105 {lon} {height_m} 1\n");
        let list = format!("QGC WPL 110\n0 1 0 16 0 0 0 0 47.1 8.1 500 1\n{}{}", row(8.101), row(8.102));
        fs::write(artex.path("in.waypoints"), list).unwrap();
    };
    for (frame, height_m, above_home_m) in [(3, 70, 70.0), (10, 70, 90.0), (0, 580, 80.0)] {
        write(frame, height_m);
        artex.json(plan);
        let read = by_python(&artex.path("out.waypoints").display().to_string());
        let is_last_of_route = |row: &&Value| row[0] == 16 && (number(&row[7]) - 8.102).abs() < 1e-6;
        let mut there = read["mission"].as_array().unwrap().iter().filter(is_last_of_route);
        assert!(there.any(|row| row[1] == 3 && (number(&row[8]) - above_home_m).abs() < 0.1), "{read}");
    }
    write(0, 40);
    assert!(artex.refusal(plan).contains("cannot be flown"));
}

#[test]
fn the_command_line_asks_lists_and_gives_roles() {
    let artex = Artex::new(None);
    fs::write(artex.path("pegs.csv"), "8.0005,47.0005\n8.0025,47.0005\n8.0025,47.0015\n8.0000,47.0000\n").unwrap();
    assert!(artex.refusal("inspect pegs.csv").contains("--latitude second"));
    let input = "pegs.csv --latitude second --role 1-3=field --role 4=launch-site";
    let features = &artex.json(&format!("inspect {input}"))["features"];
    assert_eq!(features[0], json!({"number": 1, "name": "", "shape": "polygon", "role": "field"}));
    assert_eq!(artex.json(&format!("plan {input} --flat --out a.plan"))["sorties"][0]["file"], "a.plan");
    assert!(artex.refusal(&format!("plan {input} --flat --out ./pegs.csv")).contains("one of the inputs"));
}

#[tokio::test]
async fn the_api_asks_joins_a_shapefile_s_parts_and_zips_sorties() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let (_station, http) = artex.serve();
    let import = |query: &str, body: &[u8]| -> Value {
        serde_json::from_slice(&http.send("POST", &format!("/import?{query}"), body).1).unwrap()
    };
    let asked = import("name=a.csv", b"8,5,47,25");
    assert_eq!(
        [&asked["kind"], &asked["option"], &asked["choices"][0]["value"]],
        ["question", "decimal_commas", "true"]
    );
    let read = import("name=a.csv&decimal_commas=true&latitude=second", b"8,5,47,25");
    assert_eq!(read["mission"]["features"][0]["geometry"]["at"], json!({"lat": 47.25, "lon": 8.5}));

    run(Command::new("ogr2ogr")
        .args(["-t_srs", "EPSG:32632"])
        .args(["a.shp", "field.kml"].map(|name| artex.path(name))));
    let [shp, prj, dbf] = ["a.shp", "a.prj", "a.dbf"].map(|name| fs::read(artex.path(name)).unwrap());
    assert_eq!(import("name=a.shp", &shp)["option"], "crs");
    let query = format!("name=a.shp&beside=prj:{},dbf:{}", prj.len(), dbf.len());
    let corner = &import(&query, &[&shp[..], &prj, &dbf].concat())["mission"]["features"][0]["geometry"]["outer"][0];
    assert!((number(&corner["lat"]) - 47.0).abs() < 0.01, "{corner}");
    assert_eq!(import(&query, &shp)["code"], "bad_request");

    assert_eq!(http.get("/position?text=47:15N+8:30E"), json!({"lat": 47.25, "lon": 8.5}));
    assert!(http.get("/export/formats").to_string().contains("Matrice 30T"));
    let mut mission = import("name=job.plan", job().to_string().as_bytes())["mission"].take();
    mission["settings"]["ground"] = json!({"kind": "flat"});
    let name = |mission: &Value| http.json("POST", "/export/plan?name=job.kmz&dji=m30t", mission).1["name"].take();
    assert_eq!(name(&mission), "job.kmz");
    mission["settings"]["fleet"][0]["profile"]["endurance_s"] = 240.into();
    assert_eq!(name(&mission), "job.zip");
}
