use std::time::Instant;

use artex_mission::{Flight, FlightPoint, LatLon, PathPoint};

use super::*;

fn at(east: f64, north: f64) -> LatLon {
    LocalFrame::new(LatLon { lat: 47.0, lon: 8.0 }).to_lat_lon([east, north])
}

/// Up, 100 m east, 400 m of work further east, home and down.
pub(crate) fn sortie() -> Sortie {
    let rows =
        [(0, 0, 0, 0), (0, 50, 20, 0), (100, 50, 30, 0), (500, 50, 70, 400), (0, 50, 120, 400), (0, 0, 140, 400)];
    let points = rows.map(|(east, msl, time, route)| {
        let LatLon { lat, lon } = at(f64::from(east), 0.0);
        let at = PathPoint { lat, lon, msl_m: f64::from(msl), speed_m_s: 10.0, work: east == 500 };
        FlightPoint { at, time_s: f64::from(time), route_m: f64::from(route) }
    });
    let flight = Flight { points: points.to_vec(), return_height_m: 50.0, ..Flight::default() };
    Sortie { attempt: 1, to_m: 400.0, flight, boot_s: 1000.0, ..Sortie::default() }
}

fn follower(restarted: bool) -> Follower {
    Follower::new(sortie(), Mark { under_way: restarted, ..Mark::default() }, &[], restarted)
}

fn flying(time_s: f64, east: f64, north: f64, mode: Mode) -> State {
    State {
        heard_at: Instant::now(),
        boot_s: 1000.0 + time_s,
        position: at(east, north),
        msl_m: 50.0,
        above_home_m: 50.0,
        heading_deg: 90.0,
        speed_m_s: 10.0,
        has_fix: true,
        battery_percent: Some(80.0),
        armed: true,
        on_ground: false,
        mode,
        item: None,
        mission_complete: false,
        ..State::default()
    }
}

fn landed(time_s: f64) -> State {
    State { armed: false, on_ground: true, ..flying(time_s, 0.0, 0.0, Mode::Mission) }
}

fn towards(point: usize) -> Place {
    Place { heading_for: Some(point), complete: false }
}

#[test]
fn a_return_mid_leg_counts_the_work_up_to_there() {
    let mut follower = follower(false);
    follower.observe(&flying(45.0, 250.0, 0.0, Mode::Mission), towards(3));
    follower.observe(&flying(50.0, 300.0, 0.0, Mode::Return), towards(3));
    follower.observe(&landed(120.0), towards(3));
    let outcome = follower.finish();
    assert!((outcome.flown_m - 150.0).abs() < 0.01, "{outcome:?}");
    assert!(outcome.certain && outcome.reason.unwrap().contains("returned"));
}

#[test]
fn the_last_mission_s_item_counts_for_nothing() {
    let mut follower = follower(false);
    follower.observe(&flying(2.0, 0.0, 0.0, Mode::Mission), Place { heading_for: Some(5), complete: true });
    assert_eq!(follower.mark, Mark::default());
}

#[test]
fn flying_beside_a_leg_is_not_its_work() {
    let mut follower = follower(false);
    follower.observe(&flying(60.0, 400.0, 40.0, Mode::Mission), towards(3));
    assert_eq!(follower.mark.flown_m, 0.0);
}

#[test]
fn after_a_restart_only_the_autopilot_s_word_completes_the_sortie() {
    let mut finished = follower(true);
    finished.observe(&landed(200.0), Place { heading_for: None, complete: true });
    assert_eq!(finished.finish().flown_m, 400.0);

    let mut unknown = follower(true);
    unknown.observe(&landed(200.0), Place::default());
    let outcome = unknown.finish();
    assert_eq!((outcome.flown_m, outcome.certain), (0.0, false));
}

#[test]
fn the_track_keeps_corners_and_their_work_flags() {
    let mut follower = follower(false);
    for (time_s, east, next) in [(29.0, 90.0, 2), (30.0, 100.0, 2), (30.0, 100.0, 3), (30.5, 105.0, 3)] {
        follower.observe(&flying(time_s, east, 0.0, Mode::Mission), towards(next));
    }
    follower.finish();
    let kept: Vec<_> = follower.take_points().iter().map(|point| (point.time_s, point.work)).collect();
    assert_eq!(kept, [(29.0, false), (30.0, false), (30.5, true)]);
}
