//! Covering fields with lines, in as little flying as can be found.

mod rows;

use std::f64::consts::PI;

use artex_airspace::{Segments, Xy};

use self::rows::{Rows, Span};
use crate::tour::Costs;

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
    /// This job's share of the time to search in.
    pub effort: f64,
}

/// One line to fly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub ends: [Xy; 2],
    pub row: usize,
}

/// Lines that cover the fields.
pub(crate) fn cover(job: &Job) -> Vec<Pass> {
    let _ = (job.home, job.aircraft, job.effort);
    let edges =
        job.fields.iter().flat_map(|rings| Segments::ring_edges(&rings[0])).take(30).map(|[a, b]| (b - a).unit());
    let all = (0..90).map(|step| Xy::heading(PI * f64::from(step) / 90.0)).chain(edges.filter(|e| e.length() > 0.5));
    let directions: Vec<Xy> = job.direction.map_or_else(|| all.collect(), |given| vec![given]);
    let lay = |along: Xy| {
        let rows = Rows::over(job.fields.iter().flat_map(|rings| &rings[0]), along, job.spacing_m, 0.5);
        let spans = rows::merged(job.fields.iter().flat_map(|rings| rows.spans(rings)).collect());
        let pass = |span: &Span| Pass { ends: [span.low, span.high].map(|m| rows.point(span.row, m)), row: span.row };
        spans.iter().map(pass).collect::<Vec<_>>()
    };
    let cost = |passes: &Vec<Pass>| {
        passes.iter().map(|p| p.ends[0].distance(p.ends[1]) + job.spacing_m + 1.4 * job.costs.reversal_m).sum::<f64>()
    };
    directions.into_iter().map(lay).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
}
