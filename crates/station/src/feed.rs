//! Watches the board and pushes what changes, so that no screen has to poll.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use artex_board::{Alert, Board, Error, Job, TaskRow, Worker};
use futures_util::Stream;
use tokio::sync::{broadcast, watch};

use crate::{DatabaseStatus, Event};

/// Heartbeats send no notification, so positions are read at the rate at which they are written.
const TICK: Duration = Duration::from_millis(250);
/// Jobs and tasks are read when the log grows, and this often for their progress and why they wait.
const BOARD_POLL: Duration = Duration::from_secs(1);

/// The present state of the board, and its changes as they come.
#[derive(Debug)]
pub(crate) struct Feed {
    pub status: watch::Sender<DatabaseStatus>,
    board: watch::Sender<(Vec<Job>, Vec<TaskRow>)>,
    workers: watch::Sender<Vec<Worker>>,
    alerts: watch::Sender<Vec<Alert>>,
    changes: broadcast::Sender<Event>,
}

impl Feed {
    pub(crate) fn new() -> Self {
        Self {
            status: watch::Sender::new(DatabaseStatus::Starting),
            board: watch::Sender::default(),
            workers: watch::Sender::default(),
            alerts: watch::Sender::default(),
            changes: broadcast::Sender::new(32),
        }
    }

    /// The present state, then every change. A reader that falls behind skips to the present state again.
    pub(crate) fn events(&self) -> impl Stream<Item = Event> + Send + use<> {
        let (status, board, workers) = (self.status.subscribe(), self.board.subscribe(), self.workers.subscribe());
        let alerts = self.alerts.subscribe();
        let present = move || {
            let (jobs, tasks) = board.borrow().clone();
            let (status, workers) = (status.borrow().clone(), workers.borrow().clone());
            let alerts = Event::Alerts { alerts: alerts.borrow().clone() };
            VecDeque::from([
                Event::Database { status },
                Event::Board { jobs, tasks },
                Event::Workers { workers },
                alerts,
            ])
        };
        let changes = self.changes.subscribe();
        futures_util::stream::unfold((present(), changes, present), |(mut due, mut changes, present)| async {
            while due.is_empty() {
                match changes.recv().await {
                    Ok(event) => due.push_back(event),
                    Err(broadcast::error::RecvError::Closed) => return None,
                    Err(broadcast::error::RecvError::Lagged(_)) => {
                        changes = changes.resubscribe();
                        due = present();
                    }
                }
            }
            Some((due.pop_front()?, (due, changes, present)))
        })
    }

    /// How many real aircraft were in the air when the board was last read.
    pub(crate) fn live_flights(&self) -> usize {
        let is_up = |worker: &&Worker| worker.live != Some(false) && worker.airborne_until.is_some();
        self.workers.borrow().iter().filter(is_up).count()
    }

    pub(crate) fn set_status(&self, status: DatabaseStatus) {
        if *self.status.borrow() != status {
            tracing::info!(?status, "database");
        }
        self.publish(&self.status, status, |status| Event::Database { status });
    }

    /// Forgets a board that is no longer the one in use.
    pub(crate) fn clear(&self) {
        self.set_status(DatabaseStatus::Starting);
        self.set_board(Vec::new(), Vec::new());
        self.set_workers(Vec::new());
        self.set_alerts(Vec::new());
    }

    /// Follows a board until it cannot be read.
    pub(crate) async fn follow(&self, board: &Board) -> Result<(), Error> {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let (mut board_due, mut last_event) = (Instant::now(), None);
        // For each job that may still add to its trails, how many points of each attempt have been sent.
        let mut sent: HashMap<i64, HashMap<i64, usize>> = HashMap::new();
        loop {
            ticks.tick().await;
            let mut listing = None;
            let latest = Some(board.last_event().await?);
            let has_news = std::mem::replace(&mut last_event, latest) != latest;
            if has_news {
                self.set_alerts(board.alerts(false).await?);
            }
            if has_news || Instant::now() >= board_due {
                board_due = Instant::now() + BOARD_POLL;
                let jobs = board.jobs().await?;
                let tasks = board.tasks(&jobs.iter().map(|job| job.id).collect::<Vec<_>>()).await?;
                for job in jobs.iter().filter(|job| job.finished_at.is_none()) {
                    sent.entry(job.id).or_default();
                }
                listing = Some((jobs, tasks));
            }
            self.set_workers(board.workers().await?);
            self.push_trails(board, &mut sent).await?;
            // After the trails, so that a job never shows as finished without its last points.
            if let Some((jobs, tasks)) = listing {
                sent.retain(|id, _| jobs.iter().any(|job| job.id == *id && job.finished_at.is_none()));
                self.set_board(jobs, tasks);
            }
        }
    }

    async fn push_trails(&self, board: &Board, sent: &mut HashMap<i64, HashMap<i64, usize>>) -> Result<(), Error> {
        if sent.is_empty() {
            return Ok(());
        }
        let jobs: Vec<i64> = sent.keys().copied().collect();
        let known: Vec<(i64, usize)> = sent.values().flatten().map(|(attempt, points)| (*attempt, *points)).collect();
        let trails = board.trails_since(&jobs, &known).await?;
        for trail in &trails {
            sent.entry(trail.job_id).or_default().insert(trail.attempt, trail.first + trail.points.len());
        }
        if !trails.is_empty() {
            let _ = self.changes.send(Event::Trails { trails });
        }
        Ok(())
    }

    fn set_board(&self, jobs: Vec<Job>, tasks: Vec<TaskRow>) {
        self.publish(&self.board, (jobs, tasks), |(jobs, tasks)| Event::Board { jobs, tasks });
    }

    fn set_workers(&self, workers: Vec<Worker>) {
        self.publish(&self.workers, workers, |workers| Event::Workers { workers });
    }

    fn set_alerts(&self, alerts: Vec<Alert>) {
        self.publish(&self.alerts, alerts, |alerts| Event::Alerts { alerts });
    }

    fn publish<T: Clone + PartialEq>(&self, present: &watch::Sender<T>, value: T, event: impl FnOnce(T) -> Event) {
        if *present.borrow() != value {
            present.send_replace(value.clone());
            let _ = self.changes.send(event(value));
        }
    }
}
