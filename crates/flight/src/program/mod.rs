//! A flight as an autopilot's mission items.

mod fence;
pub(crate) mod item;
#[cfg(test)]
mod tests;
mod writer;

use artex_mission::{Action, Cue, Equipment, Flight, HeightReference, LatLon, PathPoint};
use mavlink::dialects::common::MavCmd;

pub(crate) use self::fence::rally_items;
pub use self::fence::{Area, Fence, RallyPoint};
use self::item::{Item, has_place};
use self::writer::Writer;
use crate::wire::{DO_SPRAYER, DO_SPRAYER_ID, from_e7, to_e7};
use crate::{Error, Firmware};

/// A mission item as files give it: its command, its frame, and its four parameters followed by x, y and z.
/// Places are in degrees, and NaN is unset.
pub type PlainItem = (u16, u8, [f64; 7]);

/// The mission that flies one [`Flight`]: its points with their speeds, equipment and cues, and a landing.
///
/// A malformed flight gives a program that no [`Vehicle`](crate::Vehicle) will load.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) firmware: Firmware,
    pub(crate) takes_off: bool,
    pub(crate) items: Vec<Item>,
    pub(crate) equipment: Equipment,
    pub(crate) return_height_m: f64,
    /// Climb and descent.
    pub(crate) rates_m_s: [f64; 2],
    /// For each item, the point that the aircraft is flying towards or hovering at.
    points: Vec<usize>,
    flaw: Option<&'static str>,
}

impl Program {
    /// A program that takes off from the flight's first point. Heights are relative to that point.
    pub fn new(flight: &Flight, firmware: Firmware) -> Self {
        Self::build(flight, firmware, None)
    }

    /// A program for [`Vehicle::replace`](crate::Vehicle::replace). The flight's first point is where the
    /// aircraft hovers, and it needs only the two of the landing beside that.
    ///
    /// `home_msl_m` is the height of the first point of the flight that took off.
    pub fn in_air(flight: &Flight, home_msl_m: f64, firmware: Firmware) -> Self {
        Self::build(flight, firmware, Some(home_msl_m))
    }

    fn build(flight: &Flight, firmware: Firmware, home_msl_m: Option<f64>) -> Self {
        let takes_off = home_msl_m.is_none();
        let home_msl_m = home_msl_m.or(flight.points.first().map(|pad| pad.at.msl_m)).unwrap_or_default();
        let mut program = Self {
            firmware,
            takes_off,
            items: Vec::new(),
            equipment: flight.equipment,
            return_height_m: flight.return_height_m,
            rates_m_s: [flight.climb_m_s, flight.descent_m_s],
            points: Vec::new(),
            flaw: find_flaw(flight, takes_off, home_msl_m),
        };
        if program.flaw.is_none() {
            Writer::new(&mut program, flight, home_msl_m).write();
        }
        if u16::try_from(program.items.len()).is_err() {
            program.flaw = Some("it needs more than 65,535 mission items");
        }
        program
    }

    /// The index of the flight's point that the aircraft is flying towards, or hovering at, while `item` is current.
    pub fn point_for(&self, item: u16) -> Option<usize> {
        self.points.get(usize::from(item)).copied().filter(|_| item >= self.firmware.first_item())
    }

    /// The items that are flown, which leaves out ArduPilot's home.
    pub fn plain_items(&self) -> Result<Vec<PlainItem>, Error> {
        self.check_for(self.firmware)?;
        let plain = |item: &Item| {
            let scale = if has_place(item) { 1e7 } else { 1.0 };
            let [a, b, c, d, z] = [item.param1, item.param2, item.param3, item.param4, item.z].map(f64::from);
            let command = if item.command == DO_SPRAYER { DO_SPRAYER_ID } else { item.command as u16 };
            (command, item.frame as u8, [a, b, c, d, f64::from(item.x) / scale, f64::from(item.y) / scale, z])
        };
        Ok(self.flown().iter().map(plain).collect())
    }

    /// What the items leave to the aircraft's own settings, in an operator's words.
    pub fn notes(&self) -> Vec<&'static str> {
        let (px4, sprays) = (self.firmware == Firmware::Px4, matches!(self.equipment, Equipment::Sprayer { .. }));
        let notes = [
            (px4, "PX4 climbs and descends at its own MPC_Z_V_AUTO_UP and MPC_Z_V_AUTO_DN."),
            (px4 && sprays, "The pump is switched as Peripheral via Actuator Set 1, and sets the dose itself."),
            (!px4 && sprays, "The mission only switches the pump; SPRAY_PUMP_RATE sets the dose."),
        ];
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
    }

    fn flown(&self) -> &[Item] {
        self.items.get(self.firmware.first_item().into()..).unwrap_or_default()
    }

    /// The points flown through, each with its height above home.
    pub(crate) fn path(&self) -> impl Iterator<Item = (LatLon, f64)> {
        self.flown().iter().filter(|item| item::moves(item)).map(|item| (from_e7(item.x, item.y), item.z.into()))
    }

    pub(crate) fn has(&self, command: MavCmd) -> bool {
        self.items.iter().any(|item| item.command == command)
    }

    /// Fails unless an aircraft that runs this firmware can fly the program.
    pub(crate) fn check_for(&self, running: Firmware) -> Result<(), Error> {
        match self.flaw {
            Some(flaw) => Err(Error::InvalidFlight(flaw)),
            None if running != self.firmware => Err(Error::WrongFirmware { prepared: self.firmware, running }),
            None => Ok(()),
        }
    }

    /// Fails unless `held` is this program.
    pub(crate) fn compare(&self, held: &[Item]) -> Result<(), Error> {
        item::compare(&self.items, held, self.firmware.first_item())
    }

    /// The speeds, equipment and aim that the mission has set on its way to `current`, in their order.
    #[expect(deprecated, reason = "ArduPilot's programs use DO_SET_ROI")]
    pub(crate) fn in_force(&self, current: u16) -> Vec<Item> {
        let mut settings: Vec<Item> = Vec::new();
        let slot = |item: &Item| match item.command {
            MavCmd::MAV_CMD_DO_CHANGE_SPEED => Some(item.param1 as u8),
            MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST | MavCmd::MAV_CMD_DO_SET_ACTUATOR | DO_SPRAYER => Some(4),
            MavCmd::MAV_CMD_DO_SET_ROI => Some(5),
            MavCmd::MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW => Some(6),
            _ => None,
        };
        let passed = &self.items[..self.items.len().min(current.into())];
        for item in passed.iter().filter(|item| slot(item).is_some()) {
            settings.retain(|earlier| slot(earlier) != slot(item));
            settings.push(item.clone());
        }
        // A heading lasts for one leg.
        settings.extend(passed.last().filter(|item| item.command == MavCmd::MAV_CMD_CONDITION_YAW).cloned());
        settings
    }
}

fn find_flaw(flight: &Flight, takes_off: bool, home_msl_m: f64) -> Option<&'static str> {
    let (points, first) = (&flight.points, usize::from(takes_off));
    let positive = |value: f64| (value as f32).is_normal() && value > 0.0;
    if points.len() < first + 3 {
        return Some("it has too few points");
    }
    let last = points.len() - 1;
    let mut legs = points[first..last].windows(2);
    let is_sound = |cue: &Cue| (first..last).contains(&cue.point) && is_possible(cue.action);
    if !points.iter().all(|point| is_place(point.at.position(), point.at.msl_m - home_msl_m)) {
        Some("one of its points is not a position")
    } else if takes_off && points[1].at.msl_m <= home_msl_m {
        Some("it does not begin with a climb")
    } else if points[last - 1].at.position().distance_m(points[last].at.position()) > 1.0 {
        Some("it does not end in a vertical landing")
    } else if !legs.all(|leg| positive(leg[1].at.speed_m_s) || is_vertical(&leg[0].at, &leg[1].at)) {
        Some("one of its legs has no speed")
    } else if ![flight.climb_m_s, flight.descent_m_s].iter().all(|&rate| rate == 0.0 || positive(rate)) {
        Some("its rate of climb or descent is not above zero")
    } else if matches!(flight.equipment, Equipment::Camera { every_m } if !positive(every_m)) {
        Some("its distance between photos is not above zero")
    } else if !flight.cues.iter().all(is_sound) || !flight.cues.is_sorted_by_key(|cue| cue.point) {
        Some("one of its actions is out of range or out of order")
    } else {
        None
    }
}

fn is_possible(action: Action) -> bool {
    match action {
        Action::Hold { seconds } => (0.0..=u16::MAX.into()).contains(&seconds),
        Action::Face { heading_deg } => heading_deg.is_finite(),
        Action::LookAt { at, height } => is_place(at, height.metres) && height.above == HeightReference::SeaLevel,
        Action::Gimbal { pitch_deg, yaw_deg } => pitch_deg.abs() <= 90.0 && yaw_deg.is_finite(),
        Action::LookAhead | Action::Photo | Action::StartVideo | Action::StopVideo => true,
    }
}

fn is_place(at: LatLon, height_m: f64) -> bool {
    LatLon::checked(at.lat, at.lon).is_ok() && (height_m as f32).is_finite()
}

fn is_vertical(from: &PathPoint, to: &PathPoint) -> bool {
    to_e7(from.position()) == to_e7(to.position())
}
