//! The heartbeat. It runs beside the work, so that neither a slow radio nor a lost database holds up the other.

use std::sync::Arc;
use std::time::Duration;

use artex_board::{
    Alarm, Capabilities, FlightMode, LoadMetrics, Order, Phase, Progress, Reply, Status, Telemetry, WorkerSession,
};
use artex_flight::{Mode, State};
use tokio::sync::{Notify, watch};

use crate::backoff::Backoff;
use crate::returning::Homing;
use crate::sortie::Sortie;
use crate::{Config, load};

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
    /// All the alarms of the attempt in `progress`.
    pub alarms: watch::Sender<Vec<Alarm>>,
    /// The planned flying time that is left of it.
    pub remaining_s: watch::Sender<Option<f64>>,
    /// The latest order, with its attempt.
    pub order: watch::Sender<Option<(i64, Order)>>,
    /// What is being flown.
    pub sortie: watch::Sender<Option<Arc<Sortie>>>,
    pub homing: watch::Sender<Homing>,
    /// The board's last answer.
    pub reply: watch::Sender<Reply>,
    hurry: Notify,
}

/// What has passed between worker and board about one attempt.
#[derive(Debug, Default)]
struct Exchanged {
    attempt: i64,
    track_points: usize,
    alarms: usize,
    order_number: u32,
}

impl Pulse {
    pub(crate) fn new(config: &Config) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let measured = [("cpu_cores".into(), cores.into()), ("full_battery_s".into(), config.full_battery_s.into())];
        let mut capabilities = Capabilities::from(measured);
        capabilities.extend(config.sensors.iter().map(|sensor| (sensor.name().to_owned(), true.into())));
        capabilities.extend(config.capabilities.clone());
        let status = Status {
            crew: config.crew.as_ref().map_or(0, |crew| crew.job),
            stands_for: config.crew.as_ref().and_then(|crew| crew.stands_for.clone()),
            capabilities,
            ..Status::default()
        };
        Self {
            status: watch::Sender::new(status),
            progress: watch::Sender::new(None),
            contact: watch::Sender::new(Contact::Lost),
            order: watch::Sender::new(None),
            alarms: watch::Sender::default(),
            sortie: watch::Sender::default(),
            homing: watch::Sender::default(),
            remaining_s: watch::Sender::default(),
            reply: watch::Sender::default(),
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

    /// Stops speaking of an attempt.
    pub(crate) fn forget_attempt(&self) {
        self.alarms.send_replace(Vec::new());
        self.remaining_s.send_replace(None);
        self.progress.send_replace(None);
    }

    pub(crate) fn show_live(&self, live: Option<bool>) {
        self.status.send_modify(|status| status.live = live);
    }

    /// Beats until dropped.
    pub(crate) async fn beat(&self, session: &WorkerSession, aircraft: watch::Receiver<Option<State>>) -> ! {
        let mut backoff = Backoff::default();
        let mut exchanged = Exchanged::default();
        loop {
            let state = aircraft.borrow().clone();
            let pause = match self.beat_once(session, state, &mut exchanged).await {
                Ok(contact) => {
                    backoff = Backoff::default();
                    self.set_contact(contact);
                    let is_flying = self.status.borrow().phase == Phase::Flying;
                    if is_flying && !self.reply.borrow().crowded { IN_FLIGHT } else { ON_THE_GROUND }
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

    async fn beat_once(
        &self,
        session: &WorkerSession,
        aircraft: Option<State>,
        exchanged: &mut Exchanged,
    ) -> Result<Contact, artex_board::Error> {
        if !matches!(*self.contact.borrow(), Contact::With(_)) {
            session.board.prepare().await?;
        }
        let is_homing = *self.homing.borrow() == Homing::Sent;
        let telemetry = aircraft.as_ref().map(|state| telemetry(state, *self.remaining_s.borrow(), is_homing));
        let battery_percent = aircraft.as_ref().and_then(|state| state.battery_percent);
        let free_storage_mb = aircraft.and_then(|state| state.free_storage_mib).map(|mib| mib * 1.048_576);
        let load_metrics = LoadMetrics { battery_percent, free_storage_mb, ..load::measure() };
        let status = Status { telemetry, load_metrics, ..self.status.borrow().clone() };
        let progress = self.progress.borrow().as_ref().map(|whole| {
            if exchanged.attempt != whole.attempt {
                *exchanged = Exchanged { attempt: whole.attempt, ..Exchanged::default() };
            }
            let track_first = exchanged.track_points.min(whole.track.len());
            Progress { board: whole.board.clone(), track_first, track: whole.track[track_first..].to_vec(), ..*whole }
        });
        let alarms = self.alarms.borrow().get(exchanged.alarms..).unwrap_or_default().to_vec();
        let reply = session.heartbeat(&status, progress.as_ref()).await?;
        if reply.id_taken {
            return Ok(Contact::Refused(format!("another worker with the id {} is on the board", session.id)));
        }
        if let Some(Progress { attempt, .. }) = progress.filter(|progress| progress.board == reply.board) {
            exchanged.track_points = reply.track_points;
            if let Some((number, order)) = reply.order.filter(|(number, _)| *number != exchanged.order_number) {
                exchanged.order_number = number;
                self.order.send_replace(Some((attempt, order)));
            }
            for alarm in &alarms {
                session.alarm(attempt, exchanged.alarms, alarm).await?;
                exchanged.alarms += 1;
            }
        }
        let contact = Contact::With(reply.board.clone());
        self.reply.send_replace(reply);
        Ok(contact)
    }

    fn set_contact(&self, contact: Contact) {
        self.contact.send_if_modified(|known| std::mem::replace(known, contact.clone()) != contact);
    }
}

pub(crate) fn link_is_lost(state: &State) -> bool {
    state.heard_at.elapsed() > LINK_TIMEOUT
}

fn telemetry(state: &State, remaining_s: Option<f64>, is_homing: bool) -> Telemetry {
    Telemetry {
        lat: state.position.lat,
        lon: state.position.lon,
        above_home_m: state.above_home_m,
        heading_deg: state.heading_deg,
        speed_m_s: state.speed_m_s,
        battery_percent: state.battery_percent,
        wind_m_s: state.wind_m_s,
        has_fix: state.has_fix,
        remaining_s,
        armed: state.armed,
        mode: match state.mode {
            Mode::Mission if is_homing => FlightMode::Return,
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
