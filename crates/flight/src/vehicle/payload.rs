//! Switches camera and sprayer when a flight leaves its mission, and when it comes back.

use std::sync::Weak;
use std::time::Instant;

use artex_mission::Equipment;
use mavlink::dialects::common::MavCmd;
use tokio::sync::watch;

use super::{Shared, Vehicle};
use crate::program::item::{self, Item};
use crate::protocol::Command;
use crate::{Error, Firmware, Mode, State};

impl Vehicle {
    /// Takes one photo now.
    pub async fn take_photo(&self) -> Result<(), Error> {
        self.firmware().await?;
        self.0
            .session
            .command(Command::of_item(Instant::now(), "take a photo", &item::photo()).briefly())
            .await
            .map(drop)
    }

    /// Stops what must not run in a mode other than the mission's. Only a sprayer's failure is an error.
    pub(super) async fn stop_work(&self, firmware: Firmware, mode: Mode) -> Result<(), Error> {
        let equipment = *self.0.equipment.borrow();
        match equipment {
            Some(Equipment::Sprayer { .. }) => self.insist("stop the sprayer", &item::sprayer(firmware, false)).await?,
            // PX4 stops its camera by itself, and one that fires by distance is idle in a hover.
            Some(Equipment::Camera { .. }) | None if firmware == Firmware::ArduPilot && mode != Mode::Hold => {
                self.try_to("stop the camera", &item::camera(None)).await;
            }
            _ => {}
        }
        Ok(())
    }

    /// Sets again what the mission had set, and the autopilot forgot when it left for mode `left_for`.
    pub(super) async fn restore(
        &self,
        firmware: Firmware,
        settings: &[Item],
        left_for: Mode,
        paused: bool,
    ) -> Result<(), Error> {
        for setting in settings {
            match setting.command {
                // Anywhere but on its leg, the aircraft may be over ground that must stay dry.
                command if command == item::sprayer(firmware, true).command => {
                    if left_for == Mode::Hold {
                        self.insist("restart the sprayer", setting).await?;
                    }
                }
                // PX4 restores the rest itself.
                _ if paused || firmware == Firmware::Px4 => {}
                MavCmd::MAV_CMD_DO_CHANGE_SPEED => self.insist("restore the speed", setting).await?,
                _ => self.try_to("restore the camera", setting).await,
            }
        }
        Ok(())
    }

    async fn insist(&self, action: &'static str, item: &Item) -> Result<(), Error> {
        self.0.session.command(Command::of_item(Instant::now(), action, item)).await.map(drop)
    }

    /// A failure here does not undo the order that came before it.
    async fn try_to(&self, action: &'static str, item: &Item) {
        match self.0.session.command(Command::of_item(Instant::now(), action, item).briefly()).await {
            // An aircraft without that equipment refuses.
            Ok(_) | Err(Error::Refused { .. }) => {}
            Err(error) => tracing::warn!(%error, "the camera may be set wrongly"),
        }
    }
}

/// Stops the work when a failsafe or another station interrupts the mission, which the autopilots do not.
/// A pilot's aircraft is sent nothing.
pub(super) async fn guard(shared: Weak<Shared>, mut states: watch::Receiver<Option<State>>) {
    let mut settled = None;
    while states.changed().await.is_ok() {
        let Some(vehicle) = shared.upgrade().map(Vehicle) else { return };
        let mode = states.borrow().as_ref().filter(|state| state.armed && !state.on_ground).map(|state| state.mode);
        let interrupted = mode.filter(|mode| matches!(mode, Mode::Hold | Mode::Return | Mode::Land));
        let Some(mode) = interrupted.filter(|_| vehicle.0.equipment.borrow().is_some()) else {
            settled = None;
            continue;
        };
        if settled == Some(mode) {
            continue;
        }
        let stop = async { vehicle.stop_work(vehicle.firmware().await?, mode).await };
        let moved_on =
            async { states.wait_for(|state| state.as_ref().is_none_or(|state| state.mode != mode)).await.is_ok() };
        tokio::select! {
            biased;
            _ = moved_on => {}
            stopped = stop => match stopped {
                Ok(()) => settled = Some(mode),
                // It is tried again when the aircraft is next heard.
                Err(Error::NoAnswer(_)) => {}
                Err(error) => {
                    tracing::error!(%error, "the sprayer may still be running");
                    settled = Some(mode);
                }
            },
        }
    }
}
