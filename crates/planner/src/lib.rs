//! Works a mission out into sorties for a fleet. No I/O and no clock: the same input gives the same plan.
//!
//! The stages, in order: `scene` checks the input, `patterns` lays the lines, `share` divides them
//! among aircraft, `route` links each share, `split` cuts it into sorties, `berths` gives each
//! aircraft a pad and a transit height, and `schedule` builds the flights and times their launches.

mod barriers;
mod berths;
mod chunks;
mod control;
mod fleet;
mod ground;
mod patterns;
mod route;
mod scene;
mod schedule;
mod script;
mod settings;
mod shapes;
mod share;
mod split;
mod sweep;
mod tour;
mod turns;
mod work;

use artex_airspace::{Node, return_warnings, validate_leg_height, validate_sorties};
use artex_mission::{Limits, Mission, Plan, Problem, Terrain};

pub use crate::chunks::Chunker;
use crate::control::Stage;
pub use crate::control::{Control, Effort};
use crate::scene::Scene;
use crate::work::Work;

/// The plan for `mission`, or what stops it from being flown.
///
/// `terrain` overrides the mission's own statement about the ground.
pub fn plan(mission: &Mission, terrain: Option<&dyn Terrain>) -> Result<Plan, Vec<Problem>> {
    plan_with(mission, terrain, Control::default())
}

/// As [`plan`], with a choice of effort, reports of progress, and a way to cancel.
pub fn plan_with(mission: &Mission, terrain: Option<&dyn Terrain>, control: Control) -> Result<Plan, Vec<Problem>> {
    let settings = settings::resolve(&mission.settings)?;
    let scene = Scene::new(&mission.features, &settings, terrain, control)?;
    plan_scene(&scene).map_err(|problem| vec![problem])
}

fn plan_scene(scene: &Scene) -> Result<Plan, Problem> {
    let mut warnings = Vec::new();
    let works = patterns::lay(scene, &mut warnings)?;
    let (asked, able) = (scene.settings.aircraft() as usize, scene.aircraft());
    let mut best = attempt(scene, &works, able)?;

    // Aircraft that wait for each other can be slower than fewer that do not.
    let mut fleet = best.aircraft;
    while fleet > 1 && best.waited_s > 0.2 * best.plan.duration_s() {
        fleet = fleet.div_ceil(2);
        match attempt(scene, &works, fleet) {
            Ok(fewer) if fewer.plan.duration_s() < best.plan.duration_s() => best = fewer,
            _ => break,
        }
    }
    scene.control.report(Stage::Launch, 1, 1)?;
    validate_sorties(&best.plan.sorties)?;
    warnings.extend(coarse_terrain(scene, &best.plan));
    if best.aircraft < asked {
        let cause = if best.aircraft < able {
            "more would not finish sooner"
        } else {
            "the rest lack a sensor, a tank or the speed for this wind"
        };
        let message = format!("The plan uses {} of the {asked} aircraft: {cause}.", best.aircraft);
        warnings.push(Problem::warning("aircraft_unused", message));
    }
    if best.waited_s > 1.0 {
        let message = format!(
            "Some paths pass within the separation of {} m, so launches wait for others to get clear, by up to {:.0} s.",
            scene.settings.limits.separation_m, best.waited_s
        );
        warnings.push(Problem::warning("launch_waits", message));
    }
    // One of each kind is enough, from the sortie that returns highest.
    let mut sorties: Vec<_> = best.plan.sorties.iter().collect();
    sorties.sort_by(|a, b| b.flight.return_height_m.total_cmp(&a.flight.return_height_m));
    for warning in sorties.into_iter().flat_map(|sortie| return_warnings(&sortie.task, &sortie.flight)) {
        if warnings.iter().all(|known| known.code != warning.code) {
            warnings.push(warning);
        }
    }
    Ok(Plan { warnings, ..best.plan })
}

/// Where a flight is nearer to the ground than the elevation source can vouch for.
fn coarse_terrain(scene: &Scene, plan: &Plan) -> Option<Problem> {
    let source = scene.source.filter(|source| source.error_m() > settings::work_limits(scene.settings).clearance_m)?;
    let limits = Limits { clearance_m: source.error_m(), ceiling_m: f64::INFINITY, ..scene.settings.limits };
    let in_the_air = plan.sorties.iter().map(|sortie| &sortie.flight.points[1..sortie.flight.points.len() - 1]);
    let low = in_the_air.flat_map(|points| points.windows(2)).find_map(|leg| {
        let [from, to] = [0, 1].map(|end| Node::of(&scene.frame, &leg[end].at));
        validate_leg_height(&scene.frame, 0, [&from, &to], source, &limits).err()
    })?;
    let message = format!(
        "The flight is nearer to the ground than the {:.1} m by which the elevation data may be wrong, so it can be \
         rehearsed but not flown live. Fly higher, give a surveyed elevation model, or state that the ground is flat.",
        source.error_m()
    );
    Some(Problem { at: low.at, ..Problem::warning(Plan::TERRAIN_TOO_COARSE, message) })
}

fn attempt(scene: &Scene, works: &[Work], aircraft: usize) -> Result<schedule::Schedule, Problem> {
    let shares = share::divide(scene, works, aircraft);
    let routes = route::link(scene, shares)?;
    schedule::launch(scene, &berths::assign(scene, &routes)?)
}
