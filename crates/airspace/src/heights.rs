//! Giving a path its heights: terrain following between the clearance and the ceiling.

use artex_mission::{LatLon, Problem, Terrain};

use crate::path::VERTICAL_M;
use crate::plane::Line;
use crate::{Airspace, Marks, Node, Xy};

/// The ground is looked at no further apart than this.
pub(crate) const SOUNDING_M: f64 = 5.0;

/// How high a path is at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    /// This far above the ground.
    Ground(f64),
    /// This far above sea level. A leg between two of these is straight, whatever the ground does.
    Fixed(f64),
    /// This far above sea level, on a path that follows the ground.
    Pinned(f64),
}

/// A corner of a path that has no heights yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// Its place.
    pub at: Xy,
    /// Its height.
    pub level: Level,
    /// Ground speed on the leg that ends here, if nothing slows it.
    pub speed_m_s: f64,
    /// Whether the payload is on for that leg.
    pub work: bool,
    /// What is done on the way and on arrival.
    pub marks: Marks,
}

/// The heights above sea level between which a path may pass one place.
#[derive(Clone, Copy)]
struct Gate {
    low: f64,
    high: f64,
}

/// The ground at one place, according to each source.
#[derive(Clone, Copy)]
struct Sounding {
    followed: f64,
    sampled: f64,
    /// The least height above sea level that clears what stands there.
    obstacle_floor: f64,
}

pub(crate) fn unknown_ground(at: LatLon) -> Problem {
    let message = "The elevation data has no ground height here. Use data that covers the whole flight.";
    Problem::blocking("terrain_unknown", message).at(at)
}

impl Airspace<'_> {
    /// The path through `spots`, with the points that it takes to follow the ground and the speed of
    /// each leg. It is never lower than asked, and at most 4 m higher, where the limits and
    /// obstacles allow. Its corners are rounded to the aircraft's turn radius.
    pub fn follow(&self, mut spots: Vec<Spot>) -> Result<Vec<Node>, Problem> {
        spots.dedup_by(|next, kept| {
            let is_same = next.at.distance(kept.at) < VERTICAL_M
                && next.level == kept.level
                && (kept.marks.errand == 0 || next.marks.errand == 0);
            if is_same && next.marks.errand != 0 {
                kept.marks = next.marks;
            }
            is_same
        });
        self.follow_with_slack(&spots, [None; 2], 0.0)
    }

    /// As [`Self::follow`], for a path between two others: it begins and ends on their `headings`.
    pub fn follow_between(&self, spots: &[Spot], headings: [Option<Xy>; 2]) -> Result<Vec<Node>, Problem> {
        self.follow_with_slack(spots, headings, 0.0)
    }

    /// How far `level` is above the ground at `at`.
    pub fn height_m(&self, at: Xy, level: Level) -> Result<f64, Problem> {
        match level {
            Level::Ground(height_m) => Ok(height_m),
            Level::Fixed(msl_m) | Level::Pinned(msl_m) => Ok(msl_m - self.ground_m(self.followed(), at)?),
        }
    }

    /// The height above sea level of the ground at `at`.
    pub fn ground_m(&self, ground: &dyn Terrain, at: Xy) -> Result<f64, Problem> {
        if ground.resolution_m().is_none() {
            return Ok(0.0);
        }
        elevation_m(ground, at.position(&self.frame))
    }

    fn followed(&self) -> &dyn Terrain {
        self.source.unwrap_or(self.ground)
    }

    pub(crate) fn follow_with_slack(
        &self,
        spots: &[Spot],
        headings: [Option<Xy>; 2],
        slack_m: f64,
    ) -> Result<Vec<Node>, Problem> {
        let slack_m = slack_m.min((self.limits.ceiling_m - self.limits.clearance_m) / 4.0);
        let is_flat = self.ground.resolution_m().is_none();
        // Whether a path at `height_m` can go straight, with no ground to follow and nothing to pass over.
        let is_open = |leg: [Xy; 2], height_m: f64| is_flat && self.obstacle_floor_m(leg, 0.0) <= height_m;
        let msl_of = |&Spot { at, level, .. }: &Spot| match level {
            Level::Fixed(msl_m) | Level::Pinned(msl_m) => Ok(msl_m),
            Level::Ground(height_m) if is_open([at; 2], height_m) => Ok(height_m),
            Level::Ground(height_m) => {
                self.sound(at, at.position(&self.frame)).map(|it| self.gate(it, height_m, 0.0, slack_m).low)
            }
        };
        let rounded = (self.profile.turn_radius_m > 0.0).then(|| {
            // A climb of nothing is left out below, so it is no hover to turn in.
            let mut spots = spots.to_vec();
            let is_link_in_place = spots.len() == 2;
            spots.dedup_by(|next, kept| {
                !is_link_in_place
                    && next.at.distance(kept.at) < VERTICAL_M
                    && next.marks.errand == 0
                    && matches!((msl_of(next), msl_of(kept)), (Ok(a), Ok(b)) if (a - b).abs() < VERTICAL_M)
            });
            self.rounded(&spots, headings)
        });
        let rounded = rounded.transpose()?;
        let spots = rounded.as_deref().unwrap_or(spots);
        let mut path: Vec<Node> = Vec::with_capacity(spots.len());
        for (index, spot @ &Spot { at, level, speed_m_s, work, marks }) in spots.iter().enumerate() {
            let msl_m = msl_of(spot)?;
            let end = Node { at, msl_m, speed_m_s, work, marks };
            if let Some(&start) = path.last() {
                let before = &spots[index - 1];
                let is_vertical = start.at.distance(at) < VERTICAL_M;
                if is_vertical && (start.msl_m - msl_m).abs() < VERTICAL_M && marks.errand == 0 {
                    continue;
                }
                let is_straight = matches!((before.level, level), (Level::Fixed(_), Level::Fixed(_)));
                if !is_vertical && !is_straight {
                    let heights = [self.height_m(before.at, before.level)?, self.height_m(at, level)?];
                    if !is_open([start.at, at], heights[0].min(heights[1])) {
                        thread(start, end, &self.gates([start.at, at], heights, slack_m)?, &mut path);
                    }
                }
            }
            path.push(end);
        }
        self.pace(&mut path);
        Ok(path)
    }

    /// Obstacles are widened by a sounding, so that the path is already above them at the gate before.
    fn obstacle_floor_m(&self, leg: [Xy; 2], ground_m: f64) -> f64 {
        self.structures.floor_m(leg, self.above_within_m + SOUNDING_M, ground_m)
    }

    fn sound(&self, at: Xy, position: LatLon) -> Result<Sounding, Problem> {
        let sampled = elevation_m(self.ground, position)?;
        let followed = self.source.map_or(Ok(sampled), |source| elevation_m(source, position))?;
        Ok(Sounding { followed, sampled, obstacle_floor: self.obstacle_floor_m([at; 2], followed.max(sampled)) })
    }

    /// Gates at even steps along a leg, both ends included.
    fn gates(&self, [from, to]: [Xy; 2], heights_m: [f64; 2], slack_m: f64) -> Result<Vec<Gate>, Problem> {
        let step_m = self.followed().resolution_m().map_or(SOUNDING_M, |fine_m| (fine_m / 2.0).clamp(0.5, SOUNDING_M));
        let steps = (from.distance(to) / step_m).ceil().max(2.0) as usize;
        let share = |index: usize| index as f64 / steps as f64;
        let line = Line::new(&self.frame, from, to);
        let ground = (0..=steps).map(share).map(|share| self.sound(from.towards(to, share), line.position(share)));
        let ground: Vec<Sounding> = ground.collect::<Result<_, _>>()?;
        let bend = |index: usize| {
            let middle = index.clamp(1, steps - 1);
            let [a, b, c] = [ground[middle - 1], ground[middle], ground[middle + 1]];
            (a.followed - 2.0 * b.followed + c.followed).abs().max((a.sampled - 2.0 * b.sampled + c.sampled).abs())
        };
        let gate = |index: usize| {
            // A crest between two soundings stands above them by no more than this.
            let unseen_m = bend(index.saturating_sub(1)).max(bend(index)).max(bend(index + 1)) / 2.0;
            self.gate(ground[index], heights_m[0] + (heights_m[1] - heights_m[0]) * share(index), unseen_m, slack_m)
        };
        Ok((0..=steps).map(gate).collect())
    }

    fn gate(&self, ground: Sounding, height_m: f64, unseen_m: f64, slack_m: f64) -> Gate {
        let spare_m = 0.2 + unseen_m + slack_m;
        let floor =
            (ground.followed.max(ground.sampled) + self.limits.clearance_m).max(ground.obstacle_floor) + spare_m;
        let roof = ground.followed.min(ground.sampled) + self.limits.ceiling_m - spare_m;
        let depth = (height_m / 15.0).clamp(0.5, 4.0);
        let asked = ground.followed + height_m;
        let low = (asked + unseen_m.min(depth / 2.0)).min(roof - depth).max(floor);
        Gate { low, high: (asked + depth).max(low + depth / 2.0).min(roof).max(low) }
    }
}

pub(crate) fn elevation_m(ground: &dyn Terrain, at: LatLon) -> Result<f64, Problem> {
    ground.elevation_m(at).filter(|metres| metres.is_finite()).ok_or_else(|| unknown_ground(at))
}

/// Adds few points between `start` and `end` such that straight legs pass through every gate.
fn thread(start: Node, end: Node, gates: &[Gate], path: &mut Vec<Node>) {
    let last = gates.len() - 1;
    let (mut anchor, mut anchor_m) = (0, start.msl_m);
    loop {
        // The slopes from the anchor that pass all gates so far, and the furthest point they reach.
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        let mut furthest = (anchor, anchor_m);
        for (index, gate) in gates.iter().enumerate().skip(anchor + 1) {
            let run = (index - anchor) as f64;
            if index == last {
                if (least - 1e-9..=most + 1e-9).contains(&((end.msl_m - anchor_m) / run)) {
                    return;
                }
                break;
            }
            least = least.max((gate.low - anchor_m) / run);
            most = most.min((gate.high - anchor_m) / run);
            if least > most + 1e-9 {
                break;
            }
            furthest =
                (index, f64::midpoint(gate.low, gate.high).min(anchor_m + most * run).max(anchor_m + least * run));
        }
        (anchor, anchor_m) = furthest;
        path.push(Node { msl_m: anchor_m, ..start.towards(&end, anchor as f64 / last as f64) });
    }
}
