//! Dividing the work among aircraft, so that the last one lands as early as it can.
//!
//! Each gets a run of whole rows. Its lines, and the straight links between them, then stay a row's
//! width from its neighbours'.

use std::ops::Range;

use artex_airspace::{Airspace, Xy};

use crate::fleet::Craft;
use crate::scene::Scene;
use crate::tour::Costs;
use crate::work::{Line, Order, Work};

/// One aircraft, and where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Who {
    /// Its number in the whole fleet.
    pub number: u32,
    pub craft: Craft,
    pub site: usize,
}

impl Who {
    pub fn airspace<'a>(&self, scene: &'a Scene) -> Airspace<'a> {
        scene.airspace(self.site, &self.craft)
    }
}

/// One aircraft's work.
pub(crate) struct Share {
    pub who: Who,
    pub works: Vec<Work>,
}

/// Lines that stay together.
struct Row<'a> {
    work: usize,
    lines: &'a [Line],
}

/// For one type of aircraft, running totals over the rows, from which the time for any run of them is guessed.
struct Estimate {
    craft: Craft,
    /// The time for the rows, and the length of their work.
    work: Vec<(f64, f64)>,
    /// For each site that it may use: the time to get to each row and back, and how many rows are beyond a battery.
    travel: Vec<(usize, Vec<(f64, f64)>)>,
}

/// A type of aircraft, by its index in the fleet, and the rows that one of them flies.
type Run = (usize, Range<usize>);

/// At most `aircraft` shares. The one nearest to the first site comes first.
pub(crate) fn divide(scene: &Scene, works: &[Work], aircraft: usize) -> Vec<Share> {
    let mut rows = Vec::new();
    for (work, all) in works.iter().enumerate() {
        rows.extend(all.lines.chunk_by(|a, b| a.row == b.row).map(|lines| Row { work, lines }));
    }
    let estimates: Vec<Estimate> = scene.fleet.iter().map(|craft| Estimate::new(scene, *craft, works, &rows)).collect();
    let alone_s = |kind: usize| estimates[kind].best(0..rows.len()).0;
    let ablest = (0..estimates.len()).min_by_key(|&kind| alone_s(kind).to_bits()).unwrap_or(0);

    let orders = orders(scene, &rows);
    let mut best = vec![(ablest, 0..rows.len())];
    let (mut too_short, mut enough) = (0.0, alone_s(ablest));
    while aircraft > 1 && enough - too_short > 0.1 {
        let limit_s = f64::midpoint(too_short, enough);
        match orders.iter().find_map(|order| runs(&estimates, order, limit_s, aircraft)) {
            Some(runs) => (best, enough) = (runs, limit_s),
            None => too_short = limit_s,
        }
    }

    let share = |(kind, run): Run| {
        let part = |rows: &[Row]| works[rows[0].work].part(rows.iter().flat_map(|row| row.lines).copied().collect());
        let who = Who { number: 0, craft: scene.fleet[kind], site: estimates[kind].best(run.clone()).1 };
        Share { who, works: rows[run].chunk_by(|a, b| a.work == b.work).map(part).collect() }
    };
    let mut shares: Vec<Share> = best.into_iter().map(share).collect();
    // The first aircraft stands on the site itself, so any work above the site must be its own.
    shares.sort_by_cached_key(|share| {
        let (site, lines) = (scene.sites[share.who.site].at, share.works.iter().flat_map(|work| &work.lines));
        (share.who.site, lines.map(|line| site.distance(site.nearest_on(line.ends)).to_bits()).min())
    });
    for index in 0..shares.len() {
        let first = shares[index].who.craft.first_number;
        let before = shares[..index].iter().filter(|share| share.who.craft.first_number == first).count();
        shares[index].who.number = first + before as u32;
    }
    shares
}

/// Orders in which the types of aircraft may take their rows: by where their sites are along the
/// work, and then with the shortest or the longest range first.
fn orders(scene: &Scene, rows: &[Row]) -> Vec<Vec<usize>> {
    let nearest_row = |site: usize| {
        (0..rows.len()).min_by_key(|&row| rows[row].lines[0].ends[0].distance(scene.sites[site].at).to_bits())
    };
    let order = |(unplaced, sign): (usize, f64)| {
        let mut kinds: Vec<usize> = (0..scene.fleet.len()).collect();
        kinds.sort_by_cached_key(|&kind| {
            let craft = &scene.fleet[kind];
            (craft.site.and_then(nearest_row).unwrap_or(unplaced), (sign * craft.usable_s * craft.speed_m_s) as i64)
        });
        kinds
    };
    let places = [0, rows.len() / 2, rows.len()].into_iter();
    let mut orders: Vec<_> = places.flat_map(|unplaced| [(unplaced, 1.0), (unplaced, -1.0)]).map(order).collect();
    orders.sort();
    orders.dedup();
    orders
}

/// Who flies which rows so that nobody takes longer than `limit_s`, if there are enough aircraft.
fn runs(estimates: &[Estimate], order: &[usize], limit_s: f64, aircraft: usize) -> Option<Vec<Run>> {
    let (count, mut runs, mut start) = (estimates[0].work.len() - 1, Vec::new(), 0);
    for &kind in order {
        for _ in 0..estimates[kind].craft.count {
            let end =
                last_where(start, count, |end| Ok::<_, ()>(estimates[kind].best(start..end).0 <= limit_s)).ok()?;
            if end == start {
                break;
            }
            runs.push((kind, std::mem::replace(&mut start, end)..end));
        }
    }
    (start == count && runs.len() <= aircraft).then_some(runs)
}

impl Estimate {
    fn new(scene: &Scene, craft: Craft, works: &[Work], rows: &[Row]) -> Self {
        let (settings, profile, speed_m_s) = (scene.settings, &craft.profile, craft.speed_m_s);
        let reversal_m = Costs::of(&craft).reversal_m;
        let mut work = vec![(0.0, 0.0)];
        for (index, row) in rows.iter().enumerate() {
            let (before, first) = (&rows[index.saturating_sub(1)], row.lines[0]);
            let last = before.lines[before.lines.len() - 1];
            let link_m = if works[row.work].order == Order::Free {
                row.lines.len() as f64
                    * (1.5 * settings.spacing_m + 2.0 * reversal_m + 2.0 * works[row.work].overshoot_m)
            } else {
                let gap_m =
                    if index > 0 && before.work == row.work { last.ends[1].distance(first.ends[0]) } else { 0.0 };
                gap_m + (first.direction() - last.direction()).length() / 2.0 * reversal_m
            };
            let seconds = |line: &Line| line.length_m() / line.speed_m_s.unwrap_or(speed_m_s) + line.marks.hold_s;
            work.push((
                work[index].0 + row.lines.iter().map(seconds).sum::<f64>() + link_m / speed_m_s,
                work[index].1 + row.lines.iter().map(Line::length_m).sum::<f64>(),
            ));
        }

        let vertical_s = scene.cruise_height_m() * (1.0 / profile.climb_m_s + 1.0 / profile.descent_m_s);
        let there_and_back_s = |metres: f64| (2.0 * metres + 4.0 * reversal_m) / speed_m_s + vertical_s;
        let travel_from = |site: Xy| {
            let mut totals = vec![(0.0, 0.0)];
            for (index, row) in rows.iter().enumerate() {
                let ends = || row.lines.iter().flat_map(|line| line.ends).map(|end| end.distance(site));
                let (nearest, furthest) = (ends().fold(f64::INFINITY, f64::min), ends().fold(0.0, f64::max));
                let is_beyond = there_and_back_s(furthest) > craft.usable_s;
                let typical_s = there_and_back_s(0.75 * nearest + 0.25 * furthest);
                totals.push((totals[index].0 + typical_s, totals[index].1 + f64::from(is_beyond)));
            }
            totals
        };
        let sites = (0..scene.sites.len()).filter(|&site| craft.site.is_none_or(|own| own == site));
        Self { craft, work, travel: sites.map(|site| (site, travel_from(scene.sites[site].at))).collect() }
    }

    /// The least time in which one aircraft flies some rows, and the site that it takes.
    fn best(&self, rows: Range<usize>) -> (f64, usize) {
        const BEYOND_REACH_S: f64 = 1e6;
        let (start, end) = (self.work[rows.start], self.work[rows.end]);
        let (work_s, tanks) = (end.0 - start.0, (end.1 - start.1) / self.craft.tank_m);
        let seconds = |(site, totals): &(usize, Vec<(f64, f64)>)| {
            let (start, end) = (totals[rows.start], totals[rows.end]);
            let travel_s = (end.0 - start.0) / rows.len() as f64;
            let sorties = (work_s / (self.craft.usable_s - travel_s).max(1.0)).max(tanks).ceil().max(1.0);
            let ground_s = (sorties - 1.0) * self.craft.profile.swap_s;
            (work_s + sorties * travel_s + ground_s + (end.1 - start.1) * BEYOND_REACH_S, *site)
        };
        self.travel.iter().map(seconds).fold((f64::INFINITY, 0), |best, site| if site.0 < best.0 { site } else { best })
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
