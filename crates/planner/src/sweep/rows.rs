//! Parallel rows, and the stretches of each that it takes to cover an area.

use artex_airspace::Xy;

/// A row does not serve ground that reaches less than this into its strip, so that an edge drawn
/// along the side of a strip does not call for another line.
const GRAZE_M: f64 = 0.02;
/// A shorter gap in a row is flown across.
const JOINED_M: f64 = 1.0;

/// The stretch of one row from `low` to `high` along it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub row: usize,
    pub low: f64,
    pub high: f64,
}

/// Evenly spaced strips, each with a line along it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    pub along: Xy,
    pub count: usize,
    spacing_m: f64,
    /// How far to the left of the origin the first strip begins.
    first_m: f64,
    /// Lines run down the middle of their strips, but never outside these distances to the left.
    lines_within_m: [f64; 2],
}

impl Rows {
    /// The fewest rows that cover `points`. `slack_before` of the spare width lies before the first
    /// point. The lines of the outer rows are drawn in, so that no swath reaches beyond the points.
    pub fn over(points: &[Xy], along: Xy, spacing_m: f64, slack_before: f64) -> Self {
        let [low, high] = extent(points, along);
        let count = ((high - low - GRAZE_M) / spacing_m).ceil().max(1.0);
        let first_m = low - (count * spacing_m - (high - low)) * slack_before;
        let inset_m = spacing_m.min(high - low) / 2.0;
        Self { along, count: count as usize, spacing_m, first_m, lines_within_m: [low + inset_m, high - inset_m] }
    }

    /// The fewest rows that cover `points`, centred, with all lines a whole spacing apart.
    pub fn even(points: &[Xy], along: Xy, spacing_m: f64) -> Self {
        Self { lines_within_m: [f64::NEG_INFINITY, f64::INFINITY], ..Self::over(points, along, spacing_m, 0.5) }
    }

    /// The most rows that fit between the outermost of `points`, with `slack_before` of the spare width before them.
    pub fn within(points: &[Xy], along: Xy, spacing_m: f64, slack_before: f64) -> Self {
        let [low, high] = extent(points, along);
        let count = ((high - low + GRAZE_M) / spacing_m).floor();
        let first_m = low + (high - low - count * spacing_m) * slack_before;
        Self { along, count: count as usize, spacing_m, first_m, lines_within_m: [f64::NEG_INFINITY, f64::INFINITY] }
    }

    /// How far to the left of the origin a row's line is.
    #[inline(always)]
    pub fn left_m(&self, row: usize) -> f64 {
        (self.first_m + (row as f64 + 0.5) * self.spacing_m).max(self.lines_within_m[0]).min(self.lines_within_m[1])
    }

    /// The point of a row's line that is `metres` along it.
    #[inline]
    pub fn point(&self, row: usize, metres: f64) -> Xy {
        self.along * metres + self.along.left() * self.left_m(row)
    }

    /// For each row, the one stretch that takes in all of `ring` in its strip.
    pub fn whole_spans(&self, ring: &[Xy]) -> Vec<[f64; 2]> {
        let mut spans = vec![[f64::INFINITY, f64::NEG_INFINITY]; self.count];
        self.cut_edges(ring, |span, _| {
            let [low, high] = &mut spans[span.row];
            (*low, *high) = (lesser(*low, span.low), greater(*high, span.high));
        });
        spans
    }

    /// The stretches whose strips hold any of the area inside `rings`, by row and then along it.
    pub fn spans(&self, rings: &[Vec<Xy>]) -> Vec<Span> {
        // The area in a strip lies beside its edges there, or beside a part of its middle that is inside it.
        let (mut spans, middles) = self.edges_and_middles(rings);
        spans.extend(middles);
        merged(spans)
    }

    /// The stretches whose strips lie wholly inside `rings`: those of the middles that no edge is beside.
    pub fn inner_spans(&self, rings: &[Vec<Xy>]) -> Vec<Span> {
        const SHORTEST_M: f64 = 1.0;
        let (edges, middles) = self.edges_and_middles(rings);
        let (edges, mut inner) = (merged(edges), Vec::new());
        for middle in middles {
            let first = edges.partition_point(|edge| (edge.row, edge.high) < (middle.row, middle.low));
            let beside = edges[first..].iter().take_while(|edge| edge.row == middle.row && edge.low <= middle.high);
            let mut low = middle.low;
            for edge in beside {
                inner.push(Span { low, high: edge.low, ..middle });
                low = edge.high;
            }
            inner.push(Span { low, ..middle });
        }
        inner.retain(|span| span.high - span.low >= SHORTEST_M);
        inner
    }

    /// The stretches that have an edge in their strips, and those where the strip's middle is inside `rings`.
    fn edges_and_middles(&self, rings: &[Vec<Xy>]) -> (Vec<Span>, Vec<Span>) {
        let (mut spans, mut crossings) = (Vec::new(), Vec::new());
        for ring in rings {
            self.cut_edges(ring, |span, crossing| {
                add(&mut spans, span, JOINED_M);
                crossings.extend(crossing.map(|metres| (span.row, metres)));
            });
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        (
            spans,
            crossings.chunks_exact(2).map(|pair| Span { row: pair[0].0, low: pair[0].1, high: pair[1].1 }).collect(),
        )
    }

    /// Visits the part of each edge that is in each strip, with where it crosses the strip's middle.
    #[inline(always)]
    fn cut_edges(&self, ring: &[Xy], mut visit: impl FnMut(Span, Option<f64>)) {
        let (graze, per_metre) = (GRAZE_M / self.spacing_m, 1.0 / self.spacing_m);
        let turned =
            |point: Xy| Xy { x: self.along.dot(point), y: (self.along.cross(point) - self.first_m) * per_metre };
        let mut before = turned(ring[ring.len() - 1]);
        for &point in ring {
            let after = turned(point);
            let (bottom, top) = if before.y < after.y { (before, after) } else { (after, before) };
            before = after;
            let slope = (top.x - bottom.x) / (top.y - bottom.y);
            let x_at = |y: f64| bottom.x + (y - bottom.y) * slope;
            let mut row = (bottom.y + graze) as u32;
            while (row as usize) < self.count && f64::from(row) + graze < top.y {
                let (floor, middle, roof) = (f64::from(row), f64::from(row) + 0.5, f64::from(row) + 1.0);
                let enters = if bottom.y < floor { x_at(floor) } else { bottom.x };
                let leaves = if top.y > roof { x_at(roof) } else { top.x };
                let span = Span { row: row as usize, low: lesser(enters, leaves), high: greater(enters, leaves) };
                visit(span, if bottom.y <= middle && middle < top.y { Some(x_at(middle)) } else { None });
                row += 1;
            }
        }
    }
}

/// How far to the left of the origin, looking `along`, the points begin and end.
pub(super) fn extent(points: &[Xy], along: Xy) -> [f64; 2] {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for &point in points {
        let left_m = along.cross(point);
        (low, high) = (lesser(low, left_m), greater(high, left_m));
    }
    [low, high]
}

// `f64::min` and `max` pay for handling NaN, in what is the planner's innermost loop.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Adds a span, or widens the last one if they are within `gap_m` of each other.
#[inline]
fn add(spans: &mut Vec<Span>, span: Span, gap_m: f64) {
    match spans.last_mut() {
        Some(last) if last.row == span.row && span.low <= last.high + gap_m && last.low <= span.high + gap_m => {
            (last.low, last.high) = (last.low.min(span.low), last.high.max(span.high));
        }
        _ => spans.push(span),
    }
}

/// The spans in order, with those that nearly meet made one.
pub(super) fn merged(spans: Vec<Span>) -> Vec<Span> {
    joined(spans, JOINED_M)
}

/// The spans in order, with those that overlap made one.
pub(super) fn overlapped(spans: Vec<Span>) -> Vec<Span> {
    joined(spans, 0.0)
}

fn joined(mut spans: Vec<Span>, gap_m: f64) -> Vec<Span> {
    spans.sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.low.total_cmp(&b.low)));
    let mut apart = Vec::with_capacity(spans.len());
    spans.into_iter().for_each(|span| add(&mut apart, span, gap_m));
    apart
}
