//! Building each sortie's task and flight, and launching it when the board would.

use std::rc::Rc;

use artex_airspace::{Node, Occupied, Traffic, join, validate_over};
use artex_mission::{Flight, Plan, Problem, Sortie, Task};

use crate::berths::Duty;
use crate::chunks::unflyable;
use crate::control::Stage;
use crate::fleet::Craft;
use crate::ground::extract;
use crate::scene::Scene;
use crate::settings::work_limits;
use crate::split::Piece;

/// A plan, and how well its fleet works together.
pub(crate) struct Schedule {
    pub plan: Plan,
    pub aircraft: usize,
    /// The longest that one aircraft waits for others, over all its sorties.
    pub waited_s: f64,
}

/// A sortie with nobody else in the air.
struct Prepared<'a> {
    craft: &'a Craft,
    route: &'a [Node],
    task: Task,
    flown: Rc<Flown>,
}

/// A flight, and the same in the scene's frame.
#[derive(Clone)]
struct Flown {
    flight: Flight,
    path: Vec<Node>,
}

struct Launch {
    aircraft: usize,
    sortie: usize,
    start_s: f64,
    flown: Rc<Flown>,
    occupied: Occupied,
}

pub(crate) fn launch(scene: &Scene, duties: &[Duty]) -> Result<Schedule, Problem> {
    let fleet: Vec<Vec<Prepared>> =
        (0..duties.len()).map(|aircraft| prepare_duty(scene, duties, aircraft)).collect::<Result<_, _>>()?;
    let mut priority: Vec<usize> = (0..fleet.len()).collect();
    let (mut launches, mut waited_s) = simulate(scene, &fleet, &priority)?;
    if waited_s > 0.0 {
        // Where one share begins at another's end, the later share has to go first.
        priority.reverse();
        let reversed = simulate(scene, &fleet, &priority)?;
        let end_s = |launches: &[Launch]| launches.iter().map(Launch::end_s).fold(0.0, f64::max);
        if end_s(&reversed.0) < end_s(&launches) {
            (launches, waited_s) = reversed;
        }
    }
    // Tasks are moved rather than copied, since each carries its ground. An aircraft launches its own in order.
    let mut fleet: Vec<_> = fleet.into_iter().map(Vec::into_iter).collect();
    let sortie = |launch: Launch| {
        let task = fleet[launch.aircraft].next()?.task;
        Some(Sortie {
            aircraft: format!("A{}", duties[launch.aircraft].who.number),
            number: launch.sortie as u32 + 1,
            start_s: launch.start_s,
            task,
            flight: Rc::unwrap_or_clone(launch.flown).flight,
        })
    };
    let plan = Plan { sorties: launches.into_iter().filter_map(sortie).collect(), warnings: Vec::new() };
    Ok(Schedule { plan, aircraft: duties.len(), waited_s })
}

fn prepare_duty<'a>(scene: &Scene, duties: &'a [Duty], aircraft: usize) -> Result<Vec<Prepared<'a>>, Problem> {
    let (settings, duty) = (scene.settings, &duties[aircraft]);
    let (site, craft, space) = (&scene.sites[duty.who.site], &duty.who.craft, duty.who.airspace(scene));
    let prepare = |piece: &'a Piece| {
        scene.control.report(Stage::Build, aircraft, duties.len())?;
        let planned = duty.berth.flight(&space, &piece.nodes)?;
        let places = planned.iter().map(|node| node.at).chain(duties.iter().map(|other| other.berth.pad));
        let task = Task {
            task_type: piece.task_type,
            route: piece.nodes.iter().map(|node| node.point(&scene.frame)).collect(),
            pad: if duty.berth.pad == site.at { site.position } else { duty.berth.pad.position(&scene.frame) },
            transit_height_m: duty.berth.transit_height_m,
            transit_speed_m_s: craft.speed_m_s,
            zones: scene.barriers.zones.clone(),
            fences: scene.fences.clone(),
            obstacles: scene.barriers.standing.clone(),
            terrain: extract(scene.ground(duty.who.site), &scene.frame, places),
            profile: craft.profile,
            limits: settings.limits,
            work_clearance_m: work_limits(settings).clearance_m,
            wind: settings.wind,
            equipment: settings.equipment(),
            cues: scene.script.borrow().cues(&piece.nodes),
            needs: settings.needs.clone(),
            repeatable: settings.repeatable,
        };
        let flown = Flown::checked(scene, &task, join(&task, 0.0, task.pad, &[]).map_err(unflyable)?)?;
        Ok(Prepared { craft, route: &piece.nodes, task, flown })
    };
    duty.pieces.iter().map(prepare).collect()
}

impl Flown {
    /// Checks what `join` cannot: the heights over the elevation source itself.
    fn checked(scene: &Scene, task: &Task, flight: Flight) -> Result<Rc<Self>, Problem> {
        scene.source.map_or(Ok(()), |source| validate_over(task, &flight, source))?;
        let path = flight.points.iter().map(|point| Node::of(&scene.frame, &point.at)).collect();
        Ok(Rc::new(Self { path, flight }))
    }
}

impl Launch {
    fn end_s(&self) -> f64 {
        self.start_s + self.flown.flight.duration_s()
    }

    fn traffic(&self, now_s: f64) -> Traffic {
        let flight = self.flown.flight.clone();
        Traffic { next_point: flight.points.partition_point(|point| self.start_s + point.time_s <= now_s), flight }
    }
}

/// Launches each sortie as soon as the board would let it; `priority` settles ties.
/// Also returns the longest that one aircraft waits.
fn simulate(scene: &Scene, fleet: &[Vec<Prepared>], priority: &[usize]) -> Result<(Vec<Launch>, f64), Problem> {
    let settings = scene.settings;
    let mut launches: Vec<Launch> = Vec::new();
    let (mut flown, mut ready_s, mut waited_s) = (vec![0; fleet.len()], vec![0.0; fleet.len()], vec![0.0; fleet.len()]);
    loop {
        let waiting = priority.iter().copied().filter(|&aircraft| flown[aircraft] < fleet[aircraft].len());
        let Some(aircraft) = waiting.min_by(|&a, &b| f64::total_cmp(&ready_s[a], &ready_s[b])) else {
            return Ok((launches, waited_s.into_iter().fold(0.0, f64::max)));
        };
        scene.control.report(Stage::Launch, launches.len(), fleet.iter().map(Vec::len).sum())?;
        let (now_s, sortie) = (ready_s[aircraft], &fleet[aircraft][flown[aircraft]]);
        let airborne: Vec<&Launch> = launches.iter().filter(|launch| launch.end_s() > now_s).collect();
        let clear_from_s = |path: &[Node]| {
            let passed_s = |other: &&Launch| {
                let leg = other.occupied.last_conflict(path, settings.limits.separation_m)?;
                Some(other.start_s + other.flown.flight.points[leg + 1].time_s)
            };
            airborne.iter().filter_map(passed_s).fold(now_s, f64::max)
        };
        let around_traffic = || {
            let traffic: Vec<Traffic> = airborne.iter().map(|other| other.traffic(now_s)).collect();
            let flight = join(&sortie.task, 0.0, sortie.task.pad, &traffic).ok()?;
            let most_s = f64::midpoint(sortie.craft.usable_s, sortie.craft.endurance_s);
            (flight.duration_s() <= most_s).then(|| Flown::checked(scene, &sortie.task, flight).ok())?
        };
        let outcome = match (clear_from_s(sortie.route), clear_from_s(&sortie.flown.path)) {
            (route_s, _) if route_s > now_s => Err(route_s),
            (_, path_s) if path_s > now_s => around_traffic().ok_or(path_s),
            _ => Ok(sortie.flown.clone()),
        };
        match outcome {
            Ok(path) => {
                let occupied = Occupied::along(&path.path);
                let launch = Launch { aircraft, sortie: flown[aircraft], start_s: now_s, flown: path, occupied };
                ready_s[aircraft] = launch.end_s() + sortie.craft.profile.swap_s;
                flown[aircraft] += 1;
                launches.push(launch);
            }
            Err(later_s) => {
                waited_s[aircraft] += later_s - now_s;
                ready_s[aircraft] = later_s;
            }
        }
    }
}
