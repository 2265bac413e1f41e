//! What surrounds a simulated aircraft, what can go wrong with it, and what it truly did.

use std::fmt;
use std::sync::Arc;

use artex_flight::Firmware;
use artex_mission::{Terrain, TrackPoint, Wind};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The most points kept of a track or of the photos: over a day of flying.
const MOST_POINTS: usize = 200_000;

/// A simulated aircraft's make and surroundings. The default is a fully equipped ArduCopter on a calm plain.
#[derive(Clone)]
pub struct Setup {
    /// Whose ways it follows.
    pub firmware: Firmware,
    /// Its MAVLink system id.
    pub system: u8,
    /// Whether it carries a camera on a gimbal.
    pub camera: bool,
    /// Whether it carries a sprayer.
    pub sprayer: bool,
    /// The same at every place and height.
    pub wind: Wind,
    /// The ground, which should pass through the aircraft's home. Where it is unknown, nothing can be hit.
    pub terrain: Option<Arc<dyn Terrain>>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            firmware: Firmware::ArduPilot,
            system: 1,
            camera: true,
            sprayer: true,
            wind: Wind::default(),
            terrain: None,
        }
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").field("firmware", &self.firmware).field("system", &self.system).finish_non_exhaustive()
    }
}

/// Something that goes wrong with a simulated aircraft.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Fault {
    /// It loses its fix, lands where it is, and will not arm.
    GpsLoss,
    /// Its battery loses some charge at once. Only a swap mends that.
    BatterySag {
        /// How much, of a full battery.
        percent: f64,
    },
    /// Nothing crosses its link in either direction.
    RadioLoss,
    /// It warns of its compass, flies on, and will not arm.
    CompassFailure,
    /// Its camera takes no photos.
    CameraFailure,
    /// It passes its own checks, and refuses to arm all the same.
    RefusedArming,
    /// A pilot switches to a manual mode and hovers, until something selects another mode.
    PilotTakesOver,
}

/// What an aircraft has really done, whatever it reported. Times are simulated seconds since boot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Truth {
    /// Where it has flown: a point each second, at each corner, and wherever its equipment was switched.
    pub track: Vec<TrackPoint>,
    /// Where it has taken photos.
    pub photos: Vec<TrackPoint>,
    /// Ground distance flown with the sprayer on.
    pub sprayed_m: f64,
    /// Time with the video running.
    pub filmed_s: f64,
    /// The gimbal's pitch and yaw, if it has been turned.
    pub gimbal_deg: Option<[f64; 2]>,
    /// How often it has crossed its fence.
    pub fence_breaches: u32,
    /// Where it hit the ground or ran out of charge. It does not fly again.
    pub crash: Option<TrackPoint>,
}

pub(crate) fn keep(points: &mut Vec<TrackPoint>, point: TrackPoint) {
    if points.len() >= MOST_POINTS {
        points.drain(..MOST_POINTS / 2);
    }
    points.push(point);
}
