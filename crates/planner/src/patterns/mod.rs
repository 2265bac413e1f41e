//! Patterns turn drawn shapes into lines of work.

mod corridor;
mod orbit;
mod scan;
mod waypoint;

use std::mem::discriminant;

use artex_airspace::Xy;
use artex_mission::{Feature, Geometry, LocalFrame, Pattern, Problem, Role, Settings};

use crate::scene::Scene;
use crate::shapes::{fault, path_of, warning};
use crate::work::{Line, Order, Work};

/// The most work in one plan, which bounds the time it takes to make.
const MOST_WORK_M: f64 = 5_000_000.0;
/// A shorter scrap of a line, left between obstacles, is not worth a visit.
const SHORTEST_M: f64 = 0.1;

/// Every pattern is registered here.
fn layer(pattern: &Pattern) -> &dyn Layer {
    match pattern {
        Pattern::Waypoint => &waypoint::Waypoints,
        Pattern::Orbit(orbit) => orbit,
        Pattern::Scan(scan) => scan,
        Pattern::Corridor(corridor) => corridor,
    }
}

/// What a pattern's settings must be able to do.
trait Layer {
    /// Checks the settings against one shape, and says what the rest of the planner must know first.
    fn outlook(&self, settings: &Settings, frame: &LocalFrame, shape: &Feature) -> Result<Outlook, Problem>;

    /// Lays the lines for the shapes that have these very settings, clear of obstacles. It may add warnings.
    fn lay(&self, scene: &Scene, shapes: &[&Feature], warnings: &mut Vec<Problem>) -> Result<Vec<Work>, Problem>;
}

/// What is known of one shape's work before any line is laid.
pub(crate) struct Outlook {
    /// Its greatest height above the ground.
    pub top_m: f64,
    /// How far it reaches beyond the shape.
    pub beyond_m: f64,
    /// The zones and obstacles that it implies, which every path then keeps clear of.
    pub hazards: Vec<Feature>,
}

fn pattern_of(shape: &Feature) -> &Pattern {
    match &shape.role {
        Role::Work { pattern } => pattern,
        _ => &Pattern::Waypoint,
    }
}

pub(crate) fn outlook(settings: &Settings, frame: &LocalFrame, shape: &Feature) -> Result<Outlook, Problem> {
    layer(pattern_of(shape)).outlook(settings, frame, shape)
}

/// All the work, from the first launch site on to whatever is nearest.
pub(crate) fn lay(scene: &Scene, warnings: &mut Vec<Problem>) -> Result<Vec<Work>, Problem> {
    let has_unused_details = |shape: &&&Feature| {
        discriminant(pattern_of(shape)) != discriminant(&Pattern::Waypoint)
            && shape.geometry.vertices().any(|vertex| vertex.height.is_some() || vertex.waypoint.is_some())
    };
    let text = "has heights or actions at its vertices, which only the waypoint pattern uses";
    warnings
        .extend(scene.work.iter().find(has_unused_details).map(|shape| warning("vertex_details_unused", shape, text)));

    let (mut shapes, mut works) = (scene.work.clone(), Vec::new());
    while let Some(pattern) = shapes.first().copied().map(pattern_of) {
        let alike: Vec<_> = shapes.extract_if(.., |shape| pattern_of(shape) == pattern).collect();
        works.extend(layer(pattern).lay(scene, &alike, warnings)?);
        check_amount(works.iter().flat_map(|work| &work.lines).map(Line::length_m).sum(), alike[0])?;
    }

    let mut here = scene.sites[0].at;
    for done in 0..works.len() {
        let distance = |work: &Work| entry_distance_m(work, here);
        let nearest = (done..works.len()).min_by(|&a, &b| distance(&works[a]).total_cmp(&distance(&works[b])));
        works.swap(done, nearest.unwrap_or(done));
        let work = &mut works[done];
        if work.order != Order::Fixed && work.end().distance(here) < work.start().distance(here) {
            work.lines = work.lines.iter().rev().map(|line| line.reversed()).collect();
        }
        here = work.end();
    }
    Ok(works)
}

/// A shape's line as an obstacle, which runs from the top of one pylon to the next.
fn wires(shape: &Feature, height_m: f64) -> Feature {
    let line = Geometry::Line { vertices: path_of(shape).map(|vertex| vertex.position().into()).collect() };
    Feature { role: Role::Obstacle { height_m, radius_m: 0.0 }, ..Feature::new(line) }
}

fn entry_distance_m(work: &Work, from: Xy) -> f64 {
    let to_start = from.distance(work.start());
    if work.order == Order::Fixed { to_start } else { to_start.min(from.distance(work.end())) }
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

/// The parts of a shape's lines, all at the mission's altitude, that keep the zone margin.
fn keep_clear(
    scene: &Scene,
    shape: &Feature,
    laid: Vec<Line>,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Line>, Problem> {
    let obstacles = &scene.barriers_at(scene.settings.altitude_m).obstacles;
    let (mut lines, mut lost_m, mut lost_at) = (Vec::new(), 0.0, None);
    let mut reached = scene.nearest_site(laid.first().map_or(Xy::default(), |line| line.ends[0])).at;
    for line @ Line { ends: [from, to], .. } in laid {
        let before = lines.len();
        // A line's own end keeps its digits, so that it still meets the next line.
        let part =
            |[start, end]: [Xy; 2]| Line { ends: [start, if end.distance(to) < 1e-6 { to } else { end }], ..line };
        lines.extend(obstacles.free_parts(from, to).into_iter().map(part).filter(|part| part.length_m() > SHORTEST_M));
        if lines.get(before).is_some_and(|part| part.ends != line.ends) {
            // Zones that stand close together can wall a part in.
            let parts = lines.split_off(before);
            lines.extend(parts.into_iter().filter(|part| {
                let is_reached = part.ends.iter().all(|end| scene.barriers.obstacles.way(*end, reached).is_some());
                reached = if is_reached { part.ends[0] } else { reached };
                is_reached
            }));
        }
        let short_m = line.length_m() - lines[before..].iter().map(Line::length_m).sum::<f64>();
        if short_m > SHORTEST_M {
            lost_m += short_m;
            let first = lines.get(before).filter(|part| part.ends[0].distance(from) < SHORTEST_M);
            lost_at.get_or_insert(first.map_or(from, |part| part.ends[1]));
        }
    }
    if lines.is_empty() {
        return Err(fault(
            "in_zone",
            shape,
            "lies wholly in no-fly zones, in a field's hole that counts as an obstacle, outside the fence, or within the zone margin",
        ));
    }
    if let Some(at) = lost_at {
        let text = format!(
            "is not covered whole: {lost_m:.0} m of its lines are left out to keep the margin from no-fly zones, obstacles or the fence"
        );
        warnings.push(warning("work_left_out", shape, &text).at(at.position(&scene.frame)));
    }
    Ok(lines)
}
