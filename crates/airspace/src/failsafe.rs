//! The autopilot's own return: a climb, then a straight line to the pad.

use std::f64::consts::{PI, TAU};

use artex_mission::{Flight, LocalFrame, Problem, Task, Terrain};

use crate::heights::elevation_m;
use crate::plane::Line;
use crate::{Airspace, Node, Obstacles, Structures, Xy};

/// The ends of straight lines from the pad that sweep everything between it and `path`, at most
/// `step_m` apart.
fn furthest_points(path: &[Node], step_m: f64) -> Vec<Xy> {
    let pad = path[0].at;
    let reach = path.iter().map(|node| node.at.distance(pad)).fold(step_m, f64::max);
    let mut furthest: Vec<Option<Xy>> = vec![None; (TAU * reach / step_m).ceil() as usize];
    let sectors = furthest.len();
    for leg in path.windows(2) {
        let steps = (leg[0].at.distance(leg[1].at) / step_m).ceil().max(1.0);
        for step in 1..=steps as usize {
            let at = leg[0].at.towards(leg[1].at, step as f64 / steps);
            let known = &mut furthest[(((at - pad).angle() + PI) / TAU * sectors as f64) as usize % sectors];
            if known.is_none_or(|known| known.distance(pad) < at.distance(pad)) {
                *known = Some(at);
            }
        }
    }
    furthest.into_iter().flatten().collect()
}

/// The height above the pad at which a straight return from anywhere on `path` keeps the clearance,
/// and the margin above obstacles. It is never below the task's transit height.
pub(crate) fn return_height_m(space: &Airspace, task: &Task, path: &[Node]) -> Result<f64, Problem> {
    const MOST_STEPS: f64 = 300.0;
    let (pad, resolution) = (path[0], space.ground.resolution_m());
    let structures = Structures::new(&space.frame, &task.obstacles, space.limits.zone_margin_m);
    if resolution.is_none() && structures.is_empty() {
        return Ok(task.transit_height_m);
    }
    let reach = path.iter().map(|node| node.at.distance(pad.at)).fold(0.0, f64::max);
    let step_m = resolution.unwrap_or(5.0).max(reach / MOST_STEPS).max(1.0);
    let mut least_msl_m = pad.msl_m;
    for end in furthest_points(path, step_m) {
        let (mut highest, mut before) = (pad.msl_m, pad.msl_m);
        if resolution.is_some() {
            let (line, steps) = (Line::new(&space.frame, pad.at, end), (pad.at.distance(end) / step_m).ceil().max(1.0));
            for step in 1..=steps as usize {
                let ground = elevation_m(space.ground, line.position(step as f64 / steps))?;
                // The slope may go on rising between soundings.
                highest = highest.max(ground + (ground - before).abs());
                before = ground;
            }
            least_msl_m = least_msl_m.max(highest + space.limits.clearance_m + step_m / 4.0);
        }
        least_msl_m = least_msl_m.max(structures.floor_m([pad.at, end], step_m, highest));
    }
    Ok((least_msl_m - pad.msl_m).ceil().max(task.transit_height_m))
}

/// What the operator should know about the autopilot's own return from `flight`.
pub fn return_warnings(task: &Task, flight: &Flight) -> Vec<Problem> {
    let Some(pad) = flight.points.first().map(|point| point.at) else { return Vec::new() };
    let frame = LocalFrame::new(pad.position());
    let path: Vec<Node> = flight.points.iter().map(|point| Node::of(&frame, &point.at)).collect();
    let obstacles = Obstacles::new(&frame, &task.zones, &task.fences, task.limits.zone_margin_m);
    let mut warnings = Vec::new();

    let ends = if obstacles.is_empty() { Vec::new() } else { furthest_points(&path, 5.0) };
    if let Some((at, is_fence)) = ends.into_iter().find_map(|end| obstacles.breach([end, path[0].at])) {
        let what = if is_fence { "leave the fence or its margin" } else { "cross a no-fly zone or its margin" };
        let message =
            format!("If the autopilot returns by itself, as on a low battery, its straight line home may {what}.");
        warnings.push(Problem::warning("return_crosses_zone", message).at(at.position(&frame)));
    }

    let grounds =
        flight.points.iter().filter_map(|point| Some((task.terrain.elevation_m(point.at.position())?, point)));
    if let Some((ground_m, point)) = grounds.min_by(|a, b| a.0.total_cmp(&b.0)) {
        let height_m = pad.msl_m + flight.return_height_m - ground_m;
        if height_m > task.limits.ceiling_m + 0.5 {
            let message = format!(
                "If the autopilot returns by itself, it climbs to {:.0} m above the pad to clear terrain and obstacles. \
                 That is {height_m:.0} m above the ground here, over the ceiling of {} m.",
                flight.return_height_m, task.limits.ceiling_m
            );
            warnings.push(Problem::warning("return_above_ceiling", message).at(point.at.position()));
        }
    }
    warnings
}
