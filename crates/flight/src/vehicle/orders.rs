//! Hold, resume, return and land, as each autopilot wants them.

use mavlink::dialects::common::{MavCmd, MavMessage, MissionState};

use super::{Vehicle, command};
use crate::telemetry::is_flying_mission;
use crate::wire::{copter_mode, px4_mode};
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

impl Order {
    fn mode(self) -> Mode {
        match self {
            Self::Hold => Mode::Hold,
            Self::Resume => Mode::Mission,
            Self::Return => Mode::Return,
            Self::Land => Mode::Land,
        }
    }
}

impl Vehicle {
    /// Gives an order, and returns once the autopilot shows that it is following it. A newer
    /// order ends an older one that is still being sent, so the last word always stands.
    pub async fn order(&self, order: Order) -> Result<(), Error> {
        self.as_order(order != Order::Resume, self.carry_out(order)).await
    }

    /// Ends any older order, and a launch if it `stops` one, and is itself ended by any newer order.
    pub(super) async fn as_order<T>(
        &self,
        stops: bool,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        if stops {
            self.0.stops.send_replace(());
        }
        self.0.orders.send_replace(());
        let mut newer = self.0.orders.subscribe();
        tokio::select! {
            biased;
            _ = newer.changed() => Err(Error::Superseded),
            result = work => result,
        }
    }

    async fn carry_out(&self, order: Order) -> Result<(), Error> {
        let firmware = self.firmware().await?;
        // ArduPilot forgets the mission's settings when it leaves AUTO, so there it is paused instead.
        let pausable = firmware == Firmware::ArduPilot && is_flying_mission(&self.0.session.heartbeat().await?);
        match order {
            Order::Resume => return self.resume(firmware, pausable).await,
            Order::Hold if pausable => match self.pause("hold", true).await {
                // It will not pause a take-off or a landing.
                Err(Error::Refused { .. } | Error::NotObeyed(_)) => self.enter(firmware, order).await?,
                paused => paused?,
            },
            _ => self.enter(firmware, order).await?,
        }
        self.stop_work(firmware, order.mode()).await
    }

    /// Selects the flight mode that carries out an order.
    pub(super) async fn enter(&self, firmware: Firmware, order: Order) -> Result<(), Error> {
        let (action, copter, px4) = match order {
            Order::Hold => ("hold", copter_mode::BRAKE, px4_mode::HOLD),
            Order::Resume => ("resume", copter_mode::AUTO, px4_mode::MISSION),
            Order::Return => ("return", copter_mode::RTL, px4_mode::RETURN),
            Order::Land => ("land", copter_mode::LAND, px4_mode::LAND),
        };
        let numbers = match firmware {
            Firmware::ArduPilot => [copter as f32, 0.0],
            Firmware::Px4 => [px4_mode::AUTO.into(), px4.into()],
        };
        self.select(action, numbers, order.mode()).await
    }

    async fn resume(&self, firmware: Firmware, paused: bool) -> Result<(), Error> {
        const RESTART: &str = "MIS_RESTART";
        let state = self.latest().filter(|state| !state.on_ground).ok_or(Error::NotFlying)?;
        let settings = self.0.checked.borrow().as_ref().map(|program| program.in_force(state.item.unwrap_or(0)));
        let settings = settings.ok_or(Error::NotLoaded)?;
        if paused {
            self.pause("resume", false).await?;
        } else if firmware == Firmware::ArduPilot
            && self.read(firmware, &[&[RESTART]]).await?.get(RESTART) != Some(&0.0)
        {
            return Err(Error::Parameters(vec![format!("{RESTART} must be 0, or resuming starts the mission afresh")]));
        } else {
            self.enter(firmware, Order::Resume).await?;
        }
        self.restore(firmware, &settings, state.mode, paused).await
    }

    async fn pause(&self, action: &'static str, paused: bool) -> Result<(), Error> {
        let pause = command(action, MavCmd::MAV_CMD_DO_PAUSE_CONTINUE, &[f32::from(!paused)]).until(move |message| {
            matches!(message, MavMessage::MISSION_CURRENT(now)
                if (now.mission_state == MissionState::MISSION_STATE_PAUSED) == paused)
        });
        self.0.session.command(pause.without_reasons()).await.map(drop)
    }
}
