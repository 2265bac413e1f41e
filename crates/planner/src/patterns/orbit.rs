//! In circles around each vertex, with the camera on it.

use std::f64::consts::{PI, TAU};

use artex_airspace::{Level, Xy, check_range};
use artex_mission::{
    Action, Feature, Geometry, Height, HeightReference, LocalFrame, Orbit, Problem, Role, Settings, Stance, TaskType,
    Vertex,
};

use super::{Layer, Outlook, check_amount, wires};
use crate::scene::Scene;
use crate::settings::{height_breach, is_spraying};
use crate::shapes::{check_numbers, fault};
use crate::work::{Line, Order, Work};

/// How far inside the circle the middle of a leg may be.
const SAG_M: f64 = 0.3;
/// Bounds the memory for one plan's orbits.
const MOST_LEGS: f64 = 500_000.0;

fn heights_m(orbit: &Orbit, settings: &Settings) -> Vec<f64> {
    if orbit.heights_m.is_empty() { vec![settings.altitude_m] } else { orbit.heights_m.clone() }
}

fn top_m(orbit: &Orbit, settings: &Settings) -> f64 {
    heights_m(orbit, settings).into_iter().fold(0.0, f64::max)
}

/// The legs at one height.
fn legs(orbit: &Orbit) -> f64 {
    (orbit.turns * TAU / (2.0 * (1.0 - SAG_M / orbit.radius_m).acos()).min(PI / 12.0)).ceil()
}

impl Layer for Orbit {
    fn outlook(&self, settings: &Settings, _: &LocalFrame, shape: &Feature) -> Result<Outlook, Problem> {
        let numbers = [
            check_range("orbit's radius", self.radius_m, 1.0..=5_000.0, " m"),
            check_range("number of turns", self.turns, 0.05..=100.0, ""),
            check_range("height of the orbit's target", self.target_height_m, 0.0..=1_000.0, " m"),
        ];
        let heights =
            self.heights_m.iter().map(|&height_m| check_range("orbit's height", height_m, 0.5..=5_000.0, " m"));
        check_numbers(shape, numbers.into_iter().chain(heights))?;
        if let Some((code, breach)) = self.heights_m.iter().find_map(|&height_m| height_breach(height_m, settings)) {
            return Err(fault(code, shape, &format!("is flown at a height {breach}")));
        }
        if is_spraying(settings) {
            return Err(fault("bad_setting", shape, "cannot be sprayed: only fields and routes can"));
        }
        // What is aimed at above the ground, or circled at several heights, stands at least that tall.
        let top_m = top_m(self, settings);
        let height_m = self.target_height_m.max(if self.heights_m.len() > 1 { top_m } else { 0.0 });
        let centre = |at: &Vertex| Feature {
            role: Role::Obstacle { height_m, radius_m: 0.0 },
            ..Feature::new(Geometry::Point { at: at.position().into() })
        };
        let mut hazards: Vec<Feature> = shape.geometry.vertices().filter(|_| height_m > 0.0).map(centre).collect();
        // Every circle around a pylon of a line crosses its wires.
        if height_m > 0.0 && matches!(shape.geometry, Geometry::Line { .. }) {
            let wires_m = if self.target_height_m > 0.0 { self.target_height_m } else { height_m };
            if heights_m(self, settings).into_iter().any(|flown_m| flown_m < wires_m + settings.limits.zone_margin_m) {
                let text = "would cross the wires of its line. Give the pylons' height as the target height and fly the zone \
                            margin above it or, if there are no wires, give the masts as separate points";
                return Err(fault("hits_obstacle", shape, text));
            }
            hazards.push(wires(shape, wires_m));
        }
        Ok(Outlook { top_m, beyond_m: self.radius_m, hazards })
    }

    fn lay(&self, scene: &Scene, shapes: &[&Feature], _: &mut Vec<Problem>) -> Result<Vec<Work>, Problem> {
        let circles = shapes.iter().flat_map(|shape| shape.geometry.vertices()).count() * self.heights_m.len().max(1);
        check_amount(circles as f64 * self.turns * TAU * self.radius_m, shapes[0])?;
        if circles as f64 * legs(self) > MOST_LEGS {
            return Err(fault("too_large", shapes[0], &format!("takes more than {MOST_LEGS} legs, with the others")));
        }
        let widest_turn_m = scene.fleet.iter().map(|craft| craft.profile.turn_radius_m).fold(0.0, f64::max);
        if self.radius_m < widest_turn_m {
            let text = format!("has a radius below the aircraft's turn radius of {widest_turn_m} m");
            return Err(fault("turn_too_tight", shapes[0], &text));
        }
        let lay_shape = |shape: &&Feature| {
            let mut lines: Vec<Line> = Vec::new();
            for (row, vertex) in shape.geometry.vertices().enumerate() {
                let from = lines.last().map(|line| line.ends[1]);
                lines.extend(circle(self, scene, shape, vertex, from)?.into_iter().map(|line| Line { row, ..line }));
            }
            Ok(Work::new(TaskType::Orbit, lines, Order::Fixed, top_m(self, scene.settings)))
        };
        shapes.iter().map(lay_shape).collect()
    }
}

/// All the laps around one vertex, clockwise from the side that faces `from` or the nearest site.
fn circle(
    orbit: &Orbit,
    scene: &Scene,
    shape: &Feature,
    vertex: &Vertex,
    from: Option<Xy>,
) -> Result<Vec<Line>, Problem> {
    let space = scene.at_work(scene.unsampled_airspace(), top_m(orbit, scene.settings));
    let centre = Xy::of(&scene.frame, vertex.position());
    let ground_m = space.standing_on(centre)?.msl_m;
    let height = Height { metres: ground_m + orbit.target_height_m, above: HeightReference::SeaLevel };
    let stance = Stance::default().after([Action::LookAt { at: vertex.position(), height }]);
    let marks = scene.script.borrow_mut().marks(stance, Vec::new());
    let acceleration = scene.fleet.iter().map(|craft| craft.profile.acceleration_m_s2).fold(f64::INFINITY, f64::min);
    let holding_the_curve = ((acceleration * orbit.radius_m).sqrt() * 2.0).floor().max(1.0) / 2.0;
    let speed_m_s = Some(scene.settings.speed_m_s.min(holding_the_curve));

    let mut angle = (from.unwrap_or_else(|| scene.nearest_site(centre).at) - centre).angle();
    let (mut at, mut lines) = (centre + Xy::heading(angle) * orbit.radius_m, Vec::<Line>::new());
    for level in heights_m(orbit, scene.settings).into_iter().map(|height_m| Level::Fixed(ground_m + height_m)) {
        let line = |ends| Line { speed_m_s, marks, ..Line::new(ends, level, 0) };
        if let Some(below) = lines.last().map(|line| line.levels[1]) {
            lines.push(Line { levels: [below, level], is_payload_on: false, ..line([at; 2]) });
        }
        for _ in 0..legs(orbit) as usize {
            angle -= orbit.turns * TAU / legs(orbit);
            let next = centre + Xy::heading(angle) * orbit.radius_m;
            if !space.obstacles.is_free(at) || !space.obstacles.is_clear(at, next) {
                let text =
                    "enters a no-fly zone, meets an obstacle, leaves the fence, or comes within the zone margin of one";
                return Err(fault("in_zone", shape, text).at(next.position(&scene.frame)));
            }
            lines.push(line([std::mem::replace(&mut at, next), next]));
        }
    }
    Ok(lines)
}
