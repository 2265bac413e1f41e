//! The check that every flight passes before it is posted or flown.
//!
//! It reads only the finished points, and trusts nothing about how they were made.

use artex_mission::{Flight, Limits, LocalFrame, Problem, Task, Terrain};

use crate::heights::unknown_ground;
use crate::{Node, Obstacles, mission_items};

/// Rounding, and the curve of the ground between two soundings.
const TOLERANCE_M: f64 = 0.1;

/// Checks a flight's form, speeds, zones, fences, heights and size against its task.
/// Endurance is left to the caller, who knows the charge.
pub fn validate(task: &Task, flight: &Flight) -> Result<(), Problem> {
    let (frame, path) = laid_out(flight)?;
    let (profile, margin_m) = (&task.profile, task.limits.zone_margin_m);
    let obstacles = Obstacles::new(&frame, &task.zones, &task.fences, margin_m);
    for (number, (leg, points)) in (1..).zip(path.windows(2).zip(flight.points.windows(2))) {
        if let Some((at, is_fence)) = obstacles.breach([leg[0].at, leg[1].at]) {
            let (code, place) =
                if is_fence { ("outside_fence", "outside the fence") } else { ("in_zone", "in a no-fly zone") };
            let message = format!("Leg {number} is {place}, or within its margin of {margin_m} m.");
            return Err(Problem::blocking(code, message).at(at.position(&frame)));
        }
        let seconds = points[1].time_s - points[0].time_s + 1e-3;
        let (run, rise, speed) = (leg[0].at.distance(leg[1].at), leg[1].msl_m - leg[0].msl_m, leg[1].speed_m_s);
        let is_flyable = speed > 0.0
            && speed <= profile.top_speed_m_s
            && run <= speed * seconds * 1.001
            && (-profile.descent_m_s * seconds..=profile.climb_m_s * seconds).contains(&rise);
        if !is_flyable {
            let message = format!("Leg {number} is faster than the aircraft can fly, climb or descend.");
            return Err(Problem::blocking("too_fast", message).at(points[1].at.position()));
        }
    }
    let (items, most) = (mission_items(&path), profile.max_mission_items);
    if items > most as usize {
        let message = format!("The flight needs {items} mission items, and the autopilot holds {most}.");
        return Err(Problem::blocking("too_many_items", message).at(task.pad));
    }
    validate_heights(&frame, &path, &task.terrain, &task.limits)
}

/// Checks the clearance and the ceiling along every leg but take-off and landing, and names the
/// worst place on the first leg that breaks one.
pub fn validate_heights(
    frame: &LocalFrame,
    path: &[Node],
    ground: &dyn Terrain,
    limits: &Limits,
) -> Result<(), Problem> {
    let [_, airborne @ .., _] = path else { return Ok(()) };
    let step_m = ground.resolution_m().map_or(f64::INFINITY, |resolution| (resolution / 3.0).clamp(0.4, 4.0));
    for (number, leg) in (2..).zip(airborne.windows(2)) {
        let steps = (leg[0].at.distance(leg[1].at) / step_m).ceil().max(1.0);
        let mut worst = None;
        let mut worst_excess_m = TOLERANCE_M;
        for step in 0..=steps as usize {
            let node = leg[0].towards(&leg[1], step as f64 / steps);
            let at = node.at.position(frame);
            let ground_m = ground.elevation_m(at).filter(|metres| metres.is_finite());
            let height_m = node.msl_m - ground_m.ok_or_else(|| unknown_ground(at))?;
            let excess_m = (limits.clearance_m - height_m).max(height_m - limits.ceiling_m);
            if excess_m > worst_excess_m {
                (worst, worst_excess_m) = (Some((height_m, at)), excess_m);
            }
        }
        if let Some((height_m, at)) = worst {
            let place = format!(
                "Leg {number} is {:.1} m {} the ground",
                height_m.abs(),
                if height_m < 0.0 { "below" } else { "above" }
            );
            let problem = if height_m < limits.clearance_m {
                Problem::blocking("below_clearance", format!("{place}; the clearance is {} m.", limits.clearance_m))
            } else {
                Problem::blocking("above_ceiling", format!("{place}; the ceiling is {} m.", limits.ceiling_m))
            };
            return Err(problem.at(at));
        }
    }
    Ok(())
}

/// The flight around its pad, if it has the form of one.
fn laid_out(flight: &Flight) -> Result<(LocalFrame, Vec<Node>), Problem> {
    let malformed =
        || Problem::blocking("bad_flight", "The flight does not go straight up from a pad and straight down onto it.");
    let frame = LocalFrame::new(flight.points.first().ok_or_else(malformed)?.at.position());
    let path: Vec<Node> = flight.points.iter().map(|point| Node::of(&frame, &point.at)).collect();
    let [pad, up, .., over, down] = path[..] else { return Err(malformed()) };
    let is_well_formed = path.iter().all(|node| node.at.length().is_finite() && node.msl_m.is_finite())
        && [up, over, down].iter().all(|node| node.at.distance(pad.at) < TOLERANCE_M)
        && (down.msl_m - pad.msl_m).abs() < TOLERANCE_M;
    if is_well_formed { Ok((frame, path)) } else { Err(malformed()) }
}
