//! Choosing the database: the environment's, the one stored from the connection screen, or the private one.

use std::io::ErrorKind;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use artex_board::{Board, PgConnectOptions, PrivateServer};
use tokio::task::spawn_blocking;

use crate::Config;
use crate::api::types::Connection;

const CHOICE_FILE: &str = "connection.json";

/// A board, and the private server behind it if that is where it is.
#[derive(Clone, Debug)]
pub struct Database {
    /// The board.
    pub board: Board,
    /// `user@host:port/database`, or `None` for the private server.
    pub(crate) server: Option<String>,
    private: Arc<Mutex<Option<PrivateServer>>>,
}

impl Database {
    /// Connects to the chosen database, and brings its schema up to date.
    pub async fn open(config: &Config) -> anyhow::Result<Self> {
        let database = Self::locate(config).await?;
        database.prepare().await?;
        Ok(database)
    }

    /// Finds the chosen database without connecting. The private server is started.
    pub async fn locate(config: &Config) -> anyhow::Result<Self> {
        Self::locate_at(config, &chosen(config)?).await
    }

    pub(crate) async fn locate_at(config: &Config, connection: &Connection) -> anyhow::Result<Self> {
        let options = match connection {
            Connection::Server(server) => server.options(),
            Connection::Environment => artex_board::options_from_url(config.database_url.as_deref().unwrap_or(""))?,
            Connection::Private => {
                let (data_dir, backups) = (config.data_dir.clone(), config.backup_dir());
                return spawn_blocking(move || {
                    let private = PrivateServer::new(&data_dir)?;
                    let board = Board::lazy(private.ensure_running()?).backed_up_in(&backups);
                    Ok(Self { board, server: None, private: Arc::new(Mutex::new(Some(private))) })
                })
                .await?;
            }
        };
        Ok(Self { server: Some(describe(&options)), board: Board::lazy(options).backed_up_in(&config.backup_dir()), private: Arc::default() })
    }

    pub(crate) async fn prepare(&self) -> anyhow::Result<()> {
        let prepared = self.board.prepare().await;
        prepared.with_context(|| format!("cannot use {}", self.server.as_deref().unwrap_or("the private database")))
    }

    /// Starts the private server again if it has died.
    pub async fn revive(&self) -> anyhow::Result<()> {
        let Self { board, private, .. } = self.clone();
        spawn_blocking(move || {
            if let Some(private) = &*private.lock().unwrap_or_else(PoisonError::into_inner) {
                board.redirect(private.ensure_running()?);
            }
            Ok(())
        })
        .await?
    }

    /// Lets go of the private server, which stops unless another process is using it.
    pub async fn close(&self) {
        let private = Arc::clone(&self.private);
        let _ = spawn_blocking(move || drop(private.lock().unwrap_or_else(PoisonError::into_inner).take())).await;
    }
}

fn describe(options: &PgConnectOptions) -> String {
    let (user, host, port) = (options.get_username(), options.get_host(), options.get_port());
    format!("{user}@{host}:{port}/{}", options.get_database().unwrap_or(user))
}

/// The choice in force, password included.
pub(crate) fn chosen(config: &Config) -> anyhow::Result<Connection> {
    if config.database_url.is_some() {
        return Ok(Connection::Environment);
    }
    let path = config.data_dir.join(CHOICE_FILE);
    let read = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Connection::Private),
        read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
    };
    read.with_context(|| format!("cannot read {}", path.display()))
}

/// Stores a choice. It may hold a password.
pub(crate) fn store(config: &Config, connection: &Connection) -> anyhow::Result<()> {
    Ok(artex_board::write_secret(&config.data_dir.join(CHOICE_FILE), &serde_json::to_string_pretty(connection)?)?)
}
