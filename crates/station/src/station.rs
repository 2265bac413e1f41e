//! The running station: it keeps the database in use, does the upkeep and hosts rehearsals.

use std::sync::Arc;
use std::time::Duration;

use artex_board::{Board, Flyers, NewJob, Route, Signals, Terms};
use artex_maps::Maps;
use artex_mission::{Mission, Plan};
use futures_util::{Stream, StreamExt};
use tokio::sync::{Mutex, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::api::types::{ApiError, Connection, ErrorCode};
use crate::feed::Feed;
use crate::rehearsal::Rehearsal;
use crate::{Config, Crew, Database, DatabaseStatus, ElevationStore, Event, database};

const TIDY_EVERY: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_secs(2);

/// A handle on the station. Clones share it.
#[derive(Clone)]
pub struct Station(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    pub config: Config,
    pub elevation: ElevationStore,
    pub maps: Maps,
    feed: Feed,
    /// Empty until the database has been found.
    in_use: watch::Sender<Option<(Database, Signals)>>,
    /// Held while the database is being chosen.
    choosing: Mutex<()>,
    /// How many submissions are being planned.
    planning: watch::Sender<usize>,
    rehearsals: TaskTracker,
    supervisor: TaskTracker,
    stop: CancellationToken,
}

/// Leave to plan one submission, until dropped.
pub(crate) struct Turn(watch::Sender<usize>);

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

impl Station {
    /// Returns at once; the database starts in the background. Call it inside a tokio runtime.
    pub fn start(config: Config) -> Self {
        let station = Self(Arc::new(Inner {
            elevation: ElevationStore::open(&config),
            maps: Maps::new(&config.data_dir, config.tile_server.as_deref()),
            config,
            feed: Feed::new(),
            in_use: watch::Sender::new(None),
            choosing: Mutex::new(()),
            planning: watch::Sender::new(0),
            rehearsals: TaskTracker::new(),
            supervisor: TaskTracker::new(),
            stop: CancellationToken::new(),
        }));
        station.0.supervisor.spawn(Arc::clone(&station.0).supervise());
        station
    }

    /// The API, under `/api/v1`. It trusts its caller: `artex-web` guards it over HTTP.
    pub fn api(&self) -> axum::Router {
        crate::api::router(self.clone())
    }

    /// The board's present state and then its changes, until the station shuts down.
    pub fn events(&self) -> impl Stream<Item = Event> + Send + use<> {
        self.0.feed.events().take_until(self.0.stop.clone().cancelled_owned())
    }

    /// How many rehearsals have simulators running in this process.
    pub fn rehearsals_running(&self) -> usize {
        self.0.rehearsals.len()
    }

    /// How many real aircraft may be in the air.
    pub fn live_flights(&self) -> usize {
        self.0.feed.live_flights()
    }

    /// Cancels this station's rehearsals and lets go of the private database.
    pub async fn shutdown(&self) {
        self.0.stop.cancel();
        for tasks in [&self.0.rehearsals, &self.0.supervisor] {
            tasks.close();
            tasks.wait().await;
        }
        if let Some((database, _)) = self.0.in_use.send_replace(None) {
            database.close().await;
        }
    }

    /// The board, once the database has finished starting.
    pub async fn board(&self) -> Result<Board, ApiError> {
        Ok(self.ready().await?.0.board)
    }

    async fn ready(&self) -> Result<(Database, Signals), ApiError> {
        let mut status = self.0.feed.status.subscribe();
        let started = status.wait_for(|status| *status != DatabaseStatus::Starting);
        let message = match self.0.stop.run_until_cancelled(started).await.and_then(Result::ok).as_deref() {
            Some(DatabaseStatus::Unavailable { message }) => Some(message.clone()),
            _ => None,
        };
        let in_use = self.0.in_use.borrow().clone().filter(|_| message.is_none() && !self.0.stop.is_cancelled());
        in_use.ok_or_else(|| {
            ApiError::new(ErrorCode::DatabaseUnavailable, message.as_deref().unwrap_or("the station is closing"))
        })
    }

    /// Ends when the station shuts down or moves to another database.
    pub(crate) fn leaves_board(&self) -> impl Future<Output = ()> + Send + use<> {
        let (mut in_use, stop) = (self.0.in_use.subscribe(), self.0.stop.clone());
        async move {
            stop.run_until_cancelled(in_use.changed()).await;
        }
    }

    /// Waits until fewer submissions are being planned than the board's setting allows.
    pub(crate) async fn turn_to_plan(&self) -> Result<Turn, ApiError> {
        let most = self.board().await?.setting("planner.max_concurrent_tasks").await?.number as usize;
        let mut planning = self.0.planning.subscribe();
        let take = |count: &mut usize| (*count < most).then(|| *count += 1).is_some();
        while !self.0.planning.send_if_modified(take) {
            let _ = planning.changed().await;
        }
        Ok(Turn(self.0.planning.clone()))
    }

    /// Posts a plan to fly at once, and starts its simulators if it has its own. Returns the job's id.
    pub async fn submit(&self, mission: &Mission, plan: &Plan, crew: Crew) -> Result<i64, ApiError> {
        Ok(self.submit_on(mission, plan, None, crew, &Terms::default()).await?[0])
    }

    /// As [`Self::submit`], with one job for each of the terms' times. In `dc` mode, `route` follows the plan.
    pub async fn submit_on(
        &self,
        mission: &Mission,
        plan: &Plan,
        route: Option<&Route>,
        crew: Crew,
        terms: &Terms,
    ) -> Result<Vec<i64>, ApiError> {
        let (flyers, rehearsal) = match crew {
            Crew::OwnSimulators { count, speedup } => {
                let rehearsal = Rehearsal::new(mission, plan, count, speedup);
                (Flyers::OwnSimulators, Some(rehearsal.map_err(|error| ApiError::new(ErrorCode::BadRequest, error))?))
            }
            Crew::AnySimulators => (Flyers::AnySimulator, None),
            Crew::Live => (Flyers::Live, None),
        };
        let (Database { board, .. }, signals) = self.ready().await?;
        let posted = board.submit_with(NewJob { mission, plan, flyers, dependencies: &[] }, terms, route).await?;
        tracing::info!(?posted, sorties = plan.sorties.len(), ?crew, "posted");
        if let Some(rehearsal) = rehearsal.filter(|_| posted.fresh) {
            let journal_dir = self.0.config.journal_dir();
            self.0.rehearsals.spawn(rehearsal.run(posted.ids[0], journal_dir, board, signals, self.0.stop.clone()));
        }
        Ok(posted.ids)
    }

    /// Moves to another database, if it can be used. Otherwise nothing changes.
    pub(crate) async fn connect(&self, connection: &Connection) -> Result<(), ApiError> {
        let _choosing = self.0.choosing.lock().await;
        if self.rehearsals_running() > 0 {
            return Err(ApiError::new(ErrorCode::Refused, "a rehearsal is running; cancel it or let it finish first"));
        }
        let unusable = |error: anyhow::Error| ApiError::new(ErrorCode::DatabaseUnavailable, format!("{error:#}"));
        let database = Database::locate_at(&self.0.config, connection).await.map_err(unusable)?;
        database.prepare().await.map_err(unusable)?;
        database::store(&self.0.config, connection)?;
        self.0.put_to_use(database).await;
        Ok(())
    }
}

impl Inner {
    async fn put_to_use(&self, database: Database) {
        let signals = Signals::listen(&database.board);
        if let Some((earlier, _)) = self.in_use.send_replace(Some((database, signals))) {
            earlier.close().await;
        }
    }

    /// Serves whichever database is in use, for as long as the station runs, and says when it cannot.
    async fn supervise(self: Arc<Self>) {
        let mut in_use = self.in_use.subscribe();
        while !self.stop.is_cancelled() {
            // Not cut short by a shutdown, which would leave a half-started server behind.
            let located = self.locate().await;
            let present = in_use.borrow_and_update().clone();
            let serve_until_lost = async {
                let served = match present {
                    Some((database, _)) => self.serve(&database).await,
                    None => located,
                };
                if let Err(error) = served {
                    self.feed.set_status(DatabaseStatus::Unavailable { message: format!("{error:#}") });
                }
                tokio::time::sleep(RETRY_EVERY).await;
            };
            tokio::select! {
                () = serve_until_lost => {}
                _ = in_use.changed() => self.feed.clear(),
                () = self.stop.cancelled() => {}
            }
        }
    }

    async fn locate(&self) -> anyhow::Result<()> {
        let _choosing = self.choosing.lock().await;
        if self.in_use.borrow().is_none() {
            self.put_to_use(Database::locate(&self.config).await?).await;
        }
        Ok(())
    }

    async fn serve(&self, database: &Database) -> anyhow::Result<()> {
        if database.prepare().await.is_err() {
            database.revive().await?;
            database.prepare().await?;
        }
        let board = &database.board;
        // Before anything is shown, so that workers cut off by an outage are given their time to come back.
        board.upkeep().await?;
        self.feed.set_status(DatabaseStatus::Ready { server: database.server.clone() });
        let upkeep = async {
            loop {
                tokio::time::sleep(Board::UPKEEP_EVERY).await;
                board.upkeep().await?;
            }
        };
        // Apart from upkeep, which a stuck transaction may be holding up.
        let tidy = async {
            loop {
                if board.is_keeper()
                    && let Err(error) = board.tidy().await
                {
                    tracing::warn!(%error, "cannot tidy the board");
                }
                tokio::time::sleep(TIDY_EVERY).await;
            }
        };
        Ok(tokio::select! {
            lost = self.feed.follow(board) => lost,
            lost = upkeep => lost,
            lost = crate::webhooks::deliver(board) => lost,
            never = tidy => never,
            never = crate::routes::supply(board, &self.config) => never,
        }?)
    }
}
