//! A battery that drains in flight and is swapped on the ground.

use crate::Config;

/// The critical charge, as a share of the reserve.
const CRITICAL_SHARE: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Good,
    Low,
    Critical,
}

#[derive(Debug)]
pub struct Battery {
    percent: f64,
    reserve_percent: f64,
    full_s: f64,
    swap_s: f64,
    rested_s: f64,
}

impl Battery {
    pub fn new(config: &Config) -> Self {
        Self {
            percent: 100.0,
            reserve_percent: config.reserve_percent,
            full_s: config.profile.full_battery_s(config.reserve_percent),
            swap_s: config.profile.swap_s,
            rested_s: 0.0,
        }
    }

    pub fn percent(&self) -> f64 {
        self.percent
    }

    /// The charge at and below which the battery is at a level.
    pub fn threshold_percent(&self, level: Level) -> f64 {
        match level {
            Level::Good => 100.0,
            Level::Low => self.reserve_percent,
            Level::Critical => self.reserve_percent * CRITICAL_SHARE,
        }
    }

    pub fn level(&self) -> Level {
        let reached = |&level: &Level| self.percent <= self.threshold_percent(level);
        [Level::Critical, Level::Low].into_iter().find(reached).unwrap_or(Level::Good)
    }

    pub fn drain(&mut self, seconds: f64) {
        self.percent = (self.percent - 100.0 * seconds / self.full_s).max(0.0);
        self.rested_s = 0.0;
    }

    pub fn lose(&mut self, percent: f64) {
        self.drain(percent.max(0.0) / 100.0 * self.full_s);
    }

    /// Counts time spent disarmed, and says whether a full battery has just been put in.
    pub fn rest(&mut self, seconds: f64) -> bool {
        self.rested_s += seconds;
        let swapped = self.percent < 100.0 && self.rested_s >= self.swap_s;
        if swapped {
            self.percent = 100.0;
        }
        swapped
    }
}
