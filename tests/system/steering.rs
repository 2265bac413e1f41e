//! Jobs, workers and settings through the command line and the API.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Artex, Proxy, Scratch, until};

const SUBMIT: &str = "submit field.kml --home 47,8 --flat --altitude 30";

#[tokio::test(flavor = "multi_thread")]
async fn schedules_and_settings_from_the_command_line() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let nights =
        format!("{SUBMIT} --days 2091-03-01..2091-03-03 --period 22:00-02:00 --zone Europe/Paris --key nights");
    for _ in 0..2 {
        assert_eq!(artex.json(&format!("{nights} --max-wind 6"))["ids"], json!([1, 2, 3]));
    }
    artex.json(&format!("{SUBMIT} --at 2091-03-01T09:00:00+01:00 --priority -2"));
    artex.json("pause-job --job 4");
    let jobs = artex.json("jobs");
    assert!(jobs[0]["state"] == "paused" && jobs[0]["priority"] == -2 && jobs[1]["kind"] == "conditional", "{jobs}");
    assert_eq!(jobs[1]["route_m"], jobs[3]["route_m"]);
    assert!(
        String::from_utf8_lossy(&artex.call("tasks --status pending").stdout).contains("Waiting: the job is paused.")
    );
    assert_eq!(artex.json("events --limit 1")[0]["state"], "paused");

    assert_eq!(artex.json("set-config --key planner.replan_interval --value 60s")["number"], 60.0);
    for (words, cause) in [
        ("set-config --key planner.replan_interval --value 0s", "from 1s to 1h"),
        ("set-config --key planner.chunk_size --value many", "count"),
        ("set-config --key planner.geo_precision --value NaN", "number"),
        ("set-config --key planner.nothing --value 1", "no setting"),
        ("update-worker --id nobody --capability thermal:true", "no worker"),
        (&format!("{SUBMIT} --max-wind 6"), "stops waiting"),
        (&nights.replace("Paris", "Atlantis"), "no time zone"),
    ] {
        assert!(artex.refusal(words).contains(cause), "{words}");
    }
    assert_eq!(database.text("select config from artex.planner_state").await, r#"{"planner.replan_interval": "60s"}"#);
}

#[tokio::test(flavor = "multi_thread")]
async fn tasks_are_searched_and_paged_and_the_log_resumes() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let (_station, http) = artex.serve();
    let submission = json!({ "mission": http.get("/sample"), "crew": { "kind": "any_simulators" }, "key": "k" });
    for _ in 0..2 {
        assert_eq!(http.json("POST", "/jobs", &submission).1["ids"], json!([1]));
    }
    let ids = |query: &str| http.get(query).as_array().unwrap().iter().map(|row| row["id"].clone()).collect::<Value>();
    assert_eq!(ids("/tasks?status=pending&live=false&limit=2&after=1"), json!([2, 3]));
    assert_eq!(ids("/tasks?newest=true&after=3"), json!([2, 1]));
    assert_eq!(ids("/tasks?payload=%7B%22repeatable%22:true%7D&limit=1"), json!([1]));
    assert_eq!(ids("/tasks?payload=%7B%22repeatable%22:false%7D"), json!([]));
    assert_eq!(http.get("/tasks?payload=%7B")["code"], "bad_request");
    assert_eq!(http.get("/tasks?job=1")[0]["waiting"], "no simulator is online");
    assert_eq!(http.json("POST", "/weather", &json!({ "source": "mast", "wind_m_s": -1 })).0, 409);
    http.json("POST", "/weather", &json!({ "source": "mast", "wind_m_s": 3 }));
    assert_eq!(http.get("/weather")[0]["stale"], false);

    let mut resumed = http.stream("/log/stream", &[("Last-Event-ID", "1")]);
    assert_eq!(resumed.next().unwrap()["id"], 2);
    http.send("POST", "/jobs/1/pause", &[]);
    assert_eq!(resumed.find(|event| event["kind"] == "job").unwrap()["state"], "paused");
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_11_orders_and_thermal_alarms_need_no_database() {
    let (database, board) = Scratch::with_board().await;
    let mut job = crate::support::plan_of(1);
    job.1.sorties[0].task.needs.alarm_temp = Some(60.0);
    crate::support::post(&board, &job, artex_board::Flyers::AnySimulator).await;
    let proxy = Proxy::to(&database).await;
    let field = Artex::new(Some(proxy.url.clone()));
    let _worker = field.start("worker --id w1 --sim --home 47,8 --speedup 5 --thermal heat");
    database.until("select bool_or(flown_m > 0) from artex.attempt").await;
    proxy.set_up(false);

    let journal_has = |text: &str| {
        let files = std::fs::read_dir(field.data("journals/worker-w1")).unwrap().flatten();
        files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).any(|journal| journal.contains(text))
    };
    let held =
        until("the hold", async || serde_json::from_slice::<Value>(&field.call("hold --all --json").stdout).ok()).await;
    assert!(held["workers"] == json!(["w1"]) && held["warning"].is_string(), "{held}");
    until("the alarm", async || {
        std::fs::write(field.path("heat"), "85.5\n").unwrap();
        tokio::time::sleep(Duration::from_millis(200)).await;
        journal_has("\"alarm\"").then_some(())
    })
    .await;
    until("the order", async || field.call("land --id w1").status.success().then_some(())).await;
    until("the landing", async || journal_has("landed before").then_some(())).await;

    proxy.set_up(true);
    database.until("select status = 'failed' from artex.task_queue where id = 1").await;
    let alert = board.alerts(false).await.unwrap().pop().unwrap();
    assert!(alert.kind == "thermal" && alert.message.contains("85.5") && alert.lon.unwrap() > 8.001, "{alert:?}");
    field.json(&format!("acknowledge --alert {}", alert.id));
    assert!(!board.alerts(false).await.unwrap().iter().any(|open| open.id == alert.id));
}
