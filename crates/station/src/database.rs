//! Choosing the database: the environment's, the one stored from the connection screen, or the private one.

use std::io::ErrorKind;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use artex_board::{Board, PgConnectOptions, PrivateServer, PrivateServerError};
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

    /// As [`Self::locate`], but a private server that does not start is left to [`Self::revive`].
    /// A worker may have an aircraft in the air to look after.
    pub async fn locate_for_worker(config: &Config) -> anyhow::Result<Self> {
        match Self::locate(config).await {
            Err(error) if matches!(error.downcast_ref(), Some(PrivateServerError::Program { .. })) => {
                tracing::warn!("{error:#}");
                let nowhere = PgConnectOptions::new_without_pgpass().host("127.0.0.1").port(0);
                Ok(Self::private(config, PrivateServer::new(&config.data_dir)?, nowhere))
            }
            located => located,
        }
    }

    fn private(config: &Config, server: PrivateServer, options: PgConnectOptions) -> Self {
        let board = Board::lazy(options).backed_up_in(&config.backup_dir());
        Self { board, server: None, private: Arc::new(Mutex::new(Some(server))) }
    }

    pub(crate) async fn locate_at(config: &Config, connection: &Connection) -> anyhow::Result<Self> {
        let options = match connection {
            Connection::Server(server) => server.options(),
            Connection::Environment => artex_board::options_from_url(config.database_url.as_deref().unwrap_or(""))?,
            Connection::Private => {
                let config = config.clone();
                return spawn_blocking(move || {
                    let server = PrivateServer::new(&config.data_dir)?;
                    let options = server.ensure_running()?;
                    Ok(Self::private(&config, server, options))
                })
                .await?;
            }
        };
        Ok(Self {
            server: Some(describe(&options)),
            board: Board::lazy(options).backed_up_in(&config.backup_dir()),
            private: Arc::default(),
        })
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
