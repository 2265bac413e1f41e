//! The event log and alerts.

use artex_board::{Alert, LogEntry};
use clap::Subcommand;
use serde_json::json;

use super::{kind, local_time, with_board};
use crate::output::{Output, name, table};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List changes of state, oldest first
    Events {
        /// Start after this event [default: list the latest]
        #[arg(long, value_name = "ID")]
        after: Option<i64>,
        /// How many
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: u32,
    },
    /// List the alerts that nobody has acknowledged
    Alerts {
        /// Acknowledged ones too
        #[arg(long)]
        all: bool,
    },
    /// Record that you have seen an alert
    Acknowledge {
        /// The alert's number
        #[arg(long)]
        alert: i64,
    },
}

impl Command {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        match self {
            Self::Events { after, limit } => {
                let events = with_board(async |board| {
                    board.events_after(after.unwrap_or(board.last_event().await? - i64::from(limit)), limit).await
                });
                let events = events.await?;
                let headings = ["EVENT", "TIME", "WHAT", "CHANGE", "WORKER", "DETAIL"];
                out.result(&events, || table(headings, events.iter().map(event_row)))
            }
            Self::Alerts { all } => {
                let alerts = with_board(async |board| board.alerts(all).await).await?;
                let headings = ["ALERT", "TIME", "KIND", "WORKER", "PLACE", "MESSAGE"];
                out.result(&alerts, || table(headings, alerts.iter().map(alert_row)))
            }
            Self::Acknowledge { alert } => {
                with_board(async |board| board.acknowledge(alert).await).await?;
                out.result(&json!({ "alert": alert }), || format!("Alert {alert} is acknowledged."))
            }
        }
    }
}

fn event_row(event: &LogEntry) -> [String; 6] {
    [
        event.id.to_string(),
        local_time(&event.at),
        format!("{} {}", name(event.kind), event.alert_id.or(event.task_id).or(event.job_id).unwrap_or_default()),
        event.previous.as_ref().map_or(event.state.clone(), |previous| format!("{previous} -> {}", event.state)),
        event.worker_id.clone().unwrap_or_default(),
        event.detail.clone().unwrap_or_default(),
    ]
}

fn alert_row(alert: &Alert) -> [String; 6] {
    [
        alert.id.to_string(),
        local_time(&alert.at),
        kind(alert.live),
        alert.worker_id.clone().unwrap_or_default(),
        alert.lat.zip(alert.lon).map(|(lat, lon)| format!("{lat:.6},{lon:.6}")).unwrap_or_default(),
        alert.message.clone(),
    ]
}
