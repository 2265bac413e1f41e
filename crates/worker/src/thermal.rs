//! A thermal camera: the example of a [`Sensor`].

use std::path::PathBuf;
use std::time::Duration;

use artex_flight::State;
use artex_mission::Needs;

use crate::{Detection, Sensor};

/// An older reading belongs to some other place.
const FRESH_FOR: Duration = Duration::from_secs(3);

/// Raises an alert, and takes a photo, where the picture is hotter than the task's `alarm_temp`.
#[derive(Clone, Debug)]
pub struct ThermalCamera {
    /// A file that the camera's own software keeps writing: the hottest spot in view, in degrees Celsius.
    pub reading: PathBuf,
}

impl ThermalCamera {
    /// The capability that tasks with an `alarm_temp` need.
    pub const NAME: &str = "thermal";

    /// The present reading, if there is a fresh one.
    pub fn hottest_c(&self) -> Option<f64> {
        let age = self.reading.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        std::fs::read_to_string(&self.reading).ok()?.trim().parse().ok().filter(|_| age < FRESH_FOR)
    }
}

impl Sensor for ThermalCamera {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn check(&self, needs: &Needs, _: &State) -> Option<Detection> {
        let (limit, hottest) = (needs.alarm_temp?, self.hottest_c()?);
        let message = format!("The thermal camera sees {hottest:.1} °C, above the alarm at {limit} °C.");
        (hottest > limit).then_some(Detection { message, photo: true })
    }
}
