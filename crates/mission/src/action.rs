//! What an aircraft does at a point, beside flying on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Height, LatLon};

/// One thing done on reaching a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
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

/// What earlier actions have left in force.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    /// The last `Face` or `LookAt`, unless a `LookAhead` has ended it.
    pub nose: Option<Action>,
    /// The last `Gimbal`, unless a `LookAt` has taken the camera over.
    pub gimbal: Option<Action>,
    /// Whether video is running.
    pub is_recording: bool,
}

impl Stance {
    /// The stance after some more actions.
    pub fn after(mut self, actions: impl IntoIterator<Item = Action>) -> Self {
        for action in actions {
            match action {
                Action::Face { .. } => self.nose = Some(action),
                Action::LookAt { .. } => (self.nose, self.gimbal) = (Some(action), None),
                Action::LookAhead => self.nose = None,
                Action::Gimbal { .. } => self.gimbal = Some(action),
                Action::StartVideo | Action::StopVideo => self.is_recording = action == Action::StartVideo,
                Action::Hold { .. } | Action::Photo => {}
            }
        }
        self
    }

    /// The actions that lead from this stance to another. A gimbal that is not asked for stays as it is.
    pub fn change_to(self, wanted: Self) -> Vec<Action> {
        let nose = (self.nose != wanted.nose).then(|| wanted.nose.unwrap_or(Action::LookAhead));
        let gimbal = wanted.gimbal.filter(|_| self.after(nose).gimbal != wanted.gimbal);
        let video = if wanted.is_recording { Action::StartVideo } else { Action::StopVideo };
        [nose, gimbal, (self.is_recording != wanted.is_recording).then_some(video)].into_iter().flatten().collect()
    }
}
