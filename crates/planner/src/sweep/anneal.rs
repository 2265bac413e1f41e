//! Searching for the cuts, directions and order that cover a field in the least flying.
//!
//! Simulated annealing with a fixed seed and a fixed amount of work, so its result is repeatable.

use std::f64::consts::TAU;
use std::rc::Rc;

use artex_airspace::Xy;
use fastrand::Rng;

use super::Job;
use super::cells::{Cell, Chord, Lay, Layout};
use super::outline::{cut, outline};
use super::rows::extent;

const MOST_CELLS: usize = 8;
/// Steps of the innermost loops for one plan: about a tenth of a second in a debug build.
const WORK: usize = 8_000_000;
const CHAINS: usize = 8;
const ROUNDS: usize = 6;

struct Chain<'a> {
    job: &'a Job<'a>,
    random: Rng,
    now: (f64, Layout),
    best: (f64, Layout),
}

/// The best few layouts found for one field, starting from rows in the best of `directions`.
pub(super) fn search(job: &Job, rings: &[Vec<Xy>], directions: &[Xy]) -> Vec<Layout> {
    let ring = Rc::new(outline(rings, job.spacing_m));
    let whole =
        |&along: &Xy| Layout { cells: vec![Cell::whole(job, ring.clone(), Lay { along, slack: 0.0 })], order: vec![0] };
    let mut starts: Vec<(f64, Layout)> =
        directions.iter().map(whole).map(|layout| (layout.cost_m(job), layout)).collect();
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let chain = |(start, seed): ((f64, Layout), u64)| Chain {
        job,
        random: Rng::with_seed(seed),
        now: start.clone(),
        best: start,
    };
    // Neighbours in this ranking are mostly the same direction over again.
    let mut chains: Vec<Chain> = starts.into_iter().step_by(3).take(job.scaled(CHAINS)).zip(1..).map(chain).collect();

    // The chains start hot enough to accept a needless turn. As they cool, the worse ones give up their share of the work.
    let (mut heat_m, mut found) = (job.spacing_m + job.costs.reversal_m, Vec::new());
    for _ in 0..ROUNDS {
        let work = job.scaled(WORK) / ROUNDS / chains.len();
        chains.iter_mut().for_each(|chain| chain.run(heat_m, work));
        chains.sort_by(|a, b| a.best.0.total_cmp(&b.best.0));
        found.extend(chains.iter().map(|chain| chain.best.clone()));
        chains.truncate((chains.len() * 3 / 4).max(2));
        heat_m *= 0.63;
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.dedup_by(|a, b| (a.0 - b.0).abs() < job.spacing_m / 2.0);
    found.into_iter().take(job.scaled(CHAINS)).map(|(_, layout)| layout).collect()
}

impl Chain<'_> {
    fn run(&mut self, heat_m: f64, work: usize) {
        self.now = self.best.clone();
        let until = self.job.spent.get() + work;

        while self.job.spent.get() < until {
            self.job.spend(20);
            let Some(layout) = self.changed() else { continue };
            // A further cell must gain something, or the pattern is cut up for nothing.
            let cost_m = layout.cost_m(self.job) + (layout.cells.len() - 1) as f64 * self.job.costs.reversal_m / 4.0;
            if cost_m < self.now.0 - heat_m * self.random.f64().ln() {
                self.now = (cost_m, layout);
                if cost_m < self.best.0 {
                    self.best = self.now.clone();
                }
            }
        }
    }

    /// The present layout with one random change.
    fn changed(&mut self) -> Option<Layout> {
        let mut layout = self.now.1.clone();
        let index = self.random.usize(..layout.cells.len());
        let Cell { chord, whole, ring, lay, .. } = layout.cells[index].clone();
        match (self.random.u8(..20), chord) {
            (0..3, _) => layout.cells[index] = layout.cells[index].relaid(self.job, self.lay(&ring)),
            (3..6, _) => {
                let along = if self.random.bool() { self.nudged(lay.along) } else { lay.along };
                layout.cells[index] = layout.cells[index].relaid(self.job, Lay { along, slack: self.slack() });
            }
            (6..8, _) if layout.cells.len() > 1 => {
                let (from, to) = (self.random.usize(..layout.order.len()), self.random.usize(..layout.order.len()));
                let stretch = &mut layout.order[from.min(to)..=from.max(to)];
                if self.random.bool() { stretch.reverse() } else { stretch.rotate_left(1) }
            }
            (8..10, Some(_)) => {
                layout.cells.remove(index);
                layout.order.retain(|&cell| cell != index);
                layout.order.iter_mut().filter(|cell| **cell > index).for_each(|cell| *cell -= 1);
                layout.recut(self.job, index, whole)?;
            }
            (10..15, Some(chord)) => {
                let (chord, lay) = self.moved(&whole, chord, lay)?;
                layout.cells[index].reshape(chord, lay);
                layout.recut(self.job, index, whole)?;
            }
            _ if layout.cells.len() < MOST_CELLS => self.add_cell(&mut layout, index)?,
            _ => return None,
        }
        Some(layout)
    }

    /// Takes a new cell off before cell `index`, and flies it wherever it fits best.
    fn add_cell(&mut self, layout: &mut Layout, index: usize) -> Option<()> {
        let Cell { whole, ring, lay, .. } = layout.cells[index].clone();
        let spacing_m = self.job.spacing_m;
        let (start, along) = self.edge(&ring);
        let chord = match self.random.u8(..4) {
            // A few rows along an edge, which can take the place of an empty flight.
            0 | 1 => {
                let rows = 1.0
                    + (self.random.f64().powi(4) * (extent(&ring, along)[1] - along.cross(start)) / spacing_m).floor();
                self.fitted(&whole, Chord { through: start + along.left() * (rows * spacing_m), along })?
            }
            // From a vertex, which can part an arm from the rest.
            kind => {
                let along = if kind == 2 { along } else { lay.along } * if self.random.bool() { 1.0 } else { -1.0 };
                let chord =
                    Chord { through: ring[self.random.usize(..ring.len())] + along * (self.random.f64() - 0.5), along };
                if self.random.bool() { self.fitted(&whole, chord)? } else { chord }
            }
        };
        layout.cells.insert(index, layout.cells[index].clone());
        layout.cells[index].reshape(chord, Lay { along: chord.along, slack: 0.0 });
        layout.recut(self.job, index, whole)?;
        for cell in &mut layout.cells[index..index + 2] {
            let other = cell.relaid(self.job, self.lay(&cell.ring));
            if other.cost_m() < cell.cost_m() {
                *cell = other;
            }
        }

        layout.order.iter_mut().filter(|cell| **cell >= index).for_each(|cell| *cell += 1);
        layout.order.insert(0, index);
        let mut best = (layout.cost_m(self.job), layout.order.clone());
        for place in 1..layout.order.len() {
            layout.order.swap(place - 1, place);
            let cost_m = layout.cost_m(self.job);
            if cost_m < best.0 {
                best = (cost_m, layout.order.clone());
            }
        }
        layout.order = best.1;
        Some(())
    }

    /// A chord shifted or turned a little. Rows that ran along it still do, and still fill their cell.
    fn moved(&mut self, whole: &[Xy], chord: Chord, lay: Lay) -> Option<(Chord, Lay)> {
        let rows = if self.random.bool() { f64::from(self.random.i8(-2..=2)) } else { 0.0 };
        let along = if rows == 0.0 { self.nudged(chord.along) } else { chord.along };
        let shift_m = self.job.spacing_m * (rows + 0.9 * (self.random.f64() - 0.5));
        let moved = Chord { through: chord.through + along.left() * shift_m, along };
        if lay.along == chord.along {
            Some((self.fitted(whole, moved)?, Lay { along, ..lay }))
        } else {
            Some((moved, lay))
        }
    }

    /// The nearest parallel chord whose cell is a whole number of rows wide.
    fn fitted(&self, whole: &[Xy], chord: Chord) -> Option<Chord> {
        self.job.spend(whole.len());
        let [ring, _] = cut(whole, chord.through, chord.along)?;
        let width_m = chord.along.cross(chord.through) - extent(&ring, chord.along)[0];
        let shift_m = (width_m / self.job.spacing_m).round().max(1.0) * self.job.spacing_m - width_m;
        let middle = ring[ring.len() - 1].towards(ring[ring.len() - 2], 0.5);
        Some(Chord { through: middle + chord.along.left() * shift_m, ..chord })
    }

    /// The middle and the direction of one of a ring's longer sides, which may take in several edges.
    fn edge(&mut self, ring: &[Xy]) -> (Xy, Xy) {
        let span = 1 + (self.random.f64().powi(3) * ring.len() as f64 / 3.0) as usize;
        let mut side = || {
            let from = self.random.usize(..ring.len());
            [ring[from], ring[(from + span) % ring.len()]]
        };
        let mut longest = side();
        for _ in 0..2 {
            let other = side();
            if other[0].distance(other[1]) > longest[0].distance(longest[1]) {
                longest = other;
            }
        }
        let [a, b] = longest;
        (a.towards(b, 0.5), if a.distance(b) > 0.01 { (b - a).unit() } else { Xy::heading(0.0) })
    }

    fn lay(&mut self, ring: &[Xy]) -> Lay {
        let along = if self.random.u8(..6) == 0 { Xy::heading(self.random.f64() * TAU) } else { self.edge(ring).1 };
        Lay { along, slack: self.slack() }
    }

    fn slack(&mut self) -> f64 {
        (self.random.f64() * 3.0 - 1.0).clamp(0.0, 1.0)
    }

    fn nudged(&mut self, along: Xy) -> Xy {
        (along + along.left() * (0.15 * (2.0 * self.random.f64() - 1.0).powi(3))).unit()
    }
}
