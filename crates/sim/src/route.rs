//! Turns mission items, returns and landings into legs.

use artex_flight::Firmware;
use artex_flight::wire::from_e7;
use artex_mission::LocalFrame;
use mavlink::dialects::common::{MISSION_ITEM_INT_DATA as Item, MavCmd, MavFrame};

use crate::Setup;
use crate::airframe::{Leg, Vector};

/// ArduCopter's speed when it has been given none.
pub const DEFAULT_SPEED_M_S: f64 = 10.0;
/// The pad is at the height of home, though terrain data may disagree a little.
pub const PAD_RADIUS_M: f64 = 1.0;

/// A path under construction. Heights are above sea level less `origin_msl_m`.
pub struct Route<'a> {
    pub setup: &'a Setup,
    pub frame: LocalFrame,
    pub origin_msl_m: f64,
    pub home: Vector,
    pub return_height_m: f64,
    pub speed_m_s: f64,
    /// Where the path ends so far.
    pub end: Vector,
    pub legs: Vec<Leg>,
}

impl Route<'_> {
    /// Adds the items up to the first that lands.
    pub fn fly_items(&mut self, items: &[Item]) {
        for item in items {
            self.speed_m_s = speed_change(self.setup.firmware, item).unwrap_or(self.speed_m_s);
            let [east, north, up] = self.place_of(item);
            let mut dwell_s = 0.0;
            match item.command {
                MavCmd::MAV_CMD_NAV_TAKEOFF => self.climb_to(up),
                MavCmd::MAV_CMD_NAV_WAYPOINT => {
                    self.go_to([east, north, up]);
                    dwell_s = item.param1.into();
                }
                MavCmd::MAV_CMD_NAV_LAND => {
                    self.go_to([east, north, self.end[2]]);
                    self.land();
                }
                MavCmd::MAV_CMD_NAV_RETURN_TO_LAUNCH => self.return_home(),
                _ => continue,
            }
            if let Some(leg) = self.legs.last_mut() {
                *leg = Leg { item: Some(item.seq), dwell_s, ..*leg };
                if leg.lands {
                    return;
                }
            }
        }
    }

    pub fn return_home(&mut self) {
        self.speed_m_s = DEFAULT_SPEED_M_S;
        self.climb_to(self.home[2] + self.return_height_m);
        self.go_to([self.home[0], self.home[1], self.end[2]]);
        self.land();
    }

    /// Unknown ground is level with home, or right here if this is lower.
    pub fn land(&mut self) {
        let is_home = (self.end[0] - self.home[0]).hypot(self.end[1] - self.home[1]) < PAD_RADIUS_M;
        let terrain = self.setup.terrain.as_ref().filter(|_| !is_home);
        let ground_msl_m =
            terrain.and_then(|terrain| terrain.elevation_m(self.frame.to_lat_lon([self.end[0], self.end[1]])));
        self.end[2] = self.end[2].min(ground_msl_m.map_or(self.home[2], |msl_m| msl_m - self.origin_msl_m));
        self.legs.push(Leg { lands: true, ..Leg::to(self.end, self.speed_m_s) });
    }

    fn climb_to(&mut self, up: f64) {
        self.go_to([self.end[0], self.end[1], self.end[2].max(up)]);
    }

    fn go_to(&mut self, to: Vector) {
        self.end = to;
        self.legs.push(Leg::to(to, self.speed_m_s));
    }

    /// A position or a height of zero means "as before".
    fn place_of(&self, item: &Item) -> Vector {
        let [east, north] = match (item.x, item.y) {
            (0, 0) => [self.end[0], self.end[1]],
            (lat, lon) => self.frame.to_metres(from_e7(lat, lon)),
        };
        let up = match item.frame {
            _ if item.z == 0.0 => self.end[2],
            MavFrame::MAV_FRAME_GLOBAL => f64::from(item.z) - self.origin_msl_m,
            _ => f64::from(item.z) + self.home[2],
        };
        [east, north, up]
    }
}

/// Whether an item moves the aircraft. The others take effect as the next such item begins.
pub fn is_navigation(item: &Item) -> bool {
    item.command as u32 <= MavCmd::MAV_CMD_NAV_LAST as u32
}

/// The horizontal speed that a command sets. Kinds 2 and 3 are climb and descent, which the profile
/// fixes, and which PX4 mistakes for the horizontal speed.
pub fn speed_change(firmware: Firmware, item: &Item) -> Option<f64> {
    let is_horizontal = item.param1 < 2.0 || firmware == Firmware::Px4;
    (item.command == MavCmd::MAV_CMD_DO_CHANGE_SPEED && is_horizontal && item.param2 > 0.0)
        .then_some(item.param2.into())
}
