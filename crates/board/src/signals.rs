//! Wake-ups from LISTEN/NOTIFY. They can be lost, so whoever waits on one also polls.

use std::time::Duration;

use sqlx::postgres::{PgListener, PgPoolOptions};
use tokio::sync::watch;

use crate::board::in_time;
use crate::{Board, Error};

/// A half-open connection is silent for ever, so a quiet one is pinged.
const QUIET: Duration = Duration::from_secs(5);

/// The board's notifications. Clones share one connection, which closes with the last of them.
#[derive(Clone, Debug)]
pub struct Signals {
    work: watch::Receiver<()>,
}

impl Signals {
    /// Starts listening, and keeps reconnecting.
    pub fn listen(board: &Board) -> Self {
        let (sender, work) = watch::channel(());
        let board = board.clone();
        tokio::spawn(async move {
            let listen_for_ever = async {
                loop {
                    if let Err(error) = relay(&board, &sender).await {
                        tracing::debug!(%error, "not listening to the board");
                    }
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            };
            tokio::select! {
                () = sender.closed() => {}
                () = listen_for_ever => {}
            }
        });
        Self { work }
    }

    /// Waits until a task may have become claimable or airspace free, for at most `poll`.
    pub async fn work(&mut self, poll: Duration) {
        let _ = tokio::time::timeout(poll, self.work.changed()).await;
    }
}

/// Passes notifications on until the connection is lost.
async fn relay(board: &Board, work: &watch::Sender<()>) -> Result<(), Error> {
    let own_pool = PgPoolOptions::new().max_connections(1).connect_lazy_with(board.options());
    let mut listener = in_time(PgListener::connect_with(&own_pool)).await?;
    listener.eager_reconnect(false);
    in_time(listener.listen("artex_work")).await?;
    // Anything may have happened while nobody listened.
    work.send_replace(());
    loop {
        match tokio::time::timeout(QUIET, listener.try_recv()).await {
            Ok(received) => match received? {
                Some(_) => work.send_replace(()),
                None => return Ok(()),
            },
            Err(_) => {
                in_time(sqlx::query("select").execute(&mut listener)).await?;
            }
        }
    }
}
