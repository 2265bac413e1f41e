//! An aircraft's states, read again from a telemetry log.

use std::time::{Duration, Instant};

use super::{State, Telemetry};
use crate::read_tlog;

/// Bounds what a damaged timestamp can add to the clock.
const LONGEST_GAP: Duration = Duration::from_secs(3600);

/// What [`Vehicle::reports`](crate::Vehicle::reports) gave for the first aircraft in a `.tlog`, each with its Unix time.
pub fn replay(tlog: &[u8]) -> impl Iterator<Item = (Duration, State)> {
    let (mut telemetry, mut now, mut last) = (Telemetry::default(), Instant::now(), Duration::ZERO);
    read_tlog(tlog).filter_map(move |(time, from, message)| {
        now += time.saturating_sub(std::mem::replace(&mut last, time)).min(LONGEST_GAP);
        let is_news = telemetry.hear(now, from, &message)?;
        Some((time, telemetry.state().filter(|_| is_news)?))
    })
}
