//! Turning a task into a flight from where an aircraft really stands.

use artex_mission::{Cue, Flight, FlightPoint, LatLon, LocalFrame, PathPoint, Problem, Task};

use crate::avoid::Search;
use crate::bounds::check_task;
use crate::failsafe::return_height_m;
use crate::marks::mark;
use crate::remainder::Remainder;
use crate::{Airspace, Node, Obstacles, Occupied, Structures, Traffic, Xy, flight_times, round_trip, validate};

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
    let base = Base::new(task, pad)?;
    let (space, remainder) = (base.space(), Remainder::of(task, from_m)?);
    let route = base.nodes(&remainder);
    let (out, back) = (base.transit(&route[0])?, base.transit(&route[route.len() - 1])?);
    let direct = base.flight(&out, &remainder, &back)?;

    let mut sky = Sky::new(&base, traffic)?;
    sky.check(&[&route])?;
    let by = sky.in_the_way(&[&out, &back]);
    let clear_of = |sky: &Sky| {
        if sky.is_clear(&out) && sky.is_clear(&back) {
            return Some(direct.clone());
        }
        base.flight(&sky.cleared(&base, &out)?, &remainder, &sky.cleared(&base, &back)?).ok()
    };
    // Another aircraft may stand on the task's own pad. If it can be helped, leave it room to take off.
    let planned_pad = Xy::of(&space.frame, task.pad);
    let neighbour = space.least_column(planned_pad).ok().filter(|_| planned_pad.length() > sky.separation_m);
    let courteous = neighbour.and_then(|column| {
        sky.occupied.push(column);
        let flight = clear_of(&sky);
        sky.occupied.pop();
        flight
    });
    courteous.or_else(|| clear_of(&sky)).ok_or(JoinError::Blocked { by })
}

/// A task, laid out around the pad that it is flown from.
pub(crate) struct Base<'a> {
    task: &'a Task,
    pad: LatLon,
    frame: LocalFrame,
    obstacles: Obstacles,
    structures: Structures,
}

impl<'a> Base<'a> {
    pub fn new(task: &'a Task, pad: LatLon) -> Result<Self, Problem> {
        check_task(task, pad)?;
        let (frame, margin_m) = (LocalFrame::new(pad), task.limits.zone_margin_m);
        let obstacles = Obstacles::new(&frame, &task.zones, &task.fences, margin_m);
        let structures = Structures::new(&frame, task.obstacles.iter().filter(|shape| shape.is_overflown), margin_m);
        let base = Self { task, pad, frame, obstacles, structures };
        if !base.space().is_open_to_the_sky(Xy::default()) {
            let message = "The aircraft stands in a no-fly zone, at an obstacle, outside the fence, or within the zone margin of one.";
            return Err(Problem::blocking("pad_in_zone", message).at(pad));
        }
        Ok(base)
    }

    pub fn space(&self) -> Airspace<'_> {
        Airspace {
            frame: self.frame,
            obstacles: &self.obstacles,
            structures: &self.structures,
            above_within_m: 0.0,
            ground: &self.task.terrain,
            source: None,
            limits: self.task.limits,
            profile: self.task.profile,
            wind: self.task.wind,
            speed_m_s: self.task.transit_speed_m_s,
        }
    }

    pub fn nodes(&self, remainder: &Remainder) -> Vec<Node> {
        remainder.points.iter().map(|(point, _)| Node::of(&self.frame, point)).collect()
    }

    /// From the pad to `target`, at the task's own transit height.
    pub fn transit(&self, target: &Node) -> Result<Vec<Node>, Problem> {
        self.space().transit(Xy::default(), self.task.transit_height_m, target)
    }

    /// The checked flight along a remainder. Both transits are given from the pad outwards.
    pub fn flight(&self, out: &[Node], remainder: &Remainder, back: &[Node]) -> Result<Flight, Problem> {
        let (task, space, route, route_start) = (self.task, self.space(), &remainder.points, out.len() - 1);
        let mut path = round_trip(out, &self.nodes(remainder), &space.reversed(back.to_vec()));
        let cues: Vec<Cue> = remainder.cues.iter().map(|cue| Cue { point: cue.point + route_start, ..*cue }).collect();
        mark(&mut path, &cues);
        let points = path.iter().zip(flight_times(&path, &task.profile)).enumerate().map(|(index, (node, time_s))| {
            let (on_route, route_m) = route[index.saturating_sub(route_start).min(route.len() - 1)];
            // The pad and the route keep their own digits, which a trip through the frame would blur.
            let LatLon { lat, lon } = match node.at {
                at if at == Xy::default() => self.pad,
                _ if (route_start..route_start + route.len()).contains(&index) => on_route.position(),
                at if at == Xy::of(&self.frame, on_route.position()) => on_route.position(),
                at => at.position(&self.frame),
            };
            let at = PathPoint { lat, lon, msl_m: node.msl_m, speed_m_s: node.speed_m_s, work: node.work };
            FlightPoint { at, time_s, route_m }
        });
        let return_height_m = return_height_m(&space, task, &path)?;
        let (climb_m_s, descent_m_s) = (task.profile.climb_m_s, task.profile.descent_m_s);
        let flight = Flight {
            points: points.collect(),
            return_height_m,
            climb_m_s,
            descent_m_s,
            equipment: task.equipment,
            cues,
        };
        validate(task, &flight).map(|()| flight)
    }
}

/// The air that other aircraft may still take up.
pub(crate) struct Sky {
    /// Where each of `occupied` is in the caller's list.
    indices: Vec<usize>,
    occupied: Vec<Occupied>,
    separation_m: f64,
}

impl Sky {
    pub fn new(base: &Base, traffic: &[Traffic]) -> Result<Self, Problem> {
        let space = base.space();
        let pad_msl_m = space.standing_on(Xy::default())?.msl_m;
        let all = traffic.iter().enumerate();
        let (indices, occupied) =
            all.filter_map(|(index, other)| Some((index, other.occupied(&space, base.pad, pad_msl_m)?))).unzip();
        Ok(Self { indices, occupied, separation_m: space.limits.separation_m })
    }

    pub fn is_clear(&self, path: &[Node]) -> bool {
        !self.occupied.iter().any(|other| other.conflicts(path, self.separation_m))
    }

    pub fn in_the_way(&self, paths: &[&[Node]]) -> Vec<usize> {
        let conflicts = |other: &Occupied| paths.iter().any(|path| other.conflicts(path, self.separation_m));
        self.indices.iter().zip(&self.occupied).filter(|(_, other)| conflicts(other)).map(|(index, _)| *index).collect()
    }

    pub fn check(&self, paths: &[&[Node]]) -> Result<(), JoinError> {
        let by = self.in_the_way(paths);
        if by.is_empty() { Ok(()) } else { Err(JoinError::Blocked { by }) }
    }

    /// A transit from the pad if it is clear, or else another to the same place that is.
    pub fn cleared(&self, base: &Base, transit: &[Node]) -> Option<Vec<Node>> {
        if self.is_clear(transit) {
            return Some(transit.to_vec());
        }
        Search::new(&base.space(), &self.occupied, Xy::default(), base.task.transit_height_m, *transit.last()?)?.run()
    }
}
