//! Through the vertices in order.

use std::collections::HashMap;

use artex_airspace::{Airspace, Level, Spot, Xy, check_action, check_range};
use artex_mission::{
    Action, Feature, Height, HeightReference, LatLon, LocalFrame, Problem, Settings, Stance, TaskType, Vertex,
    geoid_height_m,
};

use super::{Layer, Outlook};
use crate::fleet::top_speed_m_s;
use crate::scene::Scene;
use crate::settings::height_breach;
use crate::shapes::{fault, path_of};
use crate::work::{Line, Order, Work};

pub(super) struct Waypoints;

impl Layer for Waypoints {
    fn outlook(&self, settings: &Settings, _: &LocalFrame, shape: &Feature) -> Result<Outlook, Problem> {
        Ok(Outlook { top_m: top_m(settings, shape), beyond_m: 0.0, hazards: Vec::new() })
    }

    fn lay(&self, scene: &Scene, shapes: &[&Feature], warnings: &mut Vec<Problem>) -> Result<Vec<Work>, Problem> {
        shapes.iter().map(|route| lay_route(scene, route, warnings)).collect()
    }
}

/// About how high a route goes, as far as can be told without the ground.
fn top_m(settings: &Settings, route: &Feature) -> f64 {
    let height_m = |vertex: &Vertex| match vertex.height {
        Some(Height { metres, above: HeightReference::Ground | HeightReference::Home }) => metres,
        _ => settings.altitude_m,
    };
    route.geometry.vertices().map(height_m).fold(0.0, f64::max).min(settings.limits.ceiling_m)
}

fn lay_route(scene: &Scene, route: &Feature, warnings: &mut Vec<Problem>) -> Result<Work, Problem> {
    let top_m = top_m(scene.settings, route);
    let space = scene.at_work(scene.unsampled_airspace(), top_m);
    let first = path_of(route).next().map(Vertex::position).unwrap_or_default();
    let home_m = space.standing_on(scene.nearest_site(Xy::of(&scene.frame, first)).at)?.msl_m;
    let mut reader = Reader { scene, space, home_m, geoid_m: HashMap::new() };

    let (mut lines, mut stance, mut before) = (Vec::new(), Stance::default(), None::<(Spot, Option<f64>)>);
    for (index, vertex) in path_of(route).enumerate() {
        let (to, actions) = reader.read(vertex).map_err(|problem| {
            let text = format!("has vertex {} {}", index + 1, problem.message);
            fault(problem.code, route, &text).at(vertex.position())
        })?;
        // The first vertex is a leg of no length, so that what is done there has a leg to end.
        let (from, speed_m_s) = before.unwrap_or((to, None));
        let way = space.way(from.at, to.at)?;
        let corners = space.corners(&from, &way, &to)?;
        if !corners.is_empty() && warnings.iter().all(|warning| warning.code != "route_diverted") {
            let message = "A route is diverted around a no-fly zone or an obstacle, or along the fence.";
            warnings.push(Problem::warning("route_diverted", message).at(way[1].position(&scene.frame)));
        }
        let next_stance = stance.after(actions.iter().copied());
        let marks = scene.script.borrow_mut().marks(stance, actions);
        let mut start = from;
        for (end, marks) in corners.into_iter().map(|corner| (corner, marks.underway())).chain([(to, marks)]) {
            let line = Line::new([start.at, end.at], end.level, index.saturating_sub(1));
            lines.push(Line { levels: [start.level, end.level], speed_m_s, marks, ..line });
            start = end;
        }
        (stance, before) = (next_stance, Some((to, vertex.waypoint.as_ref().and_then(|own| own.speed_m_s))));
    }
    Ok(Work::new(TaskType::Waypoint, lines, Order::Fixed, top_m))
}

/// Works out what a route's vertices mean. Its problems' messages go on from a vertex's number.
struct Reader<'a> {
    scene: &'a Scene<'a>,
    space: Airspace<'a>,
    home_m: f64,
    /// By hundredths of a degree, since it is slow to work out and changes little.
    geoid_m: HashMap<[i32; 2], f64>,
}

impl Reader<'_> {
    fn read(&mut self, vertex: &Vertex) -> Result<(Spot, Vec<Action>), Problem> {
        let (settings, at) = (self.scene.settings, Xy::of(&self.scene.frame, vertex.position()));
        let usual = Height { metres: settings.altitude_m, above: HeightReference::Ground };
        let level = self.level(vertex.position(), vertex.height.unwrap_or(usual))?;
        let height_m = self.space.height_m(at, level).map_err(unknown_ground)?;
        if let Some((code, breach)) = height_breach(height_m, settings) {
            return Err(Problem::blocking(code, format!("at {height_m:.1} m over the ground, {breach}")));
        }
        if !self.space.obstacles.is_free(at) {
            let text = "in a no-fly zone, at an obstacle, outside the fence, or within the zone margin of one";
            return Err(Problem::blocking("in_zone", text));
        }
        let Some(own) = &vertex.waypoint else { return Ok((self.space.spot(at, level), Vec::new())) };
        let speed =
            own.speed_m_s.and_then(|speed| check_range("speed", speed, 0.5..=top_speed_m_s(&self.scene.fleet), " m/s"));
        if let Some(problem) = speed.or_else(|| own.actions.iter().find_map(check_action)) {
            let text = format!("with a wrong setting. {}", problem.message.trim_end_matches('.'));
            return Err(Problem::blocking(problem.code, text));
        }
        let actions = own.actions.iter().map(|action| self.anchored(*action)).collect::<Result<_, _>>()?;
        Ok((self.space.spot(at, level), actions))
    }

    /// The action, with any height in it above sea level.
    fn anchored(&mut self, action: Action) -> Result<Action, Problem> {
        let Action::LookAt { at, height } = action else { return Ok(action) };
        let metres = match self.level(at, height)? {
            Level::Ground(height_m) => {
                let ground_m = self.space.ground.elevation_m(at).filter(|metres| metres.is_finite());
                let text = "looking at a place where the elevation data has no ground height";
                height_m + ground_m.ok_or_else(|| Problem::blocking("terrain_unknown", text))?
            }
            Level::Fixed(msl_m) | Level::Pinned(msl_m) => msl_m,
        };
        Ok(Action::LookAt { at, height: Height { metres, above: HeightReference::SeaLevel } })
    }

    fn level(&mut self, at: LatLon, Height { metres, above }: Height) -> Result<Level, Problem> {
        let refuse = |text: &str| Err(Problem::blocking("bad_height", text));
        match above {
            _ if !metres.is_finite() => refuse("at a height that is not a number"),
            HeightReference::Ground => Ok(Level::Ground(metres)),
            HeightReference::Home => Ok(Level::Fixed(self.home_m + metres)),
            _ if self.scene.source.is_none() => refuse(
                "at a height above sea level or the ellipsoid, but the ground is only stated to be flat, so its real \
                 height is unknown. Give elevation data, or remove the heights to fly the route at the mission's altitude",
            ),
            HeightReference::SeaLevel => Ok(Level::Fixed(metres)),
            HeightReference::Ellipsoid => {
                let cell = [at.lat, at.lon].map(|degrees| (degrees * 100.0).round() as i32);
                let middle = LatLon { lat: f64::from(cell[0]) / 100.0, lon: f64::from(cell[1]) / 100.0 };
                Ok(Level::Fixed(metres - *self.geoid_m.entry(cell).or_insert_with(|| geoid_height_m(middle))))
            }
        }
    }
}

fn unknown_ground(problem: Problem) -> Problem {
    Problem::blocking(problem.code, "where the elevation data has no ground height")
}
