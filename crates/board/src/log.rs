//! The event log and alerts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::query;
use ts_rs::TS;

use crate::{Board, Error};

/// One change of state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct LogEntry {
    /// Counts from 1 on each board, without gaps.
    pub id: i64,
    /// RFC 3339, by the database's clock.
    pub at: String,
    /// What changed.
    pub kind: LogKind,
    /// The job, or the one concerned.
    pub job_id: Option<i64>,
    /// The task, or the one concerned.
    pub task_id: Option<i64>,
    /// The alert.
    pub alert_id: Option<i64>,
    /// Who holds the task, or held it until now.
    pub worker_id: Option<String>,
    /// The state before; nothing for what is new.
    pub previous: Option<String>,
    /// A job's state, a task's status, or for an alert `raised` or `acknowledged`.
    pub state: String,
    /// The reason, or an alert's message.
    pub detail: Option<String>,
}

/// What a [`LogEntry`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum LogKind {
    /// A job.
    Job,
    /// A task.
    Task,
    /// An alert.
    Alert,
}

/// Something that a person should see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Alert {
    /// Rises with time.
    pub id: i64,
    /// When the board learnt of it.
    pub at: String,
    /// `job_blocked`, `job_failed`, `worker_lost`, or a sensor's name.
    pub kind: String,
    /// For people.
    pub message: String,
    /// False for a rehearsal.
    pub live: bool,
    /// The job concerned.
    pub job_id: Option<i64>,
    /// The task concerned.
    pub task_id: Option<i64>,
    /// The worker concerned.
    pub worker_id: Option<String>,
    /// Where the aircraft was, in degrees north.
    pub lat: Option<f64>,
    /// Where the aircraft was, in degrees east.
    pub lon: Option<f64>,
    /// When a person said that they had seen it.
    pub acknowledged_at: Option<String>,
}

/// How many alerts are listed.
const LATEST_ALERTS: i64 = 500;

impl Board {
    /// The events after the one with id `cursor`, oldest first; from 0, all that are kept.
    ///
    /// Ids are given after commit, so a slow transaction's events come later and are never skipped.
    /// If the first id is not `cursor + 1`, those between have been removed as old.
    pub async fn events_after(&self, cursor: i64, limit: u32) -> Result<Vec<LogEntry>, Error> {
        self.events_of(None, None, cursor, limit).await
    }

    /// As [`Self::events_after`], but only those of a job or a task, where one is given.
    pub async fn events_of(
        &self,
        job: Option<i64>,
        task: Option<i64>,
        cursor: i64,
        limit: u32,
    ) -> Result<Vec<LogEntry>, Error> {
        if self.last_event().await? <= cursor {
            return Ok(Vec::new());
        }
        let events = query(
            "select to_jsonb(e) from artex.event e
             where id > $1 and ($3::bigint is null or job_id = $3) and ($4::bigint is null or task_id = $4) order by id limit $2",
        );
        self.rows(events.bind(cursor).bind(i64::from(limit)).bind(job).bind(task)).await
    }

    /// The id of the latest event, or 0.
    pub async fn last_event(&self) -> Result<i64, Error> {
        self.value(query("select to_jsonb(artex.number_events())")).await
    }

    /// The latest alerts, newest first: those not yet acknowledged, or `all`.
    pub async fn alerts(&self, all: bool) -> Result<Vec<Alert>, Error> {
        let alerts = if all {
            "select to_jsonb(a) from artex.alert a order by id desc limit $1"
        } else {
            "select to_jsonb(a) from artex.alert a where acknowledged_at is null order by id desc limit $1"
        };
        self.rows(query(alerts).bind(LATEST_ALERTS)).await
    }

    /// Records that a person has seen an alert. Doing so twice is harmless.
    pub async fn acknowledge(&self, alert: i64) -> Result<(), Error> {
        let acknowledge = query(
            "with seen as (update artex.alert set acknowledged_at = now() where id = $1 and acknowledged_at is null)
             select to_jsonb(exists (select from artex.alert where id = $1))",
        );
        let exists: bool = self.value(acknowledge.bind(alert)).await?;
        exists.then_some(()).ok_or_else(|| Error::Refused(format!("there is no alert {alert}")))
    }
}
