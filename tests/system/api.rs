//! The API over HTTP.

use serde_json::{Value, json};

use crate::support::{Artex, Scratch, field_kml};

async fn artex() -> (Scratch, Artex) {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    (database, artex)
}

fn rehearsal(mission: &Value, count: u32, speedup: u32) -> Value {
    json!({ "mission": mission, "crew": { "kind": "own_simulators", "count": count, "speedup": speedup } })
}

#[tokio::test]
async fn a_rehearsal_of_the_sample_is_pushed_from_start_to_finish() {
    let (_database, artex) = artex().await;
    let (_station, http) = artex.serve();
    let sample = http.get("/sample");
    let planned = http.json("POST", "/plan", &sample).1["sorties"].as_array().unwrap().len();
    let events = http.events();
    assert_eq!(http.json("POST", "/jobs", &rehearsal(&sample, 4, 100)), (200, json!({ "id": 1, "ids": [1] })));

    let (mut most_flying, mut pushed) = (0, std::collections::HashMap::new());
    let count =
        |rows: &Value, key: &str, value: &str| rows.as_array().unwrap().iter().filter(|row| row[key] == value).count();
    let mut events = events.inspect(|event| match event["kind"].as_str().unwrap() {
        "workers" => most_flying = most_flying.max(count(&event["workers"], "phase", "flying")),
        "trails" => {
            // After a stall the station starts again from the first point, so a trail says where it belongs.
            for trail in event["trails"].as_array().unwrap() {
                let points: &mut Vec<Value> = pushed.entry(trail["attempt"].to_string()).or_default();
                let first = trail["first"].as_u64().unwrap() as usize;
                assert!(first <= points.len());
                points.splice(first.., trail["points"].as_array().unwrap().iter().cloned());
            }
        }
        _ => {}
    });
    let end = events.find(|event| event["jobs"][0]["finished_at"].is_string()).unwrap();
    assert_eq!(count(&end["tasks"], "status", "completed"), planned, "{end}");
    assert_eq!(most_flying, 4);
    let flown = http.get("/jobs/1/map")["flown"].as_array().unwrap().clone();
    assert!(
        flown.len() == pushed.len()
            && flown.iter().all(|trail| trail["points"] == json!(pushed[&trail["attempt"].to_string()]))
    );
}

#[tokio::test]
async fn cancelling_a_rehearsal_takes_its_simulators_away() {
    let (database, artex) = artex().await;
    let (_station, http) = artex.serve();
    http.json("POST", "/jobs", &rehearsal(&http.get("/sample"), 5, 1));
    database.until("select count(*) = 5 and bool_or(phase = 'flying') from artex.worker_status").await;
    assert_eq!(http.send("POST", "/jobs/1/cancel", &[]).0, 200);
    database
        .until("select finished_at is not null and not exists (select from artex.worker_status) from artex.job")
        .await;
    assert_eq!(database.text("select bool_and(status = 'cancelled') from artex.task_queue").await, "true");
}

#[tokio::test]
async fn a_mission_survives_saving_and_a_restart() {
    let (_database, artex) = artex().await;
    let (station, http) = artex.serve();
    let mut mission = http.get("/sample");
    mission["name"] = "<b>北 & south</b>".into();
    let (_, kml) = http.send("POST", "/export/mission", mission.to_string().as_bytes());
    let reopened: Value = serde_json::from_slice(&http.send("POST", "/import?name=saved.kml", &kml).1).unwrap();
    assert_eq!(reopened["mission"], mission);

    assert_eq!(http.get("/draft"), json!(null));
    http.json("PUT", "/draft", &mission);
    drop(station);
    assert_eq!(artex.serve().1.get("/draft"), mission);
}

#[tokio::test]
async fn every_failure_has_a_code_and_a_cause() {
    let (_database, artex) = artex().await;
    let (_station, http) = artex.serve();
    let mut too_high = http.get("/sample");
    too_high["settings"]["altitude_m"] = 500.into();
    let mut elsewhere = http.get("/sample");
    elsewhere["settings"]["ground"] = json!({ "kind": "elevation", "name": "hill.tif", "digest": "../../field.kml" });
    for (path, body, code, cause) in [
        ("/import?name=a.kml", field_kml().replace("</coordinates>", "</coords>"), "bad_file", "line 3"),
        ("/terrain?name=a.tif", "not a picture".into(), "bad_file", "a.tif"),
        ("/jobs", rehearsal(&too_high, 1, 1).to_string(), "unplannable", "ceiling"),
        ("/jobs", rehearsal(&elsewhere, 1, 1).to_string(), "unplannable", "not on this computer"),
        ("/jobs", rehearsal(&http.get("/sample"), 0, 1).to_string(), "bad_request", "simulators"),
        ("/jobs", "{".into(), "bad_request", "JSON"),
        ("/jobs/7/cancel", String::new(), "refused", "job 7"),
        ("/nothing", String::new(), "not_found", "route"),
    ] {
        let (status, answer) = http.send("POST", path, body.as_bytes());
        let error: Value = serde_json::from_slice(&answer).unwrap();
        assert!(
            status >= 400 && error["code"] == code && error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
    assert_eq!(http.get("/jobs"), json!([]));
}

#[tokio::test]
async fn the_openapi_description_is_valid_and_true_of_the_answers() {
    let (database, artex) = artex().await;
    let (_station, http) = artex.serve();
    http.json("POST", "/jobs", &rehearsal(&http.get("/sample"), 2, 1));
    database.until("select count(*) > 0 from artex.track_point").await;
    let paths = ["/info", "/sample", "/jobs", "/jobs/{id}/map", "/tasks", "/workers", "/log", "/settings", "/maps"];
    let answers: serde_json::Map<_, _> =
        paths.iter().map(|path| (path.to_string(), http.get(&path.replace("{id}", "1")))).collect();
    std::fs::write(artex.path("api.json"), json!([http.get("/openapi.json"), answers]).to_string()).unwrap();
    let check = "
import json, sys, jsonschema, openapi_spec_validator
api, answers = json.load(open(sys.argv[1], encoding='utf-8'))
openapi_spec_validator.validate(api)
for path, answer in answers.items():
    schema = api['paths'][path]['get']['responses']['200']['content']['application/json']['schema']
    validator = jsonschema.Draft202012Validator({**schema, 'components': api['components']})
    validator.validate(answer)
    assert answer and not validator.is_valid([{}]), path";
    let python = std::env::var("ARTEX_TEST_PYTHON").unwrap_or("python3".into());
    let done = std::process::Command::new(python).args(["-c", check]).arg(artex.path("api.json")).output().unwrap();
    assert!(done.status.success(), "{:.3000}", String::from_utf8_lossy(&done.stderr));
}
