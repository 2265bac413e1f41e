//! Pooled connections that survive a link which dies silently.
//!
//! The driver's own pool pings a connection when it is given back, with no deadline, so each
//! half-open link would cost it a place for good, and each statement two more round trips.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use deadpool::managed::{Manager, Metrics, Object, RecycleError, RecycleResult};
use sqlx::postgres::{PgConnectOptions, PgRow};
use sqlx::{Connection, PgConnection};

use crate::Error;
use crate::board::{Statement, within};

const LIFETIME: Duration = Duration::from_secs(30 * 60);
/// A connection that has lain idle for longer is tested before use.
const TRUSTED_FOR: Duration = Duration::from_millis(500);
const PING_DEADLINE: Duration = Duration::from_secs(3);

pub(crate) type Pool = deadpool::managed::Pool<Connector>;

#[derive(Debug)]
pub(crate) struct Connector(pub RwLock<PgConnectOptions>);

impl Connector {
    pub(crate) fn options(&self) -> PgConnectOptions {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Manager for Connector {
    type Type = PgConnection;
    type Error = Error;

    async fn create(&self) -> Result<PgConnection, Error> {
        Ok(PgConnection::connect_with(&self.options()).await?)
    }

    async fn recycle(&self, connection: &mut PgConnection, metrics: &Metrics) -> RecycleResult<Error> {
        if metrics.age() > LIFETIME {
            return Err(RecycleError::message("too old"));
        } else if metrics.last_used() > TRUSTED_FOR {
            within(PING_DEADLINE, connection.ping()).await?;
        }
        Ok(())
    }
}

/// A borrowed connection. It is closed, not given back, unless [`Self::give_back`] is reached.
pub(crate) struct Loan(Option<Object<Connector>>);

impl Loan {
    pub(crate) async fn from(pool: &Pool) -> Result<Self, Error> {
        match pool.get().await {
            Ok(connection) => Ok(Self(Some(connection))),
            Err(deadpool::managed::PoolError::Backend(error)) => Err(error),
            Err(other) => Err(Error::Database(other.to_string())),
        }
    }

    pub(crate) async fn fetch(&mut self, statement: Statement<'_>) -> Result<Vec<PgRow>, Error> {
        let connection = self.0.as_deref_mut().ok_or(Error::Timeout)?;
        Ok(statement.fetch_all(connection).await?)
    }

    pub(crate) fn give_back(mut self) {
        self.0 = None;
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        drop(self.0.take().map(Object::take));
    }
}
