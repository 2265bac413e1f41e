//! What must hold of the simulators' own tracks, and of the event log.

use std::collections::HashMap;

use artex_board::{LogEntry, LogKind};
use artex_mission::{LocalFrame, Track, TrackPoint};

use super::fleet::HOME;

/// The mission's 15 m, less what an aircraft strays from a corner.
pub const LEAST_SEPARATION_M: f64 = 13.0;
/// A fraction of the 20 m between lines.
const ON_LEG_M: f64 = 3.0;

type Point = [f64; 3];

fn metres(point: &TrackPoint) -> Point {
    let [east, north] = LocalFrame::new(HOME).to_metres(artex_mission::LatLon { lat: point.lat, lon: point.lon });
    [east, north, point.msl_m]
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

fn dot([a, b]: [Point; 2], [c, d]: [Point; 2]) -> f64 {
    (0..3).map(|axis| (b[axis] - a[axis]) * (d[axis] - c[axis])).sum()
}

fn distance(a: Point, b: Point) -> f64 {
    dot([a, b], [a, b]).sqrt()
}

fn work_legs(points: &[TrackPoint]) -> impl Iterator<Item = [Point; 2]> {
    points.windows(2).filter(|leg| leg[1].work).map(|leg| [metres(&leg[0]), metres(&leg[1])])
}

/// Every 5 m of every planned work leg was flown with the camera on.
pub fn every_leg_is_flown(planned: &[Track], flown: &[Vec<TrackPoint>]) {
    let flown: Vec<[Point; 2]> = flown.iter().flat_map(|track| work_legs(track)).collect();
    let planned: Vec<[Point; 2]> = planned.iter().flat_map(|track| work_legs(&track.points)).collect();
    assert!(!planned.is_empty());
    for [start, end] in planned {
        let steps = (distance(start, end) / 5.0).ceil();
        for place in (0..steps as u32).map(|step| between(start, end, (f64::from(step) + 0.5) / steps)) {
            let is_on = |&[a, b]: &[Point; 2]| {
                let share = dot([a, place], [a, b]) / dot([a, b], [a, b]).max(1e-9);
                distance(place, between(a, b, share.clamp(0.0, 1.0))) <= ON_LEG_M
            };
            assert!(flown.iter().any(is_on), "{place:.0?} of the leg from {start:.0?} to {end:.0?} was never flown");
        }
    }
}

/// Between any two airborne aircraft.
pub fn closest_approach_m(flown: &[Vec<TrackPoint>]) -> f64 {
    together(flown).map(|[(a, _), (b, _)]| distance(a, b)).fold(f64::INFINITY, f64::min)
}

/// No two aircraft are at work on the same planned leg at the same moment.
pub fn no_leg_is_shared(planned: &[Track], flown: &[Vec<TrackPoint>]) {
    let legs: Vec<[Point; 2]> = planned.iter().flat_map(|track| work_legs(&track.points)).collect();
    let is_inside = |place: Point, [a, b]: [Point; 2]| {
        let share = dot([a, place], [a, b]) / dot([a, b], [a, b]).max(1e-9);
        (0.0..=1.0).contains(&share) && distance(place, between(a, b, share)) <= ON_LEG_M
    };
    for [(a, _), (b, _)] in together(flown).filter(|[(_, a_works), (_, b_works)]| *a_works && *b_works) {
        assert!(!legs.iter().any(|&leg| is_inside(a, leg) && is_inside(b, leg)), "two aircraft at {a:.0?} and {b:.0?}");
    }
}

/// At each point of each track, where every other airborne aircraft was then, and whether each was at work.
fn together(flown: &[Vec<TrackPoint>]) -> impl Iterator<Item = [(Point, bool); 2]> {
    let at = |track: &[TrackPoint], time_s: f64| {
        let next = track.partition_point(|point| point.time_s < time_s);
        let (from, to) = (track.get(next.checked_sub(1)?)?, track.get(next)?);
        let place = between(metres(from), metres(to), (time_s - from.time_s) / (to.time_s - from.time_s));
        // A gap in a track is time on the ground.
        (to.time_s - from.time_s < 3.0 && place[2] > 1.0).then_some((place, to.work))
    };
    flown.iter().enumerate().flat_map(move |(own, track)| {
        track.iter().filter(|point| point.msl_m > 1.0).flat_map(move |point| {
            let others = flown.iter().enumerate().filter(move |(other, _)| *other != own);
            others.filter_map(move |(_, other)| Some([(metres(point), point.work), at(other, point.time_s)?]))
        })
    })
}

/// A task changes only from the state that it is in, and only under the worker that holds it.
pub fn only_holders_end_tasks(events: &[LogEntry]) {
    let mut last: HashMap<Option<i64>, &LogEntry> = HashMap::new();
    for event in events.iter().filter(|event| event.kind == LogKind::Task) {
        let Some(before) = last.insert(event.task_id, event) else { continue };
        assert_eq!(event.previous.as_ref(), Some(&before.state), "{before:?} {event:?}");
        assert!(before.state == "pending" || before.state == "assigned" && before.worker_id == event.worker_id);
    }
    assert!(!last.is_empty());
}
