use artex_mission::{FlightPoint, Height, LocalFrame};
use mavlink::dialects::common::MavFrame;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Each leg is its height above a pad at 500 m, its speed, and whether it is work.
fn flight(legs: &[(f64, f64, bool)]) -> Flight {
    let point = |lon, (up, speed_m_s, work): (f64, f64, bool)| FlightPoint {
        at: PathPoint { lat: 47.0, lon, msl_m: 500.0 + up, speed_m_s, work },
        time_s: 0.0,
        route_m: 0.0,
    };
    let [pad, top] = [0.0, 30.0].map(|up| point(8.0, (up, 5.0, false)));
    let route = (1..).zip(legs).map(|(step, &leg)| point(8.0 + f64::from(step) / 1e3, leg));
    let points = [pad, top].into_iter().chain(route).chain([top, pad]).collect();
    Flight {
        points,
        return_height_m: 30.0,
        equipment: artex_mission::Equipment::Camera { every_m: 12.5 },
        ..Flight::default()
    }
}

#[test]
fn any_change_but_the_autopilots_rounding_is_a_mismatch() {
    let program = Program::new(&flight(&[(40.009, 8.0, true)]), Firmware::ArduPilot);
    let accepts = |seq: usize, change: fn(&mut Item)| {
        let mut held = program.items.clone();
        change(&mut held[seq]);
        program.compare(&held).is_ok()
    };
    assert!(accepts(0, |home| home.x = 5));
    assert!(accepts(2, |speed| speed.frame = MavFrame::MAV_FRAME_GLOBAL));
    assert!(accepts(4, |waypoint| (waypoint.z, waypoint.param4) = (40.0, 0.0)));
    assert!(!accepts(2, |speed| speed.param2 = 9.0));
    assert!(!accepts(4, |waypoint| waypoint.z = 39.9));
    assert!(!accepts(4, |waypoint| waypoint.z = f32::NAN));
    assert!(!accepts(4, |waypoint| waypoint.y += 10));
    assert!(!accepts(4, |waypoint| waypoint.frame = MavFrame::MAV_FRAME_GLOBAL));
    assert!(!accepts(4, |waypoint| waypoint.command = MavCmd::MAV_CMD_NAV_LAND));
    assert!(program.compare(&program.items[..5]).is_err());
}

#[test]
fn malformed_flights_are_refused() {
    let changes: [fn(&mut Flight); 9] = [
        |flight| flight.climb_m_s = f64::NAN,
        |flight| flight.cues.push(Cue { point: 0, action: Action::Photo }),
        |flight| flight.cues.push(Cue { point: 2, action: Action::Hold { seconds: -1.0 } }),
        |flight| flight.points.clear(),
        |flight| flight.points[2].at.lat = f64::NAN,
        |flight| flight.points[2].at.speed_m_s = 0.0,
        |flight| flight.points[1].at.msl_m = 500.0,
        |flight| flight.points[4].at.lon = 8.1,
        |flight| flight.equipment = Equipment::Camera { every_m: -1.0 },
    ];
    for change in changes {
        let mut flight = flight(&[(40.0, 8.0, true)]);
        change(&mut flight);
        assert!(matches!(Program::new(&flight, Firmware::Px4).check_for(Firmware::Px4), Err(Error::InvalidFlight(_))));
    }
    let other = Program::new(&flight(&[]), Firmware::Px4).check_for(Firmware::ArduPilot);
    assert!(matches!(other, Err(Error::WrongFirmware { .. })));
}

proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_point_is_flown_to_with_its_speed_and_camera_within_the_item_budget(
            legs in prop::collection::vec(
                (prop_oneof![Just(0.0), -50.0..100.0], prop_oneof![Just(5.0), Just(8.0)], any::<bool>()), 1..20,
            ),
            firmware in prop_oneof![Just(Firmware::ArduPilot), Just(Firmware::Px4)],
        ) {
            let flight = flight(&legs);
            let program = Program::new(&flight, firmware);
            let changes = flight.points.windows(2).map(|leg| {
                usize::from(leg[0].at.speed_m_s != leg[1].at.speed_m_s) + usize::from(leg[0].at.work != leg[1].at.work)
            });
            prop_assert!(program.items.len() <= flight.points.len() + changes.sum::<usize>() + 6);
            let flown = &program.items[firmware.first_item().into()..];
            prop_assert_eq!(flown[0].command, MavCmd::MAV_CMD_NAV_TAKEOFF);
            prop_assert_eq!(flown[flown.len() - 1].command, MavCmd::MAV_CMD_NAV_LAND);
            let places: Vec<_> = flown.iter().filter(|item| item.frame != MavFrame::MAV_FRAME_MISSION).collect();
            prop_assert_eq!(places.len(), flight.points.len() - 1);
            for (index, item) in (1..).zip(places) {
                let at = flight.points[index].at;
                prop_assert_eq!(program.point_for(item.seq), Some(index));
                prop_assert_eq!([item.x, item.y], to_e7(at.position()));
                prop_assert!((f64::from(item.z) + 500.0 - at.msl_m).abs() < 0.05);
                if item.command == MavCmd::MAV_CMD_NAV_WAYPOINT {
                    let settings = program.in_force(item.seq);
let setting = |command| settings.iter().find(|item| item.command == command).unwrap();
                    prop_assert!(item.z.abs() > 0.01);
                    prop_assert_eq!(f64::from(setting(MavCmd::MAV_CMD_DO_CHANGE_SPEED).param2), at.speed_m_s);
                    prop_assert_eq!(setting(MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST).param1, if at.work { 12.5 } else { 0.0 });
                }
            }
        }
    }

fn commands(flight: &Flight, firmware: Firmware) -> Vec<(u16, f64)> {
    Program::new(flight, firmware)
        .plain_items()
        .unwrap()
        .iter()
        .map(|&(command, _, [first, ..])| (command, first))
        .collect()
}

#[test]
fn a_photo_waits_for_its_aim_and_ardupilot_is_reminded_of_a_heading_on_each_leg() {
    let mut flight = flight(&[(30.0, 5.0, false)]);
    let gimbal = Action::Gimbal { pitch_deg: -45.4, yaw_deg: 350.0 };
    let actions = [Action::Face { heading_deg: -90.0 }, gimbal, Action::Photo, Action::StartVideo];
    (flight.equipment, flight.cues) = (Equipment::None, actions.map(|action| Cue { point: 2, action }).into());
    (flight.climb_m_s, flight.descent_m_s) = (3.0, 2.0);
    #[rustfmt::skip]
    assert_eq!(commands(&flight, Firmware::ArduPilot), [
        (22, 0.0), (178, 1.0), (178, 2.0), (178, 3.0), (16, 0.0),
        (1000, -45.0), (115, 270.0), (16, 3.0), (203, 0.0), (2500, 0.0), (115, 270.0), (16, 0.0), (2501, 0.0), (21, 0.0),
    ]);
    #[rustfmt::skip]
    assert_eq!(commands(&flight, Firmware::Px4), [
        (22, 0.0), (178, 1.0), (197, 0.0), (16, 0.0),
        (1001, -2.0), (1000, -45.0), (16, 3.0), (203, 0.0), (2500, 0.0), (16, 0.0), (2501, 0.0), (21, 0.0),
    ]);
    let px4 = Program::new(&flight, Firmware::Px4);
    assert_eq!(px4.items[3].param2, 2.0);
    assert_eq!((px4.items[5].param2, px4.items[6].param4, px4.point_for(6)), (-10.0, 270.0, Some(2)));
}

#[test]
fn a_sprayer_is_off_in_transit_and_while_hovering() {
    let mut flight = flight(&[(30.0, 5.0, false), (30.0, 5.0, true), (30.0, 5.0, true)]);
    flight.equipment = Equipment::Sprayer { litres_per_km: 9.0 };
    flight.cues = vec![Cue { point: 3, action: Action::Hold { seconds: 1.2 } }];
    for (firmware, pump, off) in [(Firmware::ArduPilot, 216, 0.0), (Firmware::Px4, 187, -1.0)] {
        let mut commands = commands(&flight, firmware);
        commands.retain(|&(command, _)| command == pump || command == 16);
        let (off, on, leg) = ((pump, off), (pump, 1.0), (16, 0.0));
        assert_eq!(commands, [off, leg, on, leg, off, (16, 2.0), on, leg, off, leg]);
    }
}

#[test]
fn a_program_in_the_air_starts_where_the_aircraft_is_and_keeps_the_height_of_home() {
    let mut flight = flight(&[(40.0, 8.0, false)]);
    flight.points.drain(..2);
    let height = Height { metres: 510.0, above: HeightReference::SeaLevel };
    flight.cues = vec![Cue { point: 0, action: Action::LookAt { at: LatLon { lat: 47.0, lon: 8.1 }, height } }];
    let program = Program::in_air(&flight, 500.0, Firmware::ArduPilot);
    let items = program.plain_items().unwrap();
    let heights: Vec<_> = items.iter().filter(|item| item.1 != 2).map(|item| (item.0, item.2[6])).collect();
    assert_eq!(heights, [(16, 40.0), (201, 10.0), (16, 30.0), (201, 0.0), (21, 0.0)]);
    assert_eq!([0, 1].map(|item| program.point_for(item)), [None, Some(0)]);
    assert!(Program::in_air(&flight, f64::NAN, Firmware::Px4).plain_items().is_err());
}

#[test]
fn a_fence_around_a_flight_keeps_its_margin_and_a_malformed_one_is_refused() {
    let flight = flight(&[(40.0, 8.0, true), (40.0, 8.0, true)]);
    let Area::Polygon(corners) = &Fence::around(&flight, 30.0).keep_in[0] else { panic!("not a polygon") };
    let frame = LocalFrame::new(flight.points[0].at.position());
    let (east, north): (Vec<_>, Vec<_>) = corners.iter().map(|&corner| frame.to_metres(corner).into()).unzip();
    let span = |all: &[f64]| [f64::min, f64::max].map(|pick| all.iter().copied().fold(0.0, pick).round());
    assert_eq!((span(&east), span(&north)), ([-30.0, 182.0], [-30.0, 30.0]));
    for area in [Area::Polygon(corners[..2].into()), Area::Circle(corners[0], f64::NAN)] {
        assert!(Fence { keep_out: vec![area], ..Fence::default() }.items().is_err());
    }
}
