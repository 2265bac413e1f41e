//! Giving a path its heights: terrain following between the clearance and the ceiling.

use artex_mission::{LatLon, Problem, Terrain};

use crate::path::VERTICAL_M;
use crate::{Airspace, Node, Xy};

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
    /// Whether the payload is on for the leg that ends here.
    pub work: bool,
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
}

pub(crate) fn unknown_ground(at: LatLon) -> Problem {
    let message = "The elevation data has no ground height here. Use data that covers the whole flight.";
    Problem::blocking("terrain_unknown", message).at(at)
}

impl Airspace<'_> {
    /// The path through `spots`, with the points that it takes to follow the ground and the speed of
    /// each leg. It is never lower than asked, and at most 4 m higher, where the limits allow.
    pub fn follow(&self, spots: &[Spot]) -> Result<Vec<Node>, Problem> {
        self.follow_with_slack(spots, 0.0)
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

    pub(crate) fn follow_with_slack(&self, spots: &[Spot], slack_m: f64) -> Result<Vec<Node>, Problem> {
        let slack_m = slack_m.min((self.limits.ceiling_m - self.limits.clearance_m) / 4.0);
        let mut path: Vec<Node> = Vec::with_capacity(spots.len());
        for (index, spot) in spots.iter().enumerate() {
            let msl_m = match spot.level {
                Level::Fixed(msl_m) | Level::Pinned(msl_m) => msl_m,
                Level::Ground(height_m) if self.ground.resolution_m().is_none() => height_m,
                Level::Ground(height_m) => self.gate(self.sound(spot.at)?, height_m, 0.0, slack_m).low,
            };
            let end = Node { at: spot.at, msl_m, speed_m_s: self.speed_m_s, work: spot.work };
            if let Some(&start) = path.last() {
                let before = &spots[index - 1];
                let is_vertical = start.at.distance(end.at) < VERTICAL_M;
                if is_vertical && (start.msl_m - msl_m).abs() < VERTICAL_M {
                    continue;
                }
                let is_straight = matches!((before.level, spot.level), (Level::Fixed(_), Level::Fixed(_)));
                if self.ground.resolution_m().is_some() && !is_vertical && !is_straight {
                    let heights = [self.height_m(before.at, before.level)?, self.height_m(spot.at, spot.level)?];
                    thread(start, end, &self.gates([start.at, end.at], heights, slack_m)?, &mut path);
                }
            }
            path.push(end);
        }
        self.pace(&mut path);
        Ok(path)
    }

    fn sound(&self, at: Xy) -> Result<Sounding, Problem> {
        let position = at.position(&self.frame);
        let sampled = elevation_m(self.ground, position)?;
        Ok(Sounding { followed: self.source.map_or(Ok(sampled), |source| elevation_m(source, position))?, sampled })
    }

    /// Gates at even steps along a leg, both ends included.
    fn gates(&self, [from, to]: [Xy; 2], heights_m: [f64; 2], slack_m: f64) -> Result<Vec<Gate>, Problem> {
        let step_m = self.followed().resolution_m().map_or(5.0, |resolution| (resolution / 2.0).clamp(0.5, 5.0));
        let steps = (from.distance(to) / step_m).ceil().max(2.0) as usize;
        let share = |index: usize| index as f64 / steps as f64;
        let ground: Vec<Sounding> =
            (0..=steps).map(|index| self.sound(from.towards(to, share(index)))).collect::<Result<_, _>>()?;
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
        let floor = ground.followed.max(ground.sampled) + self.limits.clearance_m + spare_m;
        let roof = ground.followed.min(ground.sampled) + self.limits.ceiling_m - spare_m;
        let depth = (height_m / 15.0).clamp(0.5, 4.0);
        let asked = ground.followed + height_m;
        let low = (asked + unseen_m.min(depth / 2.0)).min(roof - depth).max(floor);
        Gate { low, high: (asked + depth).max(low + depth / 2.0).min(roof).max(low) }
    }
}

fn elevation_m(ground: &dyn Terrain, at: LatLon) -> Result<f64, Problem> {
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
        path.push(Node { at: start.at.towards(end.at, anchor as f64 / last as f64), msl_m: anchor_m, ..end });
    }
}
