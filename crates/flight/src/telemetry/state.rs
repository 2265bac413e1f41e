//! What is known of an aircraft.

use std::sync::Arc;
use std::time::Instant;

use artex_mission::LatLon;

use crate::Mode;

/// What is known of an aircraft.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// When the last message came from the autopilot.
    pub heard_at: Instant,
    /// The autopilot's clock at the position.
    pub boot_s: f64,
    /// Where it is. Without a fix this means nothing.
    pub position: LatLon,
    /// Height above sea level.
    pub msl_m: f64,
    /// Height above where it was armed.
    pub above_home_m: f64,
    /// Clockwise from north, or 0 when unknown.
    pub heading_deg: f64,
    /// Speed over the ground.
    pub speed_m_s: f64,
    /// Whether it has a 3D fix, and navigates by it.
    pub has_fix: bool,
    /// The charge left, if the autopilot measures it.
    pub battery_percent: Option<f64>,
    /// Whether the motors may turn.
    pub armed: bool,
    /// Whether it has landed. If the autopilot does not say, whether it is disarmed.
    pub on_ground: bool,
    /// Who or what is steering.
    pub mode: Mode,
    /// The current mission item.
    pub item: Option<u16>,
    /// Whether the mission has run to its end.
    pub mission_complete: bool,
    /// Whether a pilot has had the controls since it was last armed.
    pub taken_over: bool,
    /// The autopilot's estimate of the wind, while it gives one. Most multirotors must be set up to.
    pub wind_m_s: Option<f64>,
    /// Where that wind comes from, clockwise from north.
    pub wind_from_deg: Option<f64>,
    /// The height of its home above sea level.
    pub home_msl_m: Option<f64>,
    /// Photos reported since the link was opened.
    pub photos: u32,
    /// Room on the card of a MAVLink camera.
    pub free_storage_mib: Option<f64>,
    /// The autopilot's latest status texts, oldest first.
    pub notices: Arc<Vec<Notice>>,
}

/// A status text from the autopilot.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// Counts them from 1, so that a reader can tell which are new.
    pub number: u64,
    /// Whether it is a warning or worse.
    pub is_warning: bool,
    /// The autopilot's own words.
    pub text: String,
}

impl Default for State {
    /// An aircraft that has just been heard, and of which nothing else is known.
    fn default() -> Self {
        Self {
            heard_at: Instant::now(),
            boot_s: 0.0,
            position: LatLon::default(),
            msl_m: 0.0,
            above_home_m: 0.0,
            heading_deg: 0.0,
            speed_m_s: 0.0,
            has_fix: false,
            battery_percent: None,
            armed: false,
            on_ground: true,
            mode: Mode::Pilot,
            item: None,
            mission_complete: false,
            taken_over: false,
            wind_m_s: None,
            wind_from_deg: None,
            home_msl_m: None,
            photos: 0,
            free_storage_mib: None,
            notices: Arc::default(),
        }
    }
}
