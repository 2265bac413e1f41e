//! What can go wrong with an aircraft, in an operator's words.

use std::fmt::Debug;

use crate::Firmware;

/// Why a call on a [`Vehicle`](crate::Vehicle) failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// No autopilot's heartbeat has arrived.
    #[error("no autopilot was heard on the link; check the power, the cable or radio, and the baud rate")]
    NoAutopilot,
    /// The link is gone for good.
    #[error("the link to the aircraft is closed")]
    LinkClosed,
    /// Every attempt met silence. The autopilot may still have acted.
    #[error("the autopilot did not answer the request to {0}")]
    NoAnswer(&'static str),
    /// The autopilot acknowledged a command, but its state did not change to match.
    #[error("the autopilot accepted the request to {0}, but did not carry it out")]
    NotObeyed(&'static str),
    /// The autopilot said no.
    #[error("the autopilot refused to {action}: {reason}")]
    Refused {
        /// What was asked.
        action: &'static str,
        /// The autopilot's own words, or else its result code.
        reason: String,
    },
    /// The firmware is neither ArduPilot nor PX4.
    #[error("ARTEX flies ArduPilot and PX4, but this autopilot is \"{0}\"")]
    UnsupportedFirmware(String),
    /// The airframe is not a multirotor.
    #[error("ARTEX flies multirotors, but this airframe is \"{0}\"")]
    UnsupportedAirframe(String),
    /// The program was made for the other firmware.
    #[error("the mission was prepared for {prepared}, but the aircraft runs {running}")]
    WrongFirmware {
        /// The program's firmware.
        prepared: Firmware,
        /// The aircraft's.
        running: Firmware,
    },
    /// The flight cannot be written as a mission.
    #[error("the flight cannot be flown: {0}")]
    InvalidFlight(&'static str),
    /// Loading and launching need a disarmed aircraft.
    #[error("the aircraft is armed; land and disarm it first")]
    Armed,
    /// Resuming or replacing a mission must never be a way to take off.
    #[error("the aircraft is on the ground")]
    NotFlying,
    /// The aircraft left its hover while its mission was being replaced.
    #[error("a pilot or a failsafe has taken over")]
    Interrupted,
    /// The way to the start of a program in the air has not been checked.
    #[error("the new path starts {0:.0} m from the aircraft")]
    TooFar(f64),
    /// The parameter is not one that a check proposes, or has changed since.
    #[error("the change to {0} no longer applies; run the checks again")]
    OutdatedChange(String),
    /// Another order was given before this one was confirmed.
    #[error("a newer order took its place")]
    Superseded,
    /// A hold, return or landing was ordered during the launch.
    #[error("an order stopped the take-off")]
    LaunchStopped,
    /// No mission has been read back and found right since the last upload began.
    #[error("the aircraft holds no checked mission")]
    NotLoaded,
    /// What was read back is not what was sent.
    #[error("what was read back from the aircraft is not what was sent: {0}")]
    Mismatch(String),
    /// Each entry names a parameter and the value that it needs.
    #[error("change these autopilot parameters before flying: {}", .0.join("; "))]
    Parameters(Vec<String>),
}

/// A MAVLink constant as words: `MAV_TYPE_FIXED_WING` without `MAV_TYPE_` is "fixed wing".
pub(crate) fn in_words(constant: impl Debug, prefix: &str) -> String {
    format!("{constant:?}").trim_start_matches(prefix).replace('_', " ").to_lowercase()
}
