//! Finding a way between a pad and the work that is clear of traffic.
//!
//! A* over a few places, at every transit height: the pad, the target, rings around both, and
//! points to either side of the straight way. Moves are level or vertical.

use std::collections::BinaryHeap;
use std::f64::consts::FRAC_PI_4;

use crate::router::cheapest_first;
use crate::timing::vertical_s;
use crate::{Airspace, Level, Node, Occupied, Xy};

const PAD: usize = 0;
const TARGET: usize = 1;
/// The search gives up after building this many moves, to bound the time it takes to say no.
const MOST_MOVES: usize = 2_000;
/// What a stop between two moves costs.
const STOP_S: f64 = 5.0;
/// Aircraft that have not launched yet will need the height of the work, so entering it is dear.
const WORK_LAYER_S: f64 = 90.0;

/// A place and a height, by their indices.
type State = (usize, usize);

pub(crate) struct Search<'a> {
    space: &'a Airspace<'a>,
    traffic: &'a [Occupied],
    target: Node,
    places: Vec<Xy>,
    /// Above the ground. The first is the task's own transit height.
    heights: Vec<f64>,
    work_height: usize,
}

impl<'a> Search<'a> {
    pub fn new(space: &'a Airspace, traffic: &'a [Occupied], pad: Xy, transit_m: f64, target: Node) -> Option<Self> {
        let (separation, limits) = (space.limits.separation_m, space.limits);
        let work_m = space.height_m(target.at, Level::Pinned(target.msl_m)).ok()?;
        let mut heights = vec![transit_m];
        for height in space.transit_heights(work_m).into_iter().chain([limits.clearance_m, limits.ceiling_m]) {
            if heights.iter().all(|known| (known - height).abs() > 1.0) {
                heights.push(height);
            }
        }
        heights.push(work_m);

        let ahead = (target.at - pad).angle();
        let ring = |centre: Xy, radius: f64| {
            (0..8).map(move |step| centre + Xy::heading(ahead + FRAC_PI_4 * f64::from(step)) * (radius * separation))
        };
        let side = (target.at - pad).left();
        let sides = [-0.5, -0.2, 0.2, 0.5].map(|share| pad.towards(target.at, 0.5) + side * share);
        let vias = ring(pad, 2.5).chain(ring(pad, 7.0)).chain(ring(target.at, 3.0)).chain(sides);
        let places = [pad, target.at].into_iter().chain(vias.filter(|via| space.obstacles.is_free(*via))).collect();
        Some(Self { space, traffic, target, places, work_height: heights.len() - 1, heights })
    }

    /// The quickest clear path from the ground at the pad to the target.
    pub fn run(&self) -> Option<Vec<Node>> {
        let ground = self.space.standing_on(self.places[PAD]).ok()?;
        let index = |(place, height): State| place * self.heights.len() + height;
        let mut paths: Vec<Option<Vec<Node>>> = vec![None; index((self.places.len(), 0))];
        let mut open = BinaryHeap::new();
        let offer = |open: &mut BinaryHeap<_>, cost: f64, to: State, from: Option<State>| {
            let rest = self.places[to.0].distance(self.target.at) / self.space.speed_m_s;
            open.push((cheapest_first(cost + rest), to, from, cost.to_bits()));
        };
        for height in 0..self.heights.len() {
            offer(&mut open, self.climb_cost(0.0, self.heights[height]), (PAD, height), None);
        }
        let mut moves = 0;
        while let Some((_, here, from, cost)) = open.pop().filter(|_| moves < MOST_MOVES) {
            if paths[index(here)].is_some() {
                continue;
            }
            moves += 1;
            let so_far = from.and_then(|from| paths[index(from)].as_deref()).unwrap_or(std::slice::from_ref(&ground));
            let Some(step) = self.clear_move(so_far[so_far.len() - 1], here) else { continue };
            let mut path = [so_far, &step[1..]].concat();
            if here == (TARGET, self.work_height) {
                self.space.pace(&mut path);
                return Some(path);
            }
            paths[index(here)] = Some(path);
            let (cost, (place, height)) = (f64::from_bits(cost) + STOP_S, here);
            for next in (0..self.heights.len()).filter(|&next| next != height) {
                let is_arrival = (place, next) == (TARGET, self.work_height);
                let toll = if is_arrival { -WORK_LAYER_S } else { 0.0 };
                let climb = (self.climb_cost(self.heights[height], self.heights[next]) + toll).max(0.0);
                offer(&mut open, cost + climb, (place, next), Some(here));
            }
            let may_travel = self.heights[height] >= self.space.limits.clearance_m;
            for next in (TARGET..self.places.len()).filter(|&next| next != place && may_travel) {
                let seconds = self.places[place].distance(self.places[next]) / self.space.speed_m_s;
                offer(&mut open, cost + seconds * self.dislike(height), (next, height), Some(here));
            }
        }
        None
    }

    /// The move from `from` to a state, if it can be flown and is clear of traffic.
    fn clear_move(&self, from: Node, to: State) -> Option<Vec<Node>> {
        let (at, height_m) = (self.places[to.0], self.heights[to.1]);
        let level =
            if to == (TARGET, self.work_height) { Level::Pinned(self.target.msl_m) } else { Level::Ground(height_m) };
        let path = self.space.cross((from.at, Level::Pinned(from.msl_m)), height_m, (at, level)).ok()?;
        let separation = self.space.limits.separation_m;
        (!self.traffic.iter().any(|other| other.conflicts(&path, separation))).then_some(path)
    }

    fn climb_cost(&self, from_m: f64, to_m: f64) -> f64 {
        let (work_m, separation) = (self.heights[self.work_height], self.space.limits.separation_m - 0.01);
        let side = |height_m: f64| ((height_m - work_m) / separation).trunc().clamp(-1.0, 1.0);
        let enters_work = side(from_m) != 0.0 && side(to_m) != side(from_m);
        vertical_s(to_m - from_m, &self.space.profile) + if enters_work { WORK_LAYER_S } else { 0.0 }
    }

    /// How much dearer a second at this height is than one at the task's own.
    fn dislike(&self, height: usize) -> f64 {
        let (height_m, limits) = (self.heights[height], &self.space.limits);
        if height == 0 {
            1.0
        } else if (height_m - self.heights[self.work_height]).abs() < limits.separation_m - 0.01 {
            4.0
        } else if height_m - limits.separation_m < limits.clearance_m {
            // Nobody can pass under it, so it would shut in any pad that it crosses.
            1.6
        } else {
            1.2
        }
    }
}
