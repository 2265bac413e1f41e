//! What the autopilot tells the ground.

use artex_flight::wire::{WIND_ID, simulator_version, to_e7, wind_report};
use mavlink::MessageData;
use mavlink::dialects::common::{
    AUTOPILOT_VERSION_DATA, EXTENDED_SYS_STATE_DATA, GLOBAL_POSITION_INT_DATA, GPS_RAW_INT_DATA, GpsFixType,
    HEARTBEAT_DATA, HOME_POSITION_DATA, MISSION_CURRENT_DATA, MavAutopilot, MavLandedState, MavMessage, MavModeFlag,
    MavProtocolCapability, MavSeverity, MavState, MavSysStatusSensor, MavType, STATUSTEXT_DATA, SYS_STATUS_DATA,
    WIND_COV_DATA,
};

use super::Autopilot;
use super::commands::PX4_MODES;
use crate::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Report {
    Heartbeat,
    Version,
    Wind,
    Home,
    Battery,
    Gps,
    Landed,
    Mission,
    Position,
}

pub(super) const REPORTS: [(Report, u32); 9] = [
    (Report::Heartbeat, HEARTBEAT_DATA::ID),
    (Report::Version, AUTOPILOT_VERSION_DATA::ID),
    (Report::Wind, WIND_COV_DATA::ID),
    (Report::Home, HOME_POSITION_DATA::ID),
    (Report::Battery, SYS_STATUS_DATA::ID),
    (Report::Gps, GPS_RAW_INT_DATA::ID),
    (Report::Landed, EXTENDED_SYS_STATE_DATA::ID),
    (Report::Mission, MISSION_CURRENT_DATA::ID),
    (Report::Position, GLOBAL_POSITION_INT_DATA::ID),
];

impl Report {
    pub fn with_id(id: u32) -> Option<Self> {
        let id = if id == WIND_ID { WIND_COV_DATA::ID } else { id };
        REPORTS.iter().find(|(_, own)| *own == id).map(|&(report, _)| report)
    }
}

impl Autopilot {
    pub(super) fn warn(&mut self, text: &str) {
        let severity = MavSeverity::MAV_SEVERITY_WARNING;
        self.outbox.push(MavMessage::STATUSTEXT(STATUSTEXT_DATA { severity, text: text.into(), ..Default::default() }));
    }

    pub(super) fn report(&mut self, report: Report) {
        let message = match report {
            Report::Heartbeat => MavMessage::HEARTBEAT(self.heartbeat()),
            Report::Position => MavMessage::GLOBAL_POSITION_INT(self.position()),
            Report::Version => MavMessage::AUTOPILOT_VERSION(AUTOPILOT_VERSION_DATA {
                capabilities: MavProtocolCapability::MAV_PROTOCOL_CAPABILITY_MISSION_INT
                    | MavProtocolCapability::MAV_PROTOCOL_CAPABILITY_MAVLINK2,
                ..simulator_version(self.speedup)
            }),
            Report::Wind => MavMessage::WIND_COV(wind_report(self.setup.wind)),
            Report::Home => {
                let [latitude, longitude] = to_e7(self.lat_lon(self.home));
                let altitude = ((self.origin_msl_m + self.home[2]) * 1000.0).round() as i32;
                MavMessage::HOME_POSITION(HOME_POSITION_DATA { latitude, longitude, altitude, ..Default::default() })
            }
            Report::Battery => MavMessage::SYS_STATUS(SYS_STATUS_DATA {
                onboard_control_sensors_present: self.sensors(false),
                onboard_control_sensors_enabled: self.sensors(false),
                onboard_control_sensors_health: self.sensors(true),
                battery_remaining: self.battery.percent() as i8,
                // Six cells, from 3.3 V empty to 4.2 V full.
                voltage_battery: (19_800.0 + 54.0 * self.battery.percent()) as u16,
                current_battery: -1,
                ..SYS_STATUS_DATA::default()
            }),
            Report::Gps => {
                let GLOBAL_POSITION_INT_DATA { lat, lon, alt, .. } = self.position();
                MavMessage::GPS_RAW_INT(GPS_RAW_INT_DATA {
                    time_usec: (self.clock_s * 1e6) as u64,
                    fix_type: if self.has(Fault::GpsLoss) {
                        GpsFixType::GPS_FIX_TYPE_NO_FIX
                    } else {
                        GpsFixType::GPS_FIX_TYPE_3D_FIX
                    },
                    satellites_visible: 14,
                    lat,
                    lon,
                    alt,
                    ..Default::default()
                })
            }
            Report::Landed => MavMessage::EXTENDED_SYS_STATE(EXTENDED_SYS_STATE_DATA {
                landed_state: if self.flying {
                    MavLandedState::MAV_LANDED_STATE_IN_AIR
                } else {
                    MavLandedState::MAV_LANDED_STATE_ON_GROUND
                },
                ..Default::default()
            }),
            Report::Mission => MavMessage::MISSION_CURRENT(MISSION_CURRENT_DATA {
                seq: self.index.saturating_sub(self.missions.hidden()),
                total: self.missions.items().len() as u16 - 1,
                mission_state: self.mission_state(),
                ..Default::default()
            }),
        };
        self.outbox.push(message);
    }

    fn sensors(&self, only_healthy: bool) -> MavSysStatusSensor {
        let sensors = [
            (MavSysStatusSensor::MAV_SYS_STATUS_SENSOR_GPS, self.has(Fault::GpsLoss)),
            (MavSysStatusSensor::MAV_SYS_STATUS_SENSOR_3D_MAG, self.has(Fault::CompassFailure)),
            (MavSysStatusSensor::MAV_SYS_STATUS_PREARM_CHECK, self.pre_arm_fault().is_some()),
        ];
        sensors.into_iter().filter(|&(_, failed)| !(only_healthy && failed)).map(|(sensor, _)| sensor).collect()
    }

    fn heartbeat(&self) -> HEARTBEAT_DATA {
        let mut base_mode = MavModeFlag::MAV_MODE_FLAG_CUSTOM_MODE_ENABLED;
        base_mode.set(MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED, self.armed_at_s.is_some());
        let (autopilot, custom_mode) = match PX4_MODES.iter().find(|(mode, _)| self.is_px4() && *mode == self.mode) {
            Some(&(_, [main, sub])) => (MavAutopilot::MAV_AUTOPILOT_PX4, u32::from_le_bytes([0, 0, main, sub])),
            None => (MavAutopilot::MAV_AUTOPILOT_ARDUPILOTMEGA, self.mode),
        };
        HEARTBEAT_DATA {
            custom_mode,
            mavtype: MavType::MAV_TYPE_QUADROTOR,
            autopilot,
            base_mode,
            system_status: if self.flying { MavState::MAV_STATE_ACTIVE } else { MavState::MAV_STATE_STANDBY },
            mavlink_version: 3,
        }
    }

    pub(super) fn position(&self) -> GLOBAL_POSITION_INT_DATA {
        let position = self.airframe.position();
        let [lat, lon] = to_e7(self.lat_lon(position));
        let [east, north, up] = self.airframe.velocity().map(|m_s| (m_s * 100.0) as i16);
        let millimetres = |metres: f64| (metres * 1000.0).round() as i32;
        GLOBAL_POSITION_INT_DATA {
            // Wraps, as a real clock does.
            time_boot_ms: (self.clock_s * 1000.0).round() as u64 as u32,
            lat,
            lon,
            alt: millimetres(self.origin_msl_m + position[2]),
            relative_alt: millimetres(position[2] - self.home[2]),
            vx: north,
            vy: east,
            vz: up.saturating_neg(),
            hdg: (self.heading_deg() * 100.0) as u16 % 36_000,
        }
    }
}
