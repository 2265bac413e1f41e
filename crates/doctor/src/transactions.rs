//! Transactions that hold the board up, and statements that are slow.

use std::time::Duration;

use anyhow::ensure;
use sqlx::AssertSqlSafe;

use crate::Finding;
use crate::finding::Cure;
use crate::session::{Session, in_time};

pub(crate) const BLOCKED: &str = "board_blocked";
/// Ordinary work holds its locks for far less.
const STUCK_AFTER: Duration = Duration::from_secs(1);
const IDLE_TOO_LONG_S: f64 = 10.0;
const SLOW_MS: f64 = 500.0;

/// One that waits for no other, so it may be the root of a chain.
#[derive(sqlx::FromRow)]
struct Backend {
    pid: i32,
    started: i64,
    transaction: Option<String>,
    program: String,
    user: String,
    state: String,
    open_s: f64,
    state_s: f64,
    statement: String,
    waiters: Vec<i32>,
    locked: Vec<String>,
}

impl Backend {
    fn blocks(&self) -> bool {
        !(self.waiters.is_empty() && self.locked.is_empty())
    }

    fn is_idle(&self) -> bool {
        self.state.starts_with("idle in transaction")
    }

    /// Adds what was seen, and the repair. Only ARTEX's own idle transaction is ended unasked.
    fn to_end(&self, finding: Finding) -> Finding {
        let Self { pid, started, state, open_s, statement, waiters, .. } = self;
        let waiting = if waiters.is_empty() { String::new() } else { format!("; waiting behind it: {waiters:?}") };
        finding
            .seen(format!("{state}, open for {open_s:.0} s{waiting}; last statement: {statement}"))
            .cured_by(
                format!("End backend {pid} and undo its transaction"),
                Cure::EndBackend { pid: *pid, started: *started },
            )
            .asking_first(!(self.program == "artex" && self.is_idle()))
    }
}

pub(crate) async fn examine(session: &mut Session, is_private: bool, findings: &mut Vec<Finding>) -> sqlx::Result<()> {
    const BACKENDS: &str = include_str!("sql/backends.sql");
    let earlier: Vec<Backend> = session.rows(BACKENDS).await?;
    if earlier.iter().any(Backend::blocks) {
        tokio::time::sleep(STUCK_AFTER).await;
    }
    for backend in session.rows::<Backend>(BACKENDS).await? {
        let Backend { pid, program, user, .. } = &backend;
        let remedy = format!("Commit or roll back in {program}, or end it: select pg_terminate_backend({pid});");
        if backend.blocks() && earlier.iter().any(|then| then.blocks() && then.transaction == backend.transaction) {
            let held = if backend.locked.is_empty() { "rows".to_owned() } else { backend.locked.join(", ") };
            let message =
                format!("The board is blocked by backend {pid} ({program}, as {user}), which has locked {held}.");
            findings.push(backend.to_end(Finding::fault(BLOCKED, message, remedy)));
        } else if backend.is_idle() && backend.state_s > IDLE_TOO_LONG_S {
            let message =
                format!("Backend {pid} ({program}, as {user}) has left a transaction open, so dead rows pile up.");
            findings.push(backend.to_end(Finding::warning("idle_in_transaction", message, remedy)));
        }
    }
    slow_statements(session, is_private, findings).await
}

async fn slow_statements(session: &mut Session, is_private: bool, findings: &mut Vec<Finding>) -> sqlx::Result<()> {
    let loaded = "select name from pg_settings where name = 'pg_stat_statements.max'";
    if session.rows::<(String,)>(loaded).await?.is_empty() {
        return Ok(());
    }
    // The server has been counting since it started; this only adds the view.
    if is_private {
        session.rows::<()>("create extension if not exists pg_stat_statements").await?;
    }
    let installed = "select extnamespace::regnamespace::text from pg_extension where extname = 'pg_stat_statements'";
    let Some((schema,)) = session.rows::<(String,)>(installed).await?.pop() else { return Ok(()) };
    let slowest = format!(
        "select left(query, 200), calls, mean_exec_time from {schema}.pg_stat_statements
         where query like '%artex.%' and calls >= 3 and mean_exec_time > {SLOW_MS}
             and dbid = (select oid from pg_database where datname = current_database())
         order by total_exec_time desc limit 3"
    );
    for (statement, calls, mean_ms) in session.rows::<(String, i64, f64)>(AssertSqlSafe(slowest)).await? {
        let message = format!("A statement on the board takes {mean_ms:.0} ms on average.");
        let remedy = "Look for locks and bloat among the other findings, and at the load on the server's disk.";
        findings
            .push(Finding::warning("slow_statement", message, remedy).seen(format!("{calls} calls of: {statement}")));
    }
    Ok(())
}

pub(crate) async fn end(session: &mut Session, pid: i32, started: i64) -> anyhow::Result<()> {
    let end = "select pg_terminate_backend(pid, 2000) from pg_stat_activity
               where pid = $1 and (extract(epoch from backend_start) * 1e6)::bigint = $2";
    let ended =
        in_time(sqlx::query_scalar(end).bind(pid).bind(started).fetch_optional(&mut session.connection)).await?;
    ensure!(ended == Some(true), "backend {pid} has gone already, does not stop, or is another user's");
    Ok(())
}
