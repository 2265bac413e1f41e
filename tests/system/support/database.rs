//! An empty database for each test, on one server that the last test stops.

use std::path::Path;

use artex_board::{Board, PgConnectOptions, PrivateServer};
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, PgPool};

use super::until;

/// Holds SQL that takes a rule out of each new board.
pub const MUTATION: &str = "ARTEX_TEST_MUTATION";

pub struct Scratch {
    pub options: PgConnectOptions,
    pool: PgPool,
    _server: PrivateServer,
}

impl Scratch {
    /// Named after the test, and replaced when that next runs.
    pub async fn new() -> Self {
        let test = std::thread::current().name().unwrap().replace("::", "_");
        let mutant = if std::env::var_os(MUTATION).is_some() { "_m" } else { "" };
        let name = &format!("{}{mutant}", &test[test.len().saturating_sub(60)..]);
        let server = PrivateServer::new(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("board")).unwrap();
        let options = server.ensure_running().unwrap();
        let mut admin = options.connect().await.unwrap();
        admin.execute(AssertSqlSafe(format!("drop database if exists \"{name}\" with (force)"))).await.unwrap();
        admin.execute(AssertSqlSafe(format!("create database \"{name}\" template template0"))).await.unwrap();
        let options = options.database(name);
        Self { pool: PgPool::connect_lazy_with(options.clone()), options, _server: server }
    }

    pub async fn with_board() -> (Self, Board) {
        let scratch = Self::new().await;
        let board = Board::open(scratch.options.clone()).await.unwrap();
        if let Ok(mutation) = std::env::var(MUTATION) {
            scratch.execute(&mutation).await;
        }
        (scratch, board)
    }

    pub fn url(&self) -> String {
        self.options.to_url_lossy().to_string()
    }

    pub async fn execute(&self, statements: &str) {
        self.pool.execute(AssertSqlSafe(statements.to_owned())).await.unwrap();
    }

    /// One value, as psql would print it.
    pub async fn text(&self, query: &str) -> String {
        let query = sqlx::query_scalar::<_, Option<String>>(AssertSqlSafe(format!("select ({query})::text")));
        query.fetch_one(&self.pool).await.unwrap().unwrap_or_default()
    }

    pub async fn until(&self, condition: &str) {
        until(condition, async || (self.text(condition).await == "true").then_some(())).await;
    }

    /// Each task as `id status holder`, with `held` added where it is.
    pub async fn tasks(&self) -> String {
        let task = "concat_ws(' ', id, status, assigned_to, case when held then 'held' end)";
        self.text(&format!("select string_agg({task}, ', ' order by id) from artex.task_queue")).await
    }

    pub async fn job_state(&self) -> String {
        self.text("select state from artex.job order by id desc limit 1").await
    }

    /// Each job's state, by id.
    pub async fn jobs(&self) -> String {
        self.text("select string_agg(state, ', ' order by id) from artex.job").await
    }

    /// Lets time pass for every job.
    pub async fn age_jobs(&self, interval: &str) {
        let ago = format!("- interval '{interval}'");
        let times = format!("starts_at = starts_at {ago}, launch_by = launch_by {ago}, retry_at = retry_at {ago}");
        self.execute(&format!("update artex.job set {times}")).await;
    }

    /// Lets time pass for one worker alone, as if it had been silent for that long.
    pub async fn silence(&self, worker: &str, seconds: u32) {
        let ago = format!("- interval '{seconds} s'");
        self.execute(&format!(
            "update artex.worker_status set last_heartbeat = last_heartbeat {ago} where worker_id = '{worker}';
             update artex.attempt
             set lease_until = lease_until {ago}, airborne_until = airborne_until {ago},
                 cleared_until = cleared_until {ago}, order_until = order_until {ago}
             where worker_id = '{worker}'"
        ))
        .await;
    }
}
