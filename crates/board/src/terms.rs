//! When a job may fly, and on what conditions.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::JobKind;

/// The most jobs that one submission makes.
const MAX_SLOTS: usize = 1000;
const MAX_KEY_BYTES: usize = 200;

/// All that a submission says beside what to fly and who flies it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Terms {
    /// At once, if left out.
    #[ts(as = "Option<When>", optional)]
    pub when: When,
    /// With these the job is conditional, and each of its times needs an end.
    #[ts(optional = nullable)]
    pub conditions: Option<Conditions>,
    /// Tasks of a job with a higher one are claimed first.
    #[ts(as = "Option<i32>", optional)]
    pub priority: i32,
    /// Submitting the same again under this key posts nothing, and gives the same jobs.
    #[ts(optional = nullable)]
    pub key: Option<String>,
}

/// When a job flies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum When {
    /// As soon as an aircraft takes it.
    #[default]
    Now,
    /// Once.
    At {
        /// RFC 3339. Nothing launches before it; left out, it is now.
        #[ts(type = "string | null", optional)]
        #[schemars(with = "Option<String>")]
        start: Option<Timestamp>,
        /// RFC 3339. The job expires if nothing has launched by then.
        #[ts(type = "string | null", optional)]
        #[schemars(with = "Option<String>")]
        end: Option<Timestamp>,
    },
    /// One job for each day and period that is not yet over.
    Repeat {
        /// An IANA name, such as `Europe/Amsterdam`.
        zone: String,
        /// Each as `2027-03-01`.
        #[ts(type = "Array<string>")]
        #[schemars(with = "Vec<String>")]
        days: Vec<Date>,
        /// By that zone's clocks.
        periods: Vec<Period>,
    },
}

/// A time of day, or a stretch of one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct Period {
    /// Such as `22:00`.
    #[ts(type = "string")]
    #[schemars(with = "String")]
    pub start: Time,
    /// One that is not after the start is on the next day.
    #[ts(type = "string | null", optional)]
    #[schemars(with = "Option<String>")]
    pub end: Option<Time>,
}

/// What a conditional job waits for, and what it checks at launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct Conditions {
    /// Only an aircraft with this much charge takes a task.
    pub min_battery_percent: Option<f64>,
    /// It waits for a fresh reading of no more wind than this.
    pub max_wind_m_s: Option<f64>,
    /// Checked at launch, on the card of the aircraft's camera.
    pub min_free_storage_mb: Option<f64>,
}

/// The times of one job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Slot {
    start: Option<Timestamp>,
    end: Option<Timestamp>,
}

impl Terms {
    /// What kind of job these make.
    pub fn kind(&self) -> JobKind {
        match (&self.when, self.conditions) {
            (_, Some(_)) => JobKind::Conditional,
            (When::Now, None) => JobKind::Immediate,
            (_, None) => JobKind::Timed,
        }
    }

    /// Says what is wrong with them, if anything. It needs no board.
    pub fn check(&self) -> Result<(), String> {
        self.slots().map(drop)
    }

    /// In order of time.
    pub(crate) fn slots(&self) -> Result<Vec<Slot>, String> {
        if self.key.as_ref().is_some_and(|key| !(1..=MAX_KEY_BYTES).contains(&key.len())) {
            return Err(format!("a key has 1 to {MAX_KEY_BYTES} bytes"));
        }
        let mut slots = match &self.when {
            When::Now => vec![Slot::default()],
            &When::At { start, end } => vec![Slot { start, end }],
            When::Repeat { zone, days, periods } => {
                if !(1..=MAX_SLOTS).contains(&days.len().saturating_mul(periods.len())) {
                    return Err(format!("days times periods must be from 1 to {MAX_SLOTS}"));
                }
                let zone = TimeZone::get(zone).map_err(|_| format!("there is no time zone {zone}"))?;
                let pairs = days.iter().flat_map(|day| periods.iter().map(|period| period.on(*day, &zone)));
                pairs.collect::<Result<_, _>>().map_err(|error| error.to_string())?
            }
        };
        slots.sort_unstable();
        slots.dedup();
        if slots.iter().any(|slot| slot.end.is_some() && slot.end <= slot.start) {
            return Err("the end must be after the start".into());
        } else if let Some(conditions) = self.conditions {
            conditions.check()?;
            if slots.iter().any(|slot| slot.end.is_none()) {
                return Err("a conditional job needs a time at which it stops waiting".into());
            }
        }
        Ok(slots)
    }
}

impl Period {
    /// A time that the clocks skip comes that much later; of one that they repeat, a start is the first and an end the last.
    fn on(self, day: Date, zone: &TimeZone) -> Result<Slot, jiff::Error> {
        let opens = day.to_datetime(self.start);
        let start = zone.to_ambiguous_timestamp(opens).compatible()?;
        let Some(end) = self.end else { return Ok(Slot { start: Some(start), end: None }) };
        let closes = if end > self.start { day } else { day.tomorrow()? }.to_datetime(end);
        let end = match zone.to_ambiguous_timestamp(closes).later()? {
            end if end > start => end,
            _ => start.checked_add(closes.duration_since(opens))?,
        };
        Ok(Slot { start: Some(start), end: Some(end) })
    }
}

impl Conditions {
    fn check(self) -> Result<(), String> {
        for (name, value, most) in [
            ("min_battery_percent", self.min_battery_percent, 100.0),
            ("max_wind_m_s", self.max_wind_m_s, 150.0),
            ("min_free_storage_mb", self.min_free_storage_mb, 1e9),
        ] {
            if value.is_some_and(|value| !(0.0..=most).contains(&value)) {
                return Err(format!("{name} must be from 0 to {most}"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::{date, time};

    use super::*;

    fn repeat(zone: &str, days: Vec<Date>, start: Time, end: Time) -> Vec<Slot> {
        let when = When::Repeat { zone: zone.into(), days, periods: vec![Period { start, end: Some(end) }] };
        Terms { when, ..Terms::default() }.slots().unwrap()
    }

    fn in_amsterdam(day: &str, start: &str, end: &str) -> String {
        let slot =
            repeat("Europe/Amsterdam", vec![day.parse().unwrap()], start.parse().unwrap(), end.parse().unwrap())[0];
        format!("{} {}", slot.start.unwrap(), slot.end.unwrap())
    }

    #[test]
    fn a_period_across_midnight_ends_on_the_next_day() {
        assert_eq!(in_amsterdam("2027-01-31", "22:00", "02:00"), "2027-01-31T21:00:00Z 2027-02-01T01:00:00Z");
    }

    #[test]
    fn periods_follow_the_clocks_when_they_change() {
        assert_eq!(in_amsterdam("2027-03-27", "22:00", "06:00"), "2027-03-27T21:00:00Z 2027-03-28T04:00:00Z");
        assert_eq!(in_amsterdam("2027-03-28", "02:30", "03:00"), "2027-03-28T01:30:00Z 2027-03-28T02:00:00Z");
        assert_eq!(in_amsterdam("2027-10-31", "02:15", "02:45"), "2027-10-31T00:15:00Z 2027-10-31T01:45:00Z");
    }

    #[test]
    fn no_period_of_a_year_starts_early_or_ends_before_it_begins() {
        let mut random = fastrand::Rng::with_seed(4);
        let year: Vec<Date> = date(2027, 1, 1).series(jiff::Span::new().days(1)).take(365).collect();
        for zone in ["America/Santiago", "Australia/Lord_Howe", "Europe/London", "Asia/Kathmandu"] {
            for _ in 0..20 {
                let [start, end] = [0..4, 0..24].map(|hours| time(random.i8(hours), random.i8(0..60), 0, 0));
                let slots = repeat(zone, year.clone(), start, end);
                assert_eq!(slots.len(), year.len());
                for (slot, day) in slots.iter().zip(&year) {
                    assert!(slot.start.unwrap().in_tz(zone).unwrap().datetime() >= day.to_datetime(start));
                    assert!(slot.end > slot.start);
                }
            }
        }
    }
}
