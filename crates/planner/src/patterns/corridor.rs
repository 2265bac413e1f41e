//! Along a line, on lanes beside each other. A branch is a line of its own.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_6};

use artex_airspace::{Level, Segments, Xy, check_range};
use artex_mission::{Corridor, Feature, Geometry, LocalFrame, Problem, Role, Settings, TaskType};

use super::{Layer, Outlook, check_amount, keep_clear};
use crate::scene::Scene;
use crate::settings::is_spraying;
use crate::shapes::{check_numbers, fault, path_of};
use crate::work::{Line, Order, Work};

/// Bounds the memory for one corridor's lanes.
const MOST_LEGS: f64 = 500_000.0;

impl Layer for Corridor {
    fn outlook(&self, settings: &Settings, _: &LocalFrame, shape: &Feature) -> Result<Outlook, Problem> {
        let (height_m, margin_m) = (self.structure_height_m, settings.limits.zone_margin_m);
        let numbers = [
            check_range("corridor's left width", self.left_m, 0.0..=5_000.0, " m"),
            check_range("corridor's right width", self.right_m, 0.0..=5_000.0, " m"),
            check_range("height of pylons and wires", height_m, 0.0..=1_000.0, " m"),
        ];
        check_numbers(shape, numbers)?;
        if is_spraying(settings) {
            return Err(fault("bad_setting", shape, "cannot be sprayed: only fields and routes can"));
        }
        if height_m > 0.0 && settings.altitude_m < height_m + margin_m {
            let text = format!(
                "has pylons of {height_m} m, so with the zone margin the altitude must be at least {} m",
                height_m + margin_m
            );
            return Err(fault("hits_obstacle", shape, &text));
        }
        let wires = Feature {
            role: Role::Obstacle { height_m, radius_m: 0.0 },
            ..Feature::new(Geometry::Line { vertices: path_of(shape).map(|vertex| vertex.position().into()).collect() })
        };
        let hazards = Vec::from_iter((height_m > 0.0).then_some(wires));
        Ok(Outlook { top_m: settings.altitude_m, beyond_m: self.left_m.max(self.right_m), hazards })
    }

    fn lay(&self, scene: &Scene, shapes: &[&Feature], warnings: &mut Vec<Problem>) -> Result<Vec<Work>, Problem> {
        let Settings { spacing_m, altitude_m, .. } = *scene.settings;
        let lanes = ((self.left_m + self.right_m) / spacing_m - 1e-9).ceil().max(1.0);
        let offset_m =
            |lane: usize| (self.left_m - self.right_m + (lanes - 1.0) * spacing_m) / 2.0 - lane as f64 * spacing_m;
        let (mut works, mut total_m) = (Vec::new(), 0.0);
        for shape in shapes {
            let mut centre: Vec<Xy> = path_of(shape).map(|vertex| Xy::of(&scene.frame, vertex.position())).collect();
            centre.dedup_by(|next, kept| next.distance(*kept) < 0.2);
            if centre.len() < 2 {
                return Err(fault("bad_shape", shape, "has no length, and a corridor needs a line"));
            }
            total_m += lanes * centre.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>();
            check_amount(total_m, shape)?;
            if lanes * centre.len() as f64 > MOST_LEGS {
                return Err(fault("too_large", shape, &format!("takes more than {MOST_LEGS} legs")));
            }
            let mut laid = Vec::new();
            for section in sections(scene, &centre) {
                for lane in 0..lanes as usize {
                    let mut points = beside(section, offset_m(lane));
                    if lane % 2 == 1 {
                        points.reverse();
                    }
                    for ends in points.windows(2) {
                        laid.push(Line::new([ends[0], ends[1]], Level::Ground(altitude_m), laid.len()));
                    }
                }
            }
            let work =
                Work::new(TaskType::Corridor, keep_clear(scene, shape, laid, warnings)?, Order::Reversible, altitude_m);
            works.push(Work { above_within_m: self.left_m.max(self.right_m), ..work });
        }
        Ok(works)
    }
}

/// The line, cut where another launch site becomes the nearest, so that each can serve its own part.
fn sections<'a>(scene: &Scene, centre: &'a [Xy]) -> Vec<&'a [Xy]> {
    let sites: Vec<Xy> = centre.windows(2).map(|leg| scene.nearest_site(leg[0].towards(leg[1], 0.5)).at).collect();
    let section =
        |first: &mut usize, legs: &[Xy]| Some(&centre[std::mem::replace(first, *first + legs.len())..=*first]);
    sites.chunk_by(|a, b| a == b).scan(0, section).collect()
}

/// The line that runs `offset_m` to the left of another.
fn beside(line: &[Xy], offset_m: f64) -> Vec<Xy> {
    let legs = Segments::new(line.windows(2).map(|leg| [leg[0], leg[1]]).collect());
    let step = |leg: usize| line[leg + 1] - line[leg];
    let mut along_m = vec![0.0];
    (0..line.len() - 1).for_each(|leg| along_m.push(along_m[leg] + step(leg).length()));
    // Inside a bend, the lane cuts the corner that the legs nearby make.
    let is_cut_off = |point: Xy, vertex: usize| {
        let is_nearby = |leg: usize| {
            (along_m[leg] - along_m[vertex]).max(along_m[vertex] - along_m[leg + 1]) < 2.0 * offset_m.abs()
        };
        let is_too_near = |leg, ends| is_nearby(leg) && point.distance(point.nearest_on(ends)) < offset_m.abs() - 0.05;
        legs.last_near([point; 2], offset_m.abs(), is_too_near).is_some()
    };
    let mut lane = Vec::new();
    for (index, &vertex) in line.iter().enumerate() {
        let (before, after) = (step(index.saturating_sub(1)), step(index.min(line.len() - 2)));
        let turn = before.cross(after).atan2(before.dot(after));
        let aside = |share: f64| Xy::heading(before.angle() + turn * share).left() * offset_m;
        let is_outside = turn * offset_m < 0.0;
        let is_hairpin =
            turn.abs() > FRAC_PI_2 && (offset_m * (turn / 2.0).tan()).abs() > before.length().min(after.length());
        if is_hairpin || (is_outside && turn.abs() > FRAC_PI_6) {
            let steps = if is_outside { (turn.abs() / FRAC_PI_6).ceil() } else { 1.0 };
            lane.extend((0..=steps as u32).map(|step| vertex + aside(f64::from(step) / steps)));
        } else {
            let mitre = vertex + aside(0.5) * (1.0 / (turn / 2.0).cos());
            lane.extend(
                [mitre].into_iter().filter(|point| index == 0 || index + 1 == line.len() || !is_cut_off(*point, index)),
            );
        }
    }
    lane.dedup_by(|next, kept| next.distance(*kept) < 0.15);
    lane
}
