//! A flight as an autopilot's mission items.

use artex_mission::{Equipment, Flight, LatLon, PathPoint};
use mavlink::dialects::common::{MISSION_ITEM_INT_DATA as Item, MavCmd, MavFrame};

use crate::wire::{plain_frame, to_e7};
use crate::{Error, Firmware};

/// `DO_CHANGE_SPEED`'s words for "over the ground" and "leave the throttle alone".
const GROUND_SPEED: f32 = 1.0;
const SAME_THROTTLE: f32 = -1.0;
/// ArduPilot cuts heights to centimetres.
const HEIGHT_ROUNDING_M: f32 = 0.011;
/// The least height that is still not zero after that cut.
const NEAR_ZERO_M: f32 = 0.02;

/// The mission that flies one [`Flight`]: a take-off, its points with their speeds and camera
/// triggers, and a landing on the pad.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) firmware: Firmware,
    pub(crate) items: Vec<Item>,
    /// For each item, the point that the aircraft is flying towards.
    points: Vec<Option<usize>>,
    flaw: Option<&'static str>,
}

impl Program {
    /// Heights are relative to the first point. A malformed flight gives a program that no
    /// [`Vehicle`](crate::Vehicle) will load.
    pub fn new(flight: &Flight, firmware: Firmware) -> Self {
        let mut program = Self { firmware, items: Vec::new(), points: Vec::new(), flaw: find_flaw(flight) };
        if program.flaw.is_none() {
            program.write(flight);
        }
        if u16::try_from(program.items.len()).is_err() {
            program.flaw = Some("it needs more than 65,535 mission items");
        }
        program
    }

    /// The index of the flight's point that the aircraft is flying towards while `item` is current.
    pub fn point_for(&self, item: u16) -> Option<usize> {
        *self.points.get(usize::from(item))?
    }

    fn write(&mut self, flight: &Flight) {
        let pad = flight.points[0].at;
        if self.firmware == Firmware::ArduPilot {
            self.push(None, place(MavCmd::MAV_CMD_NAV_WAYPOINT, &pad, &pad));
        }
        self.push(Some(1), place(MavCmd::MAV_CMD_NAV_TAKEOFF, &flight.points[1].at, &pad));
        // Both start unknown, since an aborted flight may have left its own behind.
        let (mut speed, mut working) = (None, None);
        for index in 2..flight.points.len() {
            let (from, to) = (&flight.points[index - 1].at, &flight.points[index].at);
            let landing = index + 1 == flight.points.len();
            if !landing && !is_vertical(from, to) && speed.replace(to.speed_m_s) != Some(to.speed_m_s) {
                let parameters = [GROUND_SPEED, to.speed_m_s as f32, SAME_THROTTLE];
                self.push(Some(index), action(MavCmd::MAV_CMD_DO_CHANGE_SPEED, parameters));
            }
            let work = to.work && !landing;
            if let Equipment::Camera { every_m } = flight.equipment
                && working.replace(work) != Some(work)
            {
                // The third parameter takes a photo at once, at the start of the leg.
                let parameters = if work { [every_m as f32, 0.0, 1.0] } else { [0.0; 3] };
                self.push(Some(index), action(MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST, parameters));
            }
            let command = if landing { MavCmd::MAV_CMD_NAV_LAND } else { MavCmd::MAV_CMD_NAV_WAYPOINT };
            self.push(Some(index), place(command, to, &pad));
        }
    }

    fn push(&mut self, point: Option<usize>, item: Item) {
        let seq = self.items.len() as u16;
        // PX4 starts from the item marked current, and otherwise from wherever its last mission was.
        let current = u8::from(self.firmware == Firmware::Px4 && seq == 0);
        self.items.push(Item { seq, current, autocontinue: 1, ..item });
        self.points.push(point);
    }

    /// Fails unless an aircraft that runs this firmware can fly the program.
    pub(crate) fn check_for(&self, running: Firmware) -> Result<(), Error> {
        match self.flaw {
            Some(flaw) => Err(Error::InvalidFlight(flaw)),
            None if running != self.firmware => Err(Error::WrongFirmware { prepared: self.firmware, running }),
            None => Ok(()),
        }
    }

    /// Fails unless `held` is this program, allowing for how autopilots store items.
    pub(crate) fn compare(&self, held: &[Item]) -> Result<(), Error> {
        if held.len() != self.items.len() {
            return Err(Error::Mismatch(format!("it has {} items instead of {}", held.len(), self.items.len())));
        }
        let mut flown = self.items.iter().zip(held).skip(self.firmware.first_item().into());
        match flown.find(|(sent, held)| !is_same(sent, held)) {
            Some((sent, _)) => Err(Error::Mismatch(format!("item {} differs", sent.seq))),
            None => Ok(()),
        }
    }

    /// The parameters of the last such command that the mission gives on its way to `item`.
    pub(crate) fn in_force(&self, command: MavCmd, item: u16) -> Option<[f32; 3]> {
        self.items.iter().take(usize::from(item) + 1).rfind(|item| item.command == command).map(parameters)
    }
}

fn find_flaw(flight: &Flight) -> Option<&'static str> {
    let positive = |value: f64| (value as f32).is_normal() && value > 0.0;
    let on_globe = |at: &PathPoint| LatLon::checked(at.lat, at.lon).is_ok() && (at.msl_m as f32).is_finite();
    let [pad, top, .., last_top, end] = flight.points[..] else { return Some("it has fewer than four points") };
    let mut legs = flight.points[1..flight.points.len() - 1].windows(2);
    if !flight.points.iter().all(|point| on_globe(&point.at)) {
        Some("one of its points is not a position")
    } else if top.at.msl_m <= pad.at.msl_m {
        Some("it does not begin with a climb")
    } else if last_top.at.position().distance_m(end.at.position()) > 1.0 {
        Some("it does not end in a vertical landing")
    } else if !legs.all(|leg| positive(leg[1].at.speed_m_s) || is_vertical(&leg[0].at, &leg[1].at)) {
        Some("one of its legs has no speed")
    } else if matches!(flight.equipment, Equipment::Camera { every_m } if !positive(every_m)) {
        Some("its distance between photos is not above zero")
    } else {
        None
    }
}

fn is_vertical(from: &PathPoint, to: &PathPoint) -> bool {
    to_e7(from.position()) == to_e7(to.position())
}

fn place(command: MavCmd, at: &PathPoint, pad: &PathPoint) -> Item {
    let [x, y] = to_e7(at.position());
    let z = (at.msl_m - pad.msl_m) as f32;
    // ArduPilot reads a position or a height of zero as "where the aircraft is now".
    let x = if [x, y] == [0, 0] { 1 } else { x };
    let z = if z.abs() < NEAR_ZERO_M && command == MavCmd::MAV_CMD_NAV_WAYPOINT { NEAR_ZERO_M } else { z };
    // No yaw is given, so the aircraft faces along its path.
    Item { command, frame: MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT, x, y, z, param4: f32::NAN, ..Default::default() }
}

fn action(command: MavCmd, [param1, param2, param3]: [f32; 3]) -> Item {
    Item { command, frame: MavFrame::MAV_FRAME_MISSION, param1, param2, param3, ..Default::default() }
}

fn parameters(item: &Item) -> [f32; 3] {
    [item.param1, item.param2, item.param3]
}

/// Yaw is left out, as is the frame of an item with no position: ArduPilot keeps neither.
fn is_same(sent: &Item, held: &Item) -> bool {
    let same_place = || {
        plain_frame(held.frame) == sent.frame
            && held.x.abs_diff(sent.x) <= 1
            && held.y.abs_diff(sent.y) <= 1
            && (held.z - sent.z).abs() <= HEIGHT_ROUNDING_M
    };
    held.command == sent.command
        && held.autocontinue == sent.autocontinue
        && parameters(held) == parameters(sent)
        && (sent.frame == MavFrame::MAV_FRAME_MISSION || same_place())
}

#[cfg(test)]
mod tests {
    use artex_mission::FlightPoint;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Each leg is its height above a pad at 500 m, its speed, and whether it is work.
    fn flight(legs: &[(f64, f64, bool)]) -> Flight {
        let point = |lon, (up, speed_m_s, work): (f64, f64, bool)| FlightPoint {
            at: PathPoint { lat: 47.0, lon, msl_m: 500.0 + up, speed_m_s, work },
            time_s: 0.0,
            route_m: 0.0,
        };
        let [pad, top] = [0.0, 30.0].map(|up| point(8.0, (up, 5.0, false)));
        let route = (1..).zip(legs).map(|(step, &leg)| point(8.0 + f64::from(step) / 1e3, leg));
        let points = [pad, top].into_iter().chain(route).chain([top, pad]).collect();
        Flight {
            points,
            return_height_m: 30.0,
            equipment: artex_mission::Equipment::Camera { every_m: 12.5 },
            ..Flight::default()
        }
    }

    #[test]
    fn any_change_but_the_autopilots_rounding_is_a_mismatch() {
        let program = Program::new(&flight(&[(40.009, 8.0, true)]), Firmware::ArduPilot);
        let accepts = |seq: usize, change: fn(&mut Item)| {
            let mut held = program.items.clone();
            change(&mut held[seq]);
            program.compare(&held).is_ok()
        };
        assert!(accepts(0, |home| home.x = 5));
        assert!(accepts(2, |speed| speed.frame = MavFrame::MAV_FRAME_GLOBAL));
        assert!(accepts(4, |waypoint| (waypoint.z, waypoint.param4) = (40.0, 0.0)));
        assert!(!accepts(2, |speed| speed.param2 = 9.0));
        assert!(!accepts(4, |waypoint| waypoint.z = 39.9));
        assert!(!accepts(4, |waypoint| waypoint.z = f32::NAN));
        assert!(!accepts(4, |waypoint| waypoint.y += 10));
        assert!(!accepts(4, |waypoint| waypoint.frame = MavFrame::MAV_FRAME_GLOBAL));
        assert!(!accepts(4, |waypoint| waypoint.command = MavCmd::MAV_CMD_NAV_LAND));
        assert!(program.compare(&program.items[..5]).is_err());
    }

    #[test]
    fn malformed_flights_are_refused() {
        let changes: [fn(&mut Flight); 6] = [
            |flight| flight.points.clear(),
            |flight| flight.points[2].at.lat = f64::NAN,
            |flight| flight.points[2].at.speed_m_s = 0.0,
            |flight| flight.points[1].at.msl_m = 500.0,
            |flight| flight.points[4].at.lon = 8.1,
            |flight| flight.equipment = Equipment::Camera { every_m: -1.0 },
        ];
        for change in changes {
            let mut flight = flight(&[(40.0, 8.0, true)]);
            change(&mut flight);
            assert!(matches!(
                Program::new(&flight, Firmware::Px4).check_for(Firmware::Px4),
                Err(Error::InvalidFlight(_))
            ));
        }
        let other = Program::new(&flight(&[]), Firmware::Px4).check_for(Firmware::ArduPilot);
        assert!(matches!(other, Err(Error::WrongFirmware { .. })));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_point_is_flown_to_with_its_speed_and_camera_within_the_item_budget(
            legs in prop::collection::vec(
                (prop_oneof![Just(0.0), -50.0..100.0], prop_oneof![Just(5.0), Just(8.0)], any::<bool>()), 1..20,
            ),
            firmware in prop_oneof![Just(Firmware::ArduPilot), Just(Firmware::Px4)],
        ) {
            let flight = flight(&legs);
            let program = Program::new(&flight, firmware);
            let changes = flight.points.windows(2).map(|leg| {
                usize::from(leg[0].at.speed_m_s != leg[1].at.speed_m_s) + usize::from(leg[0].at.work != leg[1].at.work)
            });
            prop_assert!(program.items.len() <= flight.points.len() + changes.sum::<usize>() + 5);
            let flown = &program.items[firmware.first_item().into()..];
            prop_assert_eq!(flown[0].command, MavCmd::MAV_CMD_NAV_TAKEOFF);
            prop_assert_eq!(flown[flown.len() - 1].command, MavCmd::MAV_CMD_NAV_LAND);
            let places: Vec<_> = flown.iter().filter(|item| item.frame != MavFrame::MAV_FRAME_MISSION).collect();
            prop_assert_eq!(places.len(), flight.points.len() - 1);
            for (index, item) in (1..).zip(places) {
                let at = flight.points[index].at;
                prop_assert_eq!(program.point_for(item.seq), Some(index));
                prop_assert_eq!([item.x, item.y], to_e7(at.position()));
                prop_assert!((f64::from(item.z) + 500.0 - at.msl_m).abs() < 0.05);
                if item.command == MavCmd::MAV_CMD_NAV_WAYPOINT {
                    let setting = |command| program.in_force(command, item.seq).unwrap();
                    prop_assert!(item.z.abs() > 0.01);
                    prop_assert_eq!(f64::from(setting(MavCmd::MAV_CMD_DO_CHANGE_SPEED)[1]), at.speed_m_s);
                    prop_assert_eq!(setting(MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST)[0], if at.work { 12.5 } else { 0.0 });
                }
            }
        }
    }
}
