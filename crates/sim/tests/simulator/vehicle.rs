use std::sync::{Arc, Mutex};
use std::time::Duration;

use artex_flight::{Error, Firmware, Identity, Link, Mode, Order, Program, State, Vehicle};
use artex_mission::{Flight, FlightPoint, LatLon, PathPoint};
use artex_sim::{Autopilot, Config};
use mavlink::dialects::common::{COMMAND_LONG_DATA, MavCmd, MavMessage};
use tokio::sync::broadcast::Receiver;
use tokio::time::timeout;

use crate::{HOME, HOME_MSL_M, config, place};

/// Two photographed lines, 20 m apart, flown at 6 m/s between transits at 12 m/s.
pub fn survey(line_m: f64) -> Flight {
    let points = [
        (0.0, 0.0, 0.0, false),
        (0.0, 0.0, 30.0, false),
        (50.0, 0.0, 40.123, false),
        (50.0, line_m, 40.123, true),
        (70.0, line_m, 45.0, false),
        (70.0, 0.0, 45.0, true),
        (0.0, 0.0, 30.0, false),
        (0.0, 0.0, 0.0, false),
    ];
    let points = points.map(|(east, north, up, work)| {
        let (LatLon { lat, lon }, speed_m_s) = (place(east, north), if work { 6.0 } else { 12.0 });
        FlightPoint { at: PathPoint { lat, lon, msl_m: HOME_MSL_M + up, speed_m_s, work }, time_s: 0.0, route_m: 0.0 }
    });
    Flight {
        points: points.into(),
        return_height_m: 60.0,
        equipment: artex_mission::Equipment::Camera { every_m: 15.0 },
        ..Flight::default()
    }
}

pub fn program(line_m: f64) -> Program {
    Program::new(&survey(line_m), Firmware::ArduPilot)
}

/// A simulator behind a radio that may change or lose any message.
fn connect(config: Config, mut radio: impl FnMut(MavMessage) -> Option<MavMessage> + Send + 'static) -> Vehicle {
    let ((station, mut ground), (mut air, aircraft)) = (Link::pair(), Link::pair());
    tokio::spawn(artex_sim::run(config, aircraft));
    tokio::spawn(async move {
        loop {
            let heard = tokio::select! { heard = ground.receive() => heard, heard = air.receive() => heard };
            let Some((from, message)) = heard else { return };
            (if from == Autopilot::ADDRESS { &mut ground } else { &mut air }).send(from, radio(message));
        }
    });
    Vehicle::new(station)
}

/// The reports up to the first that passes a test.
async fn until(reports: &mut Receiver<State>, test: impl Fn(&State) -> bool) -> Vec<State> {
    let collect = async {
        let mut states = Vec::new();
        while !states.last().is_some_and(&test) {
            states.push(reports.recv().await.unwrap());
        }
        states
    };
    timeout(Duration::from_secs(120), collect).await.unwrap()
}

pub async fn next(vehicle: &Vehicle, test: impl Fn(&State) -> bool) -> State {
    until(&mut vehicle.reports(), test).await.pop().unwrap()
}

pub async fn fly(vehicle: &Vehicle, program: &Program) -> Vec<State> {
    vehicle.load(program).await.unwrap();
    assert!(!next(vehicle, |_| true).await.mission_complete);
    let mut reports = vehicle.reports();
    vehicle.launch().await.unwrap();
    let mut states = until(&mut reports, |state| state.armed).await;
    states.extend(until(&mut reports, |state| !state.armed && state.on_ground && state.mission_complete).await);
    states
}

#[tokio::test]
async fn a_survey_is_flown_as_planned_twice_over() {
    let (flight, program) = (survey(200.0), program(200.0));
    let vehicle = connect(config(200.0), Some);
    assert_eq!(
        vehicle.identify().await,
        Ok(Identity { firmware: Firmware::ArduPilot, simulator_speedup: Some(200.0) })
    );
    vehicle.check_failsafes(flight.return_height_m).await.unwrap();
    for _ in 0..2 {
        let states = fly(&vehicle, &program).await;
        let target = |state: &State| program.point_for(state.item.unwrap()).unwrap();
        let mut passed = Vec::new();
        for pair in states.windows(2) {
            let (before, after) = (&pair[0], &pair[1]);
            let point = flight.points[target(before)].at;
            if target(after) != target(before) {
                assert!(after.position.distance_m(point.position()) < 0.05 && (after.msl_m - point.msl_m).abs() < 0.02);
                passed.push(target(before));
            }
            if after.on_ground != before.on_ground {
                assert!(after.position.distance_m(HOME) < 0.05 && after.msl_m == HOME_MSL_M);
            }
            let moved_m = before.position.distance_m(after.position);
            assert!(after.has_fix && moved_m <= point.speed_m_s * (after.boot_s - before.boot_s) + 0.05);
        }
        assert_eq!(passed, [1, 2, 3, 4, 5, 6]);
    }
}

#[tokio::test]
async fn a_survey_is_flown_over_a_link_that_loses_a_tenth_of_its_messages() {
    let mut random = fastrand::Rng::with_seed(1);
    let vehicle = connect(config(100.0), move |message| (random.f64() > 0.1).then_some(message));
    vehicle.check_failsafes(60.0).await.unwrap();
    let states = fly(&vehicle, &program(200.0)).await;
    assert!(states.iter().any(|state| state.position.distance_m(place(70.0, 100.0)) < 50.0));
    assert!(next(&vehicle, |state| state.above_home_m == 0.0).await.position.distance_m(HOME) < 1.0);
}

#[tokio::test]
async fn a_launch_needs_no_acknowledgements() {
    let vehicle = connect(config(200.0), |message| (!matches!(message, MavMessage::COMMAND_ACK(_))).then_some(message));
    assert!(fly(&vehicle, &program(50.0)).await.iter().any(|state| state.above_home_m > 40.0));
}

#[tokio::test]
async fn orders_hold_resume_return_and_land() {
    let triggers = Arc::new(Mutex::new(Vec::new()));
    let seen = triggers.clone();
    let mut config = config(20.0);
    config.profile.endurance_s = 1e5;
    let vehicle = connect(config, move |message| {
        if let MavMessage::COMMAND_LONG(sent) = &message
            && sent.command == MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST
        {
            seen.lock().unwrap().push(sent.param1);
        }
        Some(message)
    });
    let (program, other) = (program(9000.0), program(9001.0));
    let mode = || vehicle.state().borrow().as_ref().unwrap().mode;
    vehicle.check_failsafes(60.0).await.unwrap();
    vehicle.load(&program).await.unwrap();
    assert_eq!(vehicle.order(Order::Resume).await, Err(Error::NotFlying));
    vehicle.launch().await.unwrap();

    // A take-off cannot be paused, so this one brakes.
    vehicle.order(Order::Hold).await.unwrap();
    assert_eq!(mode(), Mode::Hold);
    vehicle.order(Order::Resume).await.unwrap();
    next(&vehicle, |state| state.position.distance_m(HOME) > 300.0).await;
    assert_eq!(vehicle.load(&program).await, Err(Error::Armed));
    assert_eq!((vehicle.holds(&program).await, vehicle.holds(&other).await), (Ok(true), Ok(false)));

    vehicle.order(Order::Hold).await.unwrap();
    let held = next(&vehicle, |state| state.speed_m_s == 0.0).await;
    let later = next(&vehicle, |state| state.boot_s > held.boot_s + 10.0).await;
    assert_eq!((later.mode, later.position, later.msl_m), (Mode::Hold, held.position, held.msl_m));
    vehicle.order(Order::Resume).await.unwrap();
    assert_eq!(next(&vehicle, |state| state.speed_m_s > 5.0).await.mode, Mode::Mission);

    let mut reports = vehicle.reports();
    vehicle.order(Order::Return).await.unwrap();
    assert_eq!((mode(), triggers.lock().unwrap().pop()), (Mode::Return, Some(0.0)));
    until(&mut reports, |state| state.above_home_m == 60.0).await;
    vehicle.order(Order::Resume).await.unwrap();
    assert_eq!((mode(), triggers.lock().unwrap().pop()), (Mode::Mission, Some(15.0)));

    let (older, newer) = tokio::join!(biased; vehicle.order(Order::Hold), vehicle.order(Order::Land));
    assert_eq!((older, newer), (Err(Error::Superseded), Ok(())));
    let landed = next(&vehicle, |state| !state.armed).await;
    assert!(landed.on_ground && !landed.mission_complete && landed.mode == Mode::Land);
}

#[tokio::test]
async fn a_mission_that_reads_back_wrong_is_never_launched() {
    let mut corrupt = false;
    let vehicle = connect(config(200.0), move |mut message| {
        match &mut message {
            MavMessage::MISSION_ITEM_INT(item) if corrupt && item.target_system == 1 => item.z += 0.5,
            MavMessage::MISSION_ACK(_) => corrupt = true,
            _ => {}
        }
        Some(message)
    });
    assert_eq!(vehicle.launch().await, Err(Error::NotLoaded));
    vehicle.load(&program(50.0)).await.unwrap();
    assert_eq!(vehicle.load(&program(50.0)).await, Err(Error::Mismatch("item 1 differs".into())));
    assert_eq!(vehicle.launch().await, Err(Error::NotLoaded));
}

#[tokio::test]
async fn a_load_that_is_dropped_halfway_can_be_done_again() {
    let (halfway, reached) = tokio::sync::oneshot::channel();
    let mut halfway = Some(halfway);
    let vehicle = connect(config(200.0), move |message| {
        let cut = matches!(&message, MavMessage::MISSION_ITEM_INT(item) if item.seq == 5);
        halfway.take_if(|_| cut).map_or(Some(message), |halfway| halfway.send(()).err().and(None))
    });
    let program = program(50.0);
    tokio::select! { _ = vehicle.load(&program) => panic!("it should have been cut short"), _ = reached => {} }
    assert_eq!(vehicle.launch().await, Err(Error::NotLoaded));
    assert_eq!(vehicle.load(&program).await, Ok(()));
}

#[tokio::test]
async fn refusals_carry_the_autopilots_reason() {
    let mut config = Config { reserve_percent: 100.0, ..config(200.0) };
    let vehicle = connect(config, Some);
    vehicle.load(&program(50.0)).await.unwrap();
    let refusal = vehicle.launch().await.unwrap_err().to_string();
    assert_eq!(refusal, "the autopilot refused to arm: PreArm: Battery 1 low capacity failsafe");

    config.profile.max_mission_items = 10;
    assert!(connect(config, Some).load(&program(50.0)).await.unwrap_err().to_string().contains("no room"));
}

#[tokio::test]
async fn a_failed_start_disarms() {
    let vehicle = connect(config(200.0), |message| match message {
        MavMessage::COMMAND_LONG(start) if start.command == MavCmd::MAV_CMD_MISSION_START => {
            Some(MavMessage::COMMAND_LONG(COMMAND_LONG_DATA { param1: 9.0, ..start }))
        }
        other => Some(other),
    });
    vehicle.load(&program(50.0)).await.unwrap();
    let mut reports = vehicle.reports();
    assert_eq!(vehicle.launch().await, Err(Error::Refused { action: "start the mission", reason: "denied".into() }));
    assert!(!vehicle.state().borrow().as_ref().unwrap().armed);
    until(&mut reports, |state| state.armed).await;
}

#[tokio::test]
async fn an_aircraft_without_the_mark_is_live_and_keeps_its_parameters() {
    let vehicle = connect(config(1.0), |message| match message {
        MavMessage::AUTOPILOT_VERSION(_) => Some(MavMessage::AUTOPILOT_VERSION(Default::default())),
        other => Some(other),
    });
    assert_eq!(vehicle.identify().await.unwrap().simulator_speedup, None);
    assert_eq!(vehicle.check_failsafes(15.0).await, Ok(()));
    let problem = vehicle.check_failsafes(60.0).await.unwrap_err().to_string();
    assert!(problem.contains("RTL_ALT is 1500 and must be at least 6000 (cm)"), "{problem}");
}

#[tokio::test]
async fn the_simulator_ends_when_the_last_handle_on_its_vehicle_is_dropped() {
    let (station, aircraft) = Link::pair();
    let simulator = tokio::spawn(artex_sim::run(config(1.0), aircraft));
    let vehicle = Vehicle::new(station).clone();
    vehicle.identify().await.unwrap();
    assert!(!simulator.is_finished());
    drop(vehicle);
    timeout(Duration::from_secs(60), simulator).await.unwrap().unwrap();
}
