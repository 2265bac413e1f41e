//! Which reports are sent regularly, and when.

use super::Autopilot;
use super::reports::{REPORTS, Report};

/// The interval of a stream that was asked for without one, in simulated seconds.
const DEFAULT_INTERVAL_S: f64 = 0.5;
/// After a stall, regular reports that are more real seconds old than this are left out.
const BACKLOG_S: f64 = 30.0;
/// A regular position this near to the one at a leg's end is left out. Rounded to centimetres and
/// milliseconds, the pair would imply a wild speed.
const POSITION_GAP_S: f64 = 0.1;

/// In simulated seconds.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    every_s: f64,
    next_s: f64,
}

/// The reports that are sent regularly: at first, only the heartbeat.
#[derive(Debug)]
pub(super) struct Streams {
    speedup: f64,
    schedules: [Option<Schedule>; REPORTS.len()],
}

impl Streams {
    pub fn new(speedup: f64) -> Self {
        let mut streams = Self { speedup, schedules: Default::default() };
        streams.set(Report::Heartbeat, 0.0);
        streams
    }

    /// A negative interval stops the stream. The real rate is kept between lively and affordable.
    pub fn set(&mut self, report: Report, interval_s: f64) {
        let (least_real_s, most_real_s) = match report {
            Report::Heartbeat => (1.0, 1.0),
            Report::Position => (0.01, 0.2),
            Report::Wind | Report::Home => (2.0, 5.0),
            _ => (0.1, 1.0),
        };
        let asked_s = if interval_s > 0.0 { interval_s } else { DEFAULT_INTERVAL_S };
        let every_s = asked_s.clamp(least_real_s * self.speedup, most_real_s * self.speedup);
        self.schedules[report as usize] = (interval_s >= 0.0).then_some(Schedule { every_s, next_s: 0.0 });
    }

    pub fn set_all(&mut self, on: bool) {
        for report in REPORTS
            .into_iter()
            .map(|(report, _)| report)
            .filter(|report| !matches!(report, Report::Heartbeat | Report::Version))
        {
            self.set(report, if on { 0.0 } else { -1.0 });
        }
    }
}

impl Autopilot {
    /// Sends the regular reports that are due, and returns the time of the next. `until_s` is the present.
    pub(super) fn send_due_reports(&mut self, until_s: f64) -> f64 {
        let backlog_from_s = until_s - BACKLOG_S * self.speedup;
        if self.clock_s < backlog_from_s {
            return backlog_from_s;
        }
        let mut soonest_s = f64::INFINITY;
        for (report, _) in REPORTS {
            let Some(schedule) = &mut self.streams.schedules[report as usize] else { continue };
            let gap_s = POSITION_GAP_S.min(schedule.every_s);
            if report == Report::Position && schedule.next_s <= self.clock_s && self.airframe.arrives_within(gap_s) {
                schedule.next_s = self.clock_s + gap_s;
            }
            let due = schedule.next_s <= self.clock_s;
            if due {
                schedule.next_s = self.clock_s + schedule.every_s;
            }
            soonest_s = soonest_s.min(schedule.next_s);
            if due {
                self.report(report);
            }
        }
        soonest_s
    }

    /// Tells of a change of mode, arming or mission progress without waiting for the next regular report.
    pub(super) fn announce(&mut self) {
        self.stream(Report::Position);
        self.stream(Report::Mission);
        self.report(Report::Heartbeat);
    }

    /// Sends a report now, if its stream has been asked for.
    pub(super) fn stream(&mut self, report: Report) {
        if let Some(schedule) = &mut self.streams.schedules[report as usize] {
            schedule.next_s = self.clock_s + schedule.every_s;
            self.report(report);
        }
    }
}
