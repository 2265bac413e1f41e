//! Routes in `dc` mode, pre-flight checks and the way home, judged by what the simulated aircraft really did.

use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use artex_flight::wire::Address;
use artex_flight::{Endpoint, Firmware, Link};
use artex_mission::{AircraftProfile, LatLon, LocalFrame, TrackPoint};
use artex_sim::{Fault, Setup, Simulator};
use mavlink::dialects::common::{MavMessage, PARAM_SET_DATA};
use serde_json::{Value, json};

use crate::support::{Artex, Proxy, Running, Scratch, until};

const HOME: LatLon = LatLon { lat: 47.0, lon: 8.0 };
const OPTIONS: &str = "route.kml --mode dc --home 47,8 --flat --altitude 30";
const COMPLETED: &str = "select bool_and(state = 'completed') from artex.job";
const AT_WORK: &str = "select bool_or(flown_m > 20) from artex.attempt";

/// Waypoints lie 50 m apart on a circle of 300 m around the pad.
fn waypoint(number: usize) -> LatLon {
    let (north, east) = (number as f64 / 6.0).sin_cos();
    LocalFrame::new(HOME).to_lat_lon([300.0 * east, 300.0 * north])
}

fn write_route(artex: &Artex, name: &str, numbers: std::ops::Range<usize>) {
    let tuples: Vec<String> = numbers.map(waypoint).map(|at| format!("{},{}", at.lon, at.lat)).collect();
    let line = format!("<LineString><coordinates>{}</coordinates></LineString>", tuples.join(" "));
    std::fs::write(artex.path(name), format!("<kml><Placemark>{line}</Placemark></kml>")).unwrap();
}

async fn submitted(waypoints: usize, options: &str) -> (Scratch, Artex) {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    write_route(&artex, "route.kml", 0..waypoints);
    artex.json("set-config --key planner.chunk_size --value 5");
    artex.json(&format!("submit {OPTIONS} {options}"));
    (database, artex)
}

/// A simulator behind a relay.
struct Aircraft {
    simulator: Simulator,
    address: String,
    /// While set, an upload in the air gets no further than its third item.
    jams: Arc<AtomicBool>,
    is_jammed: Arc<AtomicBool>,
}

impl Aircraft {
    /// With `parameters` it passes as a real aircraft that has them.
    async fn new(firmware: Firmware, speedup: f64, endurance_s: Option<f64>, parameters: &[(&str, f32)]) -> Self {
        let usual = AircraftProfile::default();
        let profile = AircraftProfile { endurance_s: endurance_s.unwrap_or(usual.endurance_s), ..usual };
        let config = artex_sim::Config { home: HOME, home_msl_m: 0.0, profile, reserve_percent: 25.0, speedup };
        let simulator = Simulator::new(config, Setup { firmware, ..Setup::default() });
        let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let mut radio = Link::open(&format!("udpout:{address}").parse::<Endpoint>().unwrap()).await.unwrap();
        let (mut wire, its_end) = Link::pair();
        for &(name, param_value) in parameters {
            let set = PARAM_SET_DATA { param_id: name.into(), param_value, ..Default::default() };
            wire.send(Address::GROUND_STATION, [MavMessage::PARAM_SET(set)]);
        }
        let aircraft = Self { simulator: simulator.clone(), address, jams: Arc::default(), is_jammed: Arc::default() };
        let (jams, is_jammed, is_real) = (aircraft.jams.clone(), aircraft.is_jammed.clone(), !parameters.is_empty());
        tokio::spawn(async move { simulator.run(its_end).await });
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    Some((from, message)) = radio.receive() => match &message {
                        MavMessage::MISSION_ITEM_INT(item) if item.seq > 2 && jams.load(Ordering::Relaxed) => {
                            is_jammed.store(true, Ordering::Relaxed);
                        }
                        _ => wire.send(from, [message]),
                    },
                    Some((from, mut message)) = wire.receive() => {
                        if let (MavMessage::AUTOPILOT_VERSION(version), true) = (&mut message, is_real) {
                            version.flight_custom_version = [0; 8];
                        }
                        radio.send(from, [message]);
                    }
                }
            }
        });
        aircraft
    }

    async fn usual() -> Self {
        Self::new(Firmware::ArduPilot, 30.0, None, &[]).await
    }

    fn worker(&self, artex: &Artex, options: &str) -> Running {
        artex.start(&format!("worker --id w1 --connect udpin:{} {options}", self.address))
    }

    fn landings(&self) -> usize {
        self.simulator.truth().track.windows(2).filter(|leg| leg[0].msl_m >= 1.0 && leg[1].msl_m < 1.0).count()
    }

    /// It passed through so many waypoints in order at their height, and is back on its pad unharmed.
    fn assert_flew(&self, waypoints: usize) {
        let truth = self.simulator.truth();
        assert_eq!((truth.crash, truth.fence_breaches), (None, 0));
        let place = |point: &TrackPoint| LatLon { lat: point.lat, lon: point.lon };
        let mut track = truth.track.iter();
        for number in 0..waypoints {
            let is_there = |point: &TrackPoint| {
                place(point).distance_m(waypoint(number)) < 3.0 && (point.msl_m - 30.0).abs() < 1.0
            };
            assert!(track.any(is_there), "waypoint {number} was missed");
        }
        let end = truth.track.last().unwrap();
        assert!(place(end).distance_m(HOME) < 3.0 && end.msl_m < 1.0);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_route_is_extended_in_flight_and_flown_without_landing_across_a_restart_of_its_station() {
    let (database, artex) = submitted(27, "").await;
    assert_eq!(database.tasks().await, "1 pending, 2 pending, 3 pending");
    assert_eq!(database.text("select count(*) from artex.waypoint").await, "12");
    write_route(&artex, "more.kml", 27..31);
    assert_eq!(artex.json("append --job 1 more.kml")["appended"], 4);
    let (station, http) = artex.serve();
    let aircraft = Aircraft::new(Firmware::ArduPilot, 15.0, None, &[]).await;
    let _worker = aircraft.worker(&artex, "");
    database.until(AT_WORK).await;

    let append = |waypoints: Value| http.json("POST", "/jobs/1/waypoints", &json!({ "waypoints": waypoints }));
    let too_high = json!({ "lat": 47.0, "lon": 8.001, "height": { "metres": 500, "above": "ground" } });
    assert_eq!(append(json!([waypoint(31), too_high])).1["code"], "unplannable");
    assert_eq!(append(json!([waypoint(31), waypoint(32)])).0, 200);
    drop(station);
    let _station = artex.serve();
    until("the job's end", async || {
        assert_eq!(database.text("select count(*) <= 3 from artex.task_queue where status = 'pending'").await, "true");
        (database.text(COMPLETED).await == "true").then_some(())
    })
    .await;
    aircraft.assert_flew(33);
    assert_eq!(aircraft.landings(), 1);
    assert_eq!(
        database.text("select count(*) = 7 and bool_and(reported_at is not null) from artex.attempt").await,
        "true"
    );
    assert_eq!(database.text("select count(*) from artex.waypoint").await, "0");
    assert!(artex.refusal("append --job 1 more.kml").contains("it is completed"));
}

#[tokio::test(flavor = "multi_thread")]
async fn without_the_charge_an_aircraft_lands_and_flies_on_after_a_swap() {
    let (database, artex) = submitted(25, "--endurance 3").await;
    let _station = artex.serve();
    let aircraft = Aircraft::new(Firmware::ArduPilot, 40.0, Some(180.0), &[]).await;
    let _worker = aircraft.worker(&artex, "--endurance 3");
    database.until(COMPLETED).await;
    aircraft.assert_flew(25);
    assert!(aircraft.landings() > 1);
    assert_eq!(database.text("select bool_and(status = 'completed') from artex.task_queue").await, "true");
}

#[tokio::test(flavor = "multi_thread")]
async fn px4_joins_chunks_posted_through_the_api() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    write_route(&artex, "route.kml", 0..12);
    artex.json("set-config --key planner.chunk_size --value 5");
    let (_station, http) = artex.serve();
    let imported = http.send("POST", "/import?name=route.kml", &std::fs::read(artex.path("route.kml")).unwrap()).1;
    let mut mission = serde_json::from_slice::<Value>(&imported).unwrap()["mission"].take();
    let pad = json!({ "name": "", "notes": "", "geometry": { "kind": "point", "at": HOME }, "role": { "kind": "launch_site" } });
    mission["features"].as_array_mut().unwrap().push(pad);
    mission["settings"] = json!({ "altitude_m": 30, "ground": { "kind": "flat" } });
    let submission = json!({ "mission": mission, "mode": "dc", "crew": { "kind": "any_simulators" } });
    assert_eq!(http.json("POST", "/jobs", &submission).1["id"], 1);

    let aircraft = Aircraft::new(Firmware::Px4, 25.0, None, &[]).await;
    let _worker = aircraft.worker(&artex, "");
    database.until(COMPLETED).await;
    aircraft.assert_flew(12);
    assert_eq!((aircraft.landings(), database.text("select count(*) from artex.attempt").await.as_str()), (1, "3"));
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_2_a_chunk_whose_launch_is_not_committed_is_not_joined() {
    let (database, artex) = submitted(10, "").await;
    database.execute("alter table artex.attempt add constraint no_join check (took_off_at is null)").await;
    let aircraft = Aircraft::usual().await;
    let _worker = aircraft.worker(&artex, "");
    database.until(COMPLETED).await;
    aircraft.assert_flew(10);
    assert_eq!((aircraft.landings(), database.tasks().await.as_str()), (2, "1 completed w1, 2 completed w1"));
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_4_without_the_database_a_chunk_ends_in_a_landing() {
    let (database, _station) = submitted(20, "--chunk-size 10").await;
    let proxy = Proxy::to(&database).await;
    let (field, aircraft) = (Artex::new(Some(proxy.url.clone())), Aircraft::usual().await);
    let _worker = aircraft.worker(&field, "");
    database.until("select bool_or(next_point > 0) from artex.attempt").await;
    proxy.set_up(false);
    until("a landing", async || (aircraft.landings() == 1).then_some(())).await;
    aircraft.assert_flew(10);
    proxy.set_up(true);
    database.until(COMPLETED).await;
    aircraft.assert_flew(20);
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_9_a_chunk_is_not_joined_through_another_s_airspace_and_a_retry_takes_the_route_over() {
    let (database, artex) = submitted(40, "--chunk-size 10").await;
    let aircraft = Aircraft::usual().await;
    let _worker = aircraft.worker(&artex, "");
    database.until("select bool_or(launched_at is not null) from artex.attempt").await;
    // A silent aircraft, whose flight ends where the next chunk begins.
    let silent = "insert into artex.attempt (id, task_id, job_id, root, awaited, worker_id, lease_until, flown_m, to_m,
            flight, launched_at, ended_at, airborne_until)
        select 0, task_id, job_id, root, awaited, 'w2', now(), 0, to_m, flight, now(), now(), now() + interval '1 hour'
        from artex.attempt";
    database.execute(silent).await;
    database.until("select phase = 'awaiting_airspace' from artex.worker_status").await;
    aircraft.assert_flew(10);
    assert_eq!(database.text("select count(took_off_at) from artex.attempt").await, "0");

    artex.json("cancel --job 1");
    database.execute("delete from artex.attempt where id = 0").await;
    assert_eq!(artex.json("retry --job 1")["job"], 2);
    let _station = artex.serve();
    database.until("select state = 'completed' from artex.job where id = 2").await;
    aircraft.assert_flew(40);
}

async fn restart_during_an_upload(firmware: Firmware) {
    let (database, artex) = submitted(20, "--chunk-size 10").await;
    let aircraft = Aircraft::new(firmware, 30.0, None, &[]).await;
    let worker = aircraft.worker(&artex, "");
    database.until("select bool_or(launched_at is not null) from artex.attempt").await;
    aircraft.jams.store(true, Ordering::Relaxed);
    until("the upload", async || aircraft.is_jammed.load(Ordering::Relaxed).then_some(())).await;
    drop(worker);
    assert_eq!(database.tasks().await, "1 completed w1, 2 assigned w1");
    aircraft.jams.store(false, Ordering::Relaxed);

    let _restarted = aircraft.worker(&artex, "");
    database.until(COMPLETED).await;
    aircraft.assert_flew(20);
    assert_eq!(database.tasks().await, "1 completed w1, 2 failed w1, 3 completed w1");
    let track = aircraft.simulator.truth().track;
    let landed = track.windows(2).find(|leg| leg[0].msl_m >= 1.0 && leg[1].msl_m < 1.0).unwrap()[1];
    assert!(landed.time_s < 900.0, "it hovered until its battery failsafe");
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_4_a_worker_restarted_in_a_join_brings_ardupilot_home() {
    restart_during_an_upload(Firmware::ArduPilot).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_4_a_worker_restarted_in_a_join_brings_px4_home() {
    restart_during_an_upload(Firmware::Px4).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_6_one_clearance_covers_the_chunks_of_one_take_off() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    write_route(&artex, "route.kml", 0..12);
    artex.json("jobs");
    let aircraft = Aircraft::new(Firmware::ArduPilot, 25.0, None, &[("RTL_ALT", 12_000.0)]).await;
    let _worker = aircraft.worker(&artex, "");
    database.until("select live and phase = 'idle' from artex.worker_status").await;
    artex.json(&format!("submit {OPTIONS} --chunk-size 6 --live"));
    database.until("select phase = 'awaiting_clearance' from artex.worker_status").await;
    artex.json("clear --id w1");
    database.until(COMPLETED).await;
    aircraft.assert_flew(12);
    assert_eq!(aircraft.landings(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_7_an_aircraft_that_fails_a_check_stays_down_and_says_why() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    artex.json("set-config --key planner.replan_interval --value 2s");
    let aircraft =
        Aircraft::new(Firmware::ArduPilot, 25.0, None, &[("RTL_ALT", 12_000.0), ("FENCE_ENABLE", 0.0)]).await;
    aircraft.simulator.inject(Fault::CompassFailure);
    let _worker = aircraft.worker(&artex, "");
    database.until("select live and phase = 'idle' from artex.worker_status").await;
    artex.json("submit field.kml --home 47,8 --flat --altitude 30 --live");
    database.until("select note like '%Compass%FENCE_ENABLE is 0%' from artex.worker_status").await;

    // The parameter is still as it was.
    aircraft.simulator.repair(Fault::CompassFailure);
    database.until("select error_msg like '%failed: FENCE_ENABLE is 0%' from artex.task_queue").await;
    assert_eq!(aircraft.simulator.truth().track, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_11_after_a_pilot_takes_over_the_worker_commands_nothing() {
    let (database, artex) = submitted(30, "--chunk-size 15").await;
    let aircraft = Aircraft::usual().await;
    let _worker = aircraft.worker(&artex, "");
    database.until(AT_WORK).await;
    aircraft.simulator.inject(Fault::PilotTakesOver);
    database.until("select bool_or(off_path) from artex.attempt").await;
    artex.json("return --id w1");
    database.until("select note like '%a pilot%' and telemetry ->> 'mode' = 'pilot' from artex.worker_status").await;
    assert_eq!(database.tasks().await, "1 assigned w1, 2 pending");
}

#[tokio::test(flavor = "multi_thread")]
async fn plan_writes_the_chunks_and_run_flies_them_as_one_track() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    write_route(&artex, "route.kml", 0..30);
    let planned = artex.json(&format!("plan {OPTIONS} --chunk-size 6 --out plan.geojson"));
    assert_eq!(planned["sorties"].as_array().unwrap().len(), 5);
    assert!(artex.refusal("plan field.kml --mode dc --home 47,8 --flat --out no.geojson").contains("one route"));

    let ran = artex.json(&format!("run {OPTIONS} --chunk-size 6 --sim 1 --speedup 20 --track flown.geojson"));
    assert_eq!((ran["tasks"].as_array().unwrap().len(), &ran["sorties"]), (5, &json!(1)));
    let flown: Value = serde_json::from_slice(&std::fs::read(artex.path("flown.geojson")).unwrap()).unwrap();
    let times = flown["features"][0]["properties"]["times"].as_array().unwrap();
    assert!(times.iter().map(Value::as_f64).is_sorted());
    let points = flown["features"][0]["geometry"]["coordinates"].as_array().unwrap();
    assert!([&points[0], &points[points.len() - 1]].iter().all(|point| point[2].as_f64().unwrap() < 2.0));
}

/// Orders a return with a zone between the aircraft and its pad, and gives how near it came to the zone's middle.
async fn return_past_a_zone(firmware: Firmware, jams: bool) -> f64 {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let frame = LocalFrame::new(HOME);
    let tuples = |corners: &[[f64; 2]]| {
        let places = corners.iter().map(|corner| frame.to_lat_lon(*corner));
        places.map(|at| format!("{},{} ", at.lon, at.lat)).collect::<String>()
    };
    let (route, zone) = (tuples(&[[400., -300.], [400., 400.], [600., -300.]]), tuples(&ZONE));
    let line = format!("<LineString><coordinates>{route}</coordinates></LineString>");
    let area = format!(
        "<Polygon><outerBoundaryIs><LinearRing><coordinates>{zone}</coordinates></LinearRing></outerBoundaryIs></Polygon>"
    );
    for (name, shape) in [("route.kml", line), ("zone.kml", area)] {
        std::fs::write(artex.path(name), format!("<kml><Placemark>{shape}</Placemark></kml>")).unwrap();
    }
    artex.json("submit route.kml --no-fly zone.kml --home 47,8 --flat --altitude 30");
    let aircraft = Aircraft::new(firmware, 15.0, None, &[]).await;
    let _worker = aircraft.worker(&artex, "");
    database.until(AT_WORK).await;
    aircraft.jams.store(jams, Ordering::Relaxed);
    artex.json("return --id w1");
    artex.json("pause-job --job 1");
    database.until("select telemetry ->> 'mode' = 'return' from artex.worker_status").await;
    database.until("select bool_or(error_msg like '%returned%') from artex.task_queue").await;

    aircraft.assert_flew(0);
    let track = aircraft.simulator.truth().track;
    let worked_m: f64 = database.text("select flown_m from artex.attempt where id = 1").await.parse().unwrap();
    let places: Vec<[f64; 2]> =
        track.iter().map(|point| frame.to_metres(LatLon { lat: point.lat, lon: point.lon })).collect();
    let on_route = places.iter().filter(|[east, _]| *east > 398.0).count();
    assert!(worked_m < 1400.0 && worked_m < 10.0 * on_route as f64 + 20.0, "the way home was counted as work");
    let beside = places.iter().filter(|[_, north]| north.abs() < 250.0);
    beside.map(|[east, _]| (east - 200.0).abs()).fold(f64::INFINITY, f64::min)
}

const ZONE: [[f64; 2]; 5] = [[170., -250.], [230., -250.], [230., 250.], [170., 250.], [170., -250.]];

#[tokio::test(flavor = "multi_thread")]
async fn rule_11_ardupilot_returns_around_a_zone() {
    assert!(return_past_a_zone(Firmware::ArduPilot, false).await > 30.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_11_px4_returns_around_a_zone() {
    assert!(return_past_a_zone(Firmware::Px4, false).await > 30.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_11_a_way_home_that_cannot_be_sent_leaves_the_autopilot_s_own() {
    assert!(return_past_a_zone(Firmware::ArduPilot, true).await < 30.0);
}
