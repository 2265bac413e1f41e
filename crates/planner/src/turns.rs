//! Turning early at a field's edge.
//!
//! A line runs on until its whole swath has left the field. With the payload kept on, the link to
//! the next line covers that last stretch, and the line can stop sooner. It can stop sooner still
//! if a sliver may be left at the outer corner of the turn.

use std::f64::consts::PI;

use artex_airspace::{Obstacles, Segments, Xy};

use crate::tour::{Costs, End};
use crate::work::Line;

/// Longer links, in swaths, stray from the field's edge and are flown with the payload off.
const LONGEST_LINK: f64 = 8.0;
/// How far from the swath, in swaths, the tip of a sliver may be: the choices for each turn.
const DEPTHS: [f64; 7] = [0.0, 0.01, 0.025, 0.045, 0.07, 0.1, 0.15];
/// A sliver's area is summed over this many strips of the swath.
const STRIPS: u32 = 24;

pub(crate) struct Turns<'a> {
    /// The edges of each field that the lines cover.
    pub fields: &'a [Segments],
    pub obstacles: &'a Obstacles,
    pub swath_m: f64,
    pub costs: Costs,
    /// The area that all slivers together may have.
    pub spare_m2: f64,
    /// Whether to try only some of the depths.
    pub is_hasty: bool,
}

/// One way to get from a line to the next.
#[derive(Clone, Copy)]
struct Choice {
    /// None if the lines are flown to their ends and linked with the payload off.
    link: Option<[Xy; 2]>,
    cost_m: f64,
    sliver_m2: f64,
}

impl Turns<'_> {
    /// Lines in flying order, shortened where that gains, with the links that have become work between them.
    pub fn tighten(&self, lines: &[Line]) -> Vec<Line> {
        let turns: Vec<Vec<Choice>> =
            lines.windows(2).map(|pair| self.choices([pair[0], pair[1].reversed()])).collect();
        let chosen = |price: f64| {
            let priced = move |choice: &Choice| choice.cost_m + price * choice.sliver_m2;
            turns.iter().filter_map(move |choices| choices.iter().min_by(|a, b| priced(a).total_cmp(&priced(b))))
        };
        // The lowest price of a square metre, in metres of flying, at which the slivers are few enough.
        let (mut cheap, mut dear) = (1e-3_f64, 1e12_f64);
        while dear > 1.01 * cheap {
            let price = (cheap * dear).sqrt();
            let is_within = chosen(price).map(|choice| choice.sliver_m2).sum::<f64>() <= self.spare_m2;
            *(if is_within { &mut dear } else { &mut cheap }) = price;
        }
        let mut tight = vec![lines[0]];
        for (mut next, choice) in lines[1..].iter().copied().zip(chosen(dear)) {
            if let Some(ends) = choice.link {
                let last = tight.len() - 1;
                (tight[last].ends[1], next.ends[0]) = ends.into();
                tight.push(Line { ends, ..next });
            }
            tight.push(next);
        }
        tight
    }

    /// The ways between two lines that both run towards their link.
    fn choices(&self, lines: [Line; 2]) -> Vec<Choice> {
        let ends = lines.map(|line| End { at: line.ends[1], outward: line.direction() });
        let plain_m = self.costs.link_m(&ends[0], &ends[1]) - self.swath_m / 20.0;
        let mut choices = vec![Choice { link: None, cost_m: plain_m, sliver_m2: 0.0 }];
        // A corner is covered all round only if the legs that meet there are half a swath long.
        let most_m =
            lines.map(|line| ((line.length_m() - self.swath_m / 2.0) / 2.0).min(LONGEST_LINK * self.swath_m / 2.0));
        if most_m[0].min(most_m[1]) < 0.0 {
            return choices;
        }
        let moved = |cuts_m: [f64; 2]| {
            [0, 1].map(|side| End { at: ends[side].at - ends[side].outward * cuts_m[side], ..ends[side] })
        };
        let holds = |cuts_m: [f64; 2], depth: f64| {
            let link = moved(cuts_m).map(|end| end.at);
            (0.5..=LONGEST_LINK).contains(&(link[0].distance(link[1]) / self.swath_m))
                && (0..2).all(|side| cuts_m[side] == 0.0 || self.covers(link, &ends[side], cuts_m[side], depth))
                && self.obstacles.is_clear(link[0], link[1])
        };
        let deepest = |sides: [usize; 2], depth: f64| {
            let mut cuts_m = [0.0; 2];
            for side in sides {
                let mut step_m = most_m[side] / 2.0;
                while step_m > self.swath_m / 100.0 {
                    let mut deeper = cuts_m;
                    deeper[side] += step_m;
                    cuts_m = if holds(deeper, depth) { deeper } else { cuts_m };
                    step_m /= 2.0;
                }
            }
            cuts_m
        };
        let strips = (self.spare_m2 > 0.0).then(|| [0, 1].map(|side| self.strips(&ends[side], most_m[side])));
        let depths = DEPTHS.into_iter().step_by(if self.is_hasty { 3 } else { 1 });
        for depth in depths.filter(|depth| *depth == 0.0 || strips.is_some()) {
            for cuts_m in
                [[0, 1], [1, 0]].map(|sides| deepest(sides, depth)).into_iter().filter(|cuts| *cuts != [0.0; 2])
            {
                let [from, to] = moved(cuts_m);
                let (link, cost_m) = ([from.at, to.at], self.costs.link_m(&from, &to) - cuts_m[0] - cuts_m[1]);
                let sides = strips.iter().flatten().zip(cuts_m).filter(|_| depth > 0.0);
                let slivers = sides.flat_map(|(strips, cut_m)| strips.iter().map(move |strip| (strip, cut_m)));
                let sliver_m2 = slivers.map(|(strip, cut_m)| strip.missed_m2(link, cut_m, self.swath_m / 2.0)).sum();
                choices.push(Choice { link: Some(link), cost_m, sliver_m2 });
            }
        }
        choices
    }

    /// Whether all of the fields that the last `cut_m` of a line would have covered is within `depth` of the swath of `link`.
    fn covers(&self, link: [Xy; 2], end: &End, cut_m: f64, depth: f64) -> bool {
        // The swath is convex, so it is enough that it holds the corners of what is lost.
        let (half_m, back, left) = (self.swath_m / 2.0, end.outward * -1.0, end.outward.left());
        let is_missed = |point: Xy| point.distance(point.nearest_on(link)) > half_m + depth * self.swath_m + 1e-6;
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

    /// The stretches of field in the last `length_m` of a line's swath. Strips narrow towards its sides, where slivers lie.
    fn strips(&self, end: &End, length_m: f64) -> Vec<Strip> {
        let aside_m = |step: f64| self.swath_m / 2.0 * (PI * step / f64::from(STRIPS)).cos();
        let mut strips = Vec::new();
        for step in (0..STRIPS).map(f64::from) {
            let (start, back) = (end.at + end.outward.left() * aside_m(step + 0.5), end.outward * -1.0);
            let line = [start, start + back * length_m];
            for edges in self.fields {
                let mut bounds_m = vec![0.0, length_m];
                edges.last_near(line, 0.0, |_, edge| {
                    bounds_m.extend(Xy::crossing(line, edge).map(|at| start.distance(at)));
                    false
                });
                bounds_m.sort_by(f64::total_cmp);
                let inside =
                    bounds_m.windows(2).filter(|ends| edges.encloses(start + back * f64::midpoint(ends[0], ends[1])));
                let width_m = aside_m(step) - aside_m(step + 1.0);
                strips.extend(inside.map(|ends| Strip { start, back, inside_m: [ends[0], ends[1]], width_m }));
            }
        }
        strips
    }
}

/// A narrow piece of field, measured back from the end of a line.
struct Strip {
    start: Xy,
    back: Xy,
    inside_m: [f64; 2],
    width_m: f64,
}

impl Strip {
    /// Its area that neither the line, cut short by `cut_m`, nor the link covers.
    fn missed_m2(&self, link: [Xy; 2], cut_m: f64, half_swath_m: f64) -> f64 {
        let (low, high) = (self.inside_m[0], self.inside_m[1].min(cut_m));
        if high <= low {
            return 0.0;
        }
        let covered = self.start.stretch_within(self.back, link, half_swath_m);
        (high - low - covered.map_or(0.0, |[from, to]| (to.min(high) - from.max(low)).max(0.0))) * self.width_m
    }
}
