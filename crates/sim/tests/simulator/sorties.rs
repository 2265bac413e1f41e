//! Whole flights on both firmwares: payloads, checks, faults and missions replaced in the air.

use std::sync::Arc;

use artex_flight::*;
use artex_mission::{Action, Cue, Equipment, Flight, LatLon, PathPoint, Terrain, Wind};
use artex_sim::{Fault, Setup, Simulator};

use crate::vehicle::{fly, next, survey};
use crate::{HOME, HOME_MSL_M, config, place};

fn start(setup: Setup, speedup: f64) -> (Vehicle, Simulator) {
    let ((station, aircraft), mut config) = (Link::pair(), config(speedup));
    config.profile.endurance_s = 1e5;
    let simulator = Simulator::new(config, setup);
    let running = simulator.clone();
    tokio::spawn(async move { running.run(aircraft).await });
    (Vehicle::new(station), simulator)
}

async fn on_both(test: impl AsyncFn(Firmware, Setup)) {
    let [ardupilot, px4] =
        [Firmware::ArduPilot, Firmware::Px4].map(|firmware| test(firmware, Setup { firmware, ..Setup::default() }));
    tokio::join!(ardupilot, px4);
}

/// Launches a spray flight that outlasts any test, and waits until it is at work.
async fn spraying(setup: Setup) -> (Vehicle, Simulator) {
    let flight = Flight { equipment: Equipment::Sprayer { litres_per_km: 5.0 }, ..survey(20_000.0) };
    let program = Program::new(&flight, setup.firmware);
    let (vehicle, simulator) = start(setup, 30.0);
    vehicle.load(&program).await.unwrap();
    vehicle.launch().await.unwrap();
    next(&vehicle, |state| state.position.distance_m(HOME) > 300.0).await;
    (vehicle, simulator)
}

fn way_home(from: &State) -> Flight {
    let mut flight = survey(0.0);
    flight.points.drain(..4);
    let (LatLon { lat, lon }, msl_m) = (from.position, from.msl_m);
    flight.points[0].at = PathPoint { lat, lon, msl_m, ..flight.points[0].at };
    Flight { equipment: Equipment::None, ..flight }
}

#[tokio::test]
async fn photos_and_cues_happen_where_planned() {
    on_both(async |firmware, setup| {
        let mut flight = survey(200.0);
        let actions =
            [Action::Face { heading_deg: 200.0 }, Action::Gimbal { pitch_deg: -70.0, yaw_deg: 5.0 }, Action::Photo];
        let film = [Action::StartVideo, Action::Hold { seconds: 7.0 }, Action::StopVideo];
        flight.cues = actions.into_iter().chain(film).map(|action| Cue { point: 4, action }).collect();
        let (vehicle, simulator) = start(setup, 200.0);
        let states = fly(&vehicle, &Program::new(&flight, firmware)).await;
        let truth = simulator.truth();
        assert_eq!((truth.photos.len(), states.last().unwrap().photos), (14 + 1 + 14, 29));
        assert!((truth.filmed_s - 7.0).abs() < 0.2 && truth.gimbal_deg == Some([-70.0, 5.0]));
        let midway = states.iter().find(|state| state.position.distance_m(place(70.0, 100.0)) < 15.0).unwrap();
        assert_eq!((midway.heading_deg, midway.home_msl_m), (200.0, Some(HOME_MSL_M)));
        assert_eq!([truth.track[0].msl_m, truth.track.last().unwrap().msl_m], [HOME_MSL_M; 2]);
    })
    .await;
}

#[tokio::test]
async fn a_sprayer_stops_on_hold_starts_on_resume_and_stops_when_a_failsafe_returns() {
    on_both(async |_, setup| {
        let (vehicle, simulator) = spraying(setup).await;
        let sprays = async || {
            let (before, since_s) = (simulator.truth().track.len(), next(&vehicle, |_| true).await.boot_s);
            while simulator.truth().track.len() < before + 2 {
                next(&vehicle, |state| state.boot_s > since_s).await;
            }
            simulator.truth().track.last().unwrap().work
        };
        assert!(sprays().await);
        vehicle.order(Order::Hold).await.unwrap();
        assert!(!sprays().await);
        vehicle.order(Order::Resume).await.unwrap();
        assert!(sprays().await);
        simulator.inject(Fault::BatterySag { percent: 80.0 });
        next(&vehicle, |state| state.mode == Mode::Return && state.above_home_m < 20.0).await;
        assert!(!simulator.truth().track.last().unwrap().work);
    })
    .await;
}

#[tokio::test]
async fn a_mission_is_replaced_in_the_air_only_from_where_the_aircraft_is() {
    on_both(async |firmware, setup| {
        let (vehicle, simulator) = spraying(setup).await;
        let hover = vehicle.halt().await.unwrap();
        let sprayed_m = simulator.truth().sprayed_m;
        let elsewhere = Program::in_air(&way_home(&State { position: HOME, ..hover.clone() }), HOME_MSL_M, firmware);
        assert!(matches!(vehicle.replace(&elsewhere).await, Err(Error::TooFar(_))));
        let program = Program::in_air(&way_home(&hover), HOME_MSL_M, firmware);
        vehicle.replace(&program).await.unwrap();
        let landed = next(&vehicle, |state| !state.armed).await;
        assert!(landed.position.distance_m(HOME) < 0.1 && simulator.truth().sprayed_m == sprayed_m);
        assert_eq!(
            (vehicle.replace(&program).await, vehicle.launch().await),
            (Err(Error::NotFlying), Err(Error::NotLoaded))
        );
    })
    .await;
}

#[tokio::test]
async fn a_pilot_or_an_order_ends_a_replacement() {
    on_both(async |firmware, setup| {
        let (vehicle, simulator) = spraying(setup).await;
        let program = Program::in_air(&way_home(&vehicle.halt().await.unwrap()), HOME_MSL_M, firmware);
        let (replaced, held) = tokio::join!(biased; vehicle.replace(&program), vehicle.order(Order::Hold));
        assert_eq!((replaced, held), (Err(Error::Superseded), Ok(())));
        simulator.inject(Fault::PilotTakesOver);
        next(&vehicle, |state| state.taken_over).await;
        assert_eq!(vehicle.replace(&program).await, Err(Error::Interrupted));
        assert_eq!(next(&vehicle, |_| true).await.mode, Mode::Pilot);
    })
    .await;
}

#[tokio::test]
async fn each_check_names_its_fault_and_a_parameter_changes_only_when_applied() {
    on_both(async |firmware, setup| {
        let (flight, (vehicle, simulator)) = (survey(200.0), start(setup, 1.0));
        let (program, fence) = (Program::new(&flight, firmware), Fence::around(&flight, 30.0));
        let faults = async || {
            let mut checks = vehicle.preflight(&program, &fence).await.unwrap();
            checks.retain(|check| check.verdict != Verdict::Pass);
            (checks.iter().map(|check| check.name).collect::<Vec<_>>(), checks)
        };
        let (parameter, from) =
            if firmware == Firmware::Px4 { ("COM_LOW_BAT_ACT", 3.0) } else { ("BATT_FS_LOW_ACT", 2.0) };
        let change = |from, to| ParameterChange { parameter: parameter.into(), from, to };
        assert!(matches!(vehicle.apply(&change(7.0, 0.0)).await, Err(Error::OutdatedChange(_))));
        vehicle.apply(&change(from, 0.0)).await.unwrap();
        vehicle.load_rally_points(&[RallyPoint { at: HOME, above_home_m: 30.0 }]).await.unwrap();
        simulator.inject(Fault::GpsLoss);
        let (names, checks) = faults().await;
        use CheckName as Name;
        assert_eq!(
            names,
            [Name::Position, Name::PreArm, Name::BatteryFailsafe, Name::RallyPoints, Name::Fence, Name::Mission]
        );
        assert!(checks[1].reason.ends_with("GPS 1: Bad fix") && checks[2].changes == [change(0.0, from)]);

        simulator.repair(Fault::GpsLoss);
        vehicle.load_rally_points(&[]).await.unwrap();
        vehicle.load_fence(&fence).await.unwrap();
        vehicle.load(&program).await.unwrap();
        assert_eq!(faults().await.0, [Name::BatteryFailsafe]);
        vehicle.apply(&checks[2].changes[0]).await.unwrap();
        assert_eq!(faults().await.0, []);
        simulator.inject(Fault::RefusedArming);
        assert!(vehicle.launch().await.unwrap_err().to_string().contains("Emergency Stopped"));
    })
    .await;
}

#[tokio::test]
async fn ardupilot_turns_back_at_its_fence_and_px4_refuses_a_mission_beyond_it() {
    on_both(async |firmware, setup| {
        let (program, (vehicle, simulator)) = (Program::new(&survey(900.0), firmware), start(setup, 200.0));
        vehicle.load_fence(&Fence::around(&survey(200.0), 30.0)).await.unwrap();
        if firmware == Firmware::Px4 {
            return assert!(vehicle.load(&program).await.unwrap_err().to_string().contains("outside its fence"));
        }
        vehicle.load(&program).await.unwrap();
        vehicle.launch().await.unwrap();
        let landed = next(&vehicle, |state| !state.armed).await;
        assert_eq!((landed.mode, simulator.truth().fence_breaches), (Mode::Return, 1));
    })
    .await;
}

/// Rises one in two, from 100 m north of home.
struct Hill;

impl Terrain for Hill {
    fn elevation_m(&self, at: LatLon) -> Option<f64> {
        Some(HOME_MSL_M + ((at.lat - HOME.lat) * 111_176.0 - 100.0).max(0.0) / 2.0)
    }

    fn resolution_m(&self) -> Option<f64> {
        Some(1.0)
    }
}

#[tokio::test]
async fn a_hill_is_hit_and_reported() {
    let (vehicle, simulator) = start(Setup { terrain: Some(Arc::new(Hill)), ..Setup::default() }, 200.0);
    vehicle.load(&Program::new(&survey(400.0), Firmware::ArduPilot)).await.unwrap();
    vehicle.launch().await.unwrap();
    let down = next(&vehicle, |state| !state.armed).await;
    let crash = simulator.truth().crash.unwrap();
    assert!(LatLon { lat: crash.lat, lon: crash.lon }.distance_m(place(50.0, 180.2)) < 1.0, "{crash:?}");
    assert!(down.notices.iter().any(|notice| notice.text == "Crash: hit the ground"));
    assert!(vehicle.launch().await.is_err());
}

#[tokio::test]
async fn a_headwind_slows_the_aircraft_and_is_reported_and_gps_loss_lands_it_unheard() {
    let (vehicle, simulator) = spraying(Setup::default()).await;
    simulator.set_wind(Wind { speed_m_s: 16.0, from_deg: 0.0 });
    let slowed = next(&vehicle, |state| (state.speed_m_s - 4.0).abs() < 0.02 && state.wind_m_s > Some(1.0)).await;
    assert_eq!((slowed.wind_m_s, slowed.wind_from_deg), (Some(16.0), Some(0.0)));
    simulator.inject(Fault::RadioLoss);
    simulator.inject(Fault::GpsLoss);
    while simulator.truth().track.last().unwrap().msl_m > HOME_MSL_M {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    assert_eq!(vehicle.state().borrow().as_ref().unwrap().mode, Mode::Mission);
    simulator.repair(Fault::RadioLoss);
    assert_eq!(next(&vehicle, |state| !state.armed && !state.has_fix).await.mode, Mode::Land);
}
