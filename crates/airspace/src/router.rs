//! Shortest ways around obstacles: A* over the corners at which a taut string could bend.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::{FRAC_PI_4, PI, TAU};

use crate::Xy;

/// A corner of the polygon drawn around an obstacle's margin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub at: Xy,
    outward: Xy,
    /// The sine of half the polygon's turn here.
    half_turn_sine: f64,
}

impl Corner {
    /// The corners that take a path around the outside of one bend, `radius` from its vertex.
    pub fn around([before, vertex, after]: [Xy; 3], radius: f64) -> impl Iterator<Item = Self> {
        let (arriving, leaving) = (vertex - before, after - vertex);
        let turn = match (before == vertex, before == after) {
            (true, _) => TAU,
            (false, true) => PI,
            (false, false) => arriving.cross(leaving).atan2(arriving.dot(leaving)),
        };
        let count = (turn.abs() / FRAC_PI_4 - 1e-3).ceil().max(1.0);
        let (first, step) = (arriving.angle() - turn.signum() * PI / 2.0, turn / count);
        (0..count as u8).map(move |index| {
            let outward = Xy::heading(first + step * (f64::from(index) + 0.5));
            let (sine, cosine) = (step.abs() / 2.0).sin_cos();
            Self { at: vertex + outward * (radius / cosine), outward, half_turn_sine: sine }
        })
    }

    /// Whether a leg in this direction grazes the obstacle, as every leg of a shortest way does.
    fn is_grazed(&self, direction: Xy) -> bool {
        direction.dot(self.outward).abs() <= self.half_turn_sine + 0.02
    }
}

/// An ordering key for a cost that is finite and not negative.
pub(crate) fn cheapest_first(cost: f64) -> Reverse<u64> {
    Reverse(cost.to_bits())
}

/// The shortest way through `corners`. Legs are tested only when they are about to be used.
pub(crate) fn shortest(corners: &[Corner], from: Xy, to: Xy, is_clear: impl Fn(Xy, Xy) -> bool) -> Option<Vec<Xy>> {
    let (start, goal) = (corners.len(), corners.len() + 1);
    let places: Vec<Xy> = corners.iter().map(|corner| corner.at).chain([from, to]).collect();
    // For each place reached: the length of the way to it, and the place before it.
    let mut reached: Vec<Option<(f64, usize)>> = vec![None; places.len()];
    let mut open = BinaryHeap::from([(cheapest_first(0.0), start, start)]);
    while let Some((_, here, parent)) = open.pop() {
        if reached[here].is_some() || !is_clear(places[parent], places[here]) {
            continue;
        }
        let length = reached[parent].map_or(0.0, |(length, _)| length) + places[parent].distance(places[here]);
        reached[here] = Some((length, parent));
        if here == goal {
            let back = std::iter::successors(Some(goal), |&at| reached[at].filter(|_| at != start).map(|(_, by)| by));
            let mut way: Vec<Xy> = back.map(|at| places[at]).collect();
            way.reverse();
            return Some(way);
        }
        for next in (0..places.len()).filter(|&next| reached[next].is_none()) {
            let step = places[next] - places[here];
            let direction = step.unit();
            let is_taut = || corners[here].is_grazed(direction) && corners[next].is_grazed(direction);
            if here == start || next == goal || is_taut() {
                open.push((cheapest_first(length + step.length() + places[next].distance(to)), next, here));
            }
        }
    }
    None
}
