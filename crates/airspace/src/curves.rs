//! Rounding a path to the aircraft's turn radius.
//!
//! The path still passes through every corner, on a Dubins curve. So it bulges to the outside of
//! each turn, which is the side away from any obstacle that it is going around.

use std::f64::consts::{PI, TAU};

use artex_mission::Problem;

use crate::path::VERTICAL_M;
use crate::{Airspace, Level, Spot, Xy};

/// The most that one straight piece of an arc stands for.
const ARC_STEP: f64 = PI / 6.0;
/// A corner of up to this between long legs is left to the autopilot.
const GENTLE: f64 = PI / 9.0;
/// The distance, in turn radii, within which a path can get from any heading onto a line.
const SETTLE: f64 = 4.0;
/// The sharpest corner of a rounded path: a gentle one, with an arc on either side.
pub(crate) const SHARPEST: f64 = GENTLE + ARC_STEP;

impl Airspace<'_> {
    /// The corners of `way`, which leads from one spot to the next, with the height changing evenly.
    pub fn corners(&self, from: &Spot, way: &[Xy], to: &Spot) -> Result<Vec<Spot>, Problem> {
        let (level, start_m, end_m): (fn(f64) -> Level, _, _) = match (from.level, to.level) {
            _ if way.len() <= 2 => return Ok(Vec::new()),
            (Level::Fixed(start_m), Level::Fixed(end_m)) => (Level::Fixed, start_m, end_m),
            _ => (Level::Ground, self.height_m(from.at, from.level)?, self.height_m(to.at, to.level)?),
        };
        let length_m: f64 = way.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let corners = way[..way.len() - 1].windows(2).scan(0.0, |flown_m, leg| {
            *flown_m += leg[0].distance(leg[1]);
            let level = level(start_m + (end_m - start_m) * *flown_m / length_m);
            Some(Spot { at: leg[1], level, marks: to.marks.underway(), ..*to })
        });
        Ok(corners.collect())
    }

    /// The same spots with curves between them. `headings` are those before the first and after the last.
    pub(crate) fn rounded(&self, spots: &[Spot], headings: [Option<Xy>; 2]) -> Result<Vec<Spot>, Problem> {
        let radius_m = self.profile.turn_radius_m;
        let step = |leg: usize| Some(spots[leg + 1].at - spots[leg].at).filter(|step| step.length() >= VERTICAL_M);
        let heading_at = |index: usize| {
            let (is_first, is_last) = (index == 0, index + 1 == spots.len());
            if is_first || is_last {
                return headings[usize::from(is_last)];
            }
            // In a hover the aircraft may turn as it likes.
            let (before, after) = step(index - 1).zip(step(index)).filter(|_| spots[index].marks.hold_s == 0.0)?;
            let turn = before.cross(after).atan2(before.dot(after));
            if turn.abs() <= GENTLE && turn.abs() * radius_m <= 1.05 * before.length().min(after.length()) {
                return None;
            }
            Some(match (spots[index].work, spots[index + 1].work) {
                (true, false) => before.unit(),
                (false, true) => after.unit(),
                _ => Xy::heading(before.angle() + turn / 2.0),
            })
        };
        let mut rounded = Vec::from_iter(spots.first().copied());
        for (leg, ends) in spots.windows(2).enumerate() {
            let (leaving, arriving) = (heading_at(leg), heading_at(leg + 1));
            let straight = step(leg).map(Xy::unit).or(arriving.and(leaving).filter(|_| spots.len() == 2));
            if let Some(straight) = straight.filter(|_| leaving.or(arriving).is_some()) {
                let mut poses = vec![(ends[0].at, leaving.unwrap_or(straight))];
                // A long leg of work gets back onto its line at once, rather than slanting all the way.
                let settle_m = SETTLE * radius_m;
                if ends[1].work && ends[0].at.distance(ends[1].at) > 2.1 * settle_m {
                    poses.extend(
                        [ends[0].at + straight * settle_m, ends[1].at - straight * settle_m].map(|at| (at, straight)),
                    );
                }
                poses.push((ends[1].at, arriving.unwrap_or(straight)));
                let mut way = vec![ends[0].at];
                for pair in poses.windows(2) {
                    way.extend(&self.clear_curve([pair[0], pair[1]])?[1..]);
                }
                rounded.extend(self.corners(&ends[0], &way, &ends[1])?);
            }
            rounded.push(ends[1]);
        }
        Ok(rounded)
    }

    fn clear_curve(&self, poses: [(Xy, Xy); 2]) -> Result<Vec<Xy>, Problem> {
        let radius_m = self.profile.turn_radius_m;
        let is_clear = |way: &Vec<Xy>| way.windows(2).all(|leg| self.obstacles.is_clear(leg[0], leg[1]));
        curves(poses, radius_m).into_iter().find(is_clear).ok_or_else(|| {
            let message = format!(
                "A turn of {radius_m} m radius here would enter the margin of a zone, an obstacle or the fence."
            );
            Problem::blocking("no_room_to_turn", message).at(poses[1].0.position(&self.frame))
        })
    }
}

/// The ways from one place and heading to another by an arc, a straight line and an arc, shortest first.
fn curves([(from, leaving), (to, arriving)]: [(Xy, Xy); 2], radius_m: f64) -> Vec<Vec<Xy>> {
    let arc = |centre: Xy, side: f64, start: f64, end: f64| {
        let sweep = (side * (end - start) + 1e-3).rem_euclid(TAU) - 1e-3;
        let steps = (sweep / ARC_STEP).ceil().max(1.0);
        (0..=steps as u32).map(move |step| {
            centre - Xy::heading(start + side * sweep * f64::from(step) / steps).left() * (side * radius_m)
        })
    };
    let curve = |[first, second]: [f64; 2]| {
        let centres = [from + leaving.left() * (first * radius_m), to + arriving.left() * (second * radius_m)];
        let between = centres[1] - centres[0];
        let sine = (second - first) * radius_m / between.length().max(1e-9);
        let tangent = if between.length() < 1e-3 { leaving.angle() } else { between.angle() - sine.asin() };
        let arcs = arc(centres[0], first, leaving.angle(), tangent);
        let arcs = arcs.chain(arc(centres[1], second, tangent, arriving.angle()));
        let mut way: Vec<Xy> = [from].into_iter().chain(arcs.filter(|at| at.distance(to) > 0.02 * radius_m)).collect();
        way.dedup_by(|next, kept| next.distance(*kept) <= 0.02 * radius_m);
        way.push(to);
        (sine.abs() <= 1.0).then_some(way)
    };
    let mut ways: Vec<_> = [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]].into_iter().filter_map(curve).collect();
    ways.sort_by_cached_key(|way| way.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>().to_bits());
    ways
}
