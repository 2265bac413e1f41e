//! Sensors that a worker reads in flight.

use std::sync::Arc;

use artex_flight::State;
use artex_mission::Needs;

/// On the autopilot's clock. A reading that wavers about its limit is one detection, not many.
const QUIET_S: f64 = 5.0;

/// Something on the aircraft that watches while it flies. [`crate::ThermalCamera`] is a whole example.
///
/// ```
/// use artex_worker::{Detection, Sensor};
///
/// struct SpeedTrap;
///
/// impl Sensor for SpeedTrap {
///     fn name(&self) -> &str {
///         "speed_trap"
///     }
///
///     fn check(&self, _: &artex_mission::Needs, aircraft: &artex_flight::State) -> Option<Detection> {
///         (aircraft.speed_m_s > 15.0).then(|| Detection { message: "Too fast.".into(), photo: false })
///     }
/// }
/// ```
pub trait Sensor: Send + Sync {
    /// The capability that it gives its worker, and the kind of its alerts. Lower case.
    fn name(&self) -> &str;

    /// What it detects now for a task with these needs. It is called at each position report in the
    /// air, so it must not wait. An unbroken run of detections raises one alert.
    fn check(&self, needs: &Needs, aircraft: &State) -> Option<Detection>;
}

/// What a [`Sensor`] has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detection {
    /// The alert's text.
    pub message: String,
    /// Whether to trigger the aircraft's camera.
    pub photo: bool,
}

/// The sensors over one flight, each with when it last detected something.
pub(crate) struct Watch<'a>(Vec<(&'a dyn Sensor, Option<f64>)>);

impl<'a> Watch<'a> {
    pub(crate) fn new(sensors: &'a [Arc<dyn Sensor>]) -> Self {
        Self(sensors.iter().map(|sensor| (&**sensor, None)).collect())
    }

    /// The detections that begin with this report, by sensor.
    pub(crate) fn news(&mut self, needs: &Needs, aircraft: &State) -> Vec<(&'a str, Detection)> {
        let in_the_air = self.0.iter_mut().filter(|_| !aircraft.on_ground);
        let news = in_the_air.filter_map(|&mut (sensor, ref mut last_s)| {
            let detection = sensor.check(needs, aircraft)?;
            let is_new = last_s.replace(aircraft.boot_s).is_none_or(|last| (aircraft.boot_s - last).abs() > QUIET_S);
            is_new.then_some((sensor.name(), detection))
        });
        news.collect()
    }
}
