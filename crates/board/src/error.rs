//! What can go wrong with the board.

use sqlx::migrate::MigrateError;

/// Why the board did not do as asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database's URL cannot be read.
    #[error("the database URL is not valid: {0}")]
    Address(String),
    /// The server is older than ARTEX supports.
    #[error("the server runs PostgreSQL {0}; ARTEX needs 15 or later")]
    OldServer(u32),
    /// A later ARTEX has migrated this database. Nothing in it was changed.
    #[error("this database was set up by a newer ARTEX (schema {0}) and has been left untouched; update ARTEX")]
    Newer(i64),
    /// The schema could not be brought up to date.
    #[error("the database could not be set up: {0}")]
    Migration(MigrateError),
    /// The board's present state does not allow the request.
    #[error("{0}")]
    Refused(String),
    /// No answer came in time. The request may still have been carried out.
    #[error("the database does not answer")]
    Timeout,
    /// The connection or the statement failed.
    #[error("database: {0}")]
    Database(String),
}

impl Error {
    /// Whether trying again unchanged is pointless.
    pub fn is_permanent(&self) -> bool {
        matches!(self, Self::Address(_) | Self::OldServer(_) | Self::Newer(_))
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        const RAISE_EXCEPTION: &str = "P0001";
        // Such as text with a NUL in it, or a date out of range.
        const BAD_DATA: &str = "22";
        let is_refusal = |code: &str| code == RAISE_EXCEPTION || code.starts_with(BAD_DATA);
        match error {
            sqlx::Error::Database(raised) if raised.code().is_some_and(|code| is_refusal(&code)) => {
                Self::Refused(raised.message().to_owned())
            }
            sqlx::Error::Database(raised) => Self::Database(raised.message().to_owned()),
            sqlx::Error::Io(cause) => Self::Database(cause.to_string()),
            sqlx::Error::PoolTimedOut => Self::Timeout,
            other => Self::Database(other.to_string()),
        }
    }
}

impl From<MigrateError> for Error {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(version) => Self::Newer(version),
            MigrateError::Execute(cause) => cause.into(),
            other => Self::Migration(other),
        }
    }
}
