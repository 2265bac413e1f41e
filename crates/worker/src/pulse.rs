//! The heartbeat. It runs beside the work, so that neither a slow radio nor a lost database holds up the other.

use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use artex_board::{FlightMode, LoadMetrics, Order, Phase, Progress, Status, Telemetry, WorkerSession};
use artex_flight::{Mode, State};
use sysinfo::System;
use tokio::sync::{Notify, watch};

use crate::Config;
use crate::backoff::Backoff;

const ON_THE_GROUND: Duration = Duration::from_secs(1);
const IN_FLIGHT: Duration = Duration::from_millis(250);
/// Five missed heartbeats, by MAVLink's convention.
const LINK_TIMEOUT: Duration = Duration::from_secs(5);

/// How the last heartbeat went.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Contact {
    Lost,
    /// With the board of this id.
    With(String),
    /// The board will not have this worker, for this reason.
    Refused(String),
}

/// What the heartbeat says and hears.
#[derive(Debug)]
pub(crate) struct Pulse {
    status: watch::Sender<Status>,
    /// Holds the whole track; each beat sends what the board lacks.
    pub progress: watch::Sender<Option<Progress>>,
    pub contact: watch::Sender<Contact>,
    /// The latest order, with its attempt and number.
    pub order: watch::Sender<Option<(i64, u32, Order)>>,
    hurry: Notify,
}

impl Pulse {
    pub(crate) fn new(config: &Config) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let status = Status {
            crew: config.crew.as_ref().map_or(0, |crew| crew.job),
            stands_for: config.crew.as_ref().and_then(|crew| crew.stands_for.clone()),
            capabilities: [("cpu_cores".to_owned(), cores.into())].into_iter().collect(),
            ..Status::default()
        };
        Self {
            status: watch::Sender::new(status),
            progress: watch::Sender::new(None),
            contact: watch::Sender::new(Contact::Lost),
            order: watch::Sender::new(None),
            hurry: Notify::new(),
        }
    }

    /// Says what the worker is doing. A change is logged and sent at once.
    pub(crate) fn show(&self, phase: Phase, note: Option<String>) {
        self.status.send_modify(|status| {
            if (status.phase, &status.note) != (phase, &note) {
                tracing::info!(?phase, note);
                (status.phase, status.note) = (phase, note);
                self.hurry.notify_one();
            }
        });
    }

    pub(crate) fn show_live(&self, live: Option<bool>) {
        self.status.send_modify(|status| status.live = live);
    }

    /// Beats until dropped.
    pub(crate) async fn beat(&self, session: &WorkerSession, aircraft: watch::Receiver<Option<State>>) -> ! {
        let mut backoff = Backoff::default();
        let mut stored = (0, 0);
        loop {
            let telemetry = aircraft.borrow().as_ref().map(telemetry);
            let pause = match self.beat_once(session, telemetry, &mut stored).await {
                Ok(contact) => {
                    backoff = Backoff::default();
                    self.set_contact(contact);
                    if self.status.borrow().phase == Phase::Flying { IN_FLIGHT } else { ON_THE_GROUND }
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot reach the board");
                    self.set_contact(if error.is_permanent() {
                        Contact::Refused(error.to_string())
                    } else {
                        Contact::Lost
                    });
                    backoff.next()
                }
            };
            let _ = tokio::time::timeout(pause, self.hurry.notified()).await;
        }
    }

    /// `stored` is an attempt, and how many of its track points the board has.
    async fn beat_once(
        &self,
        session: &WorkerSession,
        telemetry: Option<Telemetry>,
        stored: &mut (i64, usize),
    ) -> Result<Contact, artex_board::Error> {
        if !matches!(*self.contact.borrow(), Contact::With(_)) {
            session.board.prepare().await?;
        }
        let battery_percent = telemetry.as_ref().and_then(|telemetry| telemetry.battery_percent);
        let load_metrics = LoadMetrics { battery_percent, ..computer_load() };
        let status = Status { telemetry, load_metrics, ..self.status.borrow().clone() };
        let progress = self.progress.borrow().as_ref().map(|whole| {
            let track_first = if stored.0 == whole.attempt { stored.1.min(whole.track.len()) } else { 0 };
            Progress { board: whole.board.clone(), track_first, track: whole.track[track_first..].to_vec(), ..*whole }
        });
        let reply = session.heartbeat(&status, progress.as_ref()).await?;
        if reply.id_taken {
            return Ok(Contact::Refused(format!("another worker with the id {} is on the board", session.id)));
        }
        if let Some(Progress { attempt, .. }) = progress {
            *stored = (attempt, reply.track_points);
            if let Some((number, order)) = reply.order {
                let latest = Some((attempt, number, order));
                self.order.send_if_modified(|known| std::mem::replace(known, latest) != latest);
            }
        }
        Ok(Contact::With(reply.board))
    }

    fn set_contact(&self, contact: Contact) {
        self.contact.send_if_modified(|known| std::mem::replace(known, contact.clone()) != contact);
    }
}

pub(crate) fn link_is_lost(state: &State) -> bool {
    state.heard_at.elapsed() > LINK_TIMEOUT
}

fn telemetry(state: &State) -> Telemetry {
    Telemetry {
        lat: state.position.lat,
        lon: state.position.lon,
        above_home_m: state.above_home_m,
        heading_deg: state.heading_deg,
        speed_m_s: state.speed_m_s,
        battery_percent: state.battery_percent,
        armed: state.armed,
        mode: match state.mode {
            Mode::Mission => FlightMode::Mission,
            Mode::Hold => FlightMode::Hold,
            Mode::Return => FlightMode::Return,
            Mode::Land => FlightMode::Land,
            Mode::Guided => FlightMode::Guided,
            Mode::Pilot => FlightMode::Pilot,
        },
        link_lost: link_is_lost(state),
    }
}

/// Measured at most once a second for all the workers in this process.
fn computer_load() -> LoadMetrics {
    static METER: LazyLock<Option<Mutex<(System, Option<Instant>)>>> =
        LazyLock::new(|| Some(Mutex::new((System::new().ok()?, None))));
    let Some(Ok(mut meter)) = METER.as_ref().map(Mutex::lock) else { return LoadMetrics::default() };
    let (system, measured) = &mut *meter;
    if measured.is_none_or(|then| then.elapsed() >= Duration::from_secs(1)) {
        system.refresh_cpu_usage();
        system.refresh_memory();
        *measured = Some(Instant::now());
    }
    let memory_percent = 100.0 * system.used_memory() as f32 / system.total_memory().max(1) as f32;
    LoadMetrics {
        cpu_percent: Some(system.global_cpu_usage()),
        memory_percent: Some(memory_percent),
        battery_percent: None,
    }
}
