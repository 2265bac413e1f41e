//! The doctor's own connection, on which nothing waits for long.

use std::io;
use std::time::Duration;

use artex_board::PgConnectOptions;
use sqlx::postgres::PgRow;
use sqlx::{Connection, FromRow, PgConnection, SqlSafeStr};

use crate::{Finding, connection};

const DEADLINE: Duration = Duration::from_secs(5);

pub(crate) struct Session {
    pub connection: PgConnection,
    options: PgConnectOptions,
}

impl Session {
    pub async fn open(options: &PgConnectOptions) -> Result<Self, Finding> {
        let limits = [("lock_timeout", "1s"), ("statement_timeout", "4s")];
        let options = options.clone().application_name("artex-doctor").options(limits);
        match in_time(PgConnection::connect_with(&options)).await {
            Ok(connection) => Ok(Self { connection, options }),
            Err(error) => Err(connection::explain(&error, &options)),
        }
    }

    pub async fn rows<T>(&mut self, query: impl SqlSafeStr) -> sqlx::Result<Vec<T>>
    where
        T: for<'row> FromRow<'row, PgRow> + Send + Unpin,
    {
        in_time(sqlx::query_as(query).fetch_all(&mut self.connection)).await
    }

    pub fn explain(&self, error: sqlx::Error) -> Finding {
        connection::explain(&error, &self.options)
    }
}

pub(crate) async fn in_time<T>(request: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    tokio::time::timeout(DEADLINE, request).await.map_err(|_| io::Error::from(io::ErrorKind::TimedOut))?
}
