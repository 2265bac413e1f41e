//! Backing the board up and restoring it, with nothing but a connection.
//!
//! A backup is a zip of `backup.json` and each table in the text form of `COPY`. So it needs none of
//! PostgreSQL's programs, and moves a board between their versions.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, query, query_as, query_scalar};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::board::{in_time, migrator};
use crate::{Board, Error};

const MANIFEST: &str = "backup.json";
const PATIENCE: &str =
    "set statement_timeout = 0; set idle_in_transaction_session_timeout = 0; set lock_timeout = '10s'";
/// In the order made, in which each refers only to earlier ones.
const TABLES: &str = "select oid::regclass::text from pg_class
    where relnamespace = 'artex'::regnamespace and relkind = 'r' and relname <> 'migration' order by pg_class.oid";

/// Why a backup was not written or restored. Either way, nothing has changed.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    /// The database failed or refused.
    #[error(transparent)]
    Board(#[from] Error),
    /// The file cannot be read or written.
    #[error(transparent)]
    File(#[from] std::io::Error),
    /// The file is something else, or cut short.
    #[error("it is not a whole backup of a board: {0}")]
    Form(#[from] zip::result::ZipError),
}

impl From<sqlx::Error> for BackupError {
    fn from(error: sqlx::Error) -> Self {
        Self::Board(error.into())
    }
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    schema: i64,
    sequences: BTreeMap<String, i64>,
}

impl Board {
    /// Writes the board as it stands at one instant to a new file, which only its owner can read.
    /// Workers carry on meanwhile.
    pub async fn back_up(&self, path: &Path) -> Result<(), BackupError> {
        write(&mut in_time(PgConnection::connect_with(&self.options())).await?, path).await
    }

    /// Whether a restore would replace any job or saved mission.
    pub async fn holds_work(&self) -> Result<bool, Error> {
        self.value(query("select to_jsonb(exists (select from artex.job) or exists (select from artex.saved_mission))"))
            .await
    }

    /// Replaces the whole board with a backup, in one transaction.
    ///
    /// Unfinished jobs come back paused, since some of their work may have been flown since.
    pub async fn restore(&self, path: &Path) -> Result<(), BackupError> {
        let mut zip = ZipArchive::new(File::open(path)?)?;
        let manifest: Manifest = serde_json::from_reader(zip.by_name(MANIFEST)?).map_err(std::io::Error::from)?;
        if manifest.schema > Self::schema_version() {
            return Err(Error::Refused("a newer ARTEX wrote it; update this one to restore it".into()).into());
        }
        let mut connection = in_time(PgConnection::connect_with(&self.options())).await?;
        connection.execute(PATIENCE).await?;
        let mut change = connection.begin().await?;
        change.execute(include_str!("sql/before_restore.sql")).await?;
        if manifest.schema < Self::schema_version() {
            change.execute("drop schema artex cascade").await?;
            migrator().run_direct(Some(manifest.schema), &mut *change, false).await.map_err(Error::from)?;
        }
        let tables: Vec<String> = query_scalar(TABLES).fetch_all(&mut *change).await?;
        change.execute(AssertSqlSafe(format!("truncate {} restart identity", tables.join(", ")))).await?;
        for table in &tables {
            // Its triggers would log each row as new.
            change.execute(AssertSqlSafe(format!("alter table {table} disable trigger user"))).await?;
            let mut copy = change.copy_in_raw(&format!("copy {table} from stdin")).await?;
            let (mut rows, mut chunk) = (zip.by_name(table)?, vec![0; 1 << 16]);
            while let length @ 1.. = rows.read(&mut chunk)? {
                copy.send(&chunk[..length]).await?;
            }
            copy.finish().await?;
            change.execute(AssertSqlSafe(format!("alter table {table} enable trigger user"))).await?;
        }
        for (sequence, value) in &manifest.sequences {
            let set = query("select setval(format('artex.%I', $1)::regclass, $2)").bind(sequence).bind(value);
            set.execute(&mut *change).await?;
        }
        migrator().run_direct(None, &mut *change, false).await.map_err(Error::from)?;
        change.execute(include_str!("sql/after_restore.sql")).await?;
        Ok(change.commit().await?)
    }
}

pub(crate) async fn write(connection: &mut PgConnection, path: &Path) -> Result<(), BackupError> {
    let path = std::path::absolute(path)?;
    let mut zip = ZipWriter::new(tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?);
    connection.execute(PATIENCE).await?;
    // Under ARTEX's usual name, upkeep would end a long backup as a stuck transaction.
    let begin = "begin isolation level repeatable read read only; set local application_name = 'artex-backup'";
    connection.execute(begin).await?;
    let schema = query_scalar("select max(version) from artex.migration").fetch_one(&mut *connection).await?;
    for table in query_scalar::<_, String>(TABLES).fetch_all(&mut *connection).await? {
        zip.start_file(&table, SimpleFileOptions::default().large_file(true).compression_level(Some(3)))?;
        let mut rows = connection.copy_out_raw(&format!("copy {table} to stdout")).await?;
        while let Some(chunk) = rows.try_next().await? {
            zip.write_all(&chunk)?;
        }
    }
    let sequences =
        "select sequencename::text, last_value from pg_sequences where schemaname = 'artex' and last_value is not null";
    let sequences = query_as(sequences).fetch_all(&mut *connection).await?.into_iter().collect();
    connection.execute("commit").await?;
    zip.start_file(MANIFEST, SimpleFileOptions::default())?;
    serde_json::to_writer(&mut zip, &Manifest { schema, sequences }).map_err(std::io::Error::from)?;
    let file = zip.finish()?;
    file.as_file().sync_all()?;
    Ok(file.persist_noclobber(path).map(drop).map_err(|failure| failure.error)?)
}

/// A new file's name for a backup that ARTEX takes by itself. The folder is made if need be.
pub fn backup_path(folder: &Path, occasion: &str) -> std::io::Result<std::path::PathBuf> {
    std::fs::create_dir_all(folder)?;
    Ok(folder.join(format!("{occasion}-{}.zip", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f"))))
}
