//! Building each sortie's task and flight, and launching it when the board would.

use artex_airspace::{JoinError, Node, Occupied, Traffic, join, validate_heights};
use artex_mission::{Flight, Plan, Problem, Sortie, Task};

use crate::berths::Duty;
use crate::ground::extract;
use crate::scene::Scene;
use crate::split::{Piece, usable_s};

/// A plan, and how well its fleet works together.
pub(crate) struct Schedule {
    pub plan: Plan,
    pub aircraft: usize,
    /// The longest that one aircraft waits for others, over all its sorties.
    pub waited_s: f64,
}

/// A sortie with nobody else in the air.
struct Prepared<'a> {
    route: &'a [Node],
    task: Task,
    flown: Flown,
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
    flown: Flown,
    occupied: Occupied,
}

pub(crate) fn launch(scene: &Scene, duties: &[Duty]) -> Result<Schedule, Problem> {
    let prepare_all = |duty| prepare_duty(scene, duties, duty);
    let fleet: Vec<Vec<Prepared>> = duties.iter().map(prepare_all).collect::<Result<_, _>>()?;
    let mut priority: Vec<usize> = (0..fleet.len()).collect();
    let (mut launches, mut waited_s) = simulate(scene, &fleet, &priority);
    if waited_s > 0.0 {
        // Where one share begins at another's end, the later share has to go first.
        priority.reverse();
        let reversed = simulate(scene, &fleet, &priority);
        let end_s = |launches: &[Launch]| launches.iter().map(Launch::end_s).fold(0.0, f64::max);
        if end_s(&reversed.0) < end_s(&launches) {
            (launches, waited_s) = reversed;
        }
    }
    let sortie = |launch: Launch| Sortie {
        aircraft: format!("A{}", launch.aircraft + 1),
        number: launch.sortie as u32 + 1,
        start_s: launch.start_s,
        task: fleet[launch.aircraft][launch.sortie].task.clone(),
        flight: launch.flown.flight,
    };
    let plan = Plan { sorties: launches.into_iter().map(sortie).collect(), warnings: Vec::new() };
    Ok(Schedule { plan, aircraft: fleet.len(), waited_s })
}

fn prepare_duty<'a>(scene: &Scene, duties: &[Duty], duty: &'a Duty) -> Result<Vec<Prepared<'a>>, Problem> {
    let (settings, site, space) = (scene.settings, &scene.sites[duty.site], scene.airspace(duty.site));
    let prepare = |piece: &'a Piece| {
        let planned = duty.berth.flight(&space, &piece.nodes)?;
        let places = planned.iter().map(|node| node.at).chain(duties.iter().map(|other| other.berth.pad));
        let task = Task {
            task_type: piece.task_type,
            route: piece.nodes.iter().map(|node| node.point(&scene.frame)).collect(),
            pad: if duty.berth.pad == site.at { site.position } else { duty.berth.pad.position(&scene.frame) },
            transit_height_m: duty.berth.transit_height_m,
            transit_speed_m_s: settings.speed_m_s,
            zones: scene.zones.clone(),
            fences: scene.fences.clone(),
            terrain: extract(scene.ground(duty.site), &scene.frame, places),
            profile: settings.fleet[0].profile,
            limits: settings.limits,
            wind: settings.wind,
            equipment: match settings.payload {
                artex_mission::Payload::Photos { every_m } => artex_mission::Equipment::Camera { every_m },
                _ => artex_mission::Equipment::None,
            },
            cues: Vec::new(),
            needs: settings.needs.clone(),
            repeatable: settings.repeatable,
        };
        let flight = join(&task, 0.0, task.pad, &[]).map_err(|error| match error {
            JoinError::Unsafe(problem) => problem,
            blocked => Problem::blocking("no_way", blocked.to_string()),
        })?;
        let flown = Flown::checked(scene, flight, settings.fleet[0].profile.endurance_s)?;
        Ok(Prepared { route: &piece.nodes, task, flown })
    };
    duty.pieces.iter().map(prepare).collect()
}

impl Flown {
    /// Checks what `join` cannot: the time, and the heights over the elevation source itself.
    fn checked(scene: &Scene, flight: Flight, most_s: f64) -> Result<Self, Problem> {
        let path: Vec<Node> = flight.points.iter().map(|point| Node::of(&scene.frame, &point.at)).collect();
        if let Some(source) = scene.source {
            validate_heights(&scene.frame, &path, source, &scene.settings.limits)?;
        }
        if flight.duration_s() > most_s {
            let message = format!("A sortie takes {:.0} s, and a battery lasts {most_s:.0} s.", flight.duration_s());
            return Err(Problem::blocking("out_of_range", message).at(flight.points[0].at.position()));
        }
        Ok(Self { flight, path })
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
fn simulate(scene: &Scene, fleet: &[Vec<Prepared>], priority: &[usize]) -> (Vec<Launch>, f64) {
    let settings = scene.settings;
    let mut launches: Vec<Launch> = Vec::new();
    let (mut flown, mut ready_s, mut waited_s) = (vec![0; fleet.len()], vec![0.0; fleet.len()], vec![0.0; fleet.len()]);
    loop {
        let waiting = priority.iter().copied().filter(|&aircraft| flown[aircraft] < fleet[aircraft].len());
        let Some(aircraft) = waiting.min_by(|&a, &b| f64::total_cmp(&ready_s[a], &ready_s[b])) else {
            return (launches, waited_s.into_iter().fold(0.0, f64::max));
        };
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
            Flown::checked(scene, flight, f64::midpoint(usable_s(settings), settings.fleet[0].profile.endurance_s)).ok()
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
                ready_s[aircraft] = launch.end_s() + settings.fleet[0].profile.swap_s;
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
