//! Orbits, corridors, and the masts and wires that they inspect.

use artex_airspace::{Node, Xy};
use artex_mission::{Action, Corridor, Orbit, Pattern, Plan, Role, TaskType};

use crate::judge::warning_codes;
use crate::world::{Metres, World, rectangle};

fn orbit(world: World, orbit: Orbit, centres: &[Metres]) -> World {
    world.with(Role::Work { pattern: Pattern::Orbit(orbit) }, |world| world.path(centres))
}

fn corridor(world: World, [left_m, right_m, structure_height_m]: [f64; 3], line: &[Metres]) -> World {
    let pattern = Pattern::Corridor(Corridor { left_m, right_m, structure_height_m });
    world.with(Role::Work { pattern }, |world| world.path(line))
}

fn lanes(world: &World, plan: &Plan) -> Vec<i32> {
    let mut lanes: Vec<i32> = world.work_legs(plan).iter().map(|[a, _]| a.y.round() as i32).collect();
    lanes.sort_unstable();
    lanes
}

#[test]
fn each_pylon_is_circled_at_each_height_with_the_camera_on_it() {
    let stacked = Orbit { radius_m: 20.0, turns: 1.5, heights_m: vec![25.0, 40.0], target_height_m: 30.0 };
    let pylons = [[100., 0.], [300., 0.], [500., 0.]];
    let world = pylons
        .iter()
        .fold(World::new(), |world, at| orbit(world, stacked.clone(), &[*at]))
        .over(|at| Some(400.0 + at.x / 50.0));
    let plan = world.plan();
    let (flight, path) = (&plan.sorties[0].flight, world.nodes(&plan.sorties[0].flight));
    assert_eq!(plan.sorties[0].task.task_type, TaskType::Orbit);
    assert!((world.work_m(&plan) / (3.0 * 2.0 * 1.5 * std::f64::consts::TAU * 20.0) - 1.0).abs() < 0.01);
    for (index, node) in path.iter().enumerate().filter(|(_, node)| node.work) {
        let cue = flight.cues.iter().rfind(|cue| cue.point < index).unwrap();
        let Action::LookAt { at, height } = cue.action else { panic!("{cue:?}") };
        let ground_m = world.ground_m(world.xy(at));
        assert!((node.at.distance(world.xy(at)) - 20.0).abs() < 0.01 && (height.metres - ground_m - 30.0).abs() < 0.01);
        assert!([25.0, 40.0].contains(&(node.msl_m - ground_m).round()) && node.speed_m_s <= 50f64.sqrt());
    }
    for [x, y] in pylons {
        let over_m = world.ground_m(Xy { x, y }) + 40.0 + 10.0;
        let mut near = path.windows(2).filter(|leg| Xy::gap([leg[0].at, leg[1].at], [Xy { x, y }; 2]) < 10.0);
        assert!(near.all(|leg| leg[0].msl_m.max(leg[1].msl_m) >= over_m));
    }
}

#[test]
fn orbits_along_a_line_stay_above_its_wires() {
    let around = |heights_m: &[f64], target_height_m| {
        let settings = Orbit { heights_m: heights_m.to_vec(), target_height_m, ..Orbit::default() };
        orbit(World::new(), settings, &[[100., 100.], [400., 100.]])
    };
    assert_eq!(around(&[30.0, 45.0], 0.0).refusal().code, "hits_obstacle");
    assert_eq!(around(&[35.0, 60.0], 30.0).refusal().code, "hits_obstacle");
    assert_eq!(around(&[45.0, 60.0], 30.0).plan().sorties.len(), 1);
    // Beside the pylon on the slope, the wire to the one on the hill is higher than the circle allows.
    let hillside = around(&[], 40.0).over(|at| Some(((at.x - 200.0) / 100.0).clamp(0.0, 1.0) * 150.0));
    assert_eq!(hillside.refusal().code, "hits_obstacle");
}

#[test]
fn an_orbit_that_meets_a_zone_or_a_slope_is_refused() {
    let wide = |world| orbit(world, Orbit { radius_m: 200.0, ..Orbit::default() }, &[[220., 0.]]);
    let beside = || World::at(crate::world::ORIGIN).site([0., 300.]);
    let zoned = wide(beside()).zone(&rectangle([-50., -50.], [50., 50.])).set(|s| s.limits.zone_margin_m = 0.0);
    assert_eq!(zoned.refusal().code, "in_zone");
    assert_eq!(wide(beside()).over(|at| Some(at.x / 4.0)).refusal().code, "below_clearance");
    assert_eq!(wide(beside()).set(|s| s.fleet[0].profile.turn_radius_m = 250.0).refusal().code, "turn_too_tight");
}

#[test]
fn a_corridors_lanes_are_centred_on_its_strip_from_either_end() {
    for (line, side) in [([[100., 0.], [600., 0.]], 1), ([[600., 0.], [100., 0.]], -1)] {
        let even = corridor(World::new(), [50., 50., 0.], &line).set(|s| s.spacing_m = 40.0);
        assert_eq!(lanes(&even, &even.plan()), [-40, 0, 40]);
        let one_sided = corridor(World::new(), [40., 0., 0.], &line);
        let mut expected = [10 * side, 30 * side];
        expected.sort_unstable();
        assert_eq!(lanes(&one_sided, &one_sided.plan()), expected);
    }
}

#[test]
fn a_bent_and_branching_corridor_is_covered() {
    let main = [[100., 0.], [400., 0.], [410., 5.], [420., 300.], [150., 200.], [140., 500.]];
    for (aircraft, turn_radius_m) in [(1, 0.0), (2, 0.0), (1, 15.0)] {
        let world =
            corridor(corridor(World::new(), [30., 30., 35.], &main), [30., 30., 35.], &[main[1], [700., -200.]]);
        let plan =
            world.set(|s| (s.fleet[0].count, s.fleet[0].profile.turn_radius_m) = (aircraft, turn_radius_m)).plan();
        assert!(plan.sorties.iter().all(|sortie| sortie.task.task_type == TaskType::Corridor));
    }
}

#[test]
fn a_corridor_stays_above_wires_that_span_a_valley() {
    let span = |depth_m: f64| {
        let valley = move |at: Xy| Some(500.0 - (depth_m - (at.x - 400.0).abs() * depth_m / 250.0).max(0.0));
        corridor(World::new(), [30., 30., 30.], &[[100., 0.], [700., 0.]]).over(valley)
    };
    let world = span(60.0);
    let route = world.plan().sorties.remove(0).task.route;
    assert!(route.iter().all(|point| point.msl_m >= 540.0));
    assert_eq!(span(120.0).refusal().code, "above_ceiling");
    assert_eq!(span(60.0).set(|s| s.altitude_m = 39.0).refusal().code, "hits_obstacle");
}

#[test]
fn a_circle_and_a_tall_mast_are_flown_around_and_a_low_wood_over() {
    let route = |role| World::new().route(&[[100., 0.], [700., 0.]]).with(role, |world| world.path(&[[400., 5.]]));
    let detour_m = |role| route(role).plan().sorties[0].task.route_length_m() - 600.0;
    assert!((30.0..45.0).contains(&detour_m(Role::NoFly { radius_m: 100.0 })));
    assert!((30.0..45.0).contains(&detour_m(Role::Obstacle { height_m: 51.0, radius_m: 100.0 })));
    assert!(detour_m(Role::Obstacle { height_m: 50.0, radius_m: 100.0 }) < 0.01);
    let plan = route(Role::Obstacle { height_m: 80.0, radius_m: 0.0 }).plan();
    assert!(plan.sorties[0].flight.return_height_m >= 90.0 && warning_codes(&plan).contains(&"route_diverted"));
    assert_eq!(route(Role::NoFly { radius_m: f64::NAN }).refusal().code, "bad_setting");
    assert_eq!(route(Role::Obstacle { height_m: 10.0, radius_m: 395.0 }).refusal().code, "pad_in_zone");
}

#[test]
fn a_low_leg_rises_over_a_wire_and_a_fixed_one_is_refused() {
    use artex_mission::HeightReference::{Ground, Home};
    let crossing = |above| {
        let world =
            World::new().route_at(&[([100., 0.], 25., above), ([500., 0.], 25., above), ([600., 0.], 70., above)]);
        world.with(Role::Obstacle { height_m: 30.0, radius_m: 0.0 }, |world| world.path(&[[300., -900.], [300., 900.]]))
    };
    let world = crossing(Ground);
    let path: Vec<Node> = world.nodes(&world.plan().sorties[0].flight);
    assert!(path.iter().all(|node| node.at.y.abs() < 0.01));
    let problem = crossing(Home).refusal();
    assert!(problem.code == "hits_obstacle" && (world.xy(problem.at.unwrap()).x - 290.0).abs() < 1.0, "{problem}");
}

#[test]
fn the_way_to_low_work_climbs_over_a_long_wire() {
    let world = World::new().field(&rectangle([0., 150.], [100., 250.])).set(|s| s.altitude_m = 40.0);
    let wire = Role::Obstacle { height_m: 35.0, radius_m: 0.0 };
    let plan = world.with(wire, |world| world.path(&[[-9000., 70.], [9000., 70.]])).plan();
    assert!(plan.sorties[0].flight.points.iter().any(|point| point.at.msl_m >= 45.0));
}
