//! Joining tasks and checking flights, written in metres around one place.

use artex_airspace::{JoinError, Node, Occupied, Traffic, Xy, arrival_times, join, return_warnings, validate};
use artex_mission::{
    AircraftProfile, Flight, Geometry, LatLon, Limits, LocalFrame, PathPoint, Polygon, Task, TaskType, TerrainExtract,
    TerrainGrid,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ORIGIN: LatLon = LatLon { lat: 47.0, lon: 8.0 };

fn at(metres: [f64; 2]) -> LatLon {
    LocalFrame::new(ORIGIN).to_lat_lon(metres)
}

fn xy(position: LatLon) -> Xy {
    Xy::of(&LocalFrame::new(ORIGIN), position)
}

fn node([x, y, msl_m]: [f64; 3]) -> Node {
    Node { at: Xy { x, y }, msl_m, speed_m_s: 10.0, work: false, marks: Default::default() }
}

fn square(centre: [f64; 2], half: f64) -> Geometry {
    let corner = |[x, y]: [f64; 2]| at([centre[0] + x * half, centre[1] + y * half]).into();
    Geometry::Polygon(Polygon {
        outer: [[-1., -1.], [1., -1.], [1., 1.], [-1., 1.]].map(corner).into(),
        holes: Vec::new(),
    })
}

/// Work at 60 m over flat ground, reached at the same height.
fn task(pad: [f64; 2], route: &[[f64; 2]]) -> Task {
    let point = |(index, &metres): (usize, &[f64; 2])| PathPoint {
        lat: at(metres).lat,
        lon: at(metres).lon,
        msl_m: 60.0,
        speed_m_s: 10.0,
        work: index > 0,
    };
    Task {
        task_type: TaskType::Waypoint,
        route: route.iter().enumerate().map(point).collect(),
        pad: at(pad),
        transit_height_m: 60.0,
        transit_speed_m_s: 10.0,
        zones: Vec::new(),
        fences: Vec::new(),
        obstacles: Vec::new(),
        work_clearance_m: 20.0,
        terrain: TerrainExtract::Flat,
        profile: AircraftProfile::default(),
        limits: Limits::default(),
        wind: Default::default(),
        equipment: Default::default(),
        cues: Vec::new(),
        needs: Default::default(),
        repeatable: true,
    }
}

/// The same task over a level plateau of 500 m that is known from elevation data.
fn on_plateau(mut task: Task) -> Task {
    let (south_west, samples) = (at([-3000., -3000.]), vec![Some(500.0); 100 * 100]);
    task.terrain =
        TerrainExtract::Grid(TerrainGrid { south_west, lat_step: 1e-3, lon_step: 1e-3, columns: 100, samples });
    task.route.iter_mut().for_each(|point| point.msl_m += 500.0);
    task
}

fn alone(task: &Task) -> Flight {
    join(task, 0.0, task.pad, &[]).expect("a flight")
}

fn airborne(task: &Task, next_point: usize) -> Traffic {
    Traffic { flight: alone(task), next_point }
}

fn refusal(task: &Task, from_m: f64, pad: LatLon) -> &'static str {
    match join(task, from_m, pad, &[]) {
        Err(JoinError::Unsafe(problem)) => problem.code,
        other => panic!("{other:?}"),
    }
}

fn eastward() -> Task {
    task([0., 0.], &[[300., 0.], [1300., 0.]])
}

#[test]
fn a_remainder_begins_in_the_middle_of_its_leg() {
    let task = eastward();
    let flight = join(&task, 430.0, at([0., 50.]), &[]).unwrap();
    let first_work = flight.points.iter().position(|point| point.at.work).unwrap();
    assert!(xy(flight.points[first_work - 1].at.position()).distance(Xy { x: 730.0, y: 0.0 }) < 0.01);
    assert_eq!(flight.points[first_work].at, task.route[1]);
    let progress: Vec<f64> = flight.points.iter().map(|point| point.route_m).collect();
    let length_m = task.route_length_m();
    assert_eq!(progress, [430.0, 430.0, 430.0, length_m, length_m, length_m]);
}

#[test]
fn a_transit_that_meets_traffic_takes_another_height() {
    let across = task([150., -200.], &[[150., -100.], [150., 200.]]);
    let flight = join(&eastward(), 0.0, ORIGIN, &[airborne(&across, 0)]).unwrap();
    assert!((flight.points[1].at.msl_m - 60.0).abs() >= 15.0);
}

#[test]
fn a_transit_goes_around_a_climb_that_it_cannot_pass_over() {
    let climbing = Task { transit_height_m: 120.0, ..task([150., 0.], &[[150., 300.], [150., 400.]]) };
    let flight = join(&eastward(), 0.0, ORIGIN, &[airborne(&climbing, 0)]).unwrap();
    for leg in flight.points.windows(2) {
        let column = Xy { x: 150.0, y: 0.0 };
        assert!(column.distance(column.nearest_on([0, 1].map(|end| xy(leg[end].at.position())))) > 14.99);
    }
}

#[test]
fn work_is_blocked_until_the_traffic_has_passed_it() {
    let crossing = task([800., 400.], &[[800., 100.], [800., -100.], [1500., -100.], [1500., 400.]]);
    let elsewhere = airborne(&task([0., 900.], &[[100., 900.]]), 0);
    let attempt = |next_point| join(&eastward(), 0.0, ORIGIN, &[elsewhere.clone(), airborne(&crossing, next_point)]);
    for next_point in 0..=3 {
        assert_eq!(attempt(next_point), Err(JoinError::Blocked { by: vec![1] }));
    }
    for next_point in [4, 7, usize::MAX] {
        assert_eq!(attempt(next_point), Ok(alone(&eastward())));
    }
}

#[test]
fn a_pad_too_near_an_airborne_aircrafts_is_blocked() {
    let neighbour = airborne(&task([0., 10.], &[[0., 300.]]), 2);
    assert_eq!(join(&eastward(), 0.0, ORIGIN, &[neighbour]), Err(JoinError::Blocked { by: vec![0] }));
}

#[test]
fn traffic_on_the_far_side_of_the_globe_is_not_in_the_way() {
    let mut far = airborne(&eastward(), 0);
    // Where the vertical at the origin comes out of the globe again.
    far.flight.points.iter_mut().for_each(|point| (point.at.lat, point.at.lon) = (-47.383_7, point.at.lon - 180.0));
    assert_eq!(join(&eastward(), 0.0, ORIGIN, &[far]), Ok(alone(&eastward())));
}

#[test]
fn jobs_with_and_without_elevation_data_see_each_other() {
    let crossing = task([800., 400.], &[[800., 100.], [800., -100.]]);
    for (own, other) in [(eastward(), on_plateau(crossing.clone())), (on_plateau(eastward()), crossing)] {
        assert_eq!(join(&own, 0.0, ORIGIN, &[airborne(&other, 0)]), Err(JoinError::Blocked { by: vec![0] }));
    }
}

#[test]
fn what_cannot_be_flown_is_unsafe() {
    let task = eastward();
    for from_m in [-1.0, 1001.0, f64::NAN] {
        assert_eq!(refusal(&task, from_m, ORIGIN), "bad_breakpoint");
    }
    assert_eq!(refusal(&Task { route: Vec::new(), ..eastward() }, 0.0, ORIGIN), "bad_breakpoint");
    assert_eq!(refusal(&task, 0.0, LatLon { lat: f64::NAN, lon: 0.0 }), "bad_position");
    assert_eq!(refusal(&task, 0.0, LatLon { lat: -47.0, lon: -172.0 }), "out_of_range");
    assert_eq!(refusal(&Task { transit_speed_m_s: 0.0, ..eastward() }, 0.0, ORIGIN), "bad_setting");
    assert_eq!(refusal(&Task { zones: vec![square([0., 0.], 100.0)], ..eastward() }, 0.0, ORIGIN), "pad_in_zone");
    assert_eq!(refusal(&Task { zones: vec![square([800., 0.], 50.0)], ..eastward() }, 0.0, ORIGIN), "in_zone");
}

#[test]
fn the_validator_looks_at_legs_and_not_only_at_points() {
    let (task, flight) = (eastward(), alone(&eastward()));
    let code = |change: fn(&mut Task, &mut Flight)| {
        let (mut task, mut flight) = (task.clone(), flight.clone());
        change(&mut task, &mut flight);
        validate(&task, &flight).err().map(|problem| problem.code)
    };
    assert_eq!(code(|_, _| ()), None);
    assert_eq!(code(|task, _| task.zones = vec![square([800., 61.], 50.0)]), None);
    assert_eq!(code(|task, _| task.zones = vec![square([800., 59.], 50.0)]), Some("in_zone"));
    assert_eq!(code(|task, _| task.zones = vec![square([800., 0.], 5000.0)]), Some("in_zone"));
    assert_eq!(code(|task, _| task.fences = vec![square([0., 0.], 1305.0)]), Some("outside_fence"));
    assert_eq!(code(|task, _| task.fences = vec![square([0., 900.], 100.0)]), Some("outside_fence"));
    assert_eq!(code(|task, _| task.limits.ceiling_m = 59.0), Some("above_ceiling"));
    assert_eq!(code(|task, _| task.limits.clearance_m = 61.0), Some("below_clearance"));
    assert_eq!(code(|task, _| task.profile.climb_m_s = 2.0), Some("too_fast"));
    assert_eq!(code(|task, _| task.profile.max_mission_items = 10), Some("too_many_items"));
    assert_eq!(code(|_, flight| flight.points.truncate(5)), Some("bad_flight"));
    assert_eq!(code(|_, flight| flight.points[3].at.msl_m = f64::NAN), Some("bad_flight"));
}

#[test]
fn a_return_across_a_zone_is_warned_of() {
    let around =
        |zone| Task { zones: vec![square(zone, 50.0)], ..task([0., 0.], &[[0., 400.], [400., 400.], [400., 0.]]) };
    let codes =
        |task: Task| return_warnings(&task, &alone(&task)).iter().map(|warning| warning.code).collect::<Vec<_>>();
    assert_eq!(codes(around([200., 200.])), ["return_crosses_zone"]);
    assert!(codes(around([600., 200.])).is_empty());
}

#[test]
fn times_allow_for_acceleration_corners_and_climbing() {
    let seconds = |points: &[[f64; 3]]| {
        let path: Vec<Node> = points.iter().copied().map(node).collect();
        (arrival_times(&path, &AircraftProfile::default())[path.len() - 1] * 100.0).round() / 100.0
    };
    assert_eq!(seconds(&[[0., 0., 0.], [200., 0., 0.]]), 24.0);
    assert_eq!(seconds(&[[0., 0., 0.], [1., 0., 0.], [200., 0., 0.]]), 24.0);
    assert_eq!(seconds(&[[0., 0., 0.], [10., 0., 0.]]), 4.0);
    assert_eq!(seconds(&[[0., 0., 0.], [100., 0., 0.], [0., 0., 0.]]), 28.0);
    assert_eq!(seconds(&[[0., 0., 0.], [0., 0., 60.], [0., 0., 0.]]), 21.2 + 25.0);
    assert!((24.5..27.0).contains(&seconds(&[[0., 0., 0.], [100., 0., 0.], [180., 60., 0.]])));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Coordinates on a coarse lattice make parallel, vertical and empty legs common.
    #[test]
    fn conflicts_agree_with_brute_force(ends in prop::array::uniform4(prop::array::uniform3(-2..=2))) {
        let [a, b, c, d] = ends.map(|end| node(end.map(|steps: i32| f64::from(steps) * 20.0)));
        let spread = |from: Node, to: Node| (0..=80).map(move |step| from.towards(&to, f64::from(step) / 80.0));
        let pairs = spread(a, b).flat_map(|p| spread(c, d).map(move |q| p.at.distance(q.at).hypot(p.msl_m - q.msl_m)));
        let closest_m = pairs.fold(f64::MAX, f64::min);
        let occupied = Occupied::along(&[a, b]);
        prop_assert!(occupied.conflicts(&[c, d], closest_m + 0.1));
        prop_assert!(closest_m < 2.0 || !occupied.conflicts(&[c, d], closest_m - 1.0));
    }
}
