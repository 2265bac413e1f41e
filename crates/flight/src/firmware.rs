//! Which autopilot this is, and its flight modes.

use std::fmt;

use mavlink::dialects::common::{HEARTBEAT_DATA, MavAutopilot, MavModeFlag, MavType};

use crate::Error;
use crate::error::in_words;
use crate::wire::{copter_mode, px4_mode};

/// The autopilots that ARTEX flies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Firmware {
    /// ArduCopter.
    #[default]
    ArduPilot,
    /// PX4.
    Px4,
}

/// What is at the far end of a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Identity {
    /// Whose ways it follows.
    pub firmware: Firmware,
    /// Set only by ARTEX's own simulator. Everything else is live, other simulators included.
    pub simulator_speedup: Option<f64>,
}

/// Who or what is steering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The autopilot is flying its mission.
    Mission,
    /// It is hovering until told otherwise.
    Hold,
    /// It is making its own return.
    Return,
    /// It is landing where it is.
    Land,
    /// It is following a ground station's commands.
    Guided,
    /// Any manual mode, and any mode that ARTEX does not know.
    Pilot,
}

impl Firmware {
    /// The firmware of a heartbeat's sender, if ARTEX can fly that aircraft.
    pub(crate) fn of(heartbeat: &HEARTBEAT_DATA) -> Result<Self, Error> {
        let firmware = match heartbeat.autopilot {
            MavAutopilot::MAV_AUTOPILOT_ARDUPILOTMEGA => Self::ArduPilot,
            MavAutopilot::MAV_AUTOPILOT_PX4 => Self::Px4,
            other => return Err(Error::UnsupportedFirmware(in_words(other, "MAV_AUTOPILOT_"))),
        };
        match heartbeat.mavtype {
            MavType::MAV_TYPE_TRICOPTER
            | MavType::MAV_TYPE_QUADROTOR
            | MavType::MAV_TYPE_HEXAROTOR
            | MavType::MAV_TYPE_OCTOROTOR
            | MavType::MAV_TYPE_DECAROTOR
            | MavType::MAV_TYPE_DODECAROTOR
            | MavType::MAV_TYPE_GENERIC_MULTIROTOR => Ok(firmware),
            other => Err(Error::UnsupportedAirframe(in_words(other, "MAV_TYPE_"))),
        }
    }

    /// The index of the first item that is flown. ArduPilot keeps home at 0.
    pub fn first_item(self) -> u16 {
        match self {
            Self::ArduPilot => 1,
            Self::Px4 => 0,
        }
    }
}

impl fmt::Display for Firmware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ArduPilot => "ArduPilot",
            Self::Px4 => "PX4",
        })
    }
}

impl Mode {
    pub(crate) fn of(heartbeat: &HEARTBEAT_DATA) -> Self {
        match Firmware::of(heartbeat) {
            Ok(Firmware::ArduPilot) => match heartbeat.custom_mode {
                copter_mode::AUTO => Self::Mission,
                copter_mode::BRAKE => Self::Hold,
                copter_mode::RTL | copter_mode::SMART_RTL | copter_mode::AUTO_RTL => Self::Return,
                copter_mode::LAND => Self::Land,
                copter_mode::GUIDED => Self::Guided,
                _ => Self::Pilot,
            },
            Ok(Firmware::Px4) => match heartbeat.custom_mode.to_le_bytes() {
                [.., px4_mode::AUTO, px4_mode::MISSION] => Self::Mission,
                [.., px4_mode::AUTO, px4_mode::HOLD] => Self::Hold,
                [.., px4_mode::AUTO, px4_mode::RETURN] => Self::Return,
                [.., px4_mode::AUTO, px4_mode::LAND | px4_mode::PRECISION_LAND] => Self::Land,
                [.., px4_mode::AUTO | px4_mode::OFFBOARD, _] => Self::Guided,
                _ => Self::Pilot,
            },
            Err(_) => Self::Pilot,
        }
    }
}

/// Whether a heartbeat comes from an autopilot. Some accessories fill in the autopilot field too.
pub(crate) fn is_autopilot(heartbeat: &HEARTBEAT_DATA) -> bool {
    heartbeat.autopilot != MavAutopilot::MAV_AUTOPILOT_INVALID
        && !matches!(
            heartbeat.mavtype,
            MavType::MAV_TYPE_GCS
                | MavType::MAV_TYPE_ANTENNA_TRACKER
                | MavType::MAV_TYPE_ONBOARD_CONTROLLER
                | MavType::MAV_TYPE_GIMBAL
                | MavType::MAV_TYPE_CAMERA
                | MavType::MAV_TYPE_ADSB
        )
}

pub(crate) fn is_armed(heartbeat: &HEARTBEAT_DATA) -> bool {
    heartbeat.base_mode.contains(MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED)
}
