//! What the autopilot tells the ground, and when.

use artex_flight::wire::{simulator_version, to_e7};
use mavlink::MessageData;
use mavlink::dialects::common::{
    AUTOPILOT_VERSION_DATA, EXTENDED_SYS_STATE_DATA, GLOBAL_POSITION_INT_DATA, GPS_RAW_INT_DATA, GpsFixType,
    HEARTBEAT_DATA, MISSION_CURRENT_DATA, MavAutopilot, MavLandedState, MavMessage, MavModeFlag, MavProtocolCapability,
    MavSeverity, MavState, MavType, STATUSTEXT_DATA, SYS_STATUS_DATA,
};

use super::Autopilot;

/// The interval of a stream that was asked for without one, in simulated seconds.
const DEFAULT_INTERVAL_S: f64 = 0.5;
/// After a stall, regular reports that are more real seconds old than this are left out.
const BACKLOG_S: f64 = 30.0;
/// A regular position this near to the one at a leg's end is left out. Rounded to centimetres and
/// milliseconds, the pair would imply a wild speed.
const POSITION_GAP_S: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Report {
    Heartbeat,
    Version,
    Battery,
    Gps,
    Landed,
    Mission,
    Position,
}

const REPORTS: [(Report, u32); 7] = [
    (Report::Heartbeat, HEARTBEAT_DATA::ID),
    (Report::Version, AUTOPILOT_VERSION_DATA::ID),
    (Report::Battery, SYS_STATUS_DATA::ID),
    (Report::Gps, GPS_RAW_INT_DATA::ID),
    (Report::Landed, EXTENDED_SYS_STATE_DATA::ID),
    (Report::Mission, MISSION_CURRENT_DATA::ID),
    (Report::Position, GLOBAL_POSITION_INT_DATA::ID),
];

impl Report {
    pub fn with_id(id: u32) -> Option<Self> {
        REPORTS.iter().find(|(_, own)| *own == id).map(|&(report, _)| report)
    }
}

/// In simulated seconds.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    every_s: f64,
    next_s: f64,
}

/// The reports that are sent regularly: at first, only the heartbeat.
#[derive(Debug)]
pub(super) struct Streams {
    speedup: f64,
    schedules: [Option<Schedule>; REPORTS.len()],
}

impl Streams {
    pub fn new(speedup: f64) -> Self {
        let mut streams = Self { speedup, schedules: Default::default() };
        streams.set(Report::Heartbeat, 0.0);
        streams
    }

    /// A negative interval stops the stream. The real rate is kept between lively and affordable.
    pub fn set(&mut self, report: Report, interval_s: f64) {
        let (least_real_s, most_real_s) = match report {
            Report::Heartbeat => (1.0, 1.0),
            Report::Position => (0.01, 0.2),
            _ => (0.1, 1.0),
        };
        let asked_s = if interval_s > 0.0 { interval_s } else { DEFAULT_INTERVAL_S };
        let every_s = asked_s.clamp(least_real_s * self.speedup, most_real_s * self.speedup);
        self.schedules[report as usize] = (interval_s >= 0.0).then_some(Schedule { every_s, next_s: 0.0 });
    }

    pub fn set_all(&mut self, on: bool) {
        for report in [Report::Battery, Report::Gps, Report::Landed, Report::Mission, Report::Position] {
            self.set(report, if on { 0.0 } else { -1.0 });
        }
    }
}

impl Autopilot {
    /// Sends the regular reports that are due, and returns the time of the next. `until_s` is the present.
    pub(super) fn send_due_reports(&mut self, until_s: f64) -> f64 {
        let backlog_from_s = until_s - BACKLOG_S * self.speedup;
        if self.clock_s < backlog_from_s {
            return backlog_from_s;
        }
        let mut soonest_s = f64::INFINITY;
        for (report, _) in REPORTS {
            let Some(schedule) = &mut self.streams.schedules[report as usize] else { continue };
            let gap_s = POSITION_GAP_S.min(schedule.every_s);
            if report == Report::Position && schedule.next_s <= self.clock_s && self.airframe.arrives_within(gap_s) {
                schedule.next_s = self.clock_s + gap_s;
            }
            let due = schedule.next_s <= self.clock_s;
            if due {
                schedule.next_s = self.clock_s + schedule.every_s;
            }
            soonest_s = soonest_s.min(schedule.next_s);
            if due {
                self.report(report);
            }
        }
        soonest_s
    }

    /// Tells of a change of mode, arming or mission progress without waiting for the next regular report.
    pub(super) fn announce(&mut self) {
        self.stream(Report::Position);
        self.stream(Report::Mission);
        self.report(Report::Heartbeat);
    }

    /// Sends a report now, if its stream has been asked for.
    pub(super) fn stream(&mut self, report: Report) {
        if let Some(schedule) = &mut self.streams.schedules[report as usize] {
            schedule.next_s = self.clock_s + schedule.every_s;
            self.report(report);
        }
    }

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
            Report::Battery => MavMessage::SYS_STATUS(SYS_STATUS_DATA {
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
                    fix_type: GpsFixType::GPS_FIX_TYPE_3D_FIX,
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
                seq: self.index,
                total: self.missions.items().len() as u16 - 1,
                mission_state: self.mission_state(),
                ..Default::default()
            }),
        };
        self.outbox.push(message);
    }

    fn heartbeat(&self) -> HEARTBEAT_DATA {
        let mut base_mode = MavModeFlag::MAV_MODE_FLAG_CUSTOM_MODE_ENABLED;
        base_mode.set(MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED, self.armed_at_s.is_some());
        HEARTBEAT_DATA {
            custom_mode: self.mode,
            mavtype: MavType::MAV_TYPE_QUADROTOR,
            autopilot: MavAutopilot::MAV_AUTOPILOT_ARDUPILOTMEGA,
            base_mode,
            system_status: if self.flying { MavState::MAV_STATE_ACTIVE } else { MavState::MAV_STATE_STANDBY },
            mavlink_version: 3,
        }
    }

    fn position(&self) -> GLOBAL_POSITION_INT_DATA {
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
            hdg: (self.airframe.heading_deg() * 100.0) as u16 % 36_000,
        }
    }
}
