//! Through the vertices in order.

use artex_airspace::{Airspace, Level, Xy};
use artex_mission::{Feature, Geometry, Height, HeightReference, Pattern, Problem, TaskType, Vertex};

use crate::scene::{Scene, height_breach};
use crate::shapes::fault;
use crate::work::{Line, Work};

pub(super) fn lay(
    scene: &Scene,
    shapes: &[(&Feature, &Pattern)],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Work>, Problem> {
    shapes.iter().map(|(route, _)| lay_route(scene, route, warnings)).collect()
}

fn lay_route(scene: &Scene, route: &Feature, warnings: &mut Vec<Problem>) -> Result<Work, Problem> {
    let space = scene.unsampled_airspace();
    let vertices: Vec<&Vertex> = match &route.geometry {
        Geometry::Point { at } => vec![at, at],
        Geometry::Line { vertices } => vertices.iter().collect(),
        Geometry::Polygon(area) => area.outer.iter().chain(area.outer.first()).collect(),
    };
    let home = scene.nearest_site(Xy::of(&scene.frame, vertices[0].position())).at;
    let home_m = space.standing_on(home)?.msl_m;
    let place = |(number, vertex): (usize, &Vertex)| {
        let refuse =
            |code, text: &str| fault(code, route, &format!("has vertex {number} {text}")).at(vertex.position());
        let at = Xy::of(&scene.frame, vertex.position());
        let level = level(scene, vertex.height, home_m).map_err(|text| refuse("bad_height", text))?;
        let height_m = space.height_m(at, level)?;
        if let Some((code, breach)) = height_breach(height_m, scene.settings) {
            return Err(refuse(code, &format!("at {height_m:.1} m over the ground, {breach}")));
        }
        if !scene.obstacles.is_free(at) {
            return Err(refuse("in_zone", "in a no-fly zone, outside the fence, or within the zone margin of one"));
        }
        Ok((at, level))
    };
    let places: Vec<(Xy, Level)> = (1..).zip(vertices).map(place).collect::<Result<_, _>>()?;

    let mut lines = Vec::with_capacity(places.len());
    for (row, leg) in places.windows(2).enumerate() {
        let way = diverted(&space, leg[0], leg[1])?;
        if way.len() > 2 && warnings.iter().all(|warning| warning.code != "route_diverted") {
            let message = "A route is diverted around a no-fly zone or along the fence.";
            warnings.push(Problem::warning("route_diverted", message).at(way[1].0.position(&scene.frame)));
        }
        lines.extend(way.windows(2).map(|ends| Line {
            ends: [ends[0].0, ends[1].0],
            levels: [ends[0].1, ends[1].1],
            row,
        }));
    }
    Ok(Work { task_type: TaskType::Waypoint, lines, is_ordered: true, fields: [].into() })
}

/// What a vertex's height means here, or why it cannot be flown.
fn level(scene: &Scene, height: Option<Height>, home_m: f64) -> Result<Level, &'static str> {
    let Some(Height { metres, above }) = height else { return Ok(Level::Ground(scene.settings.altitude_m)) };
    match above {
        _ if !metres.is_finite() => Err("at a height that is not a number"),
        HeightReference::Ground => Ok(Level::Ground(metres)),
        HeightReference::Home => Ok(Level::Fixed(home_m + metres)),
        HeightReference::SeaLevel if scene.source.is_some() => Ok(Level::Fixed(metres)),
        HeightReference::SeaLevel => Err(
            "at a height above sea level, but the ground is only stated to be flat, so its real height is unknown. \
             Give an elevation file, or remove the heights to fly the route at the mission's altitude",
        ),
        HeightReference::Ellipsoid => Err(
            "at a height above the ellipsoid, which cannot be turned into a height above sea level without a geoid. \
             Give its heights another reference, or remove them to fly the route at the mission's altitude",
        ),
    }
}

/// One leg around the obstacles, changing its height evenly.
fn diverted(space: &Airspace, from: (Xy, Level), to: (Xy, Level)) -> Result<Vec<(Xy, Level)>, Problem> {
    let way = space.way(from.0, to.0)?;
    let (level, start_m, end_m): (fn(f64) -> Level, _, _) = match (from.1, to.1) {
        _ if way.len() == 2 => return Ok(vec![from, to]),
        (Level::Fixed(start_m), Level::Fixed(end_m)) => (Level::Fixed, start_m, end_m),
        _ => (Level::Ground, space.height_m(from.0, from.1)?, space.height_m(to.0, to.1)?),
    };
    let length_m: f64 = way.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let corners = way[..way.len() - 1].windows(2).scan(0.0, |flown_m, leg| {
        *flown_m += leg[0].distance(leg[1]);
        Some((leg[1], level(start_m + (end_m - start_m) * *flown_m / length_m)))
    });
    Ok([from].into_iter().chain(corners).chain([to]).collect())
}
