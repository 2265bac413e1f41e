//! Turning a task into a flight from where an aircraft really stands.

use artex_mission::{Flight, FlightPoint, LatLon, LocalFrame, PathPoint, Problem, Task};

use crate::avoid::Search;
use crate::failsafe::return_height_m;
use crate::{
    Airspace, MAX_RANGE_M, Node, Obstacles, Occupied, Traffic, Xy, check_aircraft, check_range, flight_times,
    rough_distance_m, round_trip, validate,
};

/// Why a task cannot be flown now.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum JoinError {
    /// Airborne aircraft are in the way: wait and try again.
    #[error("waiting for {} airborne aircraft to get clear", by.len())]
    Blocked {
        /// Indices into the traffic.
        by: Vec<usize>,
    },
    /// It cannot be flown from this pad at all.
    #[error(transparent)]
    Unsafe(#[from] Problem),
}

/// The checked flight from `pad` through the part of the task's route after `from_m`, and back.
///
/// The whole of it stays a separation from all that `traffic` may still occupy. It travels at the
/// task's transit height if that is clear, and otherwise at other heights or by a detour.
/// It may take longer than a battery lasts: the caller knows the charge.
pub fn join(task: &Task, from_m: f64, pad: LatLon, traffic: &[Traffic]) -> Result<Flight, JoinError> {
    check(task, pad)?;
    let remainder = remainder(task, from_m)?;
    let frame = LocalFrame::new(pad);
    let obstacles = Obstacles::new(&frame, &task.zones, &task.fences, task.limits.zone_margin_m);
    let (limits, profile, speed_m_s) = (task.limits, task.profile, task.transit_speed_m_s);
    let space =
        Airspace { frame, obstacles: &obstacles, ground: &task.terrain, source: None, limits, profile, speed_m_s };
    let origin = Xy::default();
    if !obstacles.is_free(origin) {
        let message = "The aircraft stands in a no-fly zone, outside the fence, or within the zone margin of one.";
        return Err(Problem::blocking("pad_in_zone", message).at(pad).into());
    }

    let route: Vec<Node> = remainder.iter().map(|(point, _)| Node::of(&frame, point)).collect();
    let (first, last) = (route[0], route[route.len() - 1]);
    let out = space.transit(origin, task.transit_height_m, &first)?;
    let back = space.transit(origin, task.transit_height_m, &last)?;
    let build = |out: &[Node], back: &[Node]| {
        let path = round_trip(out, &route, &space.reversed(back.to_vec()));
        let flight = flight(task, &space, pad, &path, out.len() - 1, &remainder)?;
        validate(task, &flight).map(|()| flight)
    };
    let direct = build(&out, &back)?;

    let near = traffic.iter().enumerate();
    let (indices, mut traffic): (Vec<usize>, Vec<Occupied>) =
        near.filter_map(|(index, other)| Some((index, other.occupied(&space, pad, out[0].msl_m)?))).unzip();
    let in_the_way = |paths: &[&[Node]]| -> Vec<usize> {
        let conflicts = |other: &Occupied| paths.iter().any(|path| other.conflicts(path, limits.separation_m));
        indices.iter().zip(&traffic).filter(|(_, other)| conflicts(other)).map(|(index, _)| *index).collect()
    };
    let by = in_the_way(&[&route]);
    if !by.is_empty() {
        return Err(JoinError::Blocked { by });
    }
    let by = in_the_way(&[&out, &back]);

    let clear_of = |traffic: &[Occupied]| {
        let is_clear = |path: &[Node]| !traffic.iter().any(|other| other.conflicts(path, limits.separation_m));
        let cleared = |transit: &Vec<Node>, target: Node| match is_clear(transit) {
            true => Some(transit.clone()),
            false => Search::new(&space, traffic, origin, task.transit_height_m, target)?.run(),
        };
        if is_clear(&out) && is_clear(&back) {
            return Some(direct.clone());
        }
        build(&cleared(&out, first)?, &cleared(&back, last)?).ok()
    };
    // Another aircraft may stand on the task's own pad. If it can be helped, leave it room to take off.
    let planned_pad = Xy::of(&frame, task.pad);
    let neighbour = space.least_column(planned_pad).ok().filter(|_| planned_pad.length() > limits.separation_m);
    let courteous = neighbour.and_then(|column| {
        traffic.push(column);
        clear_of(&traffic)
    });
    courteous.or_else(|| clear_of(&traffic[..indices.len()])).ok_or(JoinError::Blocked { by })
}

/// Refuses numbers that would make the geometry meaningless or endless.
fn check(task: &Task, pad: LatLon) -> Result<(), Problem> {
    let (limits, profile) = (&task.limits, &task.profile);
    let transit = [
        check_range("transit height", task.transit_height_m, limits.clearance_m..=limits.ceiling_m, " m"),
        check_range("transit speed", task.transit_speed_m_s, 0.5..=profile.top_speed_m_s, " m/s"),
    ];
    if let Some(problem) = check_aircraft(profile, limits).into_iter().chain(transit.into_iter().flatten()).next() {
        return Err(problem);
    }
    let shapes =
        task.zones.iter().chain(&task.fences).flat_map(|shape| shape.vertices().map(|vertex| vertex.position()));
    for at in task.route.iter().map(PathPoint::position).chain(shapes).chain([pad]) {
        LatLon::checked(at.lat, at.lon).map_err(|error| Problem::blocking("bad_position", format!("The {error}.")))?;
    }
    match task
        .route
        .iter()
        .map(|point| rough_distance_m(pad, point.position()))
        .find(|metres| *metres > 2.5 * MAX_RANGE_M)
    {
        Some(metres) => {
            let message = format!("The aircraft stands {:.0} km from the work.", metres / 1000.0);
            Err(Problem::blocking("out_of_range", message).at(pad))
        }
        None => Ok(()),
    }
}

/// The route from `from_m` on, with the distance of each point. It has at least one point.
fn remainder(task: &Task, from_m: f64) -> Result<Vec<(PathPoint, f64)>, Problem> {
    /// A breakpoint this near to a point of the route is that point.
    const SAME_M: f64 = 0.02;
    let mut route: Vec<(PathPoint, f64)> = task.route.iter().copied().zip(task.route_distances_m()).collect();
    let next = route.iter().position(|(_, metres)| from_m >= 0.0 && *metres >= from_m - SAME_M).ok_or_else(|| {
        Problem::blocking("bad_breakpoint", format!("The task's route has no point {from_m} m from its start."))
    })?;
    let (to, to_m) = route[next];
    if to_m <= from_m + SAME_M {
        return Ok(route.split_off(next));
    }
    let (from, start_m) = route[next - 1];
    let frame = LocalFrame::new(from.position());
    let breakpoint = Node::of(&frame, &from).towards(&Node::of(&frame, &to), (from_m - start_m) / (to_m - start_m));
    route[next - 1] = (breakpoint.point(&frame), from_m);
    Ok(route.split_off(next - 1))
}

/// The flight along `path`, whose nodes from `route_start` on are the points of `route`.
fn flight(
    task: &Task,
    space: &Airspace,
    pad: LatLon,
    path: &[Node],
    route_start: usize,
    route: &[(PathPoint, f64)],
) -> Result<Flight, Problem> {
    let points = path.iter().zip(flight_times(path, &task.profile)).enumerate().map(|(index, (node, time_s))| {
        let (on_route, route_m) = route[index.saturating_sub(route_start).min(route.len() - 1)];
        // The pad and the route keep their own digits, which a trip through the frame would blur.
        let exact = match node.at {
            at if at == Xy::default() => pad,
            at if at == Xy::of(&space.frame, on_route.position()) => on_route.position(),
            at => at.position(&space.frame),
        };
        let at =
            PathPoint { lat: exact.lat, lon: exact.lon, msl_m: node.msl_m, speed_m_s: node.speed_m_s, work: node.work };
        FlightPoint { at, time_s, route_m }
    });
    Ok(Flight {
        points: points.collect(),
        return_height_m: return_height_m(space, path, task.transit_height_m)?,
        equipment: task.equipment,
        cues: Vec::new(),
    })
}
