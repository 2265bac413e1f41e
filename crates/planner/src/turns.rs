//! Turning early where a field's edge is slanted.
//!
//! A line runs on until its whole swath has left the field. With the payload kept on, the link to
//! the next line covers that last wedge, and the line can stop sooner.

use artex_airspace::{Obstacles, Segments, Xy};

use crate::tour::{Costs, End};
use crate::work::Line;

/// Longer links, in swaths, stray from the field's edge and are flown with the payload off.
const LONGEST_LINK: f64 = 8.0;

pub(crate) struct Turns<'a> {
    /// The edges of each field that the lines cover.
    pub fields: &'a [Segments],
    pub obstacles: &'a Obstacles,
    pub swath_m: f64,
    pub costs: Costs,
}

impl Turns<'_> {
    /// Lines in flying order, shortened where that gains, with the links that have become work between them.
    pub fn tighten(&self, lines: &[Line]) -> Vec<Line> {
        let mut tight = vec![lines[0]];
        for pair in lines.windows(2) {
            let (last, mut next) = (tight.len() - 1, pair[1]);
            if let Some(ends) = self.earlier([pair[0], next.reversed()]) {
                (tight[last].ends[1], next.ends[0]) = ends.into();
                tight.push(Line { ends, ..next });
            }
            tight.push(next);
        }
        tight
    }

    /// The best link between two lines that both run towards it, if it beats the one between their ends.
    fn earlier(&self, lines: [Line; 2]) -> Option<[Xy; 2]> {
        let ends = lines.map(|line| End { at: line.ends[1], outward: line.direction() });
        // A corner is covered all round only if the legs that meet there are half a swath long.
        let most_m =
            lines.map(|line| ((line.length_m() - self.swath_m / 2.0) / 2.0).min(LONGEST_LINK * self.swath_m / 2.0));
        if most_m[0].min(most_m[1]) < 0.0 {
            return None;
        }
        let moved = |cuts_m: [f64; 2]| {
            [0, 1].map(|side| End { at: ends[side].at - ends[side].outward * cuts_m[side], ..ends[side] })
        };
        let holds = |cuts_m: [f64; 2]| {
            let link = moved(cuts_m).map(|end| end.at);
            (0.5..=LONGEST_LINK).contains(&(link[0].distance(link[1]) / self.swath_m))
                && (0..2).all(|side| cuts_m[side] == 0.0 || self.covers(link, &ends[side], cuts_m[side]))
                && self.obstacles.is_clear(link[0], link[1])
        };
        let deepest = |sides: [usize; 2]| {
            let mut cuts_m = [0.0; 2];
            for side in sides {
                let mut step_m = most_m[side] / 2.0;
                while step_m > self.swath_m / 50.0 {
                    let mut deeper = cuts_m;
                    deeper[side] += step_m;
                    cuts_m = if holds(deeper) { deeper } else { cuts_m };
                    step_m /= 2.0;
                }
            }
            let [from, to] = moved(cuts_m);
            (self.costs.link_m(&from, &to) - cuts_m[0] - cuts_m[1], [from.at, to.at])
        };
        let (first, second) = (deepest([0, 1]), deepest([1, 0]));
        let (cost_m, link) = if first.0 <= second.0 { first } else { second };
        (cost_m < self.costs.link_m(&ends[0], &ends[1]) - self.swath_m / 20.0).then_some(link)
    }

    /// Whether the swath of `link` holds all of the fields that the last `cut_m` of a line would have.
    fn covers(&self, link: [Xy; 2], end: &End, cut_m: f64) -> bool {
        // The swath is convex, so it is enough that it holds the corners of what is lost.
        let (half_m, back, left) = (self.swath_m / 2.0, end.outward * -1.0, end.outward.left());

        let is_missed = |point: Xy| point.distance(point.nearest_on(link)) > half_m + 1e-6;
        let has_missed_end = |edge: [Xy; 2]| {
            let (mut first, mut last) = (0.0_f64, 1.0_f64);
            for (axis, low, high) in [(back, 0.0, cut_m), (left, -half_m, half_m)] {
                let (start, run) = (axis.dot(edge[0] - end.at), axis.dot(edge[1] - edge[0]) + 1e-12);
                let (enters, leaves) = ((low - start) / run, (high - start) / run);
                (first, last) = (first.max(enters.min(leaves)), last.min(enters.max(leaves)));
            }
            first <= last && [first, last].iter().any(|&share| is_missed(edge[0].towards(edge[1], share)))
        };
        self.fields.iter().all(|edges| {
            let mut far_corners = [half_m, -half_m].map(|metres| end.at + left * metres).into_iter();
            edges.last_near([end.at, end.at + back * cut_m], half_m, |_, edge| has_missed_end(edge)).is_none()
                && !far_corners.any(|corner| is_missed(corner) && edges.encloses(corner))
        })
    }
}
