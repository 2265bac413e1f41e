//! Hold, resume, return and land, as each autopilot wants them.

use std::time::Instant;

use mavlink::dialects::common::{MavCmd, MavMessage, MissionState};

use super::{Vehicle, command};
use crate::firmware::px4_mode;
use crate::protocol::ReadParameters;
use crate::telemetry::is_flying_mission;
use crate::wire::copter_mode;
use crate::{Error, Firmware, Mode};

/// A change of plan in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Stop and hover.
    Hold,
    /// Carry on with the mission, straight towards its current item.
    Resume,
    /// Make the autopilot's own return, and land.
    Return,
    /// Land here.
    Land,
}

impl Vehicle {
    /// Gives an order, and returns once the autopilot shows that it is following it. A newer
    /// order ends an older one that is still being sent, so the last word always stands.
    pub async fn order(&self, order: Order) -> Result<(), Error> {
        if order != Order::Resume {
            self.0.stops.send_replace(());
        }
        self.0.orders.send_replace(());
        let mut newer = self.0.orders.subscribe();
        tokio::select! {
            biased;
            _ = newer.changed() => Err(Error::Superseded),
            result = self.carry_out(order) => result,
        }
    }

    async fn carry_out(&self, order: Order) -> Result<(), Error> {
        let firmware = self.firmware().await?;
        if order == Order::Resume && !self.is_airborne() {
            return Err(Error::NotFlying);
        }
        let (action, copter, px4, mode) = match order {
            Order::Hold => ("hold", copter_mode::BRAKE, px4_mode::HOLD, Mode::Hold),
            Order::Resume => ("resume", copter_mode::AUTO, px4_mode::MISSION, Mode::Mission),
            Order::Return => ("return", copter_mode::RTL, px4_mode::RETURN, Mode::Return),
            Order::Land => ("land", copter_mode::LAND, px4_mode::LAND, Mode::Land),
        };
        let numbers = match firmware {
            Firmware::ArduPilot => [copter as f32, 0.0],
            Firmware::Px4 => [px4_mode::AUTO.into(), px4.into()],
        };
        let select = self.select(action, numbers, mode);
        // ArduPilot forgets the mission's speed when it leaves AUTO, so there it is paused instead.
        let pausable = firmware == Firmware::ArduPilot && is_flying_mission(&self.0.session.heartbeat().await?);
        match order {
            Order::Hold if pausable => match self.pause(action, true).await {
                // It will not pause a take-off or a landing.
                Err(Error::Refused { .. } | Error::NotObeyed(_)) => select.await,
                paused => paused,
            },
            Order::Resume if pausable => self.pause(action, false).await,
            Order::Resume if firmware == Firmware::ArduPilot => self.rejoin_mission(select).await,
            Order::Hold | Order::Resume => select.await,
            Order::Return | Order::Land => {
                select.await?;
                self.set_camera([0.0; 3]).await;
                Ok(())
            }
        }
    }

    async fn pause(&self, action: &'static str, paused: bool) -> Result<(), Error> {
        let pause = command(action, MavCmd::MAV_CMD_DO_PAUSE_CONTINUE, &[f32::from(!paused)]).until(move |message| {
            matches!(message, MavMessage::MISSION_CURRENT(now)
                if (now.mission_state == MissionState::MISSION_STATE_PAUSED) == paused)
        });
        self.0.session.command(pause.without_reasons()).await.map(drop)
    }

    /// Takes ArduPilot back into AUTO with the speed and camera trigger of its current leg.
    async fn rejoin_mission(&self, select: impl Future<Output = Result<(), Error>>) -> Result<(), Error> {
        const RESTART: &str = "MIS_RESTART";
        let session = &self.0.session;
        let item = session.state.borrow().as_ref().and_then(|state| state.item).unwrap_or(0);
        let [speed, camera] = {
            let checked = self.0.checked.borrow();
            let program = checked.as_ref().ok_or(Error::NotLoaded)?;
            [MavCmd::MAV_CMD_DO_CHANGE_SPEED, MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST]
                .map(|id| program.in_force(id, item))
        };
        let values = session.converse(ReadParameters::new(Instant::now(), Firmware::ArduPilot, &[&[RESTART]])).await?;
        if values.get(RESTART) != Some(&0.0) {
            return Err(Error::Parameters(vec![format!("{RESTART} must be 0, or resuming starts the mission afresh")]));
        }
        select.await?;
        if let Some(speed) = speed {
            session.command(command("restore the speed", MavCmd::MAV_CMD_DO_CHANGE_SPEED, &speed)).await?;
        }
        if let Some(camera) = camera {
            self.set_camera(camera).await;
        }
        Ok(())
    }

    /// A failure here does not undo the order that came before it.
    async fn set_camera(&self, parameters: [f32; 3]) {
        let set = command("set the camera trigger", MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST, &parameters);
        match self.0.session.command(set.without_reasons()).await {
            // An aircraft with no camera refuses.
            Ok(_) | Err(Error::Refused { .. }) => {}
            Err(error) => tracing::warn!(%error, "the camera trigger may be wrong"),
        }
    }
}
