//! `submit`, with its schedule and conditions.

use anyhow::{anyhow, ensure};
use artex_board::{Conditions, Flyers, NewJob, Period, Terms, When};
use clap::Args;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde_json::json;

use super::{kind, with_database};
use crate::output::{Output, note};
use crate::plan_options::{PlanOptions, summary};

const WHEN: &str = "When (at once, unless given)";
const CONDITIONS: &str = "Conditions (they need --until, or periods with an end)";

#[derive(Debug, Args)]
pub struct Submit {
    /// Have real aircraft fly it
    #[arg(long)]
    live: bool,
    /// Tasks of a job with a higher one are claimed first
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    priority: i32,
    /// Submitting the same again under this key posts nothing
    #[arg(long)]
    key: Option<String>,
    /// Fly at this time, such as 2027-03-01T09:00:00+01:00, or not at all
    #[arg(long, value_name = "RFC3339", help_heading = WHEN)]
    at: Option<Timestamp>,
    /// Wait for an aircraft and the conditions until this time
    #[arg(long, value_name = "RFC3339", help_heading = WHEN)]
    until: Option<Timestamp>,
    /// Days such as 2027-03-01,2027-03-08..2027-03-12: one job for each day and period
    #[arg(long, value_delimiter = ',', value_parser = days, requires = "period", conflicts_with_all = ["at", "until"], help_heading = WHEN)]
    days: Vec<Days>,
    /// A time such as 06:30, or a window to wait in such as 22:00-02:00; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = period, requires = "days", help_heading = WHEN)]
    period: Vec<Period>,
    /// The time zone of the days and periods, such as Europe/Amsterdam [default: this computer's]
    #[arg(long, requires = "days", help_heading = WHEN)]
    zone: Option<String>,
    /// Wait for an aircraft with this much charge
    #[arg(long, value_name = "PERCENT", help_heading = CONDITIONS)]
    min_battery: Option<f64>,
    /// Wait for a fresh reading of no more wind than this
    #[arg(long, value_name = "M/S", help_heading = CONDITIONS)]
    max_wind: Option<f64>,
    /// Fail unless an aircraft's camera has this much free at launch
    #[arg(long, value_name = "MB", help_heading = CONDITIONS)]
    min_storage: Option<f64>,
    #[command(flatten)]
    options: PlanOptions,
}

#[derive(Clone, Debug)]
struct Days(Vec<Date>);

impl Submit {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        let terms = self.terms()?;
        terms.check().map_err(|cause| anyhow!(cause))?;
        let draft = self.options.draft()?;
        let flyers = if self.live { Flyers::Live } else { Flyers::AnySimulator };
        let (posted, plan, route) = with_database(async |board, _| {
            let (mission, plan, route) = draft.finish(board).await?;
            let job = NewJob { mission: &mission, plan: &plan, flyers, dependencies: &[] };
            Ok((board.submit_with(job, &terms, route.as_ref()).await?, plan, route))
        })
        .await?;
        if route.is_some() {
            note("Later chunks are planned only while ARTEX's window or `artex-cli serve` is running.");
        }
        if terms.when != When::Now {
            note("It is released only while ARTEX's window or `artex-cli serve` is running.");
        }
        let ids = &posted.ids;
        out.result(&json!({ "id": ids[0], "ids": ids, "live": self.live, "tasks": plan.sorties.len() }), || {
            let ids = ids.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
            let verb = if posted.fresh { "Posted" } else { "Already posted as" };
            format!("{verb} {} job {ids}: {}.", kind(self.live), summary(&plan, route.as_ref()))
        })
    }

    fn terms(&self) -> anyhow::Result<Terms> {
        let when = if !self.days.is_empty() {
            let zone = self.zone.clone().or_else(|| TimeZone::system().iana_name().map(str::to_owned));
            let zone = zone.ok_or_else(|| anyhow!("this computer's time zone has no name; give --zone"))?;
            When::Repeat {
                zone,
                days: self.days.iter().flat_map(|days| days.0.clone()).collect(),
                periods: self.period.clone(),
            }
        } else if self.at.is_some() || self.until.is_some() {
            When::At { start: self.at, end: self.until }
        } else {
            When::Now
        };
        let conditions = Conditions {
            min_battery_percent: self.min_battery,
            max_wind_m_s: self.max_wind,
            min_free_storage_mb: self.min_storage,
        };
        let has_window = self.until.is_some() || self.period.iter().any(|period| period.end.is_some());
        let conditions = Some(conditions).filter(|given| has_window || *given != Conditions::default());
        Ok(Terms { when, conditions, priority: self.priority, key: self.key.clone() })
    }
}

fn days(text: &str) -> anyhow::Result<Days> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let (first, last): (Date, Date) = (first.parse()?, last.parse()?);
    ensure!(first <= last, "the last day is before the first");
    Ok(Days(first.series(1.day()).take_while(|day| *day <= last).collect()))
}

fn period(text: &str) -> anyhow::Result<Period> {
    let (start, end) = text.split_once('-').map_or((text, None), |(start, end)| (start, Some(end)));
    Ok(Period { start: start.parse()?, end: end.map(str::parse).transpose()? })
}
