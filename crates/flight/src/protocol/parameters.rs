//! Reads and writes the autopilot's parameters by name.

use std::collections::HashMap;
use std::time::Instant;

use mavlink::dialects::common::{MavMessage, MavParamType, PARAM_REQUEST_READ_DATA, PARAM_SET_DATA};

use super::{Exchange, Outcome, REPLY, Timer};
use crate::{Error, Firmware};

/// All the names that one parameter has had.
pub type Names = &'static [&'static str];
pub type Values = HashMap<&'static str, f64>;

/// Autopilots meet a name that they do not know with silence, so any one name settles a parameter,
/// and one never heard is left out.
pub struct ReadParameters {
    firmware: Firmware,
    wanted: Vec<Names>,
    values: Values,
    timer: Timer,
}

impl ReadParameters {
    pub fn new(now: Instant, firmware: Firmware, wanted: &[Names]) -> Self {
        Self { firmware, wanted: wanted.to_vec(), values: Values::new(), timer: Timer::start(now) }
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.wanted.iter().copied().flatten().copied()
    }
}

impl Exchange for ReadParameters {
    type Output = Values;

    fn timer(&self) -> &Timer {
        &self.timer
    }

    fn handle_message(&mut self, _: Instant, message: &MavMessage) -> Outcome<Values> {
        let MavMessage::PARAM_VALUE(parameter) = message else { return None };
        let name = self.names().find(|&name| parameter.param_id.to_str() == Ok(name))?;
        let value = match (self.firmware, parameter.param_type) {
            // PX4 puts an integer's bytes in the float field, where ArduPilot converts its value.
            (Firmware::Px4, MavParamType::MAV_PARAM_TYPE_INT32) => parameter.param_value.to_bits().cast_signed().into(),
            _ => parameter.param_value.into(),
        };
        self.values.insert(name, value);
        self.wanted.retain(|names| !names.contains(&name));
        self.wanted.is_empty().then(|| Ok(std::mem::take(&mut self.values)))
    }

    fn transmit(&mut self, now: Instant) -> Vec<MavMessage> {
        self.timer.send_at = now + REPLY;
        let request =
            |name: &str| PARAM_REQUEST_READ_DATA { param_index: -1, param_id: name.into(), ..Default::default() };
        self.names().map(request).map(MavMessage::PARAM_REQUEST_READ).collect()
    }

    fn give_up(&mut self) -> Result<Values, Error> {
        if self.values.is_empty() {
            return Err(Error::NoAnswer("send its parameters"));
        }
        Ok(std::mem::take(&mut self.values))
    }
}

/// Sets a parameter, and ends when the new value is echoed.
pub struct SetParameter {
    request: PARAM_SET_DATA,
    kept: bool,
    timer: Timer,
}

impl SetParameter {
    /// `bytewise` is for PX4's integers.
    pub fn new(now: Instant, name: &str, value: f64, bytewise: bool) -> Self {
        let (param_value, param_type) = match bytewise {
            true => (f32::from_bits((value as i32).cast_unsigned()), MavParamType::MAV_PARAM_TYPE_INT32),
            false => (value as f32, MavParamType::MAV_PARAM_TYPE_REAL32),
        };
        let request = PARAM_SET_DATA { param_id: name.into(), param_value, param_type, ..Default::default() };
        Self { request, kept: false, timer: Timer::start(now) }
    }
}

impl Exchange for SetParameter {
    type Output = ();

    fn timer(&self) -> &Timer {
        &self.timer
    }

    fn handle_message(&mut self, _: Instant, message: &MavMessage) -> Outcome<()> {
        match message {
            // The old value may be a late answer to a read, so it is not yet a refusal.
            MavMessage::PARAM_VALUE(echo) if echo.param_id.to_str() == self.request.param_id.to_str() => {
                self.kept = true;
                (echo.param_value.to_bits() == self.request.param_value.to_bits()).then_some(Ok(()))
            }
            _ => None,
        }
    }

    fn transmit(&mut self, now: Instant) -> Vec<MavMessage> {
        self.timer.send_at = now + REPLY;
        vec![MavMessage::PARAM_SET(self.request.clone())]
    }

    fn give_up(&mut self) -> Result<(), Error> {
        let action = "set a parameter";
        Err(if self.kept {
            Error::Refused { action, reason: "it kept another value".into() }
        } else {
            Error::NoAnswer(action)
        })
    }
}
