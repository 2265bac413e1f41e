//! Parallel rows, and the stretches of each that it takes to cover an area.

use artex_airspace::Xy;

/// A row does not serve ground that reaches less than this into its strip, so that an edge drawn
/// along the side of a strip does not call for another line.
const GRAZE_M: f64 = 0.02;

/// The stretch of one row from `low` to `high` along it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub row: usize,
    pub low: f64,
    pub high: f64,
}

/// Evenly spaced strips, each with a line down its middle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    pub along: Xy,
    /// How far to the left of the origin the first strip begins.
    pub first_m: f64,
    pub spacing_m: f64,
    pub count: usize,
}

impl Rows {
    /// The fewest rows that cover `points`. `slack_before` of the spare width lies before the first point.
    pub fn over<'a>(points: impl IntoIterator<Item = &'a Xy>, along: Xy, spacing_m: f64, slack_before: f64) -> Self {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for point in points {
            let across = along.cross(*point);
            (low, high) = (low.min(across), high.max(across));
        }
        let count = ((high - low - GRAZE_M) / spacing_m).ceil().max(1.0);
        Self {
            along,
            first_m: low - (count * spacing_m - (high - low)) * slack_before,
            spacing_m,
            count: count as usize,
        }
    }

    /// The point of a row's line that is `metres` along it.
    #[inline]
    pub fn point(&self, row: usize, metres: f64) -> Xy {
        self.along * metres + self.along.left() * (self.first_m + (row as f64 + 0.5) * self.spacing_m)
    }

    /// The stretches whose strips hold any of the area inside `rings`, by row and then along it.
    pub fn spans(&self, rings: &[Vec<Xy>]) -> Vec<Span> {
        // The area in a strip lies beside its edges there, or beside a part of the line that is inside it.
        let (mut spans, mut crossings) = (Vec::with_capacity(4 * self.count), Vec::with_capacity(3 * self.count));
        let (graze, per_metre) = (GRAZE_M / self.spacing_m, 1.0 / self.spacing_m);
        let turned =
            |point: Xy| Xy { x: self.along.dot(point), y: (self.along.cross(point) - self.first_m) * per_metre };
        for ring in rings {
            let mut before = turned(ring[ring.len() - 1]);
            for &point in ring {
                let after = turned(point);
                let (bottom, top) = if before.y < after.y { (before, after) } else { (after, before) };
                before = after;
                let slope = (top.x - bottom.x) / (top.y - bottom.y);
                let x_at = |y: f64| bottom.x + (y - bottom.y) * slope;
                let mut row = (bottom.y + graze) as usize;
                while row < self.count && row as f64 + graze < top.y {
                    let (floor, middle, roof) = (row as f64, row as f64 + 0.5, row as f64 + 1.0);
                    let enters = if bottom.y < floor { x_at(floor) } else { bottom.x };
                    let leaves = if top.y > roof { x_at(roof) } else { top.x };
                    add(&mut spans, Span { row, low: enters.min(leaves), high: enters.max(leaves) });
                    if bottom.y <= middle && middle < top.y {
                        crossings.push((row, x_at(middle)));
                    }
                    row += 1;
                }
            }
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        spans.extend(crossings.chunks_exact(2).map(|pair| Span { row: pair[0].0, low: pair[0].1, high: pair[1].1 }));
        merged(spans)
    }
}

/// Adds a span, or widens the last one if they overlap.
#[inline]
fn add(spans: &mut Vec<Span>, span: Span) {
    const JOINED_M: f64 = 1.0;
    match spans.last_mut() {
        Some(last) if last.row == span.row && span.low <= last.high + JOINED_M && last.low <= span.high + JOINED_M => {
            (last.low, last.high) = (last.low.min(span.low), last.high.max(span.high));
        }
        _ => spans.push(span),
    }
}

/// The spans in order, with those that overlap made one.
pub(super) fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.low.total_cmp(&b.low)));
    let mut apart = Vec::with_capacity(spans.len());
    spans.into_iter().for_each(|span| add(&mut apart, span));
    apart
}
