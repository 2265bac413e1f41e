//! Covering fields with lines, in as little flying as can be found.

mod anneal;
mod cells;
mod outline;
mod rows;

use std::cell::Cell;
use std::f64::consts::PI;

use artex_airspace::{Segments, Xy};

use self::rows::{Rows, Span};
use crate::tour::{self, Costs};

/// Leaving ground out is this many times as bad as flying over it.
const MISSED_COST: f64 = 10.0;

/// Fields to cover with one set of rows.
pub(crate) struct Job<'a> {
    /// The rings of each, the outer one first.
    pub fields: Vec<&'a [Vec<Xy>]>,
    pub spacing_m: f64,
    /// The user's, if there is one.
    pub direction: Option<Xy>,
    pub home: Xy,
    pub costs: Costs,
    pub aircraft: usize,
    /// Whether the fields are flown twice, at right angles.
    pub is_crossed: bool,
    /// Whether swaths must keep inside the fields, even if that leaves strips along their edges.
    pub stays_inside: bool,
    pub area_m2: f64,
    /// This job's share of the plan's searching.
    pub effort: f64,
    /// Steps of the innermost loops so far. Searches stop on this count, as there is no clock.
    pub spent: Cell<usize>,
}

/// One line to fly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub ends: [Xy; 2],
    pub row: usize,
}

/// Lines that cover the fields, and a second set across them if they are crossed. For a fleet they
/// are parallel, a spacing apart, and in order of their rows.
pub(crate) fn cover(job: &Job) -> Vec<Vec<Pass>> {
    let corners: Vec<Xy> = job.fields.iter().flat_map(|rings| &rings[0]).copied().collect();
    let parallel = |along: Xy| {
        if job.stays_inside {
            job.inner_passes(&corners, along)
        } else {
            let rows = Rows::even(&corners, along, job.spacing_m);
            passes(&rows, &job.spans(&rows))
        }
    };
    let sweeps = |along: Xy| [along, along.left()].into_iter().take(1 + usize::from(job.is_crossed)).map(parallel);
    if let Some(along) = job.direction {
        return sweeps(along).collect();
    }
    let directions = directions(job, &corners);
    let cost_m = |along: Xy| sweeps(along).map(|passes| job.rough_cost_m(&passes)).sum();
    let mut ranked: Vec<(f64, Xy)> = directions.iter().map(|&along| (cost_m(along), along)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    if job.aircraft > 1 || job.is_crossed || job.stays_inside {
        return sweeps(ranked[0].1).collect();
    }

    let layouts = anneal::search(job, job.fields[0], &directions);
    let plain = ranked.iter().take(job.scaled(3)).map(|&(_, along)| parallel(along));
    let candidates = plain.chain(layouts.iter().map(|layout| layout.passes(job)));
    vec![candidates.map(|passes| job.toured(passes)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1]
}

/// The directions of the longest edges, and an even fan: as many as the size of the job allows.
fn directions(job: &Job, corners: &[Xy]) -> Vec<Xy> {
    const WORK: f64 = 300_000.0;
    let [low, high] = Xy::bounds(corners.iter().copied());
    let edges = || job.fields.iter().copied().flatten().flat_map(|ring| Segments::ring_edges(ring)).map(|[a, b]| b - a);
    let each: f64 =
        edges().map(|edge| 1.0 + edge.length() / job.spacing_m).sum::<f64>() + low.distance(high) / job.spacing_m;
    let fan = (WORK * job.effort / each).clamp(4.0, 60.0) as u32;
    let mut longest: Vec<Xy> = edges().filter(|edge| edge.length() > 0.01).collect();
    longest.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let fan_out = (0..fan).map(|step| Xy::heading(PI * f64::from(step) / f64::from(fan)));
    longest.into_iter().take(fan as usize / 4 + 1).map(Xy::unit).chain(fan_out).collect()
}

/// Lines along the spans, with every other row in reverse order, as they would be flown.
fn passes(rows: &Rows, spans: &[Span]) -> Vec<Pass> {
    /// Even the tip of a corner gets a line long enough to have a direction.
    const SHORTEST_M: f64 = 0.5;
    let pass = |span: &Span| {
        let more_m = (SHORTEST_M - (span.high - span.low)).max(0.0) / 2.0;
        Pass {
            ends: [rows.point(span.row, span.low - more_m), rows.point(span.row, span.high + more_m)],
            row: span.row,
        }
    };
    let mut passes: Vec<Pass> = spans.iter().map(pass).collect();
    passes.chunk_by_mut(|a, b| a.row == b.row).skip(1).step_by(2).for_each(<[Pass]>::reverse);
    passes
}

impl Job<'_> {
    /// This job's share of an amount of searching; at least one.
    fn scaled(&self, amount: usize) -> usize {
        (amount as f64 * self.effort).ceil() as usize
    }

    fn spend(&self, steps: usize) {
        self.spent.set(self.spent.get() + steps);
    }

    fn spans(&self, rows: &Rows) -> Vec<Span> {
        rows::merged(self.fields.iter().flat_map(|rings| rows.spans(rings)).collect())
    }

    /// Lines whose whole swaths are inside the fields, laid from whichever side misses the least.
    fn inner_passes(&self, corners: &[Xy], along: Xy) -> Vec<Pass> {
        let laid = |slack: f64| {
            let rows = Rows::within(corners, along, self.spacing_m, slack);
            passes(&rows, &rows::overlapped(self.fields.iter().flat_map(|rings| rows.inner_spans(rings)).collect()))
        };
        [0.5, 0.0, 1.0].map(laid).into_iter().min_by_key(|passes| self.missed_m2(passes) as u64).unwrap_or_default()
    }

    /// The area that swaths which keep inside the fields leave out.
    pub fn missed_m2(&self, passes: &[Pass]) -> f64 {
        let swept_m2 = passes.iter().map(|pass| pass.ends[0].distance(pass.ends[1]) * self.spacing_m).sum::<f64>();
        if self.stays_inside { (self.area_m2 - swept_m2).max(0.0) } else { 0.0 }
    }

    /// A guess at the cost of parallel lines, without ordering them.
    fn rough_cost_m(&self, passes: &[Pass]) -> f64 {
        let lengths = || passes.iter().map(|pass| pass.ends[0].distance(pass.ends[1]));
        // A fleet shares whole rows, so on average the others wait half a row for the last to land.
        let uneven_m = lengths().fold(0.0, f64::max) * (self.aircraft - 1) as f64 / 2.0;
        let turns_m = passes.len() as f64 * self.costs.u_turn_m(self.spacing_m, self.spacing_m);
        lengths().sum::<f64>() + turns_m + uneven_m + MISSED_COST * self.missed_m2(passes) / self.spacing_m
    }

    /// The lines in a good order from home and back, and the cost of flying them.
    fn toured(&self, passes: Vec<Pass>) -> (f64, Vec<Pass>) {
        let lines: Vec<[Xy; 2]> = passes.iter().map(|pass| pass.ends).collect();
        let (order, links_m) = tour::order(&lines, [self.home; 2], self.costs, None, self.scaled(100));
        let flown = |(line, is_backwards): (usize, bool)| {
            let [a, b] = lines[line];
            Pass { ends: if is_backwards { [b, a] } else { [a, b] }, ..passes[line] }
        };
        (links_m + lines.iter().map(|[a, b]| a.distance(*b)).sum::<f64>(), order.into_iter().map(flown).collect())
    }
}
