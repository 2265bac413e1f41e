//! The few of ArduCopter's parameters that the simulator has.

use mavlink::dialects::common::{MavMessage, MavParamType, PARAM_VALUE_DATA};

use crate::battery::{Battery, Level};

pub const LOW_BATTERY_ACTION: &str = "BATT_FS_LOW_ACT";
pub const CRITICAL_BATTERY_ACTION: &str = "BATT_FS_CRT_ACT";
pub const RETURN_HEIGHT_CM: &str = "RTL_ALT";
pub const PHOTO_EVERY_M: &str = "CAM1_TRIGG_DIST";

/// The others only describe the simulator, which would not follow a change.
const WRITABLE: [&str; 3] = [LOW_BATTERY_ACTION, CRITICAL_BATTERY_ACTION, RETURN_HEIGHT_CM];
const CAPACITY_MAH: f64 = 10_000.0;

#[derive(Debug)]
pub struct Parameters(Vec<(&'static str, f32)>);

impl Parameters {
    pub fn new(battery: &Battery) -> Self {
        let left_mah = |level| (battery.threshold_percent(level) / 100.0 * CAPACITY_MAH) as f32;
        Self(vec![
            ("BATT_MONITOR", 4.0),
            ("BATT_CAPACITY", CAPACITY_MAH as f32),
            ("BATT_LOW_VOLT", 19.8),
            ("BATT_LOW_MAH", left_mah(Level::Low)),
            ("BATT_CRT_MAH", left_mah(Level::Critical)),
            (LOW_BATTERY_ACTION, 2.0),
            (CRITICAL_BATTERY_ACTION, 1.0),
            ("FS_GCS_ENABLE", 0.0),
            // A landing carries on through any failsafe.
            ("FS_OPTIONS", 8.0),
            ("MIS_RESTART", 0.0),
            (RETURN_HEIGHT_CM, 1500.0),
            (PHOTO_EVERY_M, 0.0),
        ])
    }

    pub fn get(&self, name: &str) -> f64 {
        self.index_of(name).map_or(0.0, |index| self.0[index].1.into())
    }

    pub fn set(&mut self, name: &str, value: f32) {
        if let Some(index) = self.index_of(name).filter(|_| value.is_finite()) {
            self.0[index].1 = value;
        }
    }

    /// The answers to a ground station's message. An unknown name gets none.
    pub fn handle_message(&mut self, message: &MavMessage) -> Vec<MavMessage> {
        let index = match message {
            MavMessage::PARAM_REQUEST_LIST(_) => return (0..self.0.len()).filter_map(|at| self.report(at)).collect(),
            MavMessage::PARAM_REQUEST_READ(read) => {
                usize::try_from(read.param_index).ok().or_else(|| self.index_of(read.param_id.to_str().ok()?))
            }
            MavMessage::PARAM_SET(write) => {
                let name = write.param_id.to_str().unwrap_or_default();
                if WRITABLE.contains(&name) {
                    self.set(name, write.param_value);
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
        let &(name, param_value) = self.0.get(index)?;
        Some(MavMessage::PARAM_VALUE(PARAM_VALUE_DATA {
            param_id: name.into(),
            param_value,
            param_type: MavParamType::MAV_PARAM_TYPE_REAL32,
            param_count: self.0.len() as u16,
            param_index: index as u16,
        }))
    }
}
