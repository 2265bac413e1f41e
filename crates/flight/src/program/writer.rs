//! Writes a flight's legs and cues as the items that one firmware wants.

use artex_mission::{Action, Equipment, Flight, PathPoint};
use mavlink::dialects::common::{GimbalManagerFlags, MavCmd, MavFrame};

use super::item::{self, Item, action};
use super::{Program, is_vertical};
use crate::Firmware;

/// `DO_CHANGE_SPEED`'s kinds of speed, and its word for "leave the throttle alone".
const GROUND_SPEED: f32 = 1.0;
const CLIMB_SPEED: f32 = 2.0;
const DESCENT_SPEED: f32 = 3.0;
const SAME_THROTTLE: f32 = -1.0;
/// ArduPilot reads a height of zero as "as high as now". This is the least that its rounding leaves above that.
const NEAR_ZERO_M: f64 = 0.02;
/// Left to itself, PX4 may turn, and switch its equipment, 10 m short of a waypoint. This is ArduCopter's default.
const REACHED_WITHIN_M: f32 = 2.0;
/// Time for nose and gimbal to turn before a photo, and for the shutter to fire before they turn again.
const AIMING_S: f64 = 3.0;
const SHUTTER_S: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Ahead,
    Heading(f32),
    Place,
}

pub(super) struct Writer<'a> {
    program: &'a mut Program,
    flight: &'a Flight,
    home_msl_m: f64,
    // These three start unknown, since an aborted flight may have left its own behind.
    speed_m_s: Option<f64>,
    working: Option<bool>,
    aim: Option<Aim>,
    filming: bool,
    has_gimbal: bool,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a mut Program, flight: &'a Flight, home_msl_m: f64) -> Self {
        Self {
            program,
            flight,
            home_msl_m,
            speed_m_s: None,
            working: None,
            aim: None,
            filming: false,
            has_gimbal: false,
        }
    }

    pub fn write(mut self) {
        let (points, first) = (&self.flight.points, usize::from(self.program.takes_off));
        if self.is_ardupilot() {
            // A placeholder, which ArduPilot replaces with its home.
            self.push(0, self.place(MavCmd::MAV_CMD_NAV_WAYPOINT, &points[0].at));
        }
        let command = if self.program.takes_off { MavCmd::MAV_CMD_NAV_TAKEOFF } else { MavCmd::MAV_CMD_NAV_WAYPOINT };
        self.push(first, self.place(command, &points[first].at));
        // PX4 would take either rate for a ground speed.
        for (kind, rate) in [(CLIMB_SPEED, self.program.rates_m_s[0]), (DESCENT_SPEED, self.program.rates_m_s[1])] {
            if self.is_ardupilot() && rate > 0.0 {
                self.push(first, speed(kind, rate));
            }
        }
        self.look_ahead(first);
        let mut cues = self.flight.cues.iter().peekable();
        for index in first + 1..points.len() {
            let here = std::iter::from_fn(|| cues.next_if(|cue| cue.point < index));
            self.act(index - 1, here.map(|cue| cue.action));
            self.fly_to(index);
        }
        for (seq, item) in (0..=u16::MAX).zip(&mut self.program.items) {
            // PX4 starts from the item marked current, and otherwise from wherever its last mission was.
            let current = u8::from(self.program.firmware == Firmware::Px4 && seq == 0);
            (item.seq, item.current, item.autocontinue) = (seq, current, 1);
        }
    }

    fn fly_to(&mut self, index: usize) {
        let (from, to) = (&self.flight.points[index - 1].at, &self.flight.points[index].at);
        if index + 1 == self.flight.points.len() {
            self.work(index, false);
            self.film(index, false);
            self.look_ahead(index);
            return self.push(index, self.place(MavCmd::MAV_CMD_NAV_LAND, to));
        }
        if !is_vertical(from, to) && self.speed_m_s.replace(to.speed_m_s) != Some(to.speed_m_s) {
            // ArduPilot lays out a leg after only one such item, and may fly a short one through at the old speed.
            let at = self.program.items.iter().rposition(item::moves).map_or(0, |last| last + 1);
            self.program.items.insert(at, speed(GROUND_SPEED, to.speed_m_s));
            self.program.points.insert(at, index - 1);
        }
        self.work(index, to.work);
        self.waypoint(index, 0.0);
    }

    fn act(&mut self, index: usize, actions: impl Iterator<Item = Action>) {
        let (mut turning, mut shooting) = (false, false);
        for action in actions {
            let aims = !matches!(action, Action::Hold { .. } | Action::Photo | Action::StartVideo | Action::StopVideo);
            if aims && std::mem::take(&mut shooting) {
                self.hover(index, SHUTTER_S);
            }
            turning |= aims;
            match action {
                Action::Hold { seconds } if seconds > 0.0 => {
                    self.hover(index, seconds);
                    (turning, shooting) = (turning && seconds < AIMING_S, false);
                }
                Action::Hold { .. } => {}
                Action::Face { heading_deg } => {
                    self.look_ahead(index);
                    self.aim = Some(Aim::Heading(heading_deg.round().rem_euclid(360.0) as f32));
                }
                Action::LookAt { at, height } => {
                    self.push(index, item::place(self.region_command(), at, height.metres - self.home_msl_m));
                    self.aim = Some(Aim::Place);
                }
                Action::LookAhead => self.look_ahead(index),
                Action::Gimbal { pitch_deg, yaw_deg } => self.turn_gimbal(index, pitch_deg, yaw_deg),
                Action::Photo => {
                    if std::mem::take(&mut turning) {
                        self.hover(index, AIMING_S);
                    }
                    self.push(index, item::photo());
                    shooting = true;
                }
                Action::StartVideo | Action::StopVideo => self.film(index, action == Action::StartVideo),
            }
        }
    }

    fn hover(&mut self, index: usize, seconds: f64) {
        if matches!(self.flight.equipment, Equipment::Sprayer { .. }) {
            self.work(index, false);
        }
        // ArduPilot counts whole seconds.
        let seconds = seconds.ceil() as f32;
        let turned = matches!(self.aim, Some(Aim::Heading(_)));
        match self.program.items.last_mut() {
            Some(last) if last.command == MavCmd::MAV_CMD_NAV_WAYPOINT && last.param1 == 0.0 && !turned => {
                last.param1 = seconds;
            }
            _ => self.waypoint(index, seconds),
        }
    }

    fn waypoint(&mut self, index: usize, hold_s: f32) {
        let mut waypoint = self.place(MavCmd::MAV_CMD_NAV_WAYPOINT, &self.flight.points[index].at);
        waypoint.param1 = hold_s;
        match self.aim {
            // ArduPilot forgets a heading at each waypoint. The turn comes last, since later items wait for it.
            Some(Aim::Heading(degrees)) if self.is_ardupilot() => {
                self.push(index, action(MavCmd::MAV_CMD_CONDITION_YAW, &[degrees]));
            }
            Some(Aim::Heading(degrees)) => waypoint.param4 = degrees,
            _ => {}
        }
        self.push(index, waypoint);
    }

    fn work(&mut self, index: usize, on: bool) {
        match self.flight.equipment {
            _ if self.working.replace(on) == Some(on) => {}
            Equipment::None => {}
            Equipment::Camera { every_m } => self.push(index, item::camera(on.then_some(every_m))),
            Equipment::Sprayer { .. } => self.push(index, item::sprayer(self.program.firmware, on)),
        }
    }

    fn film(&mut self, index: usize, on: bool) {
        if std::mem::replace(&mut self.filming, on) != on {
            let command = if on { MavCmd::MAV_CMD_VIDEO_START_CAPTURE } else { MavCmd::MAV_CMD_VIDEO_STOP_CAPTURE };
            self.push(index, action(command, &[]));
        }
    }

    fn look_ahead(&mut self, index: usize) {
        match self.aim.replace(Aim::Ahead) {
            Some(Aim::Ahead | Aim::Heading(_)) => {}
            // ArduPilot drops a region by itself when it enters AUTO.
            None if self.is_ardupilot() => {}
            _ if self.is_ardupilot() => {
                self.push(index, Item { frame: MavFrame::MAV_FRAME_GLOBAL, ..action(self.region_command(), &[]) });
            }
            _ => self.push(index, action(MavCmd::MAV_CMD_DO_SET_ROI_NONE, &[])),
        }
    }

    #[expect(deprecated, reason = "only recent versions of ArduPilot store its successor")]
    fn region_command(&self) -> MavCmd {
        if self.is_ardupilot() { MavCmd::MAV_CMD_DO_SET_ROI } else { MavCmd::MAV_CMD_DO_SET_ROI_LOCATION }
    }

    /// ArduPilot stores whole degrees and refuses unset rates. PX4 wants them unset, and control of the gimbal taken.
    fn turn_gimbal(&mut self, index: usize, pitch_deg: f64, yaw_deg: f64) {
        const MYSELF: f32 = -2.0;
        const UNCHANGED: f32 = -1.0;
        let [pitch, yaw] = [pitch_deg.round(), (yaw_deg.round() + 180.0).rem_euclid(360.0) - 180.0].map(|a| a as f32);
        let turn = |rate| action(MavCmd::MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW, &[pitch, yaw, rate, rate]);
        if self.is_ardupilot() {
            return self.push(index, turn(0.0));
        }
        if !std::mem::replace(&mut self.has_gimbal, true) {
            let take = [MYSELF, MYSELF, UNCHANGED, UNCHANGED];
            self.push(index, action(MavCmd::MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE, &take));
        }
        let level =
            GimbalManagerFlags::GIMBAL_MANAGER_FLAGS_ROLL_LOCK | GimbalManagerFlags::GIMBAL_MANAGER_FLAGS_PITCH_LOCK;
        self.push(index, Item { x: level.bits() as i32, ..turn(f32::NAN) });
    }

    /// No yaw is given, so the aircraft faces along its path.
    fn place(&self, command: MavCmd, at: &PathPoint) -> Item {
        let (up_m, is_waypoint) = (at.msl_m - self.home_msl_m, command == MavCmd::MAV_CMD_NAV_WAYPOINT);
        let up_m = if up_m.abs() < NEAR_ZERO_M && is_waypoint { NEAR_ZERO_M } else { up_m };
        let param2 = if is_waypoint && !self.is_ardupilot() { REACHED_WITHIN_M } else { 0.0 };
        Item { param2, param4: f32::NAN, ..item::place(command, at.position(), up_m) }
    }

    fn push(&mut self, point: usize, item: Item) {
        self.program.items.push(item);
        self.program.points.push(point);
    }

    fn is_ardupilot(&self) -> bool {
        self.program.firmware == Firmware::ArduPilot
    }
}

fn speed(kind: f32, m_s: f64) -> Item {
    action(MavCmd::MAV_CMD_DO_CHANGE_SPEED, &[kind, m_s as f32, SAME_THROTTLE])
}
