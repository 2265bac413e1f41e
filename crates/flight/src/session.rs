//! Runs the link in the background, and conversations over it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use mavlink::MessageData;
use mavlink::dialects::common::{
    HEARTBEAT_DATA, MavAutopilot, MavCmd, MavMessage, MavModeFlag, MavState, MavType, STORAGE_INFORMATION_DATA,
};
use tokio::sync::{broadcast, mpsc, watch};
use tokio::time::{MissedTickBehavior, interval, timeout, timeout_at};

use crate::protocol::{Command, Exchange, PATIENCE};
use crate::telemetry::Telemetry;
use crate::wire::Address;
use crate::{Error, Link, State};

/// More than a minute of the fastest simulator's reports.
const REPORTS: usize = 16_384;
const MESSAGES: usize = 512;
const ASK_CAMERA_EVERY: Duration = Duration::from_secs(10);

const OWN_HEARTBEAT: MavMessage = MavMessage::HEARTBEAT(HEARTBEAT_DATA {
    custom_mode: 0,
    mavtype: MavType::MAV_TYPE_GCS,
    autopilot: MavAutopilot::MAV_AUTOPILOT_INVALID,
    base_mode: MavModeFlag::empty(),
    system_status: MavState::MAV_STATE_ACTIVE,
    mavlink_version: 3,
});

/// Dropping this ends the background task.
#[derive(Debug)]
pub(crate) struct Session {
    pub telemetry: watch::Sender<Telemetry>,
    pub state: watch::Receiver<Option<State>>,
    pub reports: broadcast::Receiver<State>,
    heard: broadcast::Receiver<Arc<MavMessage>>,
    outbox: mpsc::Sender<MavMessage>,
    /// Acknowledgements name only the kind of command, so each kind takes turns.
    turns: Mutex<HashMap<u32, Arc<tokio::sync::Mutex<()>>>>,
}

impl Session {
    pub fn start(link: Link) -> Self {
        let telemetry = watch::Sender::default();
        let (state_sender, state) = watch::channel(None);
        let (report_sender, reports) = broadcast::channel(REPORTS);
        let (heard_sender, heard) = broadcast::channel(MESSAGES);
        let (outbox, queued) = mpsc::channel(MESSAGES);
        let task = Task {
            link,
            camera_asked_at: None,
            telemetry: telemetry.clone(),
            state: state_sender,
            reports: report_sender,
            heard: heard_sender,
        };
        tokio::spawn(task.run(queued));
        Self { telemetry, state, reports, heard, outbox, turns: Mutex::default() }
    }

    /// The autopilot's latest heartbeat, waiting a while for the first.
    pub async fn heartbeat(&self) -> Result<HEARTBEAT_DATA, Error> {
        let mut telemetry = self.telemetry.subscribe();
        let heard = telemetry.wait_for(|telemetry| telemetry.heartbeat.is_some());
        tokio::select! {
            () = self.outbox.closed() => Err(Error::LinkClosed),
            heard = timeout(PATIENCE, heard) => {
                heard.ok().and_then(|telemetry| telemetry.ok()?.heartbeat.clone()).ok_or(Error::NoAutopilot)
            }
        }
    }

    /// Runs a command once no other of its kind is outstanding. Time spent waiting for that counts
    /// against its patience, so that it expires rather than run late.
    pub async fn command(&self, command: Command) -> Result<MavMessage, Error> {
        let kind = command.id() as u32;
        let turn = self.turns.lock().unwrap_or_else(PoisonError::into_inner).entry(kind).or_default().clone();
        let _turn = turn.lock().await;
        self.converse(command).await
    }

    pub async fn converse<E: Exchange>(&self, exchange: E) -> Result<E::Output, Error> {
        let mut heard = self.heard.resubscribe();
        let mut running = Running { exchange, session: self };
        let exchange = &mut running.exchange;
        loop {
            let mut due = Vec::new();
            if let Some(result) = exchange.handle_timeout(Instant::now(), &mut due) {
                return result;
            }
            due.into_iter().for_each(|message| self.send(message));
            match timeout_at(exchange.timer().wake_at().into(), heard.recv()).await {
                Ok(Ok(message)) => {
                    if let Some(result) = exchange.handle_message(Instant::now(), &message) {
                        return result;
                    }
                }
                Ok(Err(broadcast::error::RecvError::Closed)) => return Err(Error::LinkClosed),
                Ok(Err(broadcast::error::RecvError::Lagged(_))) | Err(_) => {}
            }
        }
    }

    /// A full queue loses the message, and the conversation repeats it like any other that is lost.
    fn send(&self, message: MavMessage) {
        let _ = self.outbox.try_send(message);
    }
}

/// Says a conversation's farewell even if its future is dropped.
struct Running<'a, E: Exchange> {
    exchange: E,
    session: &'a Session,
}

impl<E: Exchange> Drop for Running<'_, E> {
    fn drop(&mut self) {
        if let Some(message) = self.exchange.farewell() {
            self.session.send(message);
        }
    }
}

struct Task {
    link: Link,
    camera_asked_at: Option<Instant>,
    telemetry: watch::Sender<Telemetry>,
    state: watch::Sender<Option<State>>,
    reports: broadcast::Sender<State>,
    heard: broadcast::Sender<Arc<MavMessage>>,
}

impl Task {
    async fn run(mut self, mut queued: mpsc::Receiver<MavMessage>) {
        let mut second = interval(Duration::from_secs(1));
        second.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                heard = self.link.receive() => match heard {
                    Some((from, message)) => self.handle_message(from, message),
                    None => return,
                },
                message = queued.recv() => match message {
                    Some(message) => self.send_to_autopilot(vec![message]),
                    None => return,
                },
                _ = second.tick() => self.link.send(Address::GROUND_STATION, [OWN_HEARTBEAT]),
            }
        }
    }

    fn send_to_autopilot(&mut self, messages: Vec<MavMessage>) {
        if let Some(autopilot) = self.telemetry.borrow().autopilot {
            self.link.send(Address::GROUND_STATION, messages.into_iter().map(|message| autopilot.direct(message)));
        }
    }

    /// Asks the aircraft's camera, on hearing it, how much room it has.
    fn ask_camera(&mut self, now: Instant, from: Address, message: &MavMessage) {
        if matches!(message, MavMessage::HEARTBEAT(heartbeat) if heartbeat.mavtype == MavType::MAV_TYPE_CAMERA)
            && self.telemetry.borrow().autopilot.is_some_and(|autopilot| autopilot.system == from.system)
            && self.camera_asked_at.is_none_or(|at| now - at > ASK_CAMERA_EVERY)
        {
            self.camera_asked_at = Some(now);
            let ask = Command::request(MavCmd::MAV_CMD_REQUEST_MESSAGE, &[STORAGE_INFORMATION_DATA::ID as f32]);
            self.link.send(Address::GROUND_STATION, [from.direct(MavMessage::COMMAND_LONG(ask))]);
        }
    }

    fn handle_message(&mut self, from: Address, message: MavMessage) {
        let now = Instant::now();
        let (mut heard, mut state, mut requests) = (None, None, Vec::new());
        self.telemetry.send_if_modified(|telemetry| {
            heard = telemetry.hear(now, from, &message);
            if heard.is_some() {
                (state, requests) = (telemetry.state(), telemetry.stream_requests(now));
            }
            heard.is_some()
        });
        let Some(is_news) = heard else { return self.ask_camera(now, from, &message) };
        self.send_to_autopilot(requests);
        // The state goes out first, so that a call which ends on this message finds it up to date.
        // The broadcasts fail only when the session has gone.
        if let Some(state) = state {
            self.state.send_replace(Some(state.clone()));
            if is_news {
                let _ = self.reports.send(state);
            }
        }
        match &message {
            MavMessage::GLOBAL_POSITION_INT(_) => return,
            MavMessage::STATUSTEXT(status) => {
                tracing::debug!(text = ?status.text.to_str().unwrap_or_default(), "the autopilot says");
            }
            _ => {}
        }
        let _ = self.heard.send(Arc::new(message));
    }
}
