#![cfg(test)]

use std::sync::{Arc, Mutex};
use std::time::Duration;

use artex_flight::wire::Address;
use artex_flight::{Error, Firmware, Identity, Link, Mode, Order, Program, Vehicle};
use artex_mission::{Flight, FlightPoint, PathPoint};
use mavlink::dialects::common::MavCmd::*;
use mavlink::dialects::common::*;

const ADDRESS: Address = Address { system: 7, component: 1 };
const CAMERA: Address = Address { component: 100, ..ADDRESS };

/// PX4's answers, without the flying.
#[derive(Default)]
struct Px4 {
    heartbeat: HEARTBEAT_DATA,
    items: Vec<MISSION_ITEM_INT_DATA>,
    count: u16,
    current: MISSION_CURRENT_DATA,
    /// The commands that would move the aircraft or its camera.
    commands: Vec<(MavCmd, [f32; 3])>,
}

impl Px4 {
    fn new() -> Self {
        let (mavtype, autopilot) = (MavType::MAV_TYPE_QUADROTOR, MavAutopilot::MAV_AUTOPILOT_PX4);
        Self {
            heartbeat: HEARTBEAT_DATA { mavtype, autopilot, base_mode: MavModeFlag::empty(), ..Default::default() },
            current: MISSION_CURRENT_DATA { seq: 3, ..Default::default() },
            ..Default::default()
        }
    }

    #[expect(deprecated, reason = "PX4 still uses these")]
    fn answer(&mut self, message: MavMessage) -> Option<MavMessage> {
        match message {
            MavMessage::MISSION_COUNT(list) => (self.count, self.items) = (list.count, Vec::new()),
            MavMessage::MISSION_ITEM_INT(item) if usize::from(item.seq) == self.items.len() => self.items.push(item),
            MavMessage::MISSION_REQUEST_LIST(_) => {
                return Some(MavMessage::MISSION_COUNT(MISSION_COUNT_DATA { count: self.count, ..Default::default() }));
            }
            MavMessage::MISSION_REQUEST_INT(ask) => {
                let mut item = self.items[usize::from(ask.seq)].clone();
                if item.frame == MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT {
                    item.frame = MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT_INT;
                }
                return Some(Address::GROUND_STATION.direct(MavMessage::MISSION_ITEM_INT(item)));
            }
            MavMessage::MISSION_SET_CURRENT(set) => {
                self.current.seq = set.seq;
                return None;
            }
            MavMessage::PARAM_REQUEST_READ(read) => return parameter(read.param_id.to_str().unwrap()),
            MavMessage::COMMAND_LONG(command) => return self.obey(&command),
            _ => return None,
        }
        Some(match self.items.len() as u16 {
            seq if seq < self.count => {
                MavMessage::MISSION_REQUEST_INT(MISSION_REQUEST_INT_DATA { seq, ..Default::default() })
            }
            _ => MavMessage::MISSION_ACK(Default::default()),
        })
    }

    fn obey(&mut self, sent: &COMMAND_LONG_DATA) -> Option<MavMessage> {
        match sent.command {
            MAV_CMD_REQUEST_MESSAGE => return Some(MavMessage::AUTOPILOT_VERSION(Default::default())),
            MAV_CMD_SET_MESSAGE_INTERVAL => {}
            other => self.commands.push((other, [sent.param1, sent.param2, sent.param3])),
        }
        if sent.command == MAV_CMD_MISSION_START {
            self.heartbeat.base_mode = MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED;
            self.heartbeat.custom_mode = 0x0404_0000;
        } else if sent.command == MAV_CMD_DO_SET_MODE {
            self.heartbeat.custom_mode = (sent.param2 as u32) << 16 | (sent.param3 as u32) << 24;
        }
        Some(MavMessage::COMMAND_ACK(COMMAND_ACK_DATA { command: sent.command, ..Default::default() }))
    }

    /// Puts it on a link that it shares with a camera and a second aircraft.
    fn connect(self) -> (Vehicle, Arc<Mutex<Self>>) {
        let ((station, mut link), shared) = (Link::pair(), Arc::new(Mutex::new(self)));
        let px4 = shared.clone();
        tokio::spawn(async move {
            loop {
                let heard = tokio::time::timeout(Duration::from_millis(20), link.receive()).await;
                let mut px4 = px4.lock().unwrap();
                match heard {
                    Ok(Some((_, message))) if ADDRESS.is_target_of(&message) => link.send(ADDRESS, px4.answer(message)),
                    Ok(Some((_, message))) if CAMERA.is_target_of(&message) => {
                        let status = StorageStatus::STORAGE_STATUS_READY;
                        let card = STORAGE_INFORMATION_DATA { status, available_capacity: 512.0, ..Default::default() };
                        link.send(CAMERA, [MavMessage::STORAGE_INFORMATION(card)]);
                    }
                    Ok(Some((_, message))) => panic!("misaddressed: {message:?}"),
                    Ok(None) => return,
                    Err(_) => {}
                }
                let other = |mavtype| {
                    let heartbeat = HEARTBEAT_DATA { mavtype, ..Default::default() };
                    let position = GLOBAL_POSITION_INT_DATA { lat: 1, ..Default::default() };
                    [MavMessage::HEARTBEAT(heartbeat), MavMessage::GLOBAL_POSITION_INT(position)]
                };
                link.send(CAMERA, other(MavType::MAV_TYPE_CAMERA));
                let position = MavMessage::GLOBAL_POSITION_INT(Default::default());
                let heartbeat = MavMessage::HEARTBEAT(px4.heartbeat.clone());
                link.send(ADDRESS, [heartbeat, position, MavMessage::MISSION_CURRENT(px4.current.clone())]);
                link.send(Address { system: 8, ..ADDRESS }, other(MavType::MAV_TYPE_QUADROTOR));
            }
        });
        (Vehicle::new(station), shared)
    }
}

fn parameter(name: &str) -> Option<MavMessage> {
    let integer = |value| (f32::from_bits(value), MavParamType::MAV_PARAM_TYPE_INT32);
    let (param_value, param_type) = match name {
        "COM_LOW_BAT_ACT" => integer(3),
        "NAV_DLL_ACT" => integer(2),
        "COM_DLL_EXCEPT" => integer(1),
        "BAT_CRIT_THR" => (0.07, MavParamType::MAV_PARAM_TYPE_REAL32),
        "RTL_RETURN_ALT" => (60.0, MavParamType::MAV_PARAM_TYPE_REAL32),
        _ => return None,
    };
    Some(MavMessage::PARAM_VALUE(PARAM_VALUE_DATA {
        param_id: name.into(),
        param_value,
        param_type,
        ..Default::default()
    }))
}

fn program() -> Program {
    let points = [(8.0, 0.0), (8.0, 30.0), (8.01, 30.0), (8.0, 30.0), (8.0, 0.0)].map(|(lon, msl_m)| FlightPoint {
        at: PathPoint { lat: 47.0, lon, msl_m, speed_m_s: 5.0, work: lon > 8.0 },
        time_s: 0.0,
        route_m: 0.0,
    });
    Program::new(
        &Flight {
            points: points.into(),
            return_height_m: 30.0,
            equipment: artex_mission::Equipment::Camera { every_m: 10.0 },
            ..Flight::default()
        },
        Firmware::Px4,
    )
}

#[tokio::test]
async fn px4_is_checked_loaded_launched_and_ordered_in_its_own_way() {
    let (vehicle, px4) = Px4::new().connect();
    assert_eq!(vehicle.identify().await, Ok(Identity { firmware: Firmware::Px4, simulator_speedup: None }));
    assert_eq!(vehicle.check_failsafes(60.0).await, Ok(()));
    assert!(vehicle.check_failsafes(61.0).await.unwrap_err().to_string().contains("RTL_RETURN_ALT is 60"));
    vehicle.load(&program()).await.unwrap();
    assert_eq!(vehicle.state().borrow().as_ref().unwrap().free_storage_mib, Some(512.0));
    vehicle.launch().await.unwrap();
    for (order, mode) in [(Order::Hold, Mode::Hold), (Order::Resume, Mode::Mission), (Order::Return, Mode::Return)] {
        vehicle.order(order).await.unwrap();
        let state = vehicle.state().borrow().clone().unwrap();
        assert_eq!((state.mode, state.item, state.position.lat), (mode, Some(0), 0.0));
    }

    let mut px4 = px4.lock().unwrap();
    assert_eq!((px4.items[0].command, px4.items[0].current), (MAV_CMD_NAV_TAKEOFF, 1));
    let select = |submode| (MAV_CMD_DO_SET_MODE, [1.0, 4.0, submode]);
    let start = (MAV_CMD_MISSION_START, [0.0; 3]);
    px4.commands.dedup();
    assert_eq!(px4.commands, [start, select(3.0), select(4.0), select(5.0)]);
}

#[tokio::test]
async fn a_mission_that_px4_stores_but_finds_invalid_is_not_loaded() {
    let mut px4 = Px4::new();
    px4.current.mission_state = MissionState::MISSION_STATE_NO_MISSION;
    let (vehicle, _) = px4.connect();
    assert!(vehicle.load(&program()).await.unwrap_err().to_string().contains("invalid"));
    assert_eq!(vehicle.launch().await, Err(Error::NotLoaded));
}

#[tokio::test]
async fn other_airframes_and_firmware_are_refused_by_name() {
    let (mut plane, mut foreign) = (Px4::new(), Px4::new());
    plane.heartbeat.mavtype = MavType::MAV_TYPE_FIXED_WING;
    foreign.heartbeat.autopilot = MavAutopilot::MAV_AUTOPILOT_OPENPILOT;
    assert_eq!(plane.connect().0.order(Order::Land).await, Err(Error::UnsupportedAirframe("fixed wing".into())));
    assert_eq!(foreign.connect().0.identify().await, Err(Error::UnsupportedFirmware("openpilot".into())));
}

#[tokio::test]
async fn calls_on_a_closed_link_fail() {
    let vehicle = Vehicle::new(Link::pair().0);
    assert_eq!(vehicle.identify().await, Err(Error::LinkClosed));
    assert_eq!(*vehicle.state().borrow(), None);
}
