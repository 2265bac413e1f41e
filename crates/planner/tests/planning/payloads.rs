//! Cameras, sprayers, and what is done at waypoints.

use artex_airspace::{Xy, join};
use artex_mission::{
    Action, Flight, Geometry, Holes, Payload, Plan, Scan, Settings, Sortie, Spray, Stance, Survey, Waypoint, cameras,
};

use crate::judge::warning_codes;
use crate::world::{World, rectangle};

const FACE: Action = Action::Face { heading_deg: 45.0 };
const TILT: Action = Action::Gimbal { pitch_deg: -30.0, yaw_deg: 0.0 };

fn spraying(buffer_m: f64) -> impl Fn(&mut Settings) {
    move |s| {
        s.payload = Payload::Spray(Spray { swath_m: 5.0, litres_per_ha: 20.0, buffer_m });
        (s.altitude_m, s.speed_m_s, s.fleet[0].profile.tank_l) = (3.0, 6.0, 30.0);
    }
}

/// Gives a vertex of the last shape a speed and actions of its own.
fn with_waypoint(mut world: World, index: usize, speed_m_s: Option<f64>, actions: &[Action]) -> World {
    let Geometry::Line { vertices } = &mut world.mission.features.last_mut().expect("a shape").geometry else {
        panic!()
    };
    vertices[index].waypoint = Some(Box::new(Waypoint { speed_m_s, actions: actions.to_vec() }));
    world
}

fn stance_on_first_work_leg(flight: &Flight) -> Stance {
    let end = flight.points.iter().position(|point| point.at.work).expect("a work leg");
    Stance::default().after(flight.cues.iter().filter(|cue| cue.point < end).map(|cue| cue.action))
}

fn litres(plan: &Plan) -> Vec<f64> {
    plan.sorties.iter().map(|sortie| sortie.flight.litres()).collect()
}

#[test]
fn waypoints_keep_their_speeds_holds_and_actions() {
    let route = || World::new().route(&[[100., 0.], [300., 0.], [500., 0.]]);
    let world = with_waypoint(route(), 0, Some(4.0), &[Action::Photo]);
    let world = with_waypoint(world, 1, None, &[Action::Hold { seconds: 30.0 }, Action::Photo]);
    let flight = world.plan().sorties.remove(0).flight;
    let cues: Vec<_> = flight
        .cues
        .iter()
        .map(|cue| (world.xy(flight.points[cue.point].at.position()).x.round(), cue.action))
        .collect();
    assert_eq!(cues, [(100.0, Action::Photo), (300.0, Action::Hold { seconds: 30.0 }), (300.0, Action::Photo)]);
    let speeds: Vec<f64> = flight.points.iter().filter(|point| point.at.work).map(|point| point.at.speed_m_s).collect();
    assert_eq!((speeds, flight.photos()), (vec![4.0, 10.0], 2));
    assert!((60.0..68.0).contains(&(flight.duration_s() - route().plan().duration_s())));

    for wrong in [Action::Hold { seconds: -1.0 }, Action::Face { heading_deg: f64::NAN }] {
        assert!(with_waypoint(route(), 1, None, &[wrong]).refusal().message.contains("vertex 2"));
    }
    assert_eq!(with_waypoint(route(), 1, Some(25.0), &[]).refusal().code, "bad_setting");
}

#[test]
fn every_sortie_and_remainder_puts_nose_gimbal_and_video_back() {
    let zigzag: Vec<_> = (0..30).map(|step| [f64::from(step) * 20.0, f64::from(step % 2) * 200.0 + 50.0]).collect();
    let world = with_waypoint(World::new().route(&zigzag), 0, None, &[FACE, TILT, Action::StartVideo]);
    let world = (1..30).fold(world, |world, index| with_waypoint(world, index, None, &[Action::Photo]));
    for aircraft in [1, 2] {
        let mut world = World { frame: world.frame, mission: world.mission.clone(), hills: None };
        world = world.set(|s| (s.fleet[0].count, s.fleet[0].profile.endurance_s) = (aircraft, 400.0));
        let plan = world.plan();
        assert!(plan.sorties.len() > 2);
        assert_eq!(plan.sorties.iter().map(|sortie| sortie.flight.photos()).sum::<u32>(), 29);
        for sortie in &plan.sorties {
            let remainder = join(&sortie.task, 75.0, sortie.task.pad, &[]).unwrap();
            for flight in [&sortie.flight, &remainder] {
                let expected = Stance { nose: Some(FACE), gimbal: Some(TILT), is_recording: true };
                assert_eq!(stance_on_first_work_leg(flight), expected);
                let at_the_end = Stance::default().after(flight.cues.iter().map(|cue| cue.action));
                assert_eq!((at_the_end.nose, at_the_end.is_recording), (None, false));
            }
        }
    }
}

#[test]
fn actions_count_against_the_autopilots_memory() {
    let line: Vec<_> = (0..40).map(|step| [50.0 + f64::from(step) * 10.0, 0.0]).collect();
    let world = World::new().route(&line).set(|s| s.fleet[0].profile.max_mission_items = 100);
    assert_eq!(world.plan().sorties.len(), 1);
    assert_eq!(
        (0..40).fold(world, |world, at| with_waypoint(world, at, None, &[Action::Photo])).plan().sorties.len(),
        2
    );
}

#[test]
fn a_resumed_line_goes_on_with_the_next_photo() {
    let world = World::new().route(&[[0., 0.], [1000., 0.]]).set(|s| s.payload = Payload::Photos { every_m: 20.0 });
    let sortie = world.plan().sorties.remove(0);
    let rest = join(&sortie.task, 430.0, sortie.task.pad, &[]).unwrap();
    assert_eq!((sortie.flight.photos(), rest.photos()), (51, 29));
    assert!(
        (world.work_legs(&Plan { sorties: vec![Sortie { flight: rest, ..sortie }], warnings: vec![] })[0][0].x - 440.0)
            .abs()
            < 0.01
    );
}

#[test]
fn a_survey_takes_its_height_and_spacing_from_the_camera() {
    let camera = cameras().into_iter().find(|camera| camera.name == "DJI Phantom 4 RTK").unwrap();
    let survey =
        Survey { camera, front_overlap_percent: 80.0, side_overlap_percent: 70.0, ground_resolution_cm: Some(2.7412) };
    let world = World::new().scan(&rectangle([0., 0.], [179., 300.]), &[], Some(0.0));
    let world = world.set(|s| s.payload = Payload::Survey(survey));
    let plan = world.plan();
    assert_eq!(world.work_legs(&plan).iter().filter(|[a, b]| a.distance(*b) > 200.0).count(), 4);
    assert!(plan.sorties[0].task.route.iter().all(|point| (point.msl_m - 100.0).abs() < 0.01));
    let down = Action::Gimbal { pitch_deg: -90.0, yaw_deg: 0.0 };
    assert_eq!(stance_on_first_work_leg(&plan.sorties[0].flight).gimbal, Some(down));
}

#[test]
fn four_hectares_take_three_tanks() {
    let world = World::new().field(&rectangle([50., 50.], [250., 250.])).set(spraying(0.0));
    let plan = world.plan();
    let loads = litres(&plan);
    assert!(loads.len() == 3 && loads.iter().all(|litres| *litres <= 30.001), "{loads:?}");
    assert!((loads.iter().sum::<f64>() - 80.0).abs() < 0.05);
    assert!((world.mission.settings.figures().flow_l_min.unwrap() - 3.6).abs() < 1e-9);
    for sortie in &plan.sorties {
        assert!(!sortie.task.repeatable && sortie.task.transit_height_m == 20.0);
        assert!(sortie.flight.points.iter().all(|point| !point.at.work || point.at.msl_m == 3.0));
    }
}

#[test]
fn a_buffer_stays_dry_and_the_way_between_fields_is_high() {
    let world = World::new().field(&rectangle([50., 50.], [150., 150.])).field(&rectangle([400., 50.], [450., 100.]));
    let world = world.set(spraying(5.0));
    let plan = world.plan();
    assert!((litres(&plan).iter().sum::<f64>() - (0.81 + 0.16) * 20.0).abs() < 0.05, "{:?}", litres(&plan));
    let path = world.nodes(&plan.sorties[0].flight);
    let between = path.windows(2).filter(|leg| (leg[0].at.x < 300.0) != (leg[1].at.x < 300.0));
    assert!(between.flatten().all(|node| node.msl_m >= 20.0));
    assert_eq!(World::new().field(&rectangle([50., 50.], [64., 64.])).set(spraying(5.0)).refusal().code, "too_narrow");
}

#[test]
fn a_hole_is_flown_around_when_it_is_an_obstacle_or_the_work_is_low() {
    let hole = rectangle([80., 80.], [120., 120.]);
    for (holes, altitude_m, is_avoided) in
        [(Some(Holes::Obstacle), 60.0, true), (None, 25.0, true), (None, 60.0, false), (Some(Holes::Skip), 25.0, false)]
    {
        let scan = Scan { direction_deg: Some(0.0), holes, ..Scan::default() };
        let world = World::new().scan_with(scan, &rectangle([0., 0.], [200., 200.]), std::slice::from_ref(&hole));
        let world = world.set(|s| (s.altitude_m, s.limits.zone_margin_m) = (altitude_m, 0.0));
        let plan = world.plan();
        assert_eq!(world.work_legs(&plan).len(), 12);
        assert!((world.work_m(&plan) - 1920.0).abs() < 0.5);
        let diagonals = [[[80., 80.], [120., 120.]], [[80., 120.], [120., 80.]]].map(|d| d.map(|[x, y]| Xy { x, y }));
        let path = world.nodes(&plan.sorties[0].flight);
        let crosses =
            path.windows(2).any(|leg| diagonals.iter().any(|d| Xy::crossing([leg[0].at, leg[1].at], *d).is_some()));
        assert_eq!((crosses, plan.sorties[0].task.zones.len()), (!is_avoided, usize::from(is_avoided)));
    }
}

#[test]
fn low_work_over_coarse_ground_is_for_rehearsal_only() {
    let field = || World::new().field(&rectangle([50., 50.], [100., 100.]));
    assert_eq!(field().set(spraying(0.0)).plan().live_problem(), None);
    assert_eq!(field().over(|_| Some(200.0)).plan().live_problem(), None);
    let plan = field().set(spraying(0.0)).over(|_| Some(200.0)).plan();
    assert_eq!(warning_codes(&plan), [Plan::TERRAIN_TOO_COARSE]);
    assert!(plan.live_problem().unwrap().at.is_some());
}

#[test]
fn a_spraying_fleet_is_low_only_over_its_fields() {
    let [west, east] = [[50., 150.], [154., 254.]].map(|[from, to]| rectangle([from, 50.], [to, 110.]));
    for turn_radius_m in [0.0, 15.0] {
        let world = World::new().scan(&west, &[], Some(90.0)).scan(&east, &[], Some(90.0)).set(spraying(0.0));
        let world = world.set(|s| (s.fleet[0].count, s.fleet[0].profile.turn_radius_m) = (2, turn_radius_m));
        for path in world.plan().sorties.iter().map(|sortie| world.nodes(&sortie.flight)) {
            for leg in path[1..path.len() - 1].windows(2).filter(|leg| leg[0].msl_m.min(leg[1].msl_m) < 19.0) {
                assert_eq!(leg[0].at.x < 152.0, leg[1].at.x < 152.0, "{leg:?}");
                assert!((44.0..260.0).contains(&leg[0].at.x), "{leg:?}");
            }
        }
    }
}

#[test]
fn a_turn_with_no_room_beside_a_hole_is_made_in_a_hover() {
    let field =
        || World::new().scan(&rectangle([50., 50.], [200., 200.]), &[rectangle([110., 110.], [140., 140.])], None);
    assert!(!field().set(spraying(0.0)).set(|s| s.fleet[0].profile.turn_radius_m = 2.0).plan().sorties.is_empty());
    assert!(!field().set(|s| (s.altitude_m, s.fleet[0].profile.turn_radius_m) = (30.0, 8.0)).plan().sorties.is_empty());
}
