//! `artex-cli worker` flying live jobs on the firmware, on a throwaway board.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use artex_flight::{Firmware, Link, Mode, State, Vehicle};
use tempfile::TempDir;

use crate::sitl::{HOME, LINK, PATIENCE, Process, Sitl, kept, place, until};

const WATCH_AT: &str = "127.0.0.1:14560";

struct Station {
    binary: PathBuf,
    folder: TempDir,
    /// Keeps the private database up.
    server: Option<Process>,
}

impl Station {
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(words.split_whitespace()).current_dir(self.folder.path()).stdin(Stdio::null());
        command.env("ARTEX_DATA_DIR", self.folder.path().join("data")).env("ARTEX_OFFLINE", "1");
        command.env_remove("ARTEX_DATABASE_URL");
        command
    }

    fn start(&self, words: &str) -> Process {
        Process(self.command(words).stdout(Stdio::null()).spawn().unwrap())
    }

    async fn call(&self, words: &str) -> String {
        let done = tokio::process::Command::from(self.command(words)).output().await.unwrap();
        assert!(done.status.success(), "{words}: {}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    async fn until(&self, words: &str, test: impl Fn(&str) -> bool) {
        let started = Instant::now();
        loop {
            let answer = self.call(&format!("{words} --json")).await;
            if test(&answer) {
                return;
            }
            assert!(started.elapsed() < PATIENCE, "{answer}\n{}", self.call("workers").await);
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// Clears a take-off, and waits until the aircraft is well into its work.
    async fn launch(&self, aircraft: &Vehicle) {
        self.until("workers", |workers| workers.contains("awaiting_clearance")).await;
        assert!(!until(aircraft, "awaits clearance", |_| true).await.armed);
        self.call("clear --id a1").await;
        until(aircraft, "at work", |state| state.mode == Mode::Mission && state.position.lon > place(55.0, 0.0).lon)
            .await;
    }

    async fn completes(&self, jobs: usize) {
        self.until("jobs", |listed| listed.replace(' ', "").matches("\"state\":\"completed\"").count() == jobs).await;
    }
}

impl Drop for Station {
    /// Only a server that is asked to stop takes its database with it.
    fn drop(&mut self) {
        if let Some(mut server) = self.server.take() {
            let _ = Command::new("kill").arg(server.0.id().to_string()).status();
            let _ = server.0.wait();
        }
    }
}

fn field_kml() -> String {
    let corners = [(20.0, 10.0), (200.0, 10.0), (200.0, 100.0), (20.0, 100.0), (20.0, 10.0)];
    let tuples = corners.map(|(east, north)| place(east, north)).map(|at| format!("{},{}", at.lon, at.lat)).join(" ");
    format!(
        "<kml><Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>{tuples}</coordinates>\
         </LinearRing></outerBoundaryIs></Polygon></Placemark></kml>"
    )
}

/// A route with a heading, a gimbal angle, a photo, a video, a region of interest and a hold.
fn cues_wpl() -> String {
    let item = |command: u16, [a, b]: [f64; 2], at: Option<(f64, f64, f64)>| {
        let (at, z) = at.map_or((Default::default(), 0.0), |(east, north, up)| (place(east, north), up));
        format!("3\t{command}\t{a}\t{b}\t{}\t0\t{}\t{}\t{z}\t1", u8::from(command == 2000), at.lat, at.lon)
    };
    let waypoint = |hold_s, east, north| item(16, [hold_s, 0.0], Some((east, north, 25.0)));
    let items = [
        waypoint(0.0, 0.0, 0.0),
        waypoint(0.0, 70.0, 0.0),
        item(115, [135.0, 0.0], None),
        item(1000, [-60.0, 0.0], None),
        item(2000, [0.0; 2], None),
        item(2500, [0.0; 2], None),
        waypoint(0.0, 70.0, 40.0),
        item(195, [0.0; 2], Some((-500.0, 80.0, 0.0))),
        waypoint(6.0, 70.0, 80.0),
        item(2501, [0.0; 2], None),
        item(197, [0.0; 2], None),
        waypoint(0.0, 40.0, 80.0),
    ];
    items.iter().enumerate().fold("QGC WPL 110\n".into(), |text, (seq, item)| format!("{text}{seq}\t0\t{item}\n"))
}

fn is_down(state: &State) -> bool {
    !state.armed && state.position.distance_m(HOME) < 3.0
}

async fn fly(firmware: Firmware, parameters: &str) {
    let Some(binary) = std::env::var_os("ARTEX_TEST_CLI") else { return };
    let Some(mut sitl) = Sitl::start(firmware, parameters).await else { return };
    let mut station = Station { binary: binary.into(), folder: tempfile::tempdir().unwrap(), server: None };
    station.server = Some(station.start("serve --listen 127.0.0.1:0"));
    std::fs::write(station.folder.path().join("field.kml"), field_kml()).unwrap();
    std::fs::write(station.folder.path().join("cues.waypoints"), cues_wpl()).unwrap();
    let tlog = kept(sitl.folder.path(), &format!("{firmware}-worker.tlog"));
    let work = format!("worker --id a1 --connect {LINK},forward={WATCH_AT},tlog={}", tlog.display());
    let aircraft = Vehicle::new(Link::open(&format!("udpin:{WATCH_AT}").parse().unwrap()).await.unwrap());
    let mut worker = station.start(&work);
    station.until("workers", |workers| workers.contains("\"idle\"")).await;
    let submit = "--live --home 47,8 --flat --altitude 25 --speed 8";
    station.call(&format!("submit field.kml {submit} --spacing 25 --endurance 2.5")).await;
    println!("{}", station.call("tasks").await);

    station.launch(&aircraft).await;
    station.call("hold --id a1").await;
    let held = until(&aircraft, "held", |state| state.mode == Mode::Hold && state.speed_m_s < 0.3).await;
    let later = until(&aircraft, "still held", |state| state.boot_s > held.boot_s + 5.0).await;
    assert!(later.position.distance_m(held.position) < 3.0);
    station.call("resume --id a1").await;
    until(&aircraft, "resumed", |state| state.mode == Mode::Mission && state.speed_m_s > 3.0).await;
    drop(worker);
    worker = station.start(&work);
    let landed = until(&aircraft, "down after a restart", is_down).await;
    station.until("tasks", |tasks| tasks.contains("\"completed\"")).await;

    sitl.swap_battery();
    until(&aircraft, "rebooted", |state| state.boot_s < landed.boot_s && state.has_fix).await;
    station.launch(&aircraft).await;
    station.call("return --id a1").await;
    until(&aircraft, "down after a return", is_down).await;
    station.launch(&aircraft).await;
    until(&aircraft, "down after the remainder", is_down).await;
    station.completes(1).await;

    sitl.swap_battery();
    station.call(&format!("submit cues.waypoints {submit}")).await;
    let booted = until(&aircraft, "rebooted", |state| state.boot_s < landed.boot_s && state.has_fix).await;
    station.launch(&aircraft).await;
    for (north, heading_deg) in [(20.0, 135.0), (80.0, 270.0)] {
        let there = |state: &State| state.position.distance_m(place(70.0, north)) < 10.0;
        until(&aircraft, "aimed", |state| there(state) && (state.heading_deg - heading_deg).abs() < 10.0).await;
    }
    assert_eq!(until(&aircraft, "down after the cues", is_down).await.photos, booted.photos + 1);
    station.completes(2).await;
    println!("{}", station.call("tasks").await);
    drop(worker);
}

#[tokio::test]
#[ignore = "needs the firmware; see docs/aircraft.md"]
async fn arducopter() {
    fly(Firmware::ArduPilot, "BATT_FS_LOW_ACT 2\nRTL_ALT 4000\nFENCE_ENABLE 1\nFENCE_TYPE 5\n").await;
}

#[tokio::test]
#[ignore = "needs the firmware; see docs/aircraft.md"]
async fn px4() {
    fly(Firmware::Px4, "RTL_RETURN_ALT 40\n").await;
}
