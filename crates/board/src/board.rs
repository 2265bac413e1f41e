//! The connection to the board.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use sqlx::postgres::{PgArguments, PgConnectOptions, PgRow};
use sqlx::types::Json;
use sqlx::{Connection, PgConnection, Postgres, Row};

use crate::pool::{Connector, Loan, Pool};
use crate::{BackupError, Error, backup, backup_path};

/// The driver sets no TCP keep-alive, so only a deadline notices a link that has died silently.
const DEADLINE: Duration = Duration::from_secs(10);
/// For migrations and for posting a large plan.
pub(crate) const LONG_DEADLINE: Duration = Duration::from_secs(120);
const MAX_CONNECTIONS: usize = 10;

/// One SQL statement with its arguments.
pub type Statement<'a> = sqlx::query::Query<'a, Postgres, PgArguments>;

/// A pool of connections to one board. Clones share it.
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) pool: Pool,
    /// Tells this process's upkeep from another's.
    pub(crate) station: uuid::Uuid,
    pub(crate) is_keeper: Arc<AtomicBool>,
    backup_dir: Option<PathBuf>,
    prepared_at: Arc<tokio::sync::Mutex<Option<Instant>>>,
}

impl Board {
    /// Connects, and brings the schema up to date.
    pub async fn open(options: PgConnectOptions) -> Result<Self, Error> {
        let board = Self::lazy(options);
        board.prepare().await?;
        Ok(board)
    }

    /// A board that has not been reached yet. Call [`Self::prepare`] before anything else.
    pub fn lazy(options: PgConnectOptions) -> Self {
        let builder = Pool::builder(Connector(RwLock::new(with_session_settings(options)))).max_size(MAX_CONNECTIONS);
        // The most recently used first, so that a quiet process keeps few connections warm.
        let pool = builder.queue_mode(deadpool::managed::QueueMode::Lifo).build();
        let pool = pool.expect("a pool without timeouts needs no runtime");
        Self {
            pool,
            station: uuid::Uuid::new_v4(),
            is_keeper: Arc::default(),
            backup_dir: None,
            prepared_at: Arc::default(),
        }
    }

    /// The same board, which [`Self::prepare`] backs up in this folder before it migrates it.
    pub fn backed_up_in(self, folder: &Path) -> Self {
        Self { backup_dir: Some(folder.to_owned()), ..self }
    }

    /// The version of the schema that this program uses.
    pub fn schema_version() -> i64 {
        migrator().iter().map(|migration| migration.version).max().unwrap_or(0)
    }

    /// Reaches the server afresh, so that an error names its cause, and runs any migration that is due.
    ///
    /// Processes that start together take turns under a lock. A newer database is refused untouched.
    pub async fn prepare(&self) -> Result<(), Error> {
        // A hundred simulators that start together share one look, rather than open a connection each.
        let asked = Instant::now();
        let mut prepared_at = self.prepared_at.lock().await;
        if prepared_at.is_none_or(|at| at < asked) {
            self.bring_up_to_date().await?;
            *prepared_at = Some(Instant::now());
        }
        Ok(())
    }

    async fn bring_up_to_date(&self) -> Result<(), Error> {
        let mut connection = in_time(PgConnection::connect_with(&self.options())).await?;
        if let Some(version) = connection.server_version_num().map(|number| number / 10_000).filter(|major| *major < 15)
        {
            return Err(Error::OldServer(version));
        }
        // A current schema needs no lock, and no rights beyond a worker's.
        let present = sqlx::query_scalar("select artex.schema_version()").fetch_one(&mut connection);
        match tokio::time::timeout(DEADLINE, present).await.map_err(|_| Error::Timeout)? {
            Ok(version) if version == Self::schema_version() => {}
            Ok(version) if version > Self::schema_version() => return Err(Error::Newer(version)),
            older => {
                if let (Ok(version), Some(folder)) = (older, &self.backup_dir) {
                    let unsaved =
                        |error: BackupError| Error::Database(format!("cannot back up before migrating: {error}"));
                    let path =
                        backup_path(folder, &format!("schema-{version}")).map_err(|error| unsaved(error.into()))?;
                    backup::write(&mut connection, &path).await.map_err(unsaved)?;
                }
                in_time(sqlx::query("set statement_timeout = 0").execute(&mut connection)).await?;
                within(LONG_DEADLINE, migrator().run_direct(None, &mut connection, false)).await?;
            }
        }
        in_time(connection.close()).await
    }

    /// Where the board is, for a connection of the caller's own.
    pub fn options(&self) -> PgConnectOptions {
        self.pool.manager().options()
    }

    /// Sends new connections to another address, as when the private server comes back on a new port.
    pub fn redirect(&self, options: PgConnectOptions) {
        *self.pool.manager().0.write().unwrap_or_else(PoisonError::into_inner) = with_session_settings(options);
    }

    /// Runs one statement as its own transaction, within the deadline.
    pub async fn fetch(&self, statement: Statement<'_>) -> Result<Vec<PgRow>, Error> {
        let result = within(DEADLINE, async {
            let mut loan = Loan::from(&self.pool).await?;
            let result = loan.fetch(statement).await;
            if matches!(result, Ok(_) | Err(Error::Refused(_))) {
                loan.give_back();
            }
            result
        });
        // What broke one connection has most likely broken those that lie idle.
        result.await.inspect_err(|error| {
            if !matches!(error, Error::Refused(_)) {
                self.pool.retain(|_, _| false);
            }
        })
    }

    /// Runs a statement that gives one JSON value for each row.
    pub async fn rows<T: DeserializeOwned>(&self, statement: Statement<'_>) -> Result<Vec<T>, Error> {
        self.fetch(statement).await?.iter().map(|row| Ok(row.try_get::<Json<T>, _>(0)?.0)).collect()
    }

    pub(crate) async fn value<T: DeserializeOwned>(&self, statement: Statement<'_>) -> Result<T, Error> {
        self.rows(statement).await?.pop().ok_or_else(|| sqlx::Error::RowNotFound.into())
    }

    pub(crate) async fn run(&self, statement: Statement<'_>) -> Result<(), Error> {
        self.fetch(statement).await.map(drop)
    }
}

pub(crate) fn migrator() -> sqlx::migrate::Migrator {
    let mut migrator = sqlx::migrate!("../../migrations");
    migrator.create_schema("artex");
    migrator.dangerous_set_table_name("artex.migration");
    migrator
}

fn with_session_settings(options: PgConnectOptions) -> PgConnectOptions {
    // Rounded floats would leave a route a hair short of flown. Compiling a query costs more than any here takes.
    options
        .application_name("artex")
        .extra_float_digits(3)
        .options([("statement_timeout", DEADLINE.as_millis()), ("idle_in_transaction_session_timeout", 30_000)])
        .options([("jit", "off")])
}

/// Awaits one request to the database, for no longer than the usual deadline.
pub(crate) async fn in_time<T>(request: impl Future<Output = sqlx::Result<T>>) -> Result<T, Error> {
    within(DEADLINE, request).await
}

pub(crate) async fn within<T, E: Into<Error>>(
    deadline: Duration,
    request: impl Future<Output = Result<T, E>>,
) -> Result<T, Error> {
    tokio::time::timeout(deadline, request).await.map_err(|_| Error::Timeout)?.map_err(Into::into)
}

/// For `json` columns. The driver's own encoding passes through `jsonb`, which refuses some text.
pub(crate) fn json_text(value: &impl serde::Serialize) -> Result<String, Error> {
    serde_json::to_string(value).map_err(|error| sqlx::Error::Encode(error.into()).into())
}
