//! Works out from an aircraft's reports how much it has flown. No I/O and no clock.
//!
//! Counting too much leaves ground unworked with nobody the wiser, so in doubt this counts less.

use artex_board::Outcome;
use artex_flight::{Mode, State};
use artex_mission::{LocalFrame, TrackPoint};
use serde::{Deserialize, Serialize};

use crate::sortie::Sortie;

/// Farther than this from its leg, an aircraft is not doing that leg's work.
const ON_LEG_M: f64 = 10.0;
/// No aircraft beats its plan by this factor. An item that says so is left over from the last mission.
const IMPOSSIBLY_QUICK: f64 = 3.0;
/// In a silence this long, on the autopilot's clock, anything may have happened.
const GAP_S: f64 = 10.0;
/// Between corners, the track keeps one point in this time.
const TRACK_STEP_S: f64 = 2.0;

/// How far a flight has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub flown_m: f64,
    pub next_point: usize,
    /// It has been seen in the air on its mission.
    pub under_way: bool,
    /// The mode in which it left its checked path, if it has. There is no checked way back onto it.
    pub departure: Option<Departure>,
    /// The worker has stopped it between two chunks, and must not leave it hovering.
    pub halted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Departure {
    Return,
    Land,
    TakenOver,
}

/// What the autopilot says of the mission, in terms of the flight's points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub heading_for: Option<usize>,
    pub complete: bool,
}

#[derive(Debug)]
pub(crate) struct Follower {
    sortie: Sortie,
    frame: LocalFrame,
    pub mark: Mark,
    /// It may have flown more than the mark says.
    in_doubt: bool,
    latest: Option<(TrackPoint, Option<usize>)>,
    kept_until_s: f64,
    new_points: Vec<TrackPoint>,
}

impl Follower {
    /// Follows on from `mark` and the last point of `track`. After a restart, what happened meanwhile is in doubt.
    pub(crate) fn new(sortie: Sortie, mark: Mark, track: &[TrackPoint], restarted: bool) -> Self {
        let frame = LocalFrame::new(sortie.flight.points.first().map(|pad| pad.at.position()).unwrap_or_default());
        let kept_until_s = track.last().map_or(f64::NEG_INFINITY, |point| point.time_s);
        Self { sortie, frame, mark, in_doubt: restarted, latest: None, kept_until_s, new_points: Vec::new() }
    }

    pub(crate) fn observe(&mut self, state: &State, place: Place) {
        let time_s = state.boot_s - self.sortie.boot_s;
        let gap = self.latest.is_some_and(|(latest, _)| (time_s - latest.time_s).abs() > GAP_S);
        self.in_doubt |= gap && self.mark.departure.is_none();
        let points = &self.sortie.flight.points;
        let entry = self.sortie.entry.unwrap_or_default();
        let planned_s = |point: usize| points[point].time_s - points[entry.point].time_s;
        let in_time_for = |point: usize| (time_s - entry.time_s) * IMPOSSIBLY_QUICK >= planned_s(point);
        let leg = place.heading_for.filter(|&next| (1..points.len()).contains(&next) && in_time_for(next - 1));
        let finished_unseen = self.in_doubt && place.complete && self.mark.under_way && in_time_for(points.len() - 1);
        let airborne = state.armed && !state.on_ground;

        let working = leg.filter(|_| airborne && state.mode == Mode::Mission);
        if let Some(next) = working {
            self.advance(next, state);
        } else if finished_unseen && self.mark.departure.is_none() {
            self.mark.flown_m = self.sortie.to_m;
        } else if airborne {
            self.mark.departure = self.mark.departure.or(match state.mode {
                Mode::Return => Some(Departure::Return),
                Mode::Land => Some(Departure::Land),
                Mode::Pilot => Some(Departure::TakenOver),
                // The launch itself passes through guided mode.
                Mode::Guided if self.mark.under_way => Some(Departure::TakenOver),
                Mode::Guided | Mode::Mission | Mode::Hold => None,
            });
        }
        self.record(state, time_s, working);
    }

    fn advance(&mut self, next: usize, state: &State) {
        let points = &self.sortie.flight.points;
        let (from, to, last) = (points[next - 1], points[next], points[points.len() - 1]);
        let [a, b, here] = [from.at.position(), to.at.position(), state.position].map(|at| self.frame.to_metres(at));
        let (leg, offset) = ([b[0] - a[0], b[1] - a[1]], [here[0] - a[0], here[1] - a[1]]);
        let length_squared = (leg[0] * leg[0] + leg[1] * leg[1]).max(1e-6);
        let share = ((offset[0] * leg[0] + offset[1] * leg[1]) / length_squared).clamp(0.0, 1.0);
        let on_leg = (offset[0] - share * leg[0]).hypot(offset[1] - share * leg[1]) <= ON_LEG_M;

        let route_is_behind = from.route_m >= last.route_m && last.route_m > points[0].route_m;
        let flown_m = if route_is_behind || next == points.len() - 1 {
            self.sortie.to_m
        } else {
            from.route_m + if on_leg { share * (to.route_m - from.route_m) } else { 0.0 }
        };
        self.mark.flown_m = self.mark.flown_m.max(flown_m);
        self.mark.next_point = self.mark.next_point.max(next);
        (self.mark.under_way, self.mark.halted) = (true, false);
        self.in_doubt = false;
    }

    /// Keeps the first point, the last of each leg, and one every few seconds between.
    fn record(&mut self, state: &State, time_s: f64, leg: Option<usize>) {
        let points = &self.sortie.flight.points;
        let point = TrackPoint {
            lat: state.position.lat,
            lon: state.position.lon,
            // Anchored to the take-off point as the flight is, whatever the GPS makes of sea level.
            msl_m: points[0].at.msl_m + state.above_home_m,
            time_s,
            work: leg.is_some_and(|next| points[next].at.work),
        };
        if let Some((corner, _)) = self.latest.replace((point, leg)).filter(|(_, earlier)| *earlier != leg) {
            self.keep(corner);
        }
        if time_s >= self.kept_until_s + TRACK_STEP_S {
            self.keep(point);
        }
    }

    fn keep(&mut self, point: TrackPoint) {
        if point.time_s > self.kept_until_s {
            self.kept_until_s = point.time_s;
            self.new_points.push(point);
        }
    }

    /// The track points since this was last called.
    pub(crate) fn take_points(&mut self) -> Vec<TrackPoint> {
        std::mem::take(&mut self.new_points)
    }

    /// The planned flying time that is left.
    pub(crate) fn planned_s_left(&self) -> f64 {
        let flight = &self.sortie.flight;
        flight.duration_s() - flight.points[self.mark.next_point.saturating_sub(1)].time_s
    }

    /// Notes that the worker is sending it home by another mission, for which it halts it.
    pub(crate) fn turn_home(&mut self) {
        self.mark.halted |= self.mark.departure.is_none();
        self.mark.departure.get_or_insert(Departure::Return);
    }

    /// Whether its work is done and it has not begun to land, so that it could go on to the next chunk.
    pub(crate) fn is_at_exit(&self) -> bool {
        let (Mark { flown_m, next_point, departure, .. }, landing) = (self.mark, self.sortie.flight.points.len() - 1);
        let is_there = self.sortie.exit.is_some_and(|exit| (exit.point..landing).contains(&next_point));
        is_there && departure.is_none() && flown_m >= self.sortie.to_m
    }

    /// Closes the track, now that the aircraft is down or at a join.
    pub(crate) fn finish(&mut self) -> Outcome {
        if let Some((last, _)) = self.latest {
            self.keep(last);
        }
        let reason = (self.mark.flown_m < self.sortie.to_m).then_some(match self.mark.departure {
            Some(Departure::Return) => "The aircraft returned before its work was done.",
            Some(Departure::Land) => "The aircraft landed before its work was done.",
            Some(Departure::TakenOver) => "A pilot or another ground station took over.",
            None if self.in_doubt => "The aircraft came down while out of contact.",
            None if self.mark.under_way => "The aircraft came down before its work was done.",
            None => "The aircraft did not take off.",
        });
        Outcome { flown_m: self.mark.flown_m, certain: !self.in_doubt, reason: reason.map(str::to_owned) }
    }
}

#[cfg(test)]
pub(crate) mod tests;
