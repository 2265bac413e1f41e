//! New flights for an aircraft that is already in the air.

use std::f64::consts::FRAC_PI_4;

use artex_mission::{Cue, Flight, LatLon, PathPoint, Problem, Task};

use crate::bounds::check_position;
use crate::join::{Base, Sky};
use crate::remainder::Remainder;
use crate::validate::SHORT_HOP_M;
use crate::{Airspace, JoinError, Level, Node, Traffic, Xy, check_range};

/// Where an airborne aircraft is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aloft {
    /// Its place.
    pub at: LatLon,
    /// Its height on the task's own scale: that of its flight's first point, plus its height above the pad.
    pub msl_m: f64,
    /// How much of the task's route is behind it.
    pub route_m: f64,
}

/// A checked flight that is entered in the air.
#[derive(Clone, Debug, PartialEq)]
pub struct Onward {
    /// From the pad to the pad like any other, so it ends in a return and a landing.
    pub flight: Flight,
    /// The point to fly to first; those before it are not flown. It is where the aircraft is, or as
    /// near to that as the limits allow.
    pub start_point: usize,
    /// The point at which it reaches the route or the place asked for.
    pub goal_point: usize,
}

impl Onward {
    /// Time from the start point to landing.
    pub fn remaining_s(&self) -> f64 {
        self.flight.duration_s() - self.flight.points[self.start_point].time_s
    }
}

/// On to the task's route at `aloft.route_m` without landing, through the rest of it, and home to `pad`.
pub fn join_aloft(task: &Task, aloft: Aloft, pad: LatLon, traffic: &[Traffic]) -> Result<Onward, JoinError> {
    let base = Base::new(task, pad)?;
    let here = within_limits(&base.space(), task, aloft, pad)?;
    onward(&base, task, here, Remainder::of(task, aloft.route_m)?, traffic)
}

/// Home to `pad`, around the task's zones, over its ground and clear of `traffic`.
pub fn way_home(task: &Task, aloft: Aloft, pad: LatLon, traffic: &[Traffic]) -> Result<Onward, JoinError> {
    let base = Base::new(task, pad)?;
    let here = within_limits(&base.space(), task, aloft, pad)?;
    onward(&base, task, here, visit(&base.space(), here, aloft), traffic)
}

/// To `height_m` above the ground at `place`, and from there home to `pad`.
pub fn go_to(
    task: &Task,
    aloft: Aloft,
    place: LatLon,
    height_m: f64,
    pad: LatLon,
    traffic: &[Traffic],
) -> Result<Onward, JoinError> {
    let base = Base::new(task, pad)?;
    let (space, limits) = (base.space(), task.limits);
    check_position(place, pad)?;
    check_range("height", height_m, limits.clearance_m..=limits.ceiling_m, " m").map_or(Ok(()), Err)?;
    let at = Xy::of(&space.frame, place);
    if !space.obstacles.is_free(at) {
        let message = "The place is in a no-fly zone, outside the fence, or within the zone margin of one.";
        return Err(Problem::blocking("in_zone", message).at(place).into());
    }
    let goal = space.cross((at, Level::Ground(height_m)), height_m, (at, Level::Ground(height_m)))?[0];
    onward(&base, task, within_limits(&space, task, aloft, pad)?, visit(&space, goal, aloft), traffic)
}

fn visit(space: &Airspace, place: Node, aloft: Aloft) -> Remainder {
    Remainder { points: vec![(place.point(&space.frame), aloft.route_m)], cues: Vec::new() }
}

/// The aircraft's place, moved a little if it has drifted into a margin or beyond a height limit.
fn within_limits(space: &Airspace, task: &Task, aloft: Aloft, pad: LatLon) -> Result<Node, Problem> {
    const SPARE_M: f64 = 0.2;
    check_position(aloft.at, pad)?;
    check_range("aircraft's height", aloft.msl_m, -1_000.0..=15_000.0, " m").map_or(Ok(()), Err)?;
    let real = Xy::of(&space.frame, aloft.at);
    // A step shorter than the margin cannot lead across a zone.
    let steps_m = [0.0, 0.5, 1.0, 2.0, 4.0, 8.0].into_iter().filter(|step_m| *step_m <= space.limits.zone_margin_m);
    let mut around =
        steps_m.flat_map(|step_m| (0..8).map(move |way| real + Xy::heading(FRAC_PI_4 * f64::from(way)) * step_m));
    let at = around.find(|at| space.obstacles.is_free(*at)).ok_or_else(|| {
        Problem::blocking("in_zone", "The aircraft is in a no-fly zone or outside the fence.").at(aloft.at)
    })?;
    let ground_m = space.ground_m(space.ground, at)?;
    let floor_m = (ground_m + task.work_clearance_m).max(space.structures.floor_m([at; 2], 0.0, ground_m));
    let msl_m = aloft.msl_m.min(ground_m + space.limits.ceiling_m);
    Ok(space.node(at, if msl_m < floor_m { floor_m + SPARE_M } else { msl_m }))
}

fn onward(base: &Base, task: &Task, here: Node, rest: Remainder, traffic: &[Traffic]) -> Result<Onward, JoinError> {
    let (space, sky, route) = (base.space(), Sky::new(base, traffic)?, base.nodes(&rest));
    let (goal, height_m) = (space.node(route[0].at, route[0].msl_m), task.transit_height_m);
    let link = if here.at.distance(goal.at) < SHORT_HOP_M && space.obstacles.is_clear(here.at, goal.at) {
        let mut hop = vec![here, goal];
        hop.dedup_by(|a, b| a.at.distance(b.at).hypot(a.msl_m - b.msl_m) < 0.1);
        space.pace(&mut hop);
        hop
    } else {
        let direct = space.link(&here, height_m, &goal)?;
        let others =
            space.transit_heights(height_m).into_iter().filter_map(|other| space.link(&here, other, &goal).ok());
        [direct.clone()].into_iter().chain(others).find(|link| sky.is_clear(link)).unwrap_or(direct)
    };
    sky.check(&[&link, &route])?;
    let back = base.transit(&route[route.len() - 1])?;
    let back = sky.cleared(base, &back).ok_or_else(|| JoinError::Blocked { by: sky.in_the_way(&[&back]) })?;

    let (added, (first, start_m)) = (link.len() - 1, rest.points[0]);
    let arrival = PathPoint { work: false, speed_m_s: link[added].speed_m_s, ..first };
    let lead = link[..added].iter().map(|node| node.point(&space.frame)).chain([arrival]);
    let whole = Remainder {
        points: lead.map(|point| (point, start_m)).chain(rest.points[1..].iter().copied()).collect(),
        cues: rest.cues.iter().map(|cue| Cue { point: cue.point + added, ..*cue }).collect(),
    };
    let out = base.transit(&Node::of(&space.frame, &whole.points[0].0))?;
    let start_point = out.len() - 1;
    Ok(Onward { flight: base.flight(&out, &whole, &back)?, start_point, goal_point: start_point + added })
}
