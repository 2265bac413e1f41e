//! Routes in chunks, and new flights for an aircraft in the air.

use artex_airspace::{Aloft, JoinError, Node, Onward, Traffic, Xy, go_to, join_aloft, way_home};
use artex_mission::{Action, Stance, Task, Terrain, Waypoint};
use artex_planner::Chunker;

use crate::judge::closest_m;
use crate::world::{Metres, World, rectangle};

fn hills() -> World {
    let world = World::new().over(|at| Some(300.0 + 20.0 * (at.x / 150.0).sin() * (at.y / 110.0).cos()));
    world.zone(&rectangle([250., -80.], [350., 80.]))
}

fn flown(world: &World, onward: &Onward) -> Vec<Node> {
    world.judge_flight(&onward.flight);
    world.nodes(&onward.flight).split_off(onward.start_point)
}

fn aloft(world: &World, at @ [x, y]: Metres, height_m: f64) -> Aloft {
    Aloft { at: world.frame.to_lat_lon(at), msl_m: world.ground_m(Xy { x, y }) + height_m, route_m: 0.0 }
}

#[test]
fn chunks_of_an_endless_route_meet_exactly_and_are_joined_in_the_air() {
    let world = hills();
    let terrain = world.hills.as_ref().map(|hills| hills as &dyn Terrain);
    let mut endless = (0..).map(|step| {
        let at = Xy::heading(f64::from(step) / 10.0) * 500.0;
        let mut vertex = world.vertices(&[[at.x, at.y]]).remove(0);
        vertex.waypoint =
            (step == 2).then(|| Box::new(Waypoint { speed_m_s: None, actions: vec![Action::StartVideo] }));
        vertex
    });
    let mut chunker = Chunker::new(&world.mission, 10).unwrap();
    let mut before: Task = chunker.next(&mut endless, terrain).unwrap().sorties.remove(0).task;
    for _ in 0..5 {
        assert_eq!(chunker.next(&mut std::iter::empty(), terrain).unwrap().sorties, []);
        let refused = chunker.next(&mut world.vertices(&[[300., 0.]]).into_iter(), terrain);
        assert_eq!(refused.unwrap_err()[0].code, "in_zone");

        let task = chunker.next(&mut endless, terrain).unwrap().sorties.remove(0).task;
        let end = before.route[before.route.len() - 1];
        assert_eq!((task.route[0].position(), task.route[0].msl_m), (end.position(), end.msl_m));
        assert!((task.route_length_m() - 499.8).abs() < 0.1);
        let onward =
            join_aloft(&task, Aloft { at: end.position(), msl_m: end.msl_m, route_m: 0.0 }, task.pad, &[]).unwrap();
        assert!(flown(&world, &onward)[1].work && onward.start_point == onward.goal_point);
        let cues = onward.flight.cues.iter().filter(|cue| cue.point == onward.start_point);
        assert!(Stance::default().after(cues.map(|cue| cue.action)).is_recording);
        before = task;
    }
    assert_eq!(Chunker::new(&world.mission, 0).unwrap_err().code, "bad_setting");
}

#[test]
fn the_way_home_and_to_a_place_keeps_every_limit() {
    let world = hills().route(&[[600., -100.], [600., 100.]]);
    let task = world.plan().sorties.remove(0).task;
    // At work, too low, too high, and just inside the zone's margin.
    for (at, height_m) in [([600., 0.], 60.0), ([600., 0.], 12.0), ([600., 0.], 130.0), ([359., 0.], 60.0)] {
        let here = aloft(&world, at, height_m);
        let home = flown(&world, &way_home(&task, here, task.pad, &[]).unwrap());
        assert!(home[0].at.distance(world.xy(here.at)) < 2.1 && home.iter().all(|node| !node.work));
        let there = go_to(&task, here, world.frame.to_lat_lon([100., 20.]), 40.0, task.pad, &[]).unwrap();
        let goal = flown(&world, &there)[there.goal_point - there.start_point];
        assert!(
            goal.at.distance(Xy { x: 100.0, y: 20.0 }) < 0.01
                && (goal.msl_m - world.ground_m(goal.at) - 40.0).abs() < 1.0
        );
    }
    let code = |result: Result<Onward, JoinError>| match result {
        Err(JoinError::Unsafe(problem)) => problem.code,
        other => panic!("{other:?}"),
    };
    let (inside, outside) = (aloft(&world, [300., 0.], 60.0), aloft(&world, [600., 0.], 60.0));
    assert_eq!(code(way_home(&task, inside, task.pad, &[])), "in_zone");
    assert_eq!(code(go_to(&task, outside, inside.at, 60.0, task.pad, &[])), "in_zone");
    assert_eq!(code(go_to(&task, outside, task.pad, 500.0, task.pad, &[])), "bad_setting");
}

#[test]
fn the_way_home_keeps_clear_of_traffic() {
    let world = World::new().route(&[[600., -100.], [600., 100.]]);
    let task = world.plan().sorties.remove(0).task;
    let other = World::at(crate::world::ORIGIN).site([300., -400.]).route(&[[300., -300.], [300., 300.]]);
    let flight = other.plan().sorties.remove(0).flight;
    let traffic = [Traffic { flight: flight.clone(), next_point: 0 }];
    let home = way_home(&task, aloft(&world, [600., 0.], 60.0), task.pad, &traffic).unwrap();
    assert!(closest_m(&flown(&world, &home), &world.nodes(&flight)) > 14.9);
}
