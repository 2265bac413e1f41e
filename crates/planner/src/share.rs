//! Dividing the work among aircraft, so that the last one lands as early as it can.
//!
//! Each gets a run of whole rows. Its lines, and the straight links between them, then stay a row's
//! width from its neighbours'.

use std::ops::Range;

use artex_airspace::Xy;

use crate::scene::Scene;
use crate::split::usable_s;
use crate::tour::Costs;
use crate::work::{Line, Work};

/// One aircraft's work.
pub(crate) struct Share {
    pub site: usize,
    pub works: Vec<Work>,
}

/// Lines that stay together.
struct Row<'a> {
    work: usize,
    lines: &'a [Line],
}

/// Running totals over the rows, from which the time for any run of them is guessed.
struct Estimate<'a> {
    scene: &'a Scene<'a>,
    work_s: Vec<f64>,
    /// For each site: the time to get to each row and back, and how many rows are beyond a battery.
    travel: Vec<Vec<(f64, f64)>>,
}

/// At most `aircraft` shares. The one nearest to the first site comes first.
pub(crate) fn divide(scene: &Scene, works: &[Work], aircraft: usize) -> Vec<Share> {
    let mut rows = Vec::new();
    for (work, all) in works.iter().enumerate() {
        rows.extend(all.lines.chunk_by(|a, b| a.row == b.row).map(|lines| Row { work, lines }));
    }
    let estimate = Estimate::new(scene, works, &rows);

    let mut best = vec![0, rows.len()];
    let (mut too_short, mut enough) = (0.0, estimate.best(0..rows.len()).0);
    while aircraft > 1 && enough - too_short > 0.1 {
        let limit_s = f64::midpoint(too_short, enough);
        match estimate.cuts(limit_s, aircraft) {
            Some(cuts) => (best, enough) = (cuts, limit_s),
            None => too_short = limit_s,
        }
    }

    let share = |cuts: &[usize]| {
        let part = |rows: &[Row]| works[rows[0].work].part(rows.iter().flat_map(|row| row.lines).copied().collect());
        let works = rows[cuts[0]..cuts[1]].chunk_by(|a, b| a.work == b.work).map(part).collect();
        Share { site: estimate.best(cuts[0]..cuts[1]).1, works }
    };
    let mut shares: Vec<Share> = best.windows(2).map(share).collect();
    // The first aircraft stands on the site itself, so any work above the site must be its own.
    shares.sort_by_cached_key(|share| {
        let (site, lines) = (scene.sites[share.site].at, share.works.iter().flat_map(|work| &work.lines));
        (share.site, lines.map(|line| site.distance(site.nearest_on(line.ends)).to_bits()).min())
    });
    shares
}

impl<'a> Estimate<'a> {
    fn new(scene: &'a Scene, works: &[Work], rows: &[Row]) -> Self {
        let (settings, profile) = (scene.settings, &scene.settings.fleet[0].profile);
        let reversal_m = Costs::new(settings).reversal_m;
        let mut work_s = vec![0.0];
        for (index, row) in rows.iter().enumerate() {
            let (before, first) = (rows[index.saturating_sub(1)].lines[0], row.lines[0]);
            let link_m = if works[row.work].is_ordered {
                let turn = (first.ends[1] - first.ends[0]).unit() - (before.ends[1] - before.ends[0]).unit();
                turn.length() / 2.0 * reversal_m
            } else {
                row.lines.len() as f64 * (1.5 * settings.spacing_m + 2.0 * reversal_m)
            };
            work_s.push(
                work_s[index] + (row.lines.iter().map(Line::length_m).sum::<f64>() + link_m) / settings.speed_m_s,
            );
        }

        let vertical_s = settings.altitude_m * (1.0 / profile.climb_m_s + 1.0 / profile.descent_m_s);
        let travel_from = |site: Xy| {
            let mut totals = vec![(0.0, 0.0)];
            for (index, row) in rows.iter().enumerate() {
                let ends = || row.lines.iter().flat_map(|line| line.ends).map(|end| end.distance(site));
                let (nearest, furthest) = (ends().fold(f64::INFINITY, f64::min), ends().fold(0.0, f64::max));
                let there_and_back_s =
                    |metres: f64| (2.0 * metres + 4.0 * reversal_m) / settings.speed_m_s + vertical_s;
                let is_beyond = there_and_back_s(furthest) > usable_s(settings);
                let typical_s = there_and_back_s(0.75 * nearest + 0.25 * furthest);
                totals.push((totals[index].0 + typical_s, totals[index].1 + f64::from(is_beyond)));
            }
            totals
        };
        Self { scene, work_s, travel: scene.sites.iter().map(|site| travel_from(site.at)).collect() }
    }

    /// The least time in which one aircraft flies some rows, and the site that it takes.
    fn best(&self, rows: Range<usize>) -> (f64, usize) {
        const BEYOND_REACH_S: f64 = 1e6;
        let settings = self.scene.settings;
        let work_s = self.work_s[rows.end] - self.work_s[rows.start];
        let seconds = |totals: &Vec<(f64, f64)>| {
            let (start, end) = (totals[rows.start], totals[rows.end]);
            let travel_s = (end.0 - start.0) / rows.len() as f64;
            let sorties = (work_s / (usable_s(settings) - travel_s).max(1.0)).ceil().max(1.0);
            work_s
                + sorties * travel_s
                + (sorties - 1.0) * settings.fleet[0].profile.swap_s
                + (end.1 - start.1) * BEYOND_REACH_S
        };
        self.travel
            .iter()
            .map(seconds)
            .zip(0..)
            .fold((f64::INFINITY, 0), |best, site| if site.0 < best.0 { site } else { best })
    }

    /// Where to cut the rows so that no aircraft takes longer than `limit_s`, if there are enough aircraft.
    fn cuts(&self, limit_s: f64, aircraft: usize) -> Option<Vec<usize>> {
        let (count, mut cuts) = (self.work_s.len() - 1, vec![0]);
        for done in 0..aircraft {
            let start = cuts[done];
            let end = last_where(start, count, |end| Ok::<_, ()>(self.best(start..end).0 <= limit_s)).ok()?;
            cuts.push(end);
            if end == count || end == start {
                break;
            }
        }
        (cuts.last() == Some(&count)).then_some(cuts)
    }
}

/// The greatest number after `low` and up to `high` that `holds`, or `low`, by bisection.
pub(crate) fn last_where<E>(
    mut low: usize,
    mut high: usize,
    mut holds: impl FnMut(usize) -> Result<bool, E>,
) -> Result<usize, E> {
    let mut probe = high;
    while low < high {
        if holds(probe)? {
            low = probe;
        } else {
            high = probe - 1;
        }
        probe = (low + high).div_ceil(2);
    }
    Ok(low)
}
