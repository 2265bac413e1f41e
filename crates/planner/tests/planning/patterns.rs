//! What one aircraft flies over flat ground.

use artex_airspace::Xy;
use artex_mission::{HeightReference, LatLon, Pattern, Role, Scan, TaskType, Wind};
use artex_planner::{Control, Effort, plan_with};

use crate::judge::warning_codes;
use crate::world::{World, rectangle};

#[test]
fn lines_stop_at_a_notch() {
    let outline =
        [[0., 0.], [300., 0.], [300., 200.], [200., 200.], [200., 50.], [100., 50.], [100., 200.], [0., 200.]];
    let world = World::new().scan(&outline, &[], Some(90.0)).set(|s| s.spacing_m = 25.0);
    let plan = world.plan();
    assert_eq!(world.work_legs(&plan).len(), 14);
    assert!((world.work_m(&plan) - 1800.0).abs() < 0.1);
    assert_eq!(plan.sorties[0].task.task_type, TaskType::Scan);
}

#[test]
fn a_width_that_is_no_multiple_of_the_spacing_is_covered_to_its_edges() {
    let world = World::new().scan(&rectangle([0., 0.], [115., 200.]), &[], Some(0.0));
    let mut legs = world.work_legs(&world.plan());
    legs.retain(|[a, b]| a.distance(*b) > 150.0);
    assert_eq!(legs.len(), 6);
    assert!(legs.iter().all(|[a, b]| (a.x - b.x).abs() < 0.01 && (0.0..115.0).contains(&a.x)));
}

#[test]
fn the_payload_is_off_over_a_hole() {
    let world =
        World::new().scan(&rectangle([0., 0.], [200., 200.]), &[rectangle([80., 80.], [120., 120.])], Some(0.0));
    let plan = world.plan();
    assert_eq!(world.work_legs(&plan).len(), 12);
    assert!((world.work_m(&plan) - 1920.0).abs() < 0.1);
}

#[test]
fn a_long_field_is_flown_lengthways() {
    let world = World::new().field(&[[0., 0.], [800., 600.], [752., 664.], [-48., 64.]]);
    assert_eq!(world.work_legs(&world.plan()).iter().filter(|[a, b]| a.distance(*b) > 100.0).count(), 4);
}

#[test]
fn each_arm_of_a_bent_field_gets_its_own_direction() {
    let world = World::new().field(&[[0., 0.], [900., 0.], [900., 80.], [80., 80.], [80., 900.], [0., 900.]]);
    let mut legs = world.work_legs(&world.plan());
    legs.retain(|[a, b]| a.distance(*b) > 50.0);
    assert!(legs.len() <= 10, "{} lines", legs.len());
}

#[test]
fn a_leg_takes_the_short_way_around_a_zone() {
    let world = World::at(crate::world::ORIGIN).site([-200., 0.]).route(&[[-200., 0.], [200., 0.]]);
    let world = world.zone(&rectangle([-50., -50.], [50., 50.])).set(|s| s.limits.zone_margin_m = 0.0);
    let plan = world.plan();
    assert!((416.23..416.6).contains(&plan.sorties[0].task.route_length_m()));
    assert_eq!(warning_codes(&plan), ["route_diverted", "return_crosses_zone"]);
}

#[test]
fn a_mast_and_a_wire_are_kept_at_the_margin() {
    let world = World::new().field(&rectangle([50., 50.], [350., 250.]));
    let world = world
        .with(Role::NO_FLY, |w| w.path(&[[120., 120.]]))
        .with(Role::NO_FLY, |w| w.path(&[[200., 0.], [230., 140.], [300., 180.]]));
    assert!(warning_codes(&world.plan()).contains(&"work_left_out"));
}

#[test]
fn transits_and_links_stay_inside_a_bent_fence() {
    let fence = [[-30., -30.], [500., -30.], [500., 500.], [350., 500.], [350., 80.], [-30., 80.]];
    let plan = World::new().fence(&fence).field(&rectangle([380., 200.], [470., 470.])).plan();
    assert_eq!(warning_codes(&plan), ["return_crosses_zone"]);
}

#[test]
fn zones_out_of_reach_stay_out_of_the_task() {
    let mut world = World::new().route(&[[50., 0.], [300., 0.]]).zone(&rectangle([90_000., 0.], [91_000., 900.]));
    let antipode = World::at(LatLon { lat: -35.4, lon: -63.8 }).zone(&rectangle([-5e4, -5e4], [5e4, 5e4]));
    world.mission.features.extend(antipode.mission.features);
    assert_eq!(world.try_plan().unwrap().sorties[0].task.zones, []);
}

#[test]
fn vertices_keep_their_order_and_heights() {
    let (ground, home) = (HeightReference::Ground, HeightReference::Home);
    let world = World::new().route_at(&[([300., 0.], 40., ground), ([300., 0.], 70., ground), ([50., 50.], 90., home)]);
    let route = world.plan().sorties.remove(0).task.route;
    assert_eq!(route.iter().map(|point| point.msl_m).collect::<Vec<_>>(), [40.0, 70.0, 90.0]);
    assert!(world.xy(route[0].position()).distance(Xy { x: 300.0, y: 0.0 }) < 1e-3);
}

#[test]
fn points_and_outlines_can_be_flown() {
    let outline = Role::Work { pattern: Pattern::Waypoint };
    let world = World::new().route(&[[400., 0.]]).with(outline, |w| w.area(&rectangle([50., 50.], [150., 150.]), &[]));
    assert!((world.work_m(&world.plan()) - 400.0).abs() < 0.01);
    assert_eq!(World::new().route(&[[0., 0.]]).plan().sorties[0].flight.points.len(), 4);
}

#[test]
fn ten_lines_take_three_short_batteries() {
    // Enough for 2,500 m over the ground, with the climb, the corners and the landing.
    let world = World::new()
        .scan(&rectangle([-10., 0.], [190., 500.]), &[], Some(0.0))
        .set(|s| s.fleet[0].profile.endurance_s = 362.0);
    let plan = world.plan();
    assert_eq!(plan.sorties.iter().map(|sortie| sortie.number).collect::<Vec<_>>(), [1, 2, 3]);
    assert_eq!(world.work_legs(&plan).len(), 10);
    assert!((world.work_m(&plan) - 5000.0).abs() < 0.1);
}

#[test]
fn a_leg_longer_than_a_battery_is_cut() {
    let world = World::new().route(&[[-700., 100.], [700., 100.]]).set(|s| s.fleet[0].profile.endurance_s = 277.0);
    let plan = world.plan();
    assert_eq!(plan.sorties.len(), 2);
    assert!((world.work_m(&plan) - 1400.0).abs() < 0.1);
}

#[test]
fn a_small_autopilot_gets_more_sorties() {
    let zigzag: Vec<_> = (0..100).map(|step| [f64::from(step) * 5.0, f64::from(step % 2) * 8.0 + 40.0]).collect();
    assert_eq!(World::new().route(&zigzag).set(|s| s.fleet[0].profile.max_mission_items = 54).plan().sorties.len(), 3);
}

#[test]
fn a_cross_hatch_flies_the_field_both_ways_and_an_overshoot_is_not_work() {
    let scan = Scan { direction_deg: Some(0.0), cross_hatch: true, overshoot_m: 15.0, holes: None };
    let world = World::new().scan_with(scan, &rectangle([50., 50.], [150., 250.]), &[]);
    let plan = world.plan();
    let northward = world.work_legs(&plan).iter().filter(|[a, b]| (a.x - b.x).abs() < 0.01).count();
    assert_eq!((northward, world.work_legs(&plan).len(), world.work_m(&plan).round()), (5, 15, 2000.0));
    let [low, high] = Xy::bounds(plan.sorties[0].task.route.iter().map(|point| world.xy(point.position())));
    assert!(low.distance(Xy { x: 35.0, y: 35.0 }) + high.distance(Xy { x: 165.0, y: 265.0 }) < 0.01);
}

#[test]
fn corners_are_rounded_to_the_turn_radius_and_still_visited() {
    let route = World::new().route(&[[100., 0.], [400., 0.], [400., 30.], [100., 300.], [110., 0.]]);
    for world in [route, World::new().field(&rectangle([50., 50.], [250., 350.]))] {
        let world = world.set(|s| s.fleet[0].profile.turn_radius_m = 25.0);
        let route: Vec<Xy> =
            world.plan().sorties[0].task.route.iter().map(|point| world.xy(point.position())).collect();
        for points in route.windows(3) {
            let (before, after) = (points[1] - points[0], points[2] - points[1]);
            let turn = before.cross(after).atan2(before.dot(after)).abs();
            assert!(turn < 0.62 && turn * 25.0 < 0.6 * (before.length() + after.length()) + 0.5, "{points:?}");
        }
    }
}

#[test]
fn wind_slows_legs_into_it_and_shortens_sorties() {
    let windy = |speed_m_s| {
        World::new().route(&[[100., 0.], [2500., 0.], [2500., 2000.]]).set(|s| {
            (s.wind, s.fleet[0].profile.top_speed_m_s) = (Wind { speed_m_s, from_deg: 90.0 }, 14.0);
            s.fleet[0].profile.endurance_s = 1200.0;
        })
    };
    let (calm, blown) = (windy(0.0).plan(), windy(6.0).plan());
    assert_eq!(blown.sorties[0].task.route[1].speed_m_s, 8.0);
    assert!(blown.sorties[0].flight.points.iter().all(|point| point.at.speed_m_s >= 8.0));
    assert!(calm.sorties.len() == 1 && blown.duration_s() > calm.duration_s() + 60.0);
    assert!(blown.sorties[0].task.battery_s(100.0) > 1.05 * calm.sorties[0].task.battery_s(100.0));
    assert_eq!(windy(10.5).refusal().code, "too_windy");
}

#[test]
fn a_plan_reports_progress_and_can_be_cancelled_at_any_report() {
    let world = World::new().field(&rectangle([50., 50.], [450., 450.])).set(|s| s.fleet[0].count = 2);
    let run = |most: usize| {
        let shares = std::cell::RefCell::new(Vec::new());
        let watch = |share| {
            shares.borrow_mut().push(share);
            shares.borrow().len() <= most
        };
        let planned = plan_with(&world.mission, None, Control { effort: Effort::Quick, watch: &watch });
        (planned, shares.into_inner())
    };
    let (plan, shares) = run(usize::MAX);
    world.judge(&plan.unwrap());
    assert_eq!((shares[0], shares[shares.len() - 1]), (0.0, 1.0));
    for most in 0..shares.len() {
        assert_eq!(run(most).0.unwrap_err()[0].code, "cancelled");
    }
}

#[test]
fn lines_that_zones_wall_in_are_left_out_with_a_warning() {
    let moat =
        |world: &World| world.area(&rectangle([100., 100.], [300., 300.]), &[rectangle([120., 120.], [280., 280.])]);
    let world = World::new().scan(&rectangle([40., 40.], [360., 360.]), &[], Some(0.0)).with(Role::NO_FLY, moat);
    let plan = world.try_plan().unwrap();
    world.judge_flight(&plan.sorties[0].flight);
    assert!(warning_codes(&plan).contains(&"work_left_out"));
}
