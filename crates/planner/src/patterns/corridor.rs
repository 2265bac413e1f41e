//! Along a line, on lanes beside each other. A branch is a line of its own.

use std::f64::consts::FRAC_PI_6;

use artex_airspace::{Level, Xy, check_range};
use artex_mission::{Corridor, Feature, LocalFrame, Problem, Settings, TaskType};

use super::{Layer, Outlook, check_amount, keep_clear, wires};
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
        let hazards = Vec::from_iter((height_m > 0.0).then(|| wires(shape, height_m)));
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
    /// Bounds the work on a line of very short legs.
    const MOST_NEARBY: usize = 200;
    let legs: Vec<[Xy; 2]> = line.windows(2).map(|leg| [leg[0], leg[1]]).collect();
    let (reach_m, mut lane) = (offset_m.abs(), Vec::new());
    for (index, &[from, to]) in legs.iter().enumerate() {
        let (along, length_m) = ((to - from).unit(), from.distance(to));
        let start = from + along.left() * offset_m;
        // Inside a bend, the lane leaves out what is too near the legs just before and just after.
        let too_near = |others: &mut dyn Iterator<Item = &[Xy; 2]>| -> Vec<[f64; 2]> {
            let mut gap_m = 0.0;
            let nearby = others.take(MOST_NEARBY).take_while(|[a, b]| {
                let is_nearby = gap_m < 2.0 * reach_m;
                gap_m += a.distance(*b);
                is_nearby
            });
            let stretches = nearby.filter_map(|other| start.stretch_within(along, *other, reach_m - 1e-4));
            stretches.filter(|[low, high]| *high > 0.0 && *low < length_m).collect()
        };
        let first_m = too_near(&mut legs[..index].iter().rev()).iter().map(|stretch| stretch[1]).fold(0.0, f64::max);
        let last_m = too_near(&mut legs[index + 1..].iter()).iter().map(|stretch| stretch[0]).fold(length_m, f64::min);
        if first_m < last_m {
            lane.extend([first_m, last_m].map(|metres| start + along * metres));
        }
        // Outside a bend, it goes round.
        let turn = legs.get(index + 1).map_or(0.0, |&[a, b]| along.cross(b - a).atan2(along.dot(b - a)));
        if turn * offset_m < 0.0 && last_m == length_m {
            let steps = (turn.abs() / FRAC_PI_6).ceil();
            let aside = |step: u32| Xy::heading(along.angle() + turn * f64::from(step) / steps).left() * offset_m;
            lane.extend((1..steps as u32).map(|step| to + aside(step)));
        }
    }
    lane.dedup_by(|next, kept| next.distance(*kept) < (0.05 * reach_m).clamp(0.15, 2.0));
    lane
}
