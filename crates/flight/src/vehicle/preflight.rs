//! Runs the pre-flight checks, and changes parameters with consent.

use std::time::{Duration, Instant};

use artex_mission::Equipment;
use mavlink::MessageData;
use mavlink::dialects::common::{MavCmd, MavMessage, MavSysStatusSensor, SYS_STATUS_DATA};

use super::{Vehicle, command};
use crate::checks::parameters::{self, Demands};
use crate::program::item;
use crate::protocol::{FENCE, Names, RALLY, ReadParameters, SetParameter, Values};
use crate::{Check, CheckName, Error, Fence, Firmware, Identity, ParameterChange, Program, Verdict};

/// Both autopilots run their own checks about once a second.
const PRE_ARM_CYCLE: Duration = Duration::from_millis(1200);

impl Vehicle {
    /// Checks a disarmed aircraft for a program and a fence that have been loaded. It may take off
    /// unless a check has [`Verdict::Fail`]. An error means that the checks could not be made.
    ///
    /// This selects the mode in which a launch begins, since the autopilot's own checks depend on it.
    pub async fn preflight(&self, program: &Program, fence: &Fence) -> Result<Vec<Check>, Error> {
        let firmware = match self.disarmed_firmware().await {
            Err(error @ (Error::UnsupportedAirframe(_) | Error::UnsupportedFirmware(_))) => {
                return Ok(vec![Check::new(CheckName::Airframe, Verdict::Fail, error)]);
            }
            firmware => firmware?,
        };
        program.check_for(firmware)?;
        let demands = demands(program, fence);
        let mut findings =
            vec![Check::new(CheckName::Airframe, Verdict::Pass, format!("a multirotor with {firmware}"))];
        findings.extend(self.judge_failsafes(program.return_height_m).await?);
        findings.extend(self.judge_lists(fence).await?);
        let values = self.read(firmware, &parameters::for_flight(firmware, &demands)).await?;
        findings.extend(parameters::judge_flight(firmware, &values, &demands));
        findings.push(match self.holds(program).await? {
            true => Check::new(CheckName::Mission, Verdict::Pass, "every item reads back equal"),
            false => Check::new(CheckName::Mission, Verdict::Fail, "the aircraft holds another mission"),
        });
        let position = match self.latest().is_some_and(|state| state.has_fix) {
            true => Check::new(CheckName::Position, Verdict::Pass, "it navigates by a 3D fix"),
            false => Check::new(CheckName::Position, Verdict::Fail, "it has no position fix yet"),
        };
        findings.extend([position, self.judge_pre_arm(firmware).await?]);
        Ok(Check::merge(findings))
    }

    /// The failsafe and return-height part of [`Self::preflight`], with any fault as an error.
    pub async fn check_failsafes(&self, return_height_m: f64) -> Result<(), Error> {
        unless_failed(self.judge_failsafes(return_height_m).await?)
    }

    /// The parameter checks of [`Self::preflight`], for a flying aircraft that is to go on to another flight.
    /// The program is that whole flight's, from its pad, and the fence is the one held.
    pub async fn check_onward(&self, program: &Program, fence: &Fence) -> Result<(), Error> {
        let (firmware, demands) = (program.firmware, demands(program, fence));
        self.check_failsafes(program.return_height_m).await?;
        let values = self.read(firmware, &parameters::for_flight(firmware, &demands)).await?;
        unless_failed(parameters::judge_flight(firmware, &values, &demands))
    }

    /// Makes a change that a check proposed. Call this only with the operator's consent. It is refused
    /// if the aircraft is armed, or if the parameter is no longer what the operator was shown.
    pub async fn apply(&self, change: &ParameterChange) -> Result<(), Error> {
        let (firmware, name) = (self.disarmed_firmware().await?, change.parameter.as_str());
        let names = parameters::known(firmware, name).filter(|_| change.to.is_finite());
        let outdated = || Error::OutdatedChange(name.into());
        let values = self.read(firmware, &[names.ok_or_else(outdated)?]).await?;
        if !values.get(name).is_some_and(|&now| [change.from as f32, change.to as f32].contains(&(now as f32))) {
            return Err(outdated());
        }
        self.write(name, change.to).await
    }

    /// Only ARTEX's simulator has its return height set to suit.
    async fn judge_failsafes(&self, return_height_m: f64) -> Result<Vec<Check>, Error> {
        if !return_height_m.is_finite() {
            return Err(Error::InvalidFlight("its return height is not a number"));
        }
        let Identity { firmware, simulator_speedup } = self.identify().await?;
        if simulator_speedup.is_some() {
            let (name, units_per_m) = parameters::return_height(firmware, &Values::new());
            self.write(name, (return_height_m * units_per_m).ceil().max(0.0)).await?;
        }
        let mut values = self.read(firmware, parameters::for_failsafes(firmware)).await?;
        if parameters::needs_exceptions(&values) {
            values.extend(self.read(firmware, &[parameters::LINK_LOSS_EXCEPTIONS]).await.unwrap_or_default());
        }
        Ok(parameters::judge_failsafes(firmware, &values, return_height_m))
    }

    async fn judge_lists(&self, fence: &Fence) -> Result<[Check; 2], Error> {
        let _turn = self.0.mission_turn.lock().await;
        let held = async |kind| match self.download(kind).await {
            // Firmware can be built without either list.
            Err(Error::Refused { .. }) => Ok(Vec::new()),
            held => held,
        };
        let sent = fence.items()?;
        let (verdict, reason) = match (sent.is_empty(), item::compare(&sent, &held(FENCE).await?, 0).is_ok()) {
            (false, true) => (Verdict::Pass, "the fence reads back equal"),
            (false, false) => (Verdict::Fail, "the aircraft does not hold this flight's fence"),
            (true, true) => (Verdict::Pass, "the flight has no fence"),
            (true, false) => (Verdict::Warn, "the aircraft holds a fence that this flight was not checked against"),
        };
        let rally = match held(RALLY).await?.is_empty() {
            true => Check::new(CheckName::RallyPoints, Verdict::Pass, "its own return goes home"),
            false => {
                Check::new(CheckName::RallyPoints, Verdict::Warn, "its own return may go unchecked to a rally point")
            }
        };
        Ok([Check::new(CheckName::Fence, verdict, reason), rally])
    }

    async fn judge_pre_arm(&self, firmware: Firmware) -> Result<Check, Error> {
        let notices = || self.0.session.telemetry.borrow().extras.notices.clone();
        let seen = notices().last().map_or(0, |notice| notice.number);
        let complaints = || {
            let mut texts: Vec<_> = notices().iter().filter(|it| it.number > seen).map(|it| it.text.clone()).collect();
            texts.retain(|text| text.starts_with("PreArm") || text.starts_with("Preflight Fail"));
            texts.sort();
            texts.dedup();
            texts.join("; ")
        };
        // Older firmware does not know the second, and either may be refused for the very reason that is sought.
        self.disarmed_firmware().await?;
        let _ = self.select_launch_mode(firmware).await;
        let _ =
            self.0.session.command(command("run its checks", MavCmd::MAV_CMD_RUN_PREARM_CHECKS, &[]).briefly()).await;
        let mut passes = self.passes_own_checks().await?;
        if passes == Some(false) || !complaints().is_empty() {
            tokio::time::sleep(PRE_ARM_CYCLE).await;
            passes = self.passes_own_checks().await?;
        }
        let (verdict, otherwise) = match passes {
            Some(true) if complaints().is_empty() => (Verdict::Pass, "the autopilot is ready to arm"),
            Some(false) => (Verdict::Fail, "the autopilot is not ready to arm"),
            _ => (Verdict::Warn, "the autopilot's own checks are switched off, or it does not report them"),
        };
        let reason = Some(complaints()).filter(|texts| !texts.is_empty()).unwrap_or(otherwise.into());
        Ok(Check::new(CheckName::PreArm, verdict, reason))
    }

    async fn passes_own_checks(&self) -> Result<Option<bool>, Error> {
        const PRE_ARM: MavSysStatusSensor = MavSysStatusSensor::MAV_SYS_STATUS_PREARM_CHECK;
        let ask = command("report its status", MavCmd::MAV_CMD_REQUEST_MESSAGE, &[SYS_STATUS_DATA::ID as f32]);
        let answer = self.0.session.command(ask.until(|message| matches!(message, MavMessage::SYS_STATUS(_)))).await?;
        let MavMessage::SYS_STATUS(status) = answer else { return Ok(None) };
        let healthy = status.onboard_control_sensors_health.contains(PRE_ARM);
        // PX4 gives only the health of this pseudo-sensor.
        let reported =
            self.firmware().await? == Firmware::Px4 || status.onboard_control_sensors_enabled.contains(PRE_ARM);
        Ok(reported.then_some(healthy))
    }

    pub(super) async fn read(&self, firmware: Firmware, wanted: &[Names]) -> Result<Values, Error> {
        self.0.session.converse(ReadParameters::new(Instant::now(), firmware, wanted)).await
    }

    async fn write(&self, name: &str, value: f64) -> Result<(), Error> {
        self.0.session.converse(SetParameter::new(Instant::now(), name, value, parameters::is_integer(name))).await
    }
}

fn unless_failed(checks: Vec<Check>) -> Result<(), Error> {
    let faults = checks.into_iter().filter(|check| check.verdict == Verdict::Fail);
    let reasons: Vec<_> = faults.map(|fault| fault.reason).collect();
    if reasons.is_empty() { Ok(()) } else { Err(Error::Parameters(reasons)) }
}

fn demands(program: &Program, fence: &Fence) -> Demands {
    let home = program.path().next().unwrap_or_default().0;
    let shoots = [item::camera(None).command, item::photo().command, MavCmd::MAV_CMD_VIDEO_START_CAPTURE];
    Demands {
        reach_m: program.path().map(|(at, _)| at.distance_m(home)).fold(0.0, f64::max),
        highest_m: program.path().map(|(_, up_m)| up_m).fold(program.return_height_m, f64::max),
        fenced: *fence != Fence::default(),
        camera: shoots.into_iter().any(|command| program.has(command)),
        sprayer: matches!(program.equipment, Equipment::Sprayer { .. }),
        gimbal: program.has(MavCmd::MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW),
        rates_m_s: program.rates_m_s,
    }
}
