//! A `Vehicle` against the firmware: checks, fences, equipment, and a mission replaced in the air.

use artex_flight::wire::Address;
use artex_flight::*;
use artex_mission::{Action, Cue, Equipment, Flight, FlightPoint, Height, HeightReference, LatLon, PathPoint};
use mavlink::dialects::common::{COMMAND_LONG_DATA, MavCmd, MavMessage};

use crate::sitl::{HOME, LINK, PATIENCE, Sitl, kept, place, until};

fn flight(points: &[(LatLon, f64, bool)], equipment: Equipment) -> Flight {
    let point = |&(LatLon { lat, lon }, msl_m, work): &(LatLon, f64, bool)| FlightPoint {
        at: PathPoint { lat, lon, msl_m, speed_m_s: if work { 5.0 } else { 8.0 }, work },
        time_s: 0.0,
        route_m: 0.0,
    };
    let points = points.iter().map(point).collect();
    Flight { points, return_height_m: 35.0, equipment, climb_m_s: 3.0, descent_m_s: 2.5, ..Flight::default() }
}

/// Out to the east, and along one work leg to the north.
fn sortie(work_m: f64, equipment: Equipment) -> Flight {
    let (start, end) = (place(30.0, 0.0), place(30.0, work_m));
    let points = [(HOME, 0.0), (HOME, 12.0), (start, 12.0), (end, 12.0), (HOME, 12.0), (HOME, 0.0)];
    flight(&points.map(|(at, up)| (at, up, at == end)), equipment)
}

/// Loads a flight, and consents to every change that the checks propose.
async fn launch(vehicle: &Vehicle, flight: &Flight, firmware: Firmware) -> Program {
    let mut fence = Fence::around(flight, 40.0);
    fence.keep_out.push(Area::Circle(place(-30.0, -20.0), 5.0));
    let program = Program::new(flight, firmware);
    vehicle.load_fence(&fence).await.unwrap();
    vehicle.load(&program).await.unwrap();
    let ready = async {
        loop {
            let mut faults = vehicle.preflight(&program, &fence).await.unwrap();
            faults.retain(|check| check.verdict != Verdict::Pass);
            if faults.is_empty() {
                return;
            }
            for fault in faults {
                println!("{:?}: {}", fault.name, fault.reason);
                for change in &fault.changes {
                    vehicle.apply(change).await.unwrap();
                }
            }
        }
    };
    tokio::time::timeout(PATIENCE, ready).await.unwrap();
    vehicle.launch().await.unwrap();
    program
}

async fn every_cue(vehicle: &Vehicle, firmware: Firmware, link: &mut Link) {
    let mut flight = sortie(60.0, Equipment::Camera { every_m: 10.0 });
    let look_at =
        Action::LookAt { at: place(-500.0, 60.0), height: Height { metres: 0.0, above: HeightReference::SeaLevel } };
    let gimbal = Action::Gimbal { pitch_deg: -60.0, yaw_deg: 0.0 };
    let hold = Action::Hold { seconds: 6.0 };
    let at_start = [Action::Face { heading_deg: 135.0 }, gimbal, Action::Photo, Action::StartVideo].map(|it| (2, it));
    let at_end = [look_at, hold, Action::StopVideo, Action::LookAhead].map(|it| (3, it));
    flight.cues = at_start.into_iter().chain(at_end).map(|(point, action)| Cue { point, action }).collect();
    launch(vehicle, &flight, firmware).await;

    let midway = until(vehicle, "midway", |state| state.position.distance_m(place(30.0, 30.0)) < 8.0).await;
    assert!((midway.heading_deg - 135.0).abs() < 10.0 && (midway.speed_m_s - 5.0).abs() < 1.0, "{midway:?}");
    let pitch_deg = ask(link, if firmware == Firmware::Px4 { 265 } else { 285 }, |message| match message {
        #[expect(deprecated, reason = "PX4 reports a gimbal on servos so")]
        MavMessage::MOUNT_ORIENTATION(mount) => Some(mount.pitch),
        MavMessage::GIMBAL_DEVICE_ATTITUDE_STATUS(status) => {
            let [w, x, y, z] = status.q;
            Some((2.0 * (w * y - z * x)).asin().to_degrees())
        }
        _ => None,
    });
    let pitch_deg = pitch_deg.await;
    // A gimbal on servos reports its angle to the airframe, which leans.
    assert!((pitch_deg + 60.0).abs() < 25.0, "the gimbal is at {pitch_deg}");
    let looking =
        |state: &State| state.position.distance_m(place(30.0, 60.0)) < 3.0 && (state.heading_deg - 270.0).abs() < 10.0;
    until(vehicle, "hovering and looking west", looking).await;
    let landed = until(vehicle, "down", |state| !state.armed && state.mission_complete).await;
    // One by cue, and one for each 10 m of the leg from its start.
    assert!((6..=9).contains(&landed.photos) && landed.position.distance_m(HOME) < 3.0, "{landed:?}");
    assert!(landed.home_msl_m.is_some_and(|home| (home - 400.0).abs() < 5.0));
}

/// Asks for a message afresh, and picks something out of it.
async fn ask<T>(link: &mut Link, id: u32, pick: impl Fn(MavMessage) -> Option<T>) -> T {
    let request =
        COMMAND_LONG_DATA { command: MavCmd::MAV_CMD_REQUEST_MESSAGE, param1: id as f32, ..Default::default() };
    let request = Address { system: 1, component: 1 }.direct(MavMessage::COMMAND_LONG(request));
    let answer = async {
        while tokio::time::timeout(std::time::Duration::ZERO, link.receive()).await.is_ok() {}
        loop {
            link.send(Address::GROUND_STATION, [request.clone()]);
            for _ in 0..50 {
                if let Some(found) = pick(link.receive().await.unwrap().1) {
                    return found;
                }
            }
        }
    };
    tokio::time::timeout(PATIENCE, answer).await.unwrap()
}

/// Waits for the pump's output to be on or off.
async fn pump(link: &mut Link, firmware: Firmware, on: bool) {
    ask(link, 36, |message| match message {
        MavMessage::SERVO_OUTPUT_RAW(outputs) if outputs.port == 0 => {
            let width = if firmware == Firmware::Px4 { outputs.servo5_raw } else { outputs.servo11_raw };
            ((width > 1150) == on).then_some(())
        }
        _ => None,
    })
    .await;
}

async fn spray_and_divert(vehicle: &Vehicle, firmware: Firmware, link: &mut Link) {
    let flight = sortie(600.0, Equipment::Sprayer { litres_per_km: 5.0 });
    launch(vehicle, &flight, firmware).await;
    until(vehicle, "at work", |state| state.position.distance_m(HOME) > 40.0).await;
    pump(link, firmware, true).await;
    vehicle.order(Order::Hold).await.unwrap();
    pump(link, firmware, false).await;
    vehicle.order(Order::Resume).await.unwrap();
    pump(link, firmware, true).await;

    let stopped = vehicle.halt().await.unwrap();
    vehicle.order(Order::Resume).await.unwrap();
    let going = until(vehicle, "going on", |state| state.position.distance_m(stopped.position) > 35.0).await;
    assert!((going.speed_m_s - 5.0).abs() < 1.0, "{going:?}");
    pump(link, firmware, true).await;

    let hover = vehicle.halt().await.unwrap();
    let detour = place(5.0, 60.0);
    let points = [(hover.position, hover.above_home_m), (detour, 20.0), (HOME, 12.0), (HOME, 0.0)];
    let way_home = self::flight(&points.map(|(at, up)| (at, up, false)), flight.equipment);
    vehicle.replace(&Program::in_air(&way_home, 0.0, firmware)).await.unwrap();
    until(vehicle, "on the detour", |state| state.position.distance_m(detour) < 10.0 && state.above_home_m > 17.0)
        .await;
    pump(link, firmware, false).await;
    let landed = until(vehicle, "down", |state| !state.armed && state.mission_complete).await;
    assert!(landed.position.distance_m(HOME) < 3.0 && !landed.taken_over);
}

async fn fly(firmware: Firmware) {
    let Some(sitl) = Sitl::start(firmware, "").await else { return };
    let hub = Hub::open(&LINK.parse().unwrap()).await.unwrap();
    let (vehicle, mut link) = (Vehicle::new(hub.link(Some(1))), hub.link(None));
    vehicle.recorder().start(&kept(sitl.folder.path(), &format!("{firmware}-vehicle.tlog"))).unwrap();
    until(&vehicle, "has a fix", |state| state.has_fix).await;
    assert_eq!(vehicle.identify().await, Ok(Identity { firmware, simulator_speedup: None }));
    vehicle.load_rally_points(&[RallyPoint { at: place(10.0, 10.0), above_home_m: 20.5 }]).await.unwrap();
    vehicle.load_rally_points(&[]).await.unwrap();
    every_cue(&vehicle, firmware, &mut link).await;
    spray_and_divert(&vehicle, firmware, &mut link).await;
    vehicle.take_photo().await.unwrap();
    vehicle.load_fence(&Fence::default()).await.unwrap();
    vehicle.recorder().stop().await.unwrap();
}

#[tokio::test]
#[ignore = "needs the firmware; see docs/aircraft.md"]
async fn arducopter() {
    fly(Firmware::ArduPilot).await;
}

#[tokio::test]
#[ignore = "needs the firmware; see docs/aircraft.md"]
async fn px4() {
    fly(Firmware::Px4).await;
}
