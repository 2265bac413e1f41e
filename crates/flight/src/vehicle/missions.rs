//! Puts missions, fences and rally points on the aircraft, and proves that they are there.

use std::time::{Duration, Instant};

use mavlink::dialects::common::{MavCmd, MavMessage, MavMissionType, MissionState};

use super::{Order, Vehicle, command};
use crate::program::item::{self, Item};
use crate::program::rally_items;
use crate::protocol::{Download, FENCE, MISSION, RALLY, Upload};
use crate::telemetry::Telemetry;
use crate::{Error, Fence, Firmware, Mode, Program, RallyPoint, State};

/// Slower than this, an aircraft counts as hovering.
const HOVER_M_S: f64 = 0.5;
const STOPS_WITHIN: Duration = Duration::from_secs(20);
/// The longest unchecked way from the aircraft to the start of a program.
const START_WITHIN_M: f64 = 10.0;

impl Vehicle {
    /// Puts a program on a disarmed aircraft, reads it back, and sets it to start from its beginning.
    pub async fn load(&self, program: &Program) -> Result<(), Error> {
        let _turn = self.0.mission_turn.lock().await;
        program.check_for(self.disarmed_firmware().await?)?;
        if !program.takes_off {
            return Err(Error::InvalidFlight("it does not begin with a take-off"));
        }
        self.store(program).await
    }

    /// Whether the autopilot holds this program. It changes nothing, so it is safe in flight.
    pub async fn holds(&self, program: &Program) -> Result<bool, Error> {
        let _turn = self.0.mission_turn.lock().await;
        program.check_for(self.firmware().await?)?;
        let held = self.download(MISSION).await?;
        let holds = program.compare(&held).is_ok();
        if holds {
            self.confirm(program);
        } else {
            self.0.checked.send_modify(|checked| *checked = checked.take().filter(|old| old.compare(&held).is_ok()));
        }
        Ok(holds)
    }

    /// Stops a flying aircraft outside its mission, and returns its state once it hovers. A new
    /// flight can be planned from there for [`Self::replace`], or [`Order::Resume`] takes up the old one.
    pub async fn halt(&self) -> Result<State, Error> {
        self.as_order(true, self.come_to_rest()).await
    }

    /// Has a flying aircraft fly a [`Program::in_air`] instead of its mission: halts it, uploads the
    /// program, reads it back, sets the index and resumes.
    ///
    /// Any order ends this with [`Error::Superseded`], and a pilot or a failsafe with [`Error::Interrupted`].
    /// After a failure the aircraft hovers, and may hold half a mission, so order a return.
    pub async fn replace(&self, program: &Program) -> Result<(), Error> {
        program.check_for(self.firmware().await?)?;
        let start = program.path().next().filter(|_| !program.takes_off);
        let (start, up_m) = start.ok_or(Error::InvalidFlight("it begins with a take-off"))?;
        let replace = async {
            let hover = self.come_to_rest().await?;
            let away_m = hover.position.distance_m(start).hypot(hover.above_home_m - up_m);
            if away_m > START_WITHIN_M {
                return Err(Error::TooFar(away_m));
            }
            // The new program may not mention the old one's camera.
            self.stop_work(program.firmware, Mode::Return).await?;
            let _turn = self.0.mission_turn.lock().await;
            let mut states = self.state();
            tokio::select! {
                biased;
                () = async { drop(states.wait_for(|state| !is_holding(state)).await) } => return Err(Error::Interrupted),
                stored = self.store(program) => stored?,
            }
            self.enter(program.firmware, Order::Resume).await
        };
        self.as_order(true, replace).await
    }

    /// Replaces a disarmed aircraft's fence and reads it back; an empty one clears it. Load the fence
    /// before the program, since PX4 judges a mission by the fence that it holds.
    pub async fn load_fence(&self, fence: &Fence) -> Result<(), Error> {
        self.load_list(FENCE, &fence.items()?).await
    }

    /// Replaces a disarmed aircraft's rally points and reads them back.
    pub async fn load_rally_points(&self, points: &[RallyPoint]) -> Result<(), Error> {
        self.load_list(RALLY, &rally_items(points)?).await
    }

    async fn load_list(&self, kind: MavMissionType, items: &[Item]) -> Result<(), Error> {
        let _turn = self.0.mission_turn.lock().await;
        self.disarmed_firmware().await?;
        self.0.session.converse(Upload::new(Instant::now(), kind, items)).await?;
        item::compare(items, &self.download(kind).await?, 0)
    }

    pub(super) async fn download(&self, kind: MavMissionType) -> Result<Vec<Item>, Error> {
        self.0.session.converse(Download::new(Instant::now(), kind)).await
    }

    async fn store(&self, program: &Program) -> Result<(), Error> {
        // From here the autopilot may hold a mixture of two missions.
        self.0.checked.send_replace(None);
        self.0.session.telemetry.send_modify(Telemetry::forget_ending);
        self.0.session.converse(Upload::new(Instant::now(), MISSION, &program.items)).await?;
        program.compare(&self.download(MISSION).await?)?;
        self.rewind(program.firmware).await?;
        self.confirm(program);
        Ok(())
    }

    fn confirm(&self, program: &Program) {
        self.0.equipment.send_replace(Some(program.equipment));
        self.0.checked.send_replace(Some(program.clone()));
    }

    /// A pause would not do: ArduPilot makes for each new item as it arrives.
    async fn come_to_rest(&self) -> Result<State, Error> {
        let firmware = self.firmware().await?;
        match self.latest() {
            Some(state) if state.armed && state.mode == Mode::Pilot => return Err(Error::Interrupted),
            Some(state) if !state.on_ground => self.enter(firmware, Order::Hold).await?,
            _ => return Err(Error::NotFlying),
        }
        self.stop_work(firmware, Mode::Hold).await?;
        let mut states = self.state();
        let is_still = |state: &Option<State>| state.as_ref().is_some_and(|state| state.speed_m_s < HOVER_M_S);
        let rest = tokio::time::timeout(STOPS_WITHIN, states.wait_for(|state| is_still(state) || !is_holding(state)));
        let state = rest.await.map_err(|_| Error::NotObeyed("hold"))?.map_err(|_| Error::LinkClosed)?.clone();
        state.filter(|state| state.mode == Mode::Hold).ok_or(Error::Interrupted)
    }

    /// Both autopilots keep the last flight's index, and would skip the take-off.
    pub(super) async fn rewind(&self, firmware: Firmware) -> Result<(), Error> {
        const ACTION: &str = "start from the mission's beginning";
        // PX4 judges a mission some time after storing it, and until then reports on the one before.
        const STALE: [MissionState; 2] = [MissionState::MISSION_STATE_COMPLETE, MissionState::MISSION_STATE_NO_MISSION];
        let first = firmware.first_item();
        let mut rewind =
            command(ACTION, MavCmd::MAV_CMD_DO_SET_MISSION_CURRENT, &[first.into()]).until(move |message| {
                matches!(message, MavMessage::MISSION_CURRENT(now)
                if now.seq == first && !STALE.contains(&now.mission_state))
            });
        if firmware == Firmware::Px4 {
            #[expect(deprecated, reason = "only recent versions of PX4 know the command")]
            let message = MavMessage::MISSION_SET_CURRENT(Default::default());
            rewind = rewind.in_older_form(message);
        }
        match self.0.session.command(rewind).await {
            Err(Error::NoAnswer(_))
                if self.0.session.telemetry.borrow().mission_is(MissionState::MISSION_STATE_NO_MISSION) =>
            {
                let reason = "it finds the mission invalid, for example outside its fence".into();
                Err(Error::Refused { action: ACTION, reason })
            }
            rewound => rewound.map(drop),
        }
    }
}

fn is_holding(state: &Option<State>) -> bool {
    state.as_ref().is_some_and(|state| state.mode == Mode::Hold)
}
