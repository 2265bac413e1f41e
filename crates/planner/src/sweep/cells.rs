//! A field cut into cells, each flown back and forth in its own direction, and what that costs.

use std::rc::Rc;

use artex_airspace::Xy;

use super::outline::cut;
use super::rows::Rows;
use super::{Job, Pass};
use crate::tour::End;

/// How the rows lie in a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lay {
    pub along: Xy,
    /// The share of the spare width that lies before the first row.
    pub slack: f64,
}

/// A chord that takes a cell, on its right, off what is left of the field.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chord {
    pub through: Xy,
    pub along: Xy,
}

#[derive(Clone)]
pub(super) struct Cell {
    /// The last cell has none: it is all that is left.
    pub chord: Option<Chord>,
    /// What was left of the field before this cell was taken off.
    pub whole: Rc<Vec<Xy>>,
    pub ring: Rc<Vec<Xy>>,
    pub lay: Lay,
    /// Flown from its first row, begun at either end.
    runs: [Run; 2],
}

#[derive(Clone, Copy)]
struct Run {
    ends: [End; 2],
    cost_m: f64,
}

/// Cells in the order in which they are cut.
#[derive(Clone)]
pub(super) struct Layout {
    pub cells: Vec<Cell>,
    /// The order in which they are flown.
    pub order: Vec<usize>,
}

impl Cell {
    /// A cell that is all of `ring`.
    pub fn whole(job: &Job, ring: Rc<Vec<Xy>>, lay: Lay) -> Self {
        Self { chord: None, whole: ring.clone(), runs: runs(job, &ring, lay), ring, lay }
    }

    pub fn relaid(&self, job: &Job, lay: Lay) -> Self {
        Self { lay, runs: runs(job, &self.ring, lay), ..self.clone() }
    }

    /// Gives the cell another chord. It has no ring until the layout is cut again.
    pub fn reshape(&mut self, chord: Chord, lay: Lay) {
        (self.chord, self.lay, self.ring) = (Some(chord), lay, Rc::default());
    }

    pub fn cost_m(&self) -> f64 {
        self.runs[0].cost_m.min(self.runs[1].cost_m)
    }
}

fn runs(job: &Job, ring: &[Xy], lay: Lay) -> [Run; 2] {
    let rows = Rows::over(ring, lay.along, job.spacing_m, lay.slack);
    let mut spans = rows.whole_spans(ring);
    job.spend(ring.len() + 2 * rows.count);
    // A row can be empty only if the cell has no width to speak of.
    spans.iter_mut().filter(|[low, high]| low > high).for_each(|span| *span = [lay.along.dot(ring[0]); 2]);
    // A slanted turn is tightened later, by about this much.
    let turn_m = |ahead_m: f64, aside_m: f64| {
        job.costs.u_turn_m(ahead_m, aside_m) - (0.7 * ahead_m.abs()).min(0.2 * job.spacing_m)
    };
    let mut costs_m = [spans[0][1] - spans[0][0]; 2];
    for row in 1..rows.count {
        let (before, span, gap_m) = (spans[row - 1], spans[row], rows.left_m(row) - rows.left_m(row - 1));
        costs_m[row % 2] += span[1] - span[0] + turn_m(span[0] - before[0], gap_m);
        costs_m[1 - row % 2] += span[1] - span[0] + turn_m(span[1] - before[1], gap_m);
    }
    let end = |row: usize, side: usize| End {
        at: rows.point(row, spans[row][side]),
        outward: lay.along * (2.0 * side as f64 - 1.0),
    };
    [0, 1].map(|side| Run { ends: [end(0, side), end(rows.count - 1, (side + rows.count) % 2)], cost_m: costs_m[side] })
}

impl Layout {
    /// Cuts and lays again from cell `first` on, starting from `whole`. Fails if a chord misses what is left.
    pub fn recut(&mut self, job: &Job, first: usize, mut whole: Rc<Vec<Xy>>) -> Option<()> {
        for cell in &mut self.cells[first..] {
            let (ring, rest) = match cell.chord {
                Some(Chord { through, along }) => cut(&whole, through, along)?.map(Rc::new).into(),
                None => (whole.clone(), whole.clone()),
            };
            job.spend(whole.len() / 2);
            if ring != cell.ring {
                cell.runs = runs(job, &ring, cell.lay);
            }
            (cell.ring, cell.whole) = (ring, std::mem::replace(&mut whole, rest));
        }
        Some(())
    }

    /// The whole flight from home and back, with each cell entered at its best corner.
    pub fn cost_m(&self, job: &Job) -> f64 {
        job.spend(16 * self.cells.len());
        let home = End::free(job.home);
        let best_to = |exits: &[(f64, End)], entry: &End| {
            let mut best = f64::INFINITY;
            for (cost_m, exit) in exits {
                best = best.min(cost_m + job.costs.link_m(exit, entry));
            }
            best
        };
        let (mut exits, mut count) = ([(0.0, home); 4], 1);
        for &cell in &self.order {
            let before = exits;
            for (way, exit) in exits.iter_mut().enumerate() {
                let run = &self.cells[cell].runs[way / 2];
                *exit = (best_to(&before[..count], &run.ends[way % 2]) + run.cost_m, run.ends[1 - way % 2]);
            }
            count = 4;
        }
        best_to(&exits, &home)
    }

    /// The lines over the field itself, without its bays and holes, cell by cell.
    pub fn passes(&self, job: &Job) -> Vec<Pass> {
        let (mut passes, mut before) = (Vec::new(), job.home);
        for cell in self.order.iter().map(|&cell| &self.cells[cell]) {
            let rows = Rows::over(&cell.ring, cell.lay.along, job.spacing_m, cell.lay.slack);
            let (within, mut spans) = (rows.whole_spans(&cell.ring), job.spans(&rows));
            spans.retain_mut(|span| {
                (span.low, span.high) = (span.low.max(within[span.row][0]), span.high.min(within[span.row][1]));
                span.low + 0.01 < span.high
            });
            let first = passes.len();
            passes.extend(super::passes(&rows, &spans));
            let distance_m =
                |pass: Option<&Pass>| pass.map_or(0.0, |pass| before.distance(before.nearest_on(pass.ends)));
            if distance_m(passes.last()) < distance_m(passes.get(first)) {
                passes[first..].reverse();
            }
            before = passes.last().map_or(before, |pass| pass.ends[0].towards(pass.ends[1], 0.5));
        }
        passes
    }
}
