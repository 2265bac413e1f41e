//! The aircraft at the far end of a link.

mod missions;
mod orders;
mod payload;
mod preflight;

use std::sync::Arc;
use std::time::Instant;

use artex_mission::Equipment;
use mavlink::MessageData;
use mavlink::dialects::common::{AUTOPILOT_VERSION_DATA, HEARTBEAT_DATA, MavCmd, MavMessage};
use tokio::sync::{Mutex, broadcast, watch};

pub use self::orders::Order;
use crate::firmware::is_armed;
use crate::protocol::Command;
use crate::session::Session;
use crate::telemetry::is_flying_mission;
use crate::wire::{copter_mode, simulator_speedup};
use crate::{Error, Firmware, Identity, Link, Mode, Program, Recorder, State};

/// A handle on the first autopilot heard on a link.
///
/// Each step of a call gives up after ten seconds without progress, and a call may be dropped at any
/// point. Orders never wait for a mission transfer.
#[derive(Clone, Debug)]
pub struct Vehicle(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    session: Session,
    /// Held through a transfer or a launch, which must not overlap.
    mission_turn: Mutex<()>,
    /// What the autopilot was last seen to hold.
    checked: watch::Sender<Option<Program>>,
    /// What the last such program switches. It outlasts an upload, as the equipment does.
    equipment: watch::Sender<Option<Equipment>>,
    recorder: Recorder,
    /// Signals each new order.
    orders: watch::Sender<()>,
    /// Signals each order that a launch must not outlive.
    stops: watch::Sender<()>,
}

impl Vehicle {
    /// Starts listening, in a task that ends when the last clone is dropped. Needs a Tokio runtime.
    pub fn new(link: Link) -> Self {
        let vehicle = Self(Arc::new(Shared {
            recorder: link.recorder(),
            equipment: Default::default(),
            session: Session::start(link),
            mission_turn: Mutex::new(()),
            checked: Default::default(),
            orders: Default::default(),
            stops: Default::default(),
        }));
        tokio::spawn(payload::guard(Arc::downgrade(&vehicle.0), vehicle.state()));
        vehicle
    }

    /// The handle that records this aircraft's traffic as a `.tlog`.
    pub fn recorder(&self) -> &Recorder {
        &self.0.recorder
    }

    /// The latest state: `None` until a heartbeat and a position have both been heard.
    pub fn state(&self) -> watch::Receiver<Option<State>> {
        self.0.session.state.clone()
    }

    /// From now on, in order, the state at each position report and at each change of mission item,
    /// mode, completion, arming or landed state.
    pub fn reports(&self) -> broadcast::Receiver<State> {
        self.0.session.reports.resubscribe()
    }

    /// Asks what the autopilot is, and refuses an aircraft that ARTEX cannot fly.
    pub async fn identify(&self) -> Result<Identity, Error> {
        self.firmware().await?;
        let version = [AUTOPILOT_VERSION_DATA::ID as f32];
        let ask = command("identify itself", MavCmd::MAV_CMD_REQUEST_MESSAGE, &version)
            .until(|message| matches!(message, MavMessage::AUTOPILOT_VERSION(_)));
        let simulator_speedup = match self.0.session.command(ask).await {
            Ok(MavMessage::AUTOPILOT_VERSION(version)) => simulator_speedup(&version),
            Ok(_) | Err(Error::Refused { .. }) => None,
            Err(error) => return Err(error),
        };
        Ok(Identity { firmware: self.firmware().await?, simulator_speedup })
    }

    /// Arms and starts the program that [`Self::load`] or [`Self::holds`] last confirmed.
    ///
    /// A hold, return or landing that is ordered meanwhile ends it with [`Error::LaunchStopped`]. After
    /// that or [`Error::NoAnswer`] the aircraft may be flying all the same: only its state can tell.
    pub async fn launch(&self) -> Result<(), Error> {
        let mut stops = self.0.stops.subscribe();
        let mut may_be_armed = false;
        let launch = async {
            let _turn = self.0.mission_turn.lock().await;
            let firmware = self.disarmed_firmware().await?;
            if !self.0.checked.borrow().as_ref().is_some_and(|program| program.takes_off) {
                return Err(Error::NotLoaded);
            }
            self.rewind(firmware).await?;
            if firmware == Firmware::ArduPilot {
                self.select_launch_mode(firmware).await?;
            }
            may_be_armed = true;
            self.arm_and_start(firmware).await
        };
        let started = tokio::select! {
            biased;
            _ = stops.changed() => Err(Error::LaunchStopped),
            started = launch => started,
        };
        if started.is_err() && may_be_armed && !self.is_airborne() {
            // Not forced, so an autopilot that has lifted off after all refuses.
            let disarm = command("disarm", MavCmd::MAV_CMD_COMPONENT_ARM_DISARM, &[0.0]);
            if let Err(error) = self.0.session.command(disarm.until(heartbeat(|beat| !is_armed(beat)))).await {
                tracing::warn!(%error, "the aircraft may still be armed after a failed launch");
            }
        }
        started
    }

    async fn firmware(&self) -> Result<Firmware, Error> {
        Firmware::of(&self.0.session.heartbeat().await?)
    }

    async fn disarmed_firmware(&self) -> Result<Firmware, Error> {
        let heartbeat = self.0.session.heartbeat().await?;
        if is_armed(&heartbeat) { Err(Error::Armed) } else { Firmware::of(&heartbeat) }
    }

    fn latest(&self) -> Option<State> {
        self.0.session.state.borrow().clone()
    }

    fn is_airborne(&self) -> bool {
        self.latest().is_some_and(|state| !state.on_ground)
    }

    async fn select_launch_mode(&self, firmware: Firmware) -> Result<(), Error> {
        match firmware {
            Firmware::ArduPilot => {
                self.select("prepare for take-off", [copter_mode::GUIDED as f32, 0.0], Mode::Guided).await
            }
            Firmware::Px4 => self.enter(firmware, Order::Hold).await,
        }
    }

    async fn arm_and_start(&self, firmware: Firmware) -> Result<(), Error> {
        // PX4 arms as part of starting.
        if firmware == Firmware::ArduPilot {
            let arm = command("arm", MavCmd::MAV_CMD_COMPONENT_ARM_DISARM, &[1.0]);
            self.0.session.command(arm.until(heartbeat(is_armed))).await?;
        }
        let start = command("start the mission", MavCmd::MAV_CMD_MISSION_START, &[]);
        self.0.session.command(start.until(heartbeat(is_flying_mission))).await.map(drop)
    }

    async fn select(&self, action: &'static str, [main, sub]: [f32; 2], mode: Mode) -> Result<(), Error> {
        let select = command(action, MavCmd::MAV_CMD_DO_SET_MODE, &[1.0, main, sub]);
        self.0.session.command(select.until(heartbeat(move |beat| Mode::of(beat) == mode))).await.map(drop)
    }
}

fn command(action: &'static str, id: MavCmd, parameters: &[f32]) -> Command {
    Command::new(Instant::now(), action, id, parameters)
}

fn heartbeat(test: impl Fn(&HEARTBEAT_DATA) -> bool) -> impl Fn(&MavMessage) -> bool {
    move |message| matches!(message, MavMessage::HEARTBEAT(heartbeat) if test(heartbeat))
}
