//! The few of each firmware's parameters that the simulator has.

use artex_flight::Firmware;
use mavlink::dialects::common::{MavMessage, MavParamType, PARAM_VALUE_DATA};

use crate::Setup;
use crate::battery::{Battery, Level};

pub const LOW_BATTERY_ACTION: &str = "BATT_FS_LOW_ACT";
pub const CRITICAL_BATTERY_ACTION: &str = "BATT_FS_CRT_ACT";
pub const PX4_BATTERY_ACTION: &str = "COM_LOW_BAT_ACT";
const RETURN_HEIGHT_CM: &str = "RTL_ALT";
const PX4_RETURN_HEIGHT_M: &str = "RTL_RETURN_ALT";

/// The others only describe the simulator, which would not follow a change.
const WRITABLE: [&str; 8] = [
    LOW_BATTERY_ACTION,
    CRITICAL_BATTERY_ACTION,
    PX4_BATTERY_ACTION,
    RETURN_HEIGHT_CM,
    PX4_RETURN_HEIGHT_M,
    "FENCE_ENABLE",
    "FENCE_ACTION",
    "GF_ACTION",
];
/// PX4 puts an integer's bytes in the float field.
const BYTEWISE: [&str; 5] = [PX4_BATTERY_ACTION, "NAV_DLL_ACT", "GF_ACTION", "TRIG_MODE", "MNT_MODE_IN"];
const CAPACITY_MAH: f64 = 10_000.0;

#[derive(Debug)]
pub struct Parameters(Vec<(&'static str, f32)>);

impl Parameters {
    pub fn new(setup: &Setup, battery: &Battery, [climb_m_s, descent_m_s]: [f64; 2]) -> Self {
        let share = |level| battery.threshold_percent(level) / 100.0;
        let values: &[(&str, f64)] = match setup.firmware {
            Firmware::ArduPilot => &[
                ("BATT_MONITOR", 4.0),
                ("BATT_CAPACITY", CAPACITY_MAH),
                ("BATT_LOW_VOLT", 19.8),
                ("BATT_LOW_MAH", share(Level::Low) * CAPACITY_MAH),
                ("BATT_CRT_MAH", share(Level::Critical) * CAPACITY_MAH),
                (LOW_BATTERY_ACTION, 2.0),
                (CRITICAL_BATTERY_ACTION, 1.0),
                ("FS_GCS_ENABLE", 0.0),
                // A landing carries on through any failsafe.
                ("FS_OPTIONS", 8.0),
                ("MIS_RESTART", 0.0),
                (RETURN_HEIGHT_CM, 1500.0),
                ("FENCE_ENABLE", 1.0),
                // Polygons and circles only, so the two limits below are idle.
                ("FENCE_TYPE", 4.0),
                ("FENCE_ACTION", 1.0),
                ("FENCE_RADIUS", 300.0),
                ("FENCE_ALT_MAX", 100.0),
                ("CAM1_TYPE", setup.camera.into()),
                ("MNT1_TYPE", setup.camera.into()),
                ("SPRAY_ENABLE", setup.sprayer.into()),
            ],
            Firmware::Px4 => &[
                (PX4_BATTERY_ACTION, 3.0),
                ("BAT_CRIT_THR", share(Level::Low)),
                ("BAT_EMERGEN_THR", share(Level::Critical)),
                ("NAV_DLL_ACT", 0.0),
                (PX4_RETURN_HEIGHT_M, 30.0),
                ("GF_ACTION", 2.0),
                ("GF_MAX_HOR_DIST", 0.0),
                ("GF_MAX_VER_DIST", 0.0),
                ("MPC_Z_V_AUTO_UP", climb_m_s),
                ("MPC_Z_V_AUTO_DN", descent_m_s),
                ("MPC_Z_VEL_MAX_UP", climb_m_s),
                ("MPC_Z_VEL_MAX_DN", descent_m_s),
                ("TRIG_MODE", if setup.camera { 4.0 } else { 0.0 }),
                ("MNT_MODE_IN", if setup.camera { 4.0 } else { -1.0 }),
            ],
        };
        Self(values.iter().map(|&(name, value)| (name, value as f32)).collect())
    }

    /// Zero for a parameter of the other firmware.
    pub fn get(&self, name: &str) -> f64 {
        self.index_of(name).map_or(0.0, |index| self.0[index].1.into())
    }

    pub fn return_height_m(&self) -> f64 {
        self.get(RETURN_HEIGHT_CM) / 100.0 + self.get(PX4_RETURN_HEIGHT_M)
    }

    /// The answers to a ground station's message. An unknown name gets none.
    pub fn handle_message(&mut self, message: &MavMessage) -> Vec<MavMessage> {
        let index = match message {
            MavMessage::PARAM_REQUEST_LIST(_) => return (0..self.0.len()).filter_map(|at| self.report(at)).collect(),
            MavMessage::PARAM_REQUEST_READ(read) => {
                usize::try_from(read.param_index).ok().or_else(|| self.index_of(read.param_id.to_str().ok()?))
            }
            MavMessage::PARAM_SET(write) => {
                let (name, sent) = (write.param_id.to_str().unwrap_or_default(), write.param_value);
                let value = if BYTEWISE.contains(&name) { sent.to_bits().cast_signed() as f32 } else { sent };
                if let Some(index) = self.index_of(name).filter(|_| WRITABLE.contains(&name) && value.is_finite()) {
                    self.0[index].1 = value;
                }
                self.index_of(name)
            }
            _ => None,
        };
        index.and_then(|index| self.report(index)).into_iter().collect()
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|(own, _)| *own == name)
    }

    fn report(&self, index: usize) -> Option<MavMessage> {
        let &(name, value) = self.0.get(index)?;
        let (param_value, param_type) = match BYTEWISE.contains(&name) {
            true => (f32::from_bits((value as i32).cast_unsigned()), MavParamType::MAV_PARAM_TYPE_INT32),
            false => (value, MavParamType::MAV_PARAM_TYPE_REAL32),
        };
        let (param_count, param_index) = (self.0.len() as u16, index as u16);
        Some(MavMessage::PARAM_VALUE(PARAM_VALUE_DATA {
            param_id: name.into(),
            param_value,
            param_type,
            param_count,
            param_index,
        }))
    }
}
