//! The order to return: by a checked way where there is something to keep clear of (flight rules 9 and 11).

use std::time::Duration;

use anyhow::Context;
use artex_airspace::{JoinError, Traffic, way_home};
use artex_board::Airborne;
use artex_flight::{Error, Mode, Order, State};
use artex_mission::Task;

use crate::sortie::{self, Sortie};
use crate::worker::Worker;

/// An order to return waits no longer than this to hear of traffic.
const BOARD_PATIENCE: Duration = Duration::from_secs(1);
/// This near to its pad, an aircraft has only to come down.
const OVER_PAD_M: f64 = 10.0;
const RETRY: Duration = Duration::from_millis(500);

/// How far a flight has been exchanged for a checked way home.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Homing {
    #[default]
    No,
    Begun,
    Sent,
}

impl Worker {
    /// Sends the aircraft home. Whatever keeps a checked way from it, it makes the autopilot's own return.
    pub(crate) async fn return_home(&self) -> Result<(), Error> {
        let sortie = self.pulse.sortie.borrow().clone();
        let (Ok(state), Some(sortie)) = (self.aircraft(), sortie) else {
            return self.vehicle.order(Order::Return).await;
        };
        if *self.pulse.homing.borrow() == Homing::Sent && state.mode == Mode::Mission {
            return Ok(());
        }
        let is_out = state.position.distance_m(sortie.flight.points[0].at.position()) > OVER_PAD_M;
        let Some(task) = sortie.task.as_deref().filter(|_| is_out && is_steered(&state)) else {
            return self.vehicle.order(Order::Return).await;
        };
        let airborne = tokio::time::timeout(BOARD_PATIENCE, self.session.traffic(sortie.attempt)).await;
        let mut airborne = airborne.ok().and_then(Result::ok).unwrap_or_default();
        airborne.retain(|other| other.worker_id != self.config.id);
        if !sortie::has_hazards(task) && airborne.is_empty() {
            return self.vehicle.order(Order::Return).await;
        }
        if let Err(error) = self.send_way_home(&sortie, task, airborne).await {
            tracing::warn!("no checked way home was sent: {error:#}");
            self.fall_back().await;
        }
        Ok(())
    }

    async fn send_way_home(&self, sortie: &Sortie, task: &Task, airborne: Vec<Airborne>) -> anyhow::Result<()> {
        // From here on the autopilot's items say nothing of the work.
        self.pulse.homing.send_replace(Homing::Begun);
        self.ensure_steered()?;
        let hover = self.vehicle.halt().await?;
        let path = |other: Airborne| Traffic { flight: other.flight, next_point: other.next_point };
        let traffic: Vec<Traffic> = airborne.into_iter().map(path).collect();
        let (task, pad) = (task.clone(), sortie.flight.points[0].at);
        let aloft = sortie::aloft(&task, pad, &hover, 0.0);
        let plan = move || match way_home(&task, aloft, pad.position(), &traffic) {
            // The autopilot's own return would mind neither the traffic nor the zones.
            Err(JoinError::Blocked { .. }) => way_home(&task, aloft, pad.position(), &[]),
            planned => planned,
        };
        let home = tokio::task::spawn_blocking(plan).await??;
        let firmware = self.vehicle.identify().await?.firmware;
        self.vehicle.check_failsafes(home.flight.return_height_m.max(sortie.flight.return_height_m)).await?;
        self.ensure_steered()?;
        self.vehicle.replace(&sortie::program_from(&home.flight, home.start_point, firmware)).await?;
        self.pulse.homing.send_replace(Homing::Sent);
        Ok(())
    }

    fn ensure_steered(&self) -> anyhow::Result<()> {
        self.aircraft()
            .ok()
            .filter(is_steered)
            .map(drop)
            .context("a pilot or a failsafe has taken over, or the link is lost")
    }

    /// The aircraft may have been halted, so this goes on until it is heard to be steered no more.
    async fn fall_back(&self) {
        while self.vehicle.state().borrow().as_ref().is_some_and(is_steered) {
            match self.vehicle.order(Order::Return).await {
                Ok(()) | Err(Error::Superseded) => return,
                Err(error) => tracing::warn!(%error, "the aircraft has not begun its own return"),
            }
            tokio::time::sleep(RETRY).await;
        }
    }
}

/// Whether it is in the air and flying for the worker, not for a pilot or a failsafe.
fn is_steered(state: &State) -> bool {
    !state.on_ground && !state.taken_over && matches!(state.mode, Mode::Mission | Mode::Hold)
}
