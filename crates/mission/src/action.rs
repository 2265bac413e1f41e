//! What an aircraft does at a point, beside flying on.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Height, LatLon};

/// One thing done on reaching a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    /// Hovers.
    Hold {
        /// For how long.
        seconds: f64,
    },
    /// Turns the nose, and keeps it so until the next `Face`, `LookAt` or `LookAhead`.
    Face {
        /// Clockwise from north.
        heading_deg: f64,
    },
    /// Keeps nose and camera on a place until the next `Face`, `LookAt` or `LookAhead`.
    LookAt {
        /// The place.
        at: LatLon,
        /// Its height; in a task or a flight, always above sea level.
        height: Height,
    },
    /// Faces along the path again.
    LookAhead,
    /// Turns the camera.
    Gimbal {
        /// Up from level: -90 is straight down.
        pitch_deg: f64,
        /// Clockwise from the nose.
        yaw_deg: f64,
    },
    /// Takes one photo.
    Photo,
    /// Starts recording.
    StartVideo,
    /// Stops recording.
    StopVideo,
}

/// How one vertex of a route is flown, where that differs from the mission's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Waypoint {
    /// Ground speed on the leg that starts here.
    pub speed_m_s: Option<f64>,
    /// Done here, in order.
    pub actions: Vec<Action>,
}

/// An action at one point of a task's route or of a flight. A list of cues is in the order that they are done.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    /// The point's index.
    pub point: usize,
    /// What is done on reaching it.
    pub action: Action,
}
