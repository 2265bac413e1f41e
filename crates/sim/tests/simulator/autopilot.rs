#![expect(deprecated, reason = "ArduPilot asks with MISSION_REQUEST")]

use std::time::Duration;

use artex_flight::wire::{Address, copter_mode, from_e7, to_e7};
use artex_sim::{Autopilot, Config};
use mavlink::dialects::common::MavCmd::*;
use mavlink::dialects::common::MavMissionResult::*;
use mavlink::dialects::common::MavResult::*;
use mavlink::dialects::common::{MISSION_ITEM_INT_DATA as Item, *};

use crate::{HOME, config, place};

/// The newest message of one kind.
macro_rules! last {
    ($messages:expr, $kind:ident) => {
        $messages
            .iter()
            .rev()
            .find_map(|message| if let MavMessage::$kind(data) = message { Some(data.clone()) } else { None })
            .unwrap()
    };
}

struct Bench {
    autopilot: Autopilot,
    real_s: f64,
    log: Vec<MavMessage>,
}

impl Bench {
    fn new(config: Config) -> Self {
        Self { autopilot: Autopilot::new(config), real_s: 0.0, log: Vec::new() }
    }

    fn flying(config: Config, items: &[Item]) -> Self {
        let mut bench = Self::new(config);
        bench.send(MavMessage::REQUEST_DATA_STREAM(REQUEST_DATA_STREAM_DATA { start_stop: 1, ..Default::default() }));
        bench.upload(items, items.len());
        assert_eq!(bench.start(), MAV_RESULT_ACCEPTED);
        bench
    }

    fn wait(&mut self, real_s: f64) {
        self.real_s += real_s;
        self.autopilot.step(Duration::from_secs_f64(self.real_s));
        self.log.extend(self.autopilot.take_messages());
    }

    fn send(&mut self, message: MavMessage) {
        self.autopilot.handle_message(Address::GROUND_STATION, &message);
        self.wait(0.0);
    }

    fn command(&mut self, command: MavCmd, param1: f32, param2: f32) -> MavResult {
        self.send(MavMessage::COMMAND_LONG(COMMAND_LONG_DATA { command, param1, param2, ..Default::default() }));
        last!(self.log, COMMAND_ACK).result
    }

    fn arm(&mut self) -> MavResult {
        self.command(MAV_CMD_DO_SET_MODE, 1.0, copter_mode::GUIDED as f32);
        self.command(MAV_CMD_COMPONENT_ARM_DISARM, 1.0, 0.0)
    }

    fn start(&mut self) -> MavResult {
        assert_eq!(self.arm(), MAV_RESULT_ACCEPTED);
        self.command(MAV_CMD_MISSION_START, 0.0, 0.0)
    }

    /// Announces all of the items, and sends the first few.
    fn upload(&mut self, items: &[Item], sent: usize) {
        self.send(MavMessage::MISSION_COUNT(MISSION_COUNT_DATA { count: items.len() as u16, ..Default::default() }));
        for (seq, item) in (0..).zip(&items[..sent]) {
            assert_eq!(last!(self.log, MISSION_REQUEST).seq, seq);
            self.send(MavMessage::MISSION_ITEM_INT(Item { seq, ..item.clone() }));
        }
    }

    fn stored(&mut self, seq: u16) -> Item {
        self.send(MavMessage::MISSION_REQUEST_INT(MISSION_REQUEST_INT_DATA { seq, ..Default::default() }));
        last!(self.log, MISSION_ITEM_INT)
    }

    fn armed(&self) -> bool {
        last!(self.log, HEARTBEAT).base_mode.contains(MavModeFlag::MAV_MODE_FLAG_SAFETY_ARMED)
    }

    fn metres_from_home(&self) -> f64 {
        let position = last!(self.log, GLOBAL_POSITION_INT);
        from_e7(position.lat, position.lon).distance_m(HOME)
    }

    fn positions(&self) -> usize {
        self.log.iter().filter(|message| matches!(message, MavMessage::GLOBAL_POSITION_INT(_))).count()
    }
}

fn out_and_back(east: f64, z: f32) -> Vec<Item> {
    let item = |command, east| {
        let [x, y] = to_e7(place(east, 0.0));
        Item { command, frame: MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT_INT, x, y, z, ..Default::default() }
    };
    let (waypoint, takeoff, land) = (MAV_CMD_NAV_WAYPOINT, MAV_CMD_NAV_TAKEOFF, MAV_CMD_NAV_LAND);
    vec![item(waypoint, 77.0), item(takeoff, 0.0), item(waypoint, east), item(land, 0.0)]
}

#[test]
fn positions_come_only_when_asked_for_and_at_a_bounded_real_rate() {
    for (speedup, per_second) in [(1.0, 5), (20.0, 40), (200.0, 100), (1e9, 100), (f64::NAN, 5)] {
        let mut bench = Bench::new(config(speedup));
        bench.wait(3.0);
        assert_eq!(bench.positions(), 0);
        bench.command(MAV_CMD_SET_MESSAGE_INTERVAL, 33.0, 5e5);
        bench.wait(10.0);
        assert!(bench.positions().abs_diff(per_second * 10) <= 1, "{} at {speedup}x", bench.positions());
    }
}

#[test]
fn items_read_back_as_ardupilot_stores_them() {
    let mut items = out_and_back(100.0, 30.129);
    items[2] = Item { param1: 2.9, param2: 5.0, param4: f32::NAN, ..items[2].clone() };
    let mut bench = Bench::new(config(1.0));
    bench.upload(&items, 4);
    assert_eq!(last!(bench.log, MISSION_ACK).mavtype, MAV_MISSION_ACCEPTED);
    let (home, waypoint) = (bench.stored(0), bench.stored(2));
    assert_eq!([home.x, home.y], to_e7(HOME));
    assert_eq!([waypoint.param1, waypoint.param2, waypoint.param4], [2.0, 0.0, 0.0]);
    assert!((waypoint.z - 30.12).abs() < 1e-4);
    assert_eq!(waypoint.frame, MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT);
    bench.send(MavMessage::MISSION_ITEM_INT(Item { seq: 3, ..items[3].clone() }));
    assert_eq!(last!(bench.log, MISSION_ACK).mavtype, MAV_MISSION_ERROR);
}

#[test]
fn an_interrupted_upload_lapses_in_real_time_and_leaves_a_mixture() {
    let mut bench = Bench::new(config(200.0));
    bench.upload(&out_and_back(100.0, 30.0), 4);
    bench.upload(&out_and_back(100.0, 50.0), 2);
    bench.send(MavMessage::MISSION_ITEM_INT(Item { seq: 1, ..Default::default() }));
    bench.wait(7.0);
    assert_eq!(last!(bench.log, MISSION_ACK).mavtype, MAV_MISSION_INVALID_SEQUENCE);
    assert!(matches!(bench.log.last(), Some(MavMessage::MISSION_REQUEST(again)) if again.seq == 2));
    bench.wait(1.5);
    assert_eq!([bench.stored(1).z, bench.stored(2).z], [50.0, 30.0]);
}

#[test]
fn selecting_auto_does_not_take_off_and_an_idle_aircraft_disarms_in_real_time() {
    let mut bench = Bench::new(config(200.0));
    bench.upload(&out_and_back(100.0, 30.0), 4);
    bench.arm();
    assert_eq!(bench.command(MAV_CMD_DO_SET_MODE, 1.0, copter_mode::AUTO as f32), MAV_RESULT_ACCEPTED);
    bench.wait(9.0);
    assert!(bench.armed());
    assert_eq!(last!(bench.log, HEARTBEAT).system_status, MavState::MAV_STATE_STANDBY);
    bench.wait(2.5);
    assert!(!bench.armed());
    assert_eq!(bench.command(MAV_CMD_COMPONENT_ARM_DISARM, 1.0, 0.0), MAV_RESULT_FAILED);
}

#[test]
fn the_old_index_outlasts_a_return_and_an_upload() {
    let mut bench = Bench::flying(config(1.0), &out_and_back(1000.0, 30.0));
    bench.wait(30.0);
    assert_eq!(bench.command(MAV_CMD_COMPONENT_ARM_DISARM, 0.0, 0.0), MAV_RESULT_FAILED);
    bench.command(MAV_CMD_NAV_RETURN_TO_LAUNCH, 0.0, 0.0);
    bench.wait(60.0);
    assert!(!bench.armed() && bench.metres_from_home() < 0.1);
    bench.upload(&out_and_back(100.0, 30.0), 4);
    assert_eq!(bench.start(), MAV_RESULT_FAILED);
    bench.command(MAV_CMD_DO_SET_MISSION_CURRENT, 1.0, 0.0);
    assert_eq!(bench.start(), MAV_RESULT_ACCEPTED);
}

#[test]
fn a_stall_in_silence_changes_nothing_about_the_flight() {
    let touchdown_ms = |steps: u32| {
        let mut bench = Bench::flying(config(50.0), &out_and_back(1000.0, 30.0));
        (0..steps).for_each(|_| bench.wait(10.0 / f64::from(steps)));
        assert_eq!(last!(bench.log, MISSION_CURRENT).mission_state, MissionState::MISSION_STATE_COMPLETE);
        let end = bench.log.iter().rposition(|message| matches!(message, MavMessage::MISSION_ITEM_REACHED(_)));
        last!(bench.log[..end.unwrap()], GLOBAL_POSITION_INT).time_boot_ms
    };
    // 11.2 s up, 104 s each way and 13 s down.
    assert!(touchdown_ms(1).abs_diff(232_200) < 200);
    assert!(touchdown_ms(777).abs_diff(232_200) < 200);
}

#[test]
fn a_low_battery_returns_and_is_swapped() {
    let mut config = config(1.0);
    config.profile.endurance_s = 300.0;
    let mut items = out_and_back(100.0, 30.0);
    items[2].param1 = 1000.0;
    let mut bench = Bench::flying(config, &items);
    bench.wait(299.0);
    assert_eq!(last!(bench.log, HEARTBEAT).custom_mode, copter_mode::AUTO);
    bench.wait(2.0);
    assert_eq!(last!(bench.log, HEARTBEAT).custom_mode, copter_mode::RTL);
    bench.wait(30.0);
    assert!(!bench.armed() && bench.metres_from_home() < 0.1);
    bench.wait(50.0);
    assert_eq!(last!(bench.log, SYS_STATUS).battery_remaining, 18);
    assert_eq!(bench.arm(), MAV_RESULT_FAILED);
    bench.wait(10.0);
    assert_eq!(last!(bench.log, SYS_STATUS).battery_remaining, 100);
    assert_eq!(bench.arm(), MAV_RESULT_ACCEPTED);
}

#[test]
fn a_critical_battery_lands_short_of_home() {
    let mut config = config(1.0);
    config.profile.endurance_s = 300.0;
    let mut bench = Bench::flying(config, &out_and_back(9000.0, 30.0));
    bench.wait(400.0);
    assert_eq!(last!(bench.log, HEARTBEAT).custom_mode, copter_mode::LAND);
    assert!(!bench.armed() && bench.metres_from_home() > 2000.0);
}
