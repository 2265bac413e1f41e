//! Work on the board that is not moving, and why.

use std::time::SystemTime;

use artex_board::Board;
use sqlx::{AssertSqlSafe, Executor};

use crate::Finding;
use crate::finding::Cure;
use crate::session::Session;

/// Leases go by the database's clock alone, but people schedule jobs by their own.
const MOST_SKEW_S: f64 = 5.0;
const MOST_NAMED: usize = 10;

#[derive(sqlx::FromRow)]
struct Health {
    is_kept: bool,
    open_jobs: i64,
    backlog: i64,
    abandoned: Vec<String>,
    silent: Vec<String>,
    untakeable: Vec<String>,
    deaf: Vec<String>,
    bloated: Vec<String>,
    failing: Vec<String>,
}

pub(crate) async fn examine(session: &mut Session, findings: &mut Vec<Finding>) -> sqlx::Result<()> {
    findings.extend(clock(session).await?);
    // A board that is not there yet, or is older, is brought up to date at the next start.
    if session.rows::<(String,)>("select 'yes' where to_regclass('artex.migration') is not null").await?.is_empty() {
        return Ok(());
    }
    let version = session.rows::<(i64,)>("select coalesce(max(version), 0) from artex.migration").await?[0].0;
    if version > Board::schema_version() {
        let finding = Finding::fault("newer_schema", "A newer ARTEX has set up this database.", "Update ARTEX.");
        findings.push(finding.seen(format!("schema {version}; this ARTEX knows {}", Board::schema_version())));
    } else if version == Board::schema_version() {
        findings.extend(session.rows::<Health>(include_str!("sql/board.sql")).await?.into_iter().flat_map(judge));
    }
    Ok(())
}

fn judge(health: Health) -> Vec<Finding> {
    let list = |items: Vec<String>, finding: Finding| {
        let more = if items.len() > MOST_NAMED { "; and more" } else { "" };
        (!items.is_empty()).then(|| finding.seen(items[..items.len().min(MOST_NAMED)].join("; ") + more))
    };
    let no_scheduler = Finding::fault(
        "no_scheduler",
        "No station is running, so no job is released on time and no lost task is offered again.",
        "Open the app, or run `artex-cli serve`.",
    );
    let abandoned = Finding::fault(
        "abandoned_tasks",
        "Workers that have vanished still hold tasks, though their aircraft cannot be in the air.",
        "A running station takes them back by itself.",
    );
    let silent = Finding::fault(
        "silent_flights",
        "Workers have fallen silent in flight, and their airspace is still reserved.",
        "Start them again. Or find each aircraft and, once it is down, run `artex-cli release-worker`.",
    );
    let untakeable = Finding::warning(
        "untakeable_tasks",
        "No worker can take some tasks.",
        "Start one that can, or cancel the job.",
    );
    let backlog =
        Finding::warning("backlog", "Tasks have waited for over an hour.", "Add aircraft, or cancel their jobs.");
    let deaf = Finding::fault(
        "no_heartbeat",
        "Some workers do not hear their aircraft.",
        "Check that each aircraft is on, that the radios are paired, and the baud rate or port.",
    );
    let failing = Finding::warning(
        "webhook_failing",
        "A webhook's events are not getting through.",
        "Mend its receiver, or remove it.",
    );
    let bloated = health.bloated.into_iter().map(|table| {
        let remedy = "End any long transaction, make sure that `autovacuum` is on, and vacuum it.";
        let finding = Finding::warning("bloat", format!("The table {table} is mostly dead rows."), remedy);
        finding.cured_by(format!("Vacuum {table}"), Cure::Vacuum(table))
    });
    let findings = [
        (!health.is_kept && health.open_jobs > 0)
            .then(|| no_scheduler.seen(format!("unfinished jobs: {}", health.open_jobs))),
        list(health.abandoned, abandoned.cured_by("Take the tasks back", Cure::Upkeep)),
        list(health.silent, silent),
        list(health.untakeable, untakeable),
        (health.backlog > 0).then(|| backlog.seen(format!("tasks: {}", health.backlog))),
        list(health.deaf, deaf),
        list(health.failing, failing),
    ];
    findings.into_iter().flatten().chain(bloated).collect()
}

async fn clock(session: &mut Session) -> sqlx::Result<Option<Finding>> {
    let now_s = || SystemTime::UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_secs_f64());
    let before_s = now_s();
    let server_s = session.rows::<(f64,)>("select extract(epoch from clock_timestamp())::float8").await?[0].0;
    let ahead_s = server_s - server_s.clamp(before_s, now_s().max(before_s));
    let message = "This computer's clock and the database's differ. Timed jobs start by the database's.";
    let finding = Finding::warning("clock_skew", message, "Have both set their time from the network.");
    Ok((ahead_s.abs() > MOST_SKEW_S).then(|| finding.seen(format!("the database's is {ahead_s:+.0} s from this one"))))
}

pub(crate) async fn vacuum(session: &mut Session, table: &str) -> sqlx::Result<()> {
    session.connection.execute("set statement_timeout = '5min'").await?;
    let vacuum = format!("vacuum (analyze) artex.\"{}\"", table.replace('"', "\"\""));
    session.connection.execute(AssertSqlSafe(vacuum)).await.map(drop)
}
