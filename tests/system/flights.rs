//! Worker processes flying simulated aircraft, with things going wrong.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use artex_flight::wire::Address;
use artex_flight::{Endpoint, Link};
use artex_mission::{AircraftProfile, LatLon};
use mavlink::dialects::common::{MavMessage, MavModeFlag, PARAM_SET_DATA};

use crate::support::{Artex, Proxy, Scratch, free_udp_address, until};

const SUBMIT: &str = "submit field.kml --home 47,8 --flat --altitude 30";
const AT_WORK: &str = "select bool_or(flown_m > 200) from artex.attempt";
const COMPLETED: &str = "select state = 'completed' from artex.job";

async fn submitted(options: &str) -> (Scratch, Artex) {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    artex.json(&format!("{SUBMIT} {options}"));
    (database, artex)
}

/// The simulator behind a relay that can strip its mark. Returns whether it has ever been armed.
async fn watched_aircraft(worker_address: &str, pass_as_real: bool) -> Arc<AtomicBool> {
    let (home, profile) = (LatLon { lat: 47.0, lon: 8.0 }, AircraftProfile::default());
    let (mut aircraft, its_end) = Link::pair();
    let simulator = artex_sim::Config { home, home_msl_m: 400.0, profile, reserve_percent: 25.0, speedup: 40.0 };
    tokio::spawn(artex_sim::run(simulator, its_end));
    // The simulator asks for no particular return height, but a real aircraft must have one that suits the flight.
    let return_height = PARAM_SET_DATA { param_id: "RTL_ALT".into(), param_value: 12_000.0, ..Default::default() };
    aircraft.send(Address::GROUND_STATION, [MavMessage::PARAM_SET(return_height)]);
    let mut radio = Link::open(&format!("udpout:{worker_address}").parse::<Endpoint>().unwrap()).await.unwrap();
    let has_armed = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_armed);
    tokio::spawn(async move {
        loop {
            tokio::select! {
                Some((from, message)) = radio.receive() => aircraft.send(from, [message]),
                Some((from, mut message)) = aircraft.receive() => {
                    match &mut message {
                        MavMessage::AUTOPILOT_VERSION(version) if pass_as_real => version.flight_custom_version = [0; 8],
                        MavMessage::HEARTBEAT(beat) if beat.base_mode.contains(MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED) => {
                            flag.store(true, Ordering::Relaxed);
                        }
                        _ => {}
                    }
                    radio.send(from, [message]);
                }
            }
        }
    });
    has_armed
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_2_nothing_arms_while_its_launch_cannot_be_committed() {
    let (database, artex) = submitted("").await;
    database.execute("alter table artex.attempt add constraint no_launch check (launched_at is null)").await;
    let address = free_udp_address();
    let has_armed = watched_aircraft(&address, false).await;
    let _worker = artex.start(&format!("worker --id w1 --connect udpin:{address}"));

    database.until("select count(*) > 0 from artex.task_queue where error_msg like '%could not be committed%'").await;
    assert!(!has_armed.load(Ordering::Relaxed));
    database.execute("alter table artex.attempt drop constraint no_launch").await;
    database.until(COMPLETED).await;
    assert!(has_armed.load(Ordering::Relaxed));
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_3_a_killed_worker_s_remainder_is_flown_by_another() {
    let (database, artex) = submitted("").await;
    let _station = artex.serve();
    let doomed = artex.start("worker --id w1 --sim --home 47,8 --speedup 15");
    database.until(AT_WORK).await;
    drop(doomed);
    let _survivor = artex.start("worker --id w2 --sim --home 47,8.0004 --speedup 60");

    database.until("select lost from artex.worker_load where worker_id = 'w1'").await;
    assert_eq!(database.tasks().await, "1 assigned w1");
    assert!(artex.refusal("release-worker --id w1").contains("may still be in the air"));
    artex.json("release-worker --id w1 --yes");
    database.until(COMPLETED).await;
    assert_eq!(database.tasks().await, "1 timeout w1, 2 completed w2");
    assert_eq!(database.text("select from_m > 200 from artex.task_queue where id = 2").await, "true");
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_4_a_worker_without_the_database_finishes_and_reports_later() {
    let (database, station) = submitted("").await;
    let proxy = Proxy::to(&database).await;
    let field = Artex::new(Some(proxy.url.clone()));
    let worker = field.start("worker --id w1 --sim --home 47,8 --speedup 30");
    database.until(AT_WORK).await;
    proxy.set_up(false);

    let journals = || std::fs::read_dir(field.data("journals/worker-w1")).unwrap().flatten().map(|file| file.path());
    let has_ended = |path| std::fs::read_to_string(path).is_ok_and(|text| text.contains("\"ended\""));
    until("the journal's end", async || journals().any(has_ended).then_some(())).await;
    drop(worker);
    database.silence("w1", 3600).await;
    let _station = station.serve();
    database.until("select count(*) = 2 from artex.task_queue").await;

    proxy.set_up(true);
    let _restarted = field.start("worker --id w1 --sim --home 47,8 --speedup 30");
    database.until(COMPLETED).await;
    assert_eq!(database.tasks().await, "1 timeout w1, 2 cancelled");
    let last_height = "select msl_m < 1 from artex.track_point order by number desc limit 1";
    assert_eq!(database.text(last_height).await, "true");
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_4_a_restarted_worker_re_attaches_to_its_flying_aircraft() {
    let (database, artex) = submitted("").await;
    let address = free_udp_address();
    let _aircraft = artex.start(&format!("sim --home 47,8 --speedup 20 --connect udpout:{address}"));
    let command = format!("worker --id w1 --connect udpin:{address}");
    let worker = artex.start(&command);
    database.until(AT_WORK).await;
    assert!(artex.refusal(&command.replace(&address, &free_udp_address())).contains("already running"));
    drop(worker);

    let _restarted = artex.start(&command);
    database.until(COMPLETED).await;
    assert_eq!(database.tasks().await, "1 completed w1");
    assert_eq!(database.text("select count(*) from artex.attempt").await, "1");
}

#[tokio::test(flavor = "multi_thread")]
async fn rules_5_and_6_an_unmarked_aircraft_flies_only_live_and_only_when_cleared() {
    let (database, artex) = submitted("").await;
    assert!(artex.refusal(&format!("{SUBMIT} --live")).contains("no real aircraft is online"));
    let address = free_udp_address();
    let has_armed = watched_aircraft(&address, true).await;
    let _worker = artex.start(&format!("worker --id real --connect udpin:{address}"));
    database.until("select live and phase = 'idle' from artex.worker_status").await;
    artex.json(&format!("{SUBMIT} --live"));

    database.until("select live and phase = 'awaiting_clearance' from artex.worker_status").await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert!(!has_armed.load(Ordering::Relaxed));
    artex.json("clear --id real");
    database.until("select state = 'completed' from artex.job where live").await;
    assert_eq!(database.tasks().await, "1 pending, 3 completed real");
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_6_a_hold_during_an_outage_stops_an_unattended_launch_after_it() {
    let (database, office) = submitted("").await;
    let proxy = Proxy::to(&database).await;
    let (field, address) = (Artex::new(Some(proxy.url.clone())), free_udp_address());
    let has_armed = watched_aircraft(&address, true).await;
    let _worker = field.start(&format!("worker --id real --connect udpin:{address}"));
    database.until("select live and phase = 'idle' from artex.worker_status").await;
    office.json("update-worker --id real --capability unattended_launch:true");

    proxy.set_up(false);
    field.refusal("hold --all");
    proxy.set_up(true);
    until("the job", async || office.call(&format!("{SUBMIT} --live")).status.success().then_some(())).await;
    database.until("select phase = 'awaiting_clearance' from artex.worker_status").await;
    assert!(!has_armed.load(Ordering::Relaxed));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_aircraft_holds_resumes_and_returns_and_its_remainder_is_flown() {
    let (database, artex) = submitted("").await;
    let _worker = artex.start("worker --id w1 --sim --home 47,8 --speedup 20 --endurance 120");
    database.until(AT_WORK).await;
    for (order, mode) in [("hold --all", "hold"), ("resume --id w1", "mission"), ("return --all", "return")] {
        assert_eq!(artex.json(order)["workers"][0], "w1");
        database.until(&format!("select telemetry ->> 'mode' = '{mode}' from artex.worker_status")).await;
    }
    database.until(COMPLETED).await;
    assert_eq!(database.tasks().await, "1 failed w1, 2 completed w1");
    assert!(artex.json("tasks")[0]["error_msg"].as_str().unwrap().contains("returned"));
}
