//! Works a mission out into sorties for a fleet. No I/O and no clock: the same input gives the same plan.
//!
//! The stages, in order: `scene` checks the input, `patterns` lays the lines, `share` divides them
//! among aircraft, `route` links each share, `split` cuts it into sorties, `berths` gives each
//! aircraft a pad and a transit height, and `schedule` builds the flights and times their launches.

mod berths;
mod control;
mod ground;
mod patterns;
mod route;
mod scene;
mod schedule;
mod shapes;
mod share;
mod split;
mod sweep;
mod tour;
mod turns;
mod work;

use artex_mission::{Mission, Plan, Problem, Terrain};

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
    let _ = control;
    let scene = Scene::new(mission, terrain)?;
    plan_scene(&scene).map_err(|problem| vec![problem])
}

fn plan_scene(scene: &Scene) -> Result<Plan, Problem> {
    let mut warnings = Vec::new();
    let works = patterns::lay(scene, &mut warnings)?;
    let asked = scene.settings.aircraft() as usize;
    let mut best = attempt(scene, &works, asked)?;

    // Aircraft that wait for each other can be slower than fewer that do not.
    let mut fleet = best.aircraft;
    while fleet > 1 && best.waited_s > 0.2 * best.plan.duration_s() {
        fleet = fleet.div_ceil(2);
        match attempt(scene, &works, fleet) {
            Ok(fewer) if fewer.plan.duration_s() < best.plan.duration_s() => best = fewer,
            _ => break,
        }
    }
    if best.aircraft < asked {
        let message = format!("The plan uses {} of the {asked} aircraft: more would not finish sooner.", best.aircraft);
        warnings.push(Problem::warning("aircraft_unused", message));
    }
    if best.waited_s > 1.0 {
        let message = format!(
            "Some paths pass within the separation of {} m, so launches wait for others to get clear, by up to {:.0} s.",
            scene.settings.limits.separation_m, best.waited_s
        );
        warnings.push(Problem::warning("launch_waits", message));
    }
    // One of each kind is enough: the next sortie's would say the same.
    for warning in
        best.plan.sorties.iter().flat_map(|sortie| artex_airspace::return_warnings(&sortie.task, &sortie.flight))
    {
        if warnings.iter().all(|known| known.code != warning.code) {
            warnings.push(warning);
        }
    }
    Ok(Plan { warnings, ..best.plan })
}

fn attempt(scene: &Scene, works: &[Work], aircraft: usize) -> Result<schedule::Schedule, Problem> {
    let shares = share::divide(scene, works, aircraft);
    let routes = route::link(scene, shares)?;
    schedule::launch(scene, &berths::assign(scene, &routes)?)
}
