//! Heights over ground that is not flat.

use artex_airspace::{JoinError, Xy, join};
use artex_mission::HeightReference::{Ellipsoid, Ground, Home, SeaLevel};
use artex_mission::{LatLon, Task};

use crate::judge::warning_codes;
use crate::world::{World, rectangle};

/// A plain at 100 m, with a sharp ridge of 180 m across it 500 m east.
fn ridge() -> World {
    World::new().over(|at| Some(100.0 + (80.0 - 0.5 * (at.x - 500.0).abs()).max(0.0)))
}

#[test]
fn a_route_and_its_return_rise_over_a_ridge() {
    let world = ridge().route(&[[0., 0.], [1000., 0.]]).set(|s| s.altitude_m = 50.0);
    let plan = world.plan();
    let flight = &plan.sorties[0].flight;
    let path = world.nodes(flight);
    let crossings = path.windows(2).filter(|leg| (leg[0].at.x < 500.0) != (leg[1].at.x < 500.0));
    let heights: Vec<f64> = crossings
        .map(|leg| leg[0].towards(&leg[1], (500.0 - leg[0].at.x) / (leg[1].at.x - leg[0].at.x)).msl_m)
        .collect();
    assert_eq!(heights.len(), 2);
    assert!(heights.iter().all(|msl_m| (230.0..235.0).contains(msl_m)), "{heights:?}");
    assert!((100.0..115.0).contains(&flight.return_height_m));
    assert!(path.iter().any(|node| node.speed_m_s <= 6.0), "the slopes are too steep for 10 m/s");
    assert!(path.len() < 24);
}

#[test]
fn fixed_heights_through_a_ridge_are_refused_with_the_place() {
    let world = ridge().route_at(&[([0., 0.], 150., SeaLevel), ([1000., 0.], 150., SeaLevel)]);
    let problem = world.refusal();
    assert_eq!(problem.code, "below_clearance");
    assert!(problem.message.contains("m below the ground"), "{problem}");
    assert!(world.xy(problem.at.unwrap()).distance(Xy { x: 500.0, y: 0.0 }) < 5.0);
}

#[test]
fn each_height_is_measured_from_its_own_reference() {
    let slope = || World::new().over(|at| Some(500.0 + at.x / 10.0));
    let world =
        slope().route_at(&[([200., 0.], 45., Home), ([200., 100.], 40., Ground), ([200., 200.], 600., SeaLevel)]);
    let heights: Vec<f64> = world.plan().sorties[0].task.route.iter().map(|point| point.msl_m.round()).collect();
    assert_eq!(heights, [545.0, 560.0, 600.0]);
    assert_eq!(
        slope().route_at(&[([200., 0.], 40., SeaLevel), ([300., 0.], 600., SeaLevel)]).refusal().code,
        "below_clearance"
    );
}

#[test]
fn unknown_ground_is_never_zero() {
    let route = |world: World| world.route(&[[0., 0.], [600., 0.], [600., 600.]]);
    let void = route(World::new().over(|at| ((at.x - 300.0).abs() > 30.0).then_some(10.0)));
    let problem = void.refusal();
    assert_eq!(problem.code, "terrain_unknown");
    assert!((void.xy(problem.at.unwrap()).x - 300.0).abs() < 50.0);
    assert_eq!(route(World::new().over(|at| (at.y < 400.0).then_some(10.0))).refusal().code, "terrain_unknown");
    assert_eq!(route(World::new().over(|_| Some(f64::NAN))).refusal().code, "terrain_unknown");
    // Only the autopilot's own return would cross this void.
    let inside = Xy { x: 400.0, y: 150.0 };
    assert_eq!(
        route(World::new().over(move |at| (at.distance(inside) > 40.0).then_some(10.0))).refusal().code,
        "terrain_unknown"
    );
}

#[test]
fn work_at_either_limit_stays_within_it() {
    for altitude_m in [20.0, 120.0] {
        let plan = ridge().field(&rectangle([300., 50.], [700., 150.])).set(|s| s.altitude_m = altitude_m).plan();
        assert_eq!(plan.sorties.len(), 1);
    }
}

#[test]
fn a_return_over_high_ground_is_warned_of() {
    let world = World::new().over(|at| Some(at.x.max(0.0) * 0.3)).route(&[[100., 0.], [600., 0.]]);
    assert_eq!(warning_codes(&world.plan()), ["return_above_ceiling"]);
}

#[test]
fn a_task_carries_the_ground_for_other_pads_nearby() {
    let world = ridge().field(&rectangle([300., 50.], [700., 250.]));
    let posted = serde_json::to_string(&world.plan().sorties[0].task).unwrap();
    let task: Task = serde_json::from_str(&posted).unwrap();
    for pad in [[-400., 0.], [0., -400.], [450., -300.]] {
        world.judge_flight(&join(&task, 0.0, world.frame.to_lat_lon(pad), &[]).unwrap());
    }
    let far = join(&task, 0.0, world.frame.to_lat_lon([-3000., 0.]), &[]);
    assert!(matches!(far, Err(JoinError::Unsafe(problem)) if problem.code == "terrain_unknown"));
}

#[test]
fn heights_above_the_ellipsoid_go_through_the_geoid() {
    let world = World::at(LatLon { lat: 46.5, lon: 8.0 }).site([0., 0.]).over(|_| Some(2000.0));
    let plan = world.route_at(&[([50., 0.], 2110.68, Ellipsoid), ([150., 0.], 2110.68, Ellipsoid)]).plan();
    assert!(plan.sorties[0].task.route.iter().all(|point| (point.msl_m - 2060.0).abs() < 0.2));
}
