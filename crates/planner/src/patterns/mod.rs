//! Patterns turn drawn shapes into lines of work.

mod scan;
mod waypoint;

use std::mem::discriminant;

use artex_airspace::Xy;
use artex_mission::{Feature, Pattern, Problem, Role};

use crate::scene::Scene;
use crate::shapes::fault;
use crate::work::{Line, Work};

/// The most work in one plan, which bounds the time it takes to make.
pub(crate) const MOST_WORK_M: f64 = 5_000_000.0;

/// Lays the lines for all the shapes of one pattern, clear of obstacles. It may add warnings.
type Lay = fn(&Scene, &[(&Feature, &Pattern)], &mut Vec<Problem>) -> Result<Vec<Work>, Problem>;

/// Every pattern is registered here.
fn layer(pattern: &Pattern) -> Lay {
    match pattern {
        Pattern::Waypoint => waypoint::lay,
        Pattern::Scan(_) => scan::lay,
        Pattern::Orbit(_) | Pattern::Corridor(_) => {
            |_, shapes, _| Err(fault("bad_shape", shapes[0].0, "has a pattern that cannot be planned"))
        }
    }
}

/// All the work, from the first launch site on to whatever is nearest.
pub(crate) fn lay(scene: &Scene, warnings: &mut Vec<Problem>) -> Result<Vec<Work>, Problem> {
    let mut shapes: Vec<(&Feature, &Pattern)> = Vec::new();
    for feature in &scene.work {
        if let Role::Work { pattern } = &feature.role {
            shapes.push((feature, pattern));
        }
    }
    let mut works = Vec::new();
    while let Some(&(_, pattern)) = shapes.first() {
        let alike: Vec<_> = shapes.extract_if(.., |shape| discriminant(shape.1) == discriminant(pattern)).collect();
        works.extend(layer(pattern)(scene, &alike, warnings)?);
    }
    check_amount(works.iter().flat_map(|work| &work.lines).map(Line::length_m).sum(), scene.work[0])?;

    let mut here = scene.sites[0].at;
    for done in 0..works.len() {
        let distance = |work: &Work| entry_distance_m(work, here);
        let nearest = (done..works.len()).min_by(|&a, &b| distance(&works[a]).total_cmp(&distance(&works[b])));
        works.swap(done, nearest.unwrap_or(done));
        let work = &mut works[done];
        if !work.is_ordered && work.end().distance(here) < work.start().distance(here) {
            work.lines = work.lines.iter().rev().map(|line| line.reversed()).collect();
        }
        here = work.end();
    }
    Ok(works)
}

fn entry_distance_m(work: &Work, from: Xy) -> f64 {
    let to_start = from.distance(work.start());
    if work.is_ordered { to_start } else { to_start.min(from.distance(work.end())) }
}

fn check_amount(work_m: f64, work: &Feature) -> Result<(), Problem> {
    if work_m <= MOST_WORK_M {
        return Ok(());
    }
    let (km, most_km) = (work_m / 1000.0, MOST_WORK_M / 1000.0);
    let message = format!(
        "The work comes to {km:.0} km of flying, and the limit is {most_km} km. Divide it, or widen the spacing."
    );
    Err(Problem { message, ..fault("too_large", work, "") })
}
