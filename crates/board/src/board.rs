//! The connection to the board.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{Connection, PgConnection, PgPool};

use crate::Error;

/// The driver sets no TCP keep-alive, so only a deadline notices a link that has died silently.
const DEADLINE: Duration = Duration::from_secs(10);
/// For migrations and for posting a large plan.
pub(crate) const LONG_DEADLINE: Duration = Duration::from_secs(120);

/// A pool of connections to one board. Clones share it.
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) pool: PgPool,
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
        let pool = PgPoolOptions::new()
            .max_connections(10)
            .max_lifetime(Duration::from_secs(30 * 60))
            .acquire_timeout(DEADLINE / 2)
            .connect_lazy_with(with_session_settings(options));
        Self { pool }
    }

    /// Reaches the server afresh, so that an error names its cause, and runs any migration that is due.
    ///
    /// Processes that start together take turns under a lock. A newer database is refused untouched.
    pub async fn prepare(&self) -> Result<(), Error> {
        let mut connection = in_time(PgConnection::connect_with(&self.pool.connect_options())).await?;
        if let Some(version) = connection.server_version_num().map(|number| number / 10_000).filter(|major| *major < 15)
        {
            return Err(Error::OldServer(version));
        }
        let mut migrator = sqlx::migrate!("../../migrations");
        migrator.create_schema("artex");
        migrator.dangerous_set_table_name("artex.migration");
        in_time(sqlx::query("set statement_timeout = 0").execute(&mut connection)).await?;
        within(LONG_DEADLINE, migrator.run_direct(None, &mut connection, false)).await?;
        in_time(connection.close()).await
    }

    /// Sends new connections to another address, as when the private server comes back on a new port.
    pub fn redirect(&self, options: PgConnectOptions) {
        self.pool.set_connect_options(with_session_settings(options));
    }
}

fn with_session_settings(options: PgConnectOptions) -> PgConnectOptions {
    // Rounded floats would leave a route a hair short of flown.
    options
        .application_name("artex")
        .extra_float_digits(3)
        .options([("statement_timeout", DEADLINE.as_millis()), ("idle_in_transaction_session_timeout", 30_000)])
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
