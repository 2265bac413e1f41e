//! The checks that every flight passes before it is posted or flown.
//!
//! They read only the finished points, and trust nothing about how they were made.

use artex_mission::{Cue, Flight, FlightPoint, Limits, LocalFrame, Problem, Sortie, Task, Terrain};

use crate::curves::SHARPEST;
use crate::heights::unknown_ground;
use crate::marks::mark;
use crate::path::{VERTICAL_M, wind_velocity};
use crate::plane::Line;
use crate::{MAX_RANGE_M, Node, Obstacles, Occupied, Structures, Xy, mission_items, rough_distance_m};

/// Rounding, and the curve of the ground between two soundings.
const TOLERANCE_M: f64 = 0.1;
/// A leg shorter than this is a correction of position, not travel.
pub(crate) const SHORT_HOP_M: f64 = 5.0;

/// Checks a flight's form, speeds, turns, zones, fences, obstacles, heights, tank and size against
/// its task. Endurance is left to the caller, who knows the charge.
pub fn validate(task: &Task, flight: &Flight) -> Result<(), Problem> {
    let check = Check::new(task, flight)?;
    check.zones()?;
    check.speeds()?;
    check.turns()?;
    check.load()?;
    check.heights(&task.terrain)
}

/// Checks a flight's heights again, over finer ground than its task carries.
pub fn validate_over(task: &Task, flight: &Flight, ground: &dyn Terrain) -> Result<(), Problem> {
    Check::new(task, flight)?.heights(ground)
}

/// Checks what holds between sorties, which are in order of take-off: that each gets home with its
/// reserve, in its wind, and takes off a separation from all that others have still to fly.
pub fn validate_sorties(sorties: &[Sortie]) -> Result<(), Problem> {
    for (index, Sortie { aircraft, number, start_s, task, flight }) in sorties.iter().enumerate() {
        let (needed_s, endurance_s) = (task.battery_s(flight.duration_s()), task.profile.endurance_s);
        if needed_s > endurance_s {
            let message = format!(
                "Sortie {number} of {aircraft} needs {needed_s:.0} s of battery, and has {endurance_s:.0} s above its reserve."
            );
            return Err(Problem::blocking("out_of_range", message).at(task.pad));
        }
        let frame = LocalFrame::new(task.pad);
        let mut own = None;
        let is_near = |other: &&Sortie| rough_distance_m(task.pad, other.task.pad) < 6.0 * MAX_RANGE_M;
        for other in sorties[..index].iter().filter(is_near) {
            let points = &other.flight.points;
            let next = points.partition_point(|point| other.start_s + point.time_s <= *start_s).max(1);
            if next >= points.len() {
                continue;
            }
            let own = own.get_or_insert_with(|| Occupied::along(&nodes(&frame, &flight.points)));
            if let Some(leg) = own.last_conflict(&nodes(&frame, &points[next - 1..]), task.limits.separation_m - 0.01) {
                let message = format!(
                    "Leg {} of sortie {number} of {aircraft} comes within the separation of {} m of {}.",
                    leg + 1,
                    task.limits.separation_m,
                    other.aircraft
                );
                return Err(Problem::blocking("too_close", message).at(flight.points[leg].at.position()));
            }
        }
    }
    Ok(())
}

fn nodes(frame: &LocalFrame, points: &[FlightPoint]) -> Vec<Node> {
    points.iter().map(|point| Node::of(frame, &point.at)).collect()
}

/// A flight that has the form of one, laid out around its pad. Leg `n` ends at point `n`.
struct Check<'a> {
    task: &'a Task,
    flight: &'a Flight,
    frame: LocalFrame,
    path: Vec<Node>,
}

impl<'a> Check<'a> {
    fn new(task: &'a Task, flight: &'a Flight) -> Result<Self, Problem> {
        let malformed = |fault: &str| Problem::blocking("bad_flight", format!("The flight {fault}."));
        let crooked = || malformed("does not go straight up from a pad and straight down onto it");
        let frame = LocalFrame::new(flight.points.first().ok_or_else(crooked)?.at.position());
        let mut path = nodes(&frame, &flight.points);
        let [pad, up, .., over, down] = path[..] else { return Err(crooked()) };
        let is_well_formed = path.iter().all(|node| node.at.length().is_finite() && node.msl_m.is_finite())
            && [up, over, down].iter().all(|node| node.at.distance(pad.at) < TOLERANCE_M)
            && (down.msl_m - pad.msl_m).abs() < TOLERANCE_M;
        if !is_well_formed {
            return Err(crooked());
        }
        let is_in_the_air = |cue: &Cue| (1..path.len() - 1).contains(&cue.point);
        if !(flight.cues.iter().all(is_in_the_air) && flight.cues.is_sorted_by_key(|cue| cue.point)) {
            return Err(malformed("has an action that is out of order, or not at one of its points in the air"));
        }
        mark(&mut path, &flight.cues);
        Ok(Self { task, flight, frame, path })
    }

    fn legs(&self) -> impl Iterator<Item = (usize, [&Node; 2])> {
        (1..self.path.len()).map(|number| (number, [&self.path[number - 1], &self.path[number]]))
    }

    fn is_on_route(&self, leg: usize) -> bool {
        self.flight.points[leg].route_m > self.flight.points[leg - 1].route_m
    }

    fn fault(&self, code: &'static str, leg: usize, at: Xy, fault: &str) -> Result<(), Problem> {
        Err(Problem::blocking(code, format!("Leg {leg} {fault}.")).at(at.position(&self.frame)))
    }

    fn zones(&self) -> Result<(), Problem> {
        let margin_m = self.task.limits.zone_margin_m;
        let obstacles = Obstacles::new(&self.frame, &self.task.zones, &self.task.fences, margin_m);
        for (number, [from, to]) in self.legs().filter(|_| !obstacles.is_empty()) {
            if let Some((at, is_fence)) = obstacles.breach([from.at, to.at]) {
                let (code, place) =
                    if is_fence { ("outside_fence", "outside the fence") } else { ("in_zone", "in a no-fly zone") };
                return self.fault(code, number, at, &format!("is {place}, or within its margin of {margin_m} m"));
            }
        }
        Ok(())
    }

    fn speeds(&self) -> Result<(), Problem> {
        /// North differs a little between the frames of the planner and of the pad.
        const AIRSPEED_SLACK: f64 = 1.05;
        let (profile, wind, points) = (&self.task.profile, wind_velocity(&self.task.wind), &self.flight.points);
        for (number, [from, to]) in self.legs() {
            let seconds = points[number].time_s - points[number - 1].time_s - from.marks.hold_s + 1e-3;
            let (step, rise, speed) = (to.at - from.at, to.msl_m - from.msl_m, to.speed_m_s);
            let airspeed = if step.length() < 2.0 * VERTICAL_M { 0.0 } else { (step.unit() * speed - wind).length() };
            let is_flyable = speed > 0.0
                && speed <= profile.top_speed_m_s
                && airspeed <= profile.top_speed_m_s * AIRSPEED_SLACK
                && step.length() <= speed * seconds * 1.001
                && (-profile.descent_m_s * seconds..=profile.climb_m_s * seconds).contains(&rise);
            if !is_flyable {
                return self.fault("too_fast", number, to.at, "is faster than the aircraft can fly, climb or descend");
            }
        }
        Ok(())
    }

    /// On its route, an aircraft with a turn radius takes a sharp corner only from a hover.
    fn turns(&self) -> Result<(), Problem> {
        let radius_m = self.task.profile.turn_radius_m;
        for (number, [from, to]) in self.legs().take(self.path.len() - 2).filter(|_| radius_m > 0.0) {
            let (before, after) = (to.at - from.at, self.path[number + 1].at - to.at);
            let is_hover = to.marks.hold_s > 0.0 || before.length().min(after.length()) < 2.0 * VERTICAL_M;
            let is_sharp = before.unit().dot(after.unit()) < (SHARPEST + 0.05).cos();
            if is_sharp && !is_hover && self.is_on_route(number) && self.is_on_route(number + 1) {
                let fault = format!("ends in a turn tighter than the aircraft's radius of {radius_m} m");
                return self.fault("turn_too_tight", number, to.at, &fault);
            }
        }
        Ok(())
    }

    fn load(&self) -> Result<(), Problem> {
        let profile = &self.task.profile;
        let (items, most, litres) = (mission_items(&self.path), profile.max_mission_items, self.flight.litres());
        let (code, message) = if items > most as usize {
            ("too_many_items", format!("The flight needs {items} mission items, and the autopilot holds {most}."))
        } else if litres > profile.tank_l * 1.001 {
            ("tank_too_small", format!("The flight sprays {litres:.1} L, and the tank holds {} L.", profile.tank_l))
        } else {
            return Ok(());
        };
        Err(Problem::blocking(code, message).at(self.task.pad))
    }

    fn heights(&self, ground: &dyn Terrain) -> Result<(), Problem> {
        let (task, margin_m) = (self.task, self.task.limits.zone_margin_m);
        let structures = Structures::new(&self.frame, &task.obstacles, margin_m);
        for (number, leg @ [from, to]) in self.legs() {
            let is_travel = !self.is_on_route(number) && from.at.distance(to.at) > SHORT_HOP_M;
            let clearance_m = if is_travel { task.limits.clearance_m } else { task.work_clearance_m };
            if number > 1 && number + 1 < self.path.len() {
                validate_leg_height(&self.frame, number, leg, ground, &Limits { clearance_m, ..task.limits })?;
            }
            if !structures.is_near([from.at, to.at], -TOLERANCE_M) {
                continue;
            }
            let steps = (from.at.distance(to.at) / 0.5).ceil().max(1.0);
            for node in (0..=steps as usize).map(|step| from.towards(to, step as f64 / steps)) {
                let floor_m = structures.floor_m([node.at; 2], -TOLERANCE_M, ground_m(&self.frame, ground, node.at)?);
                if node.msl_m < floor_m - TOLERANCE_M {
                    let short_m = floor_m - node.msl_m;
                    let fault =
                        format!("is {short_m:.1} m too low to keep the margin of {margin_m} m above an obstacle");
                    return self.fault("hits_obstacle", number, node.at, &fault);
                }
            }
        }
        Ok(())
    }
}

fn ground_m(frame: &LocalFrame, ground: &dyn Terrain, at: Xy) -> Result<f64, Problem> {
    if ground.resolution_m().is_none() {
        return Ok(0.0);
    }
    let at = at.position(frame);
    ground.elevation_m(at).filter(|metres| metres.is_finite()).ok_or_else(|| unknown_ground(at))
}

/// Checks the clearance and the ceiling along one leg, and names the worst place.
pub fn validate_leg_height(
    frame: &LocalFrame,
    number: usize,
    [from, to]: [&Node; 2],
    ground: &dyn Terrain,
    limits: &Limits,
) -> Result<(), Problem> {
    let step_m = ground.resolution_m().map_or(f64::INFINITY, |resolution| (resolution / 3.0).clamp(0.4, 4.0));
    let steps = (from.at.distance(to.at) / step_m).ceil().max(1.0);
    let (mut worst, mut worst_excess_m) = (None, TOLERANCE_M);
    let line = Line::new(frame, from.at, to.at);
    for share in (0..=steps as usize).map(|step| step as f64 / steps) {
        let at = line.position(share);
        let ground_m = ground.elevation_m(at).filter(|metres| metres.is_finite()).ok_or_else(|| unknown_ground(at))?;
        let height_m = from.msl_m + (to.msl_m - from.msl_m) * share - ground_m;
        let excess_m = (limits.clearance_m - height_m).max(height_m - limits.ceiling_m);
        if excess_m > worst_excess_m {
            (worst, worst_excess_m) = (Some((height_m, at)), excess_m);
        }
    }
    let Some((height_m, at)) = worst else { return Ok(()) };
    let side = if height_m < 0.0 { "below" } else { "above" };
    let place = format!("Leg {number} is {:.1} m {side} the ground", height_m.abs());
    let problem = if height_m < limits.clearance_m {
        Problem::blocking("below_clearance", format!("{place}; the clearance is {} m.", limits.clearance_m))
    } else {
        Problem::blocking("above_ceiling", format!("{place}; the ceiling is {} m.", limits.ceiling_m))
    };
    Err(problem.at(at))
}
