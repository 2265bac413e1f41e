//! Several aircraft at once.

use artex_airspace::validate_sorties;
use artex_mission::{AircraftGroup, AircraftProfile, LatLon, Plan, Sortie};

use crate::judge::warning_codes;
use crate::world::{Metres, ORIGIN, World, rectangle};

const FARM: [Metres; 5] = [[40., 40.], [700., 90.], [640., 520.], [380., 330.], [60., 480.]];

fn first_sorties(plan: &Plan) -> Vec<&Sortie> {
    plan.sorties.iter().filter(|sortie| sortie.number == 1).collect()
}

/// All take off at the start, and the board would let them in any order.
fn assert_all_fly_at_once(world: &World, what: &str) {
    let (plan, count) = (world.plan(), world.mission.settings.aircraft() as usize);
    let sorties = first_sorties(&plan);
    assert_eq!(sorties.iter().map(|sortie| sortie.start_s).collect::<Vec<_>>(), vec![0.0; count], "{what}");
    for first in 0..count {
        let order = sorties.iter().rev().cycle().skip(first).take(count);
        assert_eq!(world.launch_together(order.map(|sortie| (*sortie, sortie.task.pad))), count, "{what}");
    }
}

#[test]
fn two_aircraft_share_ten_lines_evenly() {
    let world = World::new().scan(&rectangle([-10., 0.], [190., 500.]), &[], Some(0.0)).set(|s| s.fleet[0].count = 2);
    let plan = world.plan();
    assert_eq!(plan.sorties.iter().map(|sortie| &sortie.aircraft[..]).collect::<Vec<_>>(), ["A1", "A2"]);
    assert_eq!(plan.sorties[0].task.pad, world.mission.features[0].geometry.vertices().next().unwrap().position());
    for sortie in &plan.sorties {
        assert!((world.work_m(&Plan { sorties: vec![sortie.clone()], warnings: Vec::new() }) - 2500.0).abs() < 0.1);
    }
}

#[test]
fn a_fleet_flies_at_once_from_beside_on_or_inside_a_field() {
    for site in [[0., 0.], [370., 65.], [300., 200.], [-200., 260.]] {
        for aircraft in 2..=6 {
            let world = World::at(ORIGIN).site(site).field(&FARM).set(|s| s.fleet[0].count = aircraft);
            assert_all_fly_at_once(&world, &format!("{aircraft} from {site:?}"));
        }
    }
}

#[test]
fn a_fleet_flies_at_once_over_several_fields_a_zone_and_hills() {
    for aircraft in 2..=6 {
        let fields =
            World::new().field(&rectangle([30., 30.], [330., 400.])).field(&rectangle([336., 30.], [800., 200.]));
        let fields = fields.field(&[[-400., 100.], [-100., 60.], [-150., 450.]]).set(|s| s.fleet[0].count = aircraft);
        assert_all_fly_at_once(&fields, &format!("{aircraft} over three fields"));
        let zoned =
            World::new().field(&FARM).zone(&rectangle([250., 150.], [380., 260.])).set(|s| s.fleet[0].count = aircraft);
        assert_all_fly_at_once(&zoned, &format!("{aircraft} around a zone"));
        let hilly =
            World::new().field(&FARM).over(|at| Some(300.0 + 25.0 * (at.x / 170.0).sin() * (at.y / 130.0).cos()));
        assert_all_fly_at_once(&hilly.set(|s| s.fleet[0].count = aircraft), &format!("{aircraft} over hills"));
    }
}

#[test]
fn two_aircraft_side_by_side_can_take_either_task_in_either_order() {
    let world = World::new().field(&FARM).set(|s| s.fleet[0].count = 2);
    let plan = world.plan();
    let pads = [ORIGIN, LatLon { lat: 35.4, lon: 116.2003 }];
    for (task, pad) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let launches = [(&plan.sorties[task], pads[pad]), (&plan.sorties[1 - task], pads[1 - pad])];
        assert_eq!(world.launch_together(launches), 2);
    }
}

#[test]
fn three_aircraft_can_take_each_others_tasks_in_any_order() {
    const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let world = World::new().field(&FARM).set(|s| s.fleet[0].count = 3);
    let sorties = world.plan().sorties;
    for (tasks, pads) in ORDERS.iter().flat_map(|tasks| ORDERS.map(|pads| (tasks, pads))) {
        let launches = tasks.iter().zip(pads).map(|(&task, pad)| (&sorties[task], sorties[pad].task.pad));
        assert_eq!(world.launch_together(launches), 3, "tasks {tasks:?} from pads {pads:?}");
    }
}

#[test]
fn each_aircraft_starts_from_the_site_nearest_its_work() {
    let world = World::new().site([20_000., 0.]).set(|s| s.fleet[0].count = 2);
    let world = world.field(&rectangle([50., 50.], [350., 350.])).field(&rectangle([20_050., 50.], [20_250., 250.]));
    let pads: Vec<f64> = world.plan().sorties.iter().map(|sortie| world.xy(sortie.task.pad).x.round()).collect();
    assert_eq!(pads, [0.0, 20_000.0]);
}

#[test]
fn lines_closer_than_the_separation_cost_only_a_short_wait() {
    let world = |aircraft| {
        World::new()
            .field(&FARM)
            .set(|s| (s.spacing_m, s.fleet[0].count, s.fleet[0].profile.endurance_s) = (10.0, aircraft, 4000.0))
    };
    let (alone, together) = (world(1).plan(), world(3).plan());
    assert!(together.sorties.iter().any(|sortie| sortie.start_s > 0.0));
    assert_eq!(warning_codes(&together), ["launch_waits"]);
    assert!(together.duration_s() < 0.5 * alone.duration_s(), "{} s of {}", together.duration_s(), alone.duration_s());
}

#[test]
fn the_far_end_of_a_shared_route_launches_first() {
    let loop_around = [[100., 0.], [900., 0.], [900., 800.], [0., 900.], [-900., 800.], [-900., 0.], [-100., 0.]];
    let world = |aircraft| World::new().route(&loop_around).set(|s| s.fleet[0].count = aircraft);
    assert!(world(2).plan().duration_s() < world(1).plan().duration_s());
}

#[test]
fn aircraft_that_would_not_help_stay_on_the_ground() {
    let plan = World::new().route(&[[50., 0.], [200., 0.]]).set(|s| s.fleet[0].count = 5).plan();
    assert_eq!((plan.sorties.len(), warning_codes(&plan)), (1, vec!["aircraft_unused"]));
}

fn group(count: u32, top_speed_m_s: f64, sensor: &str, site: Option<&str>) -> AircraftGroup {
    let profile = AircraftProfile { top_speed_m_s, ..AircraftProfile::default() };
    AircraftGroup { count, profile, sensors: vec![sensor.into()], site: site.map(Into::into), name: String::new() }
}

#[test]
fn a_faster_aircraft_gets_more_and_one_without_the_sensor_none() {
    let fleet = vec![group(1, 5.0, "thermal", None), group(1, 20.0, "rgb", None), group(1, 20.0, "thermal", None)];
    let world = World::new().field(&FARM).set(|s| (s.fleet, s.needs.sensors) = (fleet, vec!["thermal".into()]));
    let plan = world.plan();
    let route_m =
        |name| plan.sorties.iter().filter(|s| s.aircraft == name).map(|s| s.task.route_length_m()).sum::<f64>();
    assert!(route_m("A1") > 0.0 && route_m("A2") == 0.0 && route_m("A3") > 1.5 * route_m("A1"));
    assert_eq!(warning_codes(&plan), ["aircraft_unused"]);
    assert_eq!(world.set(|s| s.needs.sensors.push("lidar".into())).refusal().code, "missing_sensor");
}

#[test]
fn aircraft_stand_where_the_fleet_says() {
    let mut world = World::new().site([9_000., 0.]);
    for (site, name) in world.mission.features.iter_mut().zip(["West", "East"]) {
        site.name = name.into();
    }
    let world = world.field(&rectangle([50., 50.], [350., 350.])).field(&rectangle([9_050., 50.], [9_450., 450.]));
    let world = world.set(|s| s.fleet = vec![group(2, 20.0, "", Some("East")), group(1, 20.0, "", Some("West"))]);
    for sortie in world.plan().sorties {
        assert_eq!(world.xy(sortie.task.pad).x < 4_000.0, sortie.aircraft == "A3");
    }
    let world = world.set(|s| s.fleet[1].site = Some("East".into()));
    assert_eq!(world.refusal().code, "out_of_range");
    assert_eq!(world.set(|s| s.fleet[1].site = Some("North".into())).refusal().code, "unknown_site");
}

#[test]
fn the_validator_finds_sorties_too_close_or_too_long() {
    let sorties = World::new().field(&FARM).plan().sorties;
    let twice = [sorties[0].clone(), Sortie { aircraft: "A2".into(), start_s: 30.0, ..sorties[0].clone() }];
    assert_eq!(validate_sorties(&twice).unwrap_err().code, "too_close");
    let mut windy = sorties[0].clone();
    windy.task.profile.endurance_s = windy.task.battery_s(windy.flight.duration_s());
    assert_eq!(validate_sorties(std::slice::from_ref(&windy)), Ok(()));
    windy.task.wind.speed_m_s = 5.0;
    assert_eq!(validate_sorties(&[windy]).unwrap_err().code, "out_of_range");
}
