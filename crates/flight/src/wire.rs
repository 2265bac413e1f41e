//! What both ends of a link must agree on: addresses, units, mode numbers and the simulator's mark.

use artex_mission::{LatLon, Wind};
use mavlink::Message;
use mavlink::dialects::common::{AUTOPILOT_VERSION_DATA, MavCmd, MavFrame, MavMessage, WIND_COV_DATA};

/// ArduCopter's numbers for its flight modes.
pub mod copter_mode {
    /// Flown by hand, and the mode after boot.
    pub const STABILIZE: u32 = 0;
    /// Flies the mission.
    pub const AUTO: u32 = 3;
    /// Waits for a ground station's commands.
    pub const GUIDED: u32 = 4;
    /// Holds position, but follows the pilot's sticks.
    pub const LOITER: u32 = 5;
    /// Returns in a straight line and lands.
    pub const RTL: u32 = 6;
    /// Lands where it is.
    pub const LAND: u32 = 9;
    /// Stops and holds position, whatever the sticks say.
    pub const BRAKE: u32 = 17;
    /// Returns along the path flown.
    pub const SMART_RTL: u32 = 21;
    /// Returns by the mission's landing sequence.
    pub const AUTO_RTL: u32 = 27;
}

/// PX4's main modes, and the submodes of its automatic one.
pub mod px4_mode {
    /// Holds position, but follows the pilot's sticks.
    pub const POSITION: u8 = 3;
    /// Flies by itself, in one of the submodes.
    pub const AUTO: u8 = 4;
    /// Follows a companion computer.
    pub const OFFBOARD: u8 = 6;

    /// Hovers.
    pub const HOLD: u8 = 3;
    /// Flies the mission.
    pub const MISSION: u8 = 4;
    /// Returns in a straight line and lands.
    pub const RETURN: u8 = 5;
    /// Lands where it is.
    pub const LAND: u8 = 6;
    /// Lands on a beacon.
    pub const PRECISION_LAND: u8 = 9;
}

/// ArduPilot's sprayer command, which the common dialect lacks. Links swap this stand-in with its true number.
pub const DO_SPRAYER: MavCmd = MavCmd::MAV_CMD_USER_1;
pub(crate) const DO_SPRAYER_ID: u16 = 216;
/// ArduPilot's message for the wind. Links deliver it as `WIND_COV`.
pub const WIND_ID: u32 = 168;
/// ArduPilot's message for its position estimate's health. Links deliver it as `ESTIMATOR_STATUS`.
pub const EKF_STATUS_REPORT_ID: u32 = 193;

/// Real firmware has part of a git hash in this field, so it cannot match by chance.
const SIMULATOR_MARK: [u8; 8] = *b"ARTEXSIM";

/// One component of one system on a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// The aircraft or ground station.
    pub system: u8,
    /// The part of it.
    pub component: u8,
}

impl Address {
    /// ARTEX's own. ArduPilot counts only system 255 as its ground station unless told otherwise.
    pub const GROUND_STATION: Self = Self { system: 255, component: 190 };

    /// Whether a message is meant for this address or for everyone.
    pub fn is_target_of(self, message: &MavMessage) -> bool {
        let matches = |target: Option<u8>, own| target.is_none_or(|target| target == 0 || target == own);
        matches(message.target_system_id(), self.system) && matches(message.target_component_id(), self.component)
    }

    /// The message, addressed here if it is of a kind that has a target.
    pub fn direct(self, mut message: MavMessage) -> MavMessage {
        if let Some(system) = message.target_system_id_mut() {
            *system = self.system;
        }
        if let Some(component) = message.target_component_id_mut() {
            *component = self.component;
        }
        message
    }
}

/// Latitude and longitude in MAVLink's ten-millionths of a degree.
pub fn to_e7(position: LatLon) -> [i32; 2] {
    [position.lat, position.lon].map(|degrees| (degrees * 1e7).round() as i32)
}

/// The inverse of [`to_e7`].
pub fn from_e7(lat: i32, lon: i32) -> LatLon {
    LatLon { lat: f64::from(lat) / 1e7, lon: f64::from(lon) / 1e7 }
}

/// The wind as MAVLink gives it: the air's velocity to the north and east.
pub fn wind_report(wind: Wind) -> WIND_COV_DATA {
    let (east, north) = wind.from_deg.to_radians().sin_cos();
    let [wind_x, wind_y] = [north, east].map(|part| (-part * wind.speed_m_s) as f32);
    WIND_COV_DATA { wind_x, wind_y, ..Default::default() }
}

/// The inverse of [`wind_report`].
pub(crate) fn wind_of(report: &WIND_COV_DATA) -> Option<Wind> {
    let [north, east] = [report.wind_x, report.wind_y].map(|part| -f64::from(part));
    let wind = Wind { speed_m_s: north.hypot(east), from_deg: east.atan2(north).to_degrees().rem_euclid(360.0) };
    wind.speed_m_s.is_finite().then_some(wind)
}

/// The frame, with the superseded synonyms replaced by their successors.
#[expect(deprecated, reason = "autopilots and ground stations still send them")]
pub fn plain_frame(frame: MavFrame) -> MavFrame {
    match frame {
        MavFrame::MAV_FRAME_GLOBAL_INT => MavFrame::MAV_FRAME_GLOBAL,
        MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT_INT => MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT,
        other => other,
    }
}

/// The version by which ARTEX's simulator makes itself and its speed-up known.
pub fn simulator_version(speedup: f64) -> AUTOPILOT_VERSION_DATA {
    AUTOPILOT_VERSION_DATA {
        flight_custom_version: SIMULATOR_MARK,
        os_custom_version: speedup.to_le_bytes(),
        ..Default::default()
    }
}

/// The speed-up in a [`simulator_version`], and `None` for any other version.
pub(crate) fn simulator_speedup(version: &AUTOPILOT_VERSION_DATA) -> Option<f64> {
    let speedup = f64::from_le_bytes(version.os_custom_version);
    (version.flight_custom_version == SIMULATOR_MARK && speedup.is_finite() && speedup > 0.0).then_some(speedup)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_mark_makes_a_simulator() {
        assert_eq!(simulator_speedup(&simulator_version(0.5)), Some(0.5));
        assert_eq!(simulator_speedup(&simulator_version(f64::NAN)), None);
        let real = AUTOPILOT_VERSION_DATA { flight_custom_version: *b"1ebd4d99", ..simulator_version(20.0) };
        assert_eq!(simulator_speedup(&real), None);
    }
}
