//! Turns MAVLink mission items into routes, zones and a launch site.

use artex_mission::{Action, Geometry, Height, HeightReference, LatLon, Pattern, Role, Vertex};

use super::actions;
use crate::error::{ReadError, Result};
use crate::import::{Draft, polygon};
use crate::route::Route;
use crate::shapes::{CIRCLE_CORNERS, MAX_RADIUS_M, circle};
use crate::summary::Summary;
use crate::text::position;

pub(super) const WAYPOINT: u32 = 16;
const LOITER_UNLIMITED: u32 = 17;
const LOITER_TURNS: u32 = 18;
const LOITER_TIME: u32 = 19;
const RETURN: u32 = 20;
const LAND: u32 = 21;
const TAKE_OFF: u32 = 22;
const LOITER_TO_HEIGHT: u32 = 31;
const SPLINE: u32 = 82;
const VTOL_TAKE_OFF: u32 = 84;
const VTOL_LAND: u32 = 85;
pub(super) const FENCE_RETURN: u32 = 5000;
const FENCE_VERTEX: u32 = 5001;
const ZONE_VERTEX: u32 = 5002;
const FENCE_CIRCLE: u32 = 5003;
const ZONE_CIRCLE: u32 = 5004;
pub(super) const RALLY: u32 = 5100;

const OWN_ENDS: &str = "ARTEX plans its own take-off and landing, at the launch site, in place of the file's";

/// One mission item. Values that are not set are NaN.
pub(super) struct Item {
    pub command: u32,
    pub frame: u32,
    pub parameters: [f64; 4],
    /// Latitude, longitude and height.
    pub place: [f64; 3],
}

impl Item {
    /// `None` where the item means "here", or is not in degrees.
    pub fn vertex(&self) -> Result<Option<Vertex>> {
        let [lat, lon, metres] = self.place;
        let above = match self.frame {
            _ if lat.is_nan() || lon.is_nan() || [lat, lon] == [0.0; 2] => return Ok(None),
            0 | 5 => HeightReference::SeaLevel,
            3 | 6 => HeightReference::Home,
            10 | 11 => HeightReference::Ground,
            _ => return Ok(None),
        };
        Ok(Some(Vertex {
            height: metres.is_finite().then_some(Height { metres, above }),
            ..position(lat, lon)?.into()
        }))
    }

    /// As [`Self::vertex`], for the commands that are flown to.
    fn waypoint(&self) -> Result<Option<Vertex>> {
        match self.command {
            WAYPOINT..=LOITER_TIME | LAND | TAKE_OFF | LOITER_TO_HEIGHT | SPLINE | VTOL_TAKE_OFF | VTOL_LAND => {
                self.vertex()
            }
            _ => Ok(None),
        }
    }

    /// The position of an item that is nothing without one.
    fn position(&self) -> Result<LatLon> {
        position(self.place[0], self.place[1])
    }
}

/// Gathers a mission's items in order.
pub(super) struct Items<'a> {
    pub draft: &'a mut Draft,
    /// Every waypoint, as the file counts them.
    waypoints: Vec<Vertex>,
    /// The outlines of surveys.
    outlines: Vec<Geometry>,
    /// The waypoints since the start or the last landing.
    route: Route,
    /// Whether that route has more than a take-off and a landing.
    has_own_waypoints: bool,
    had_yaw: bool,
    /// Whether a survey or the like is flown as a pattern.
    pub has_pattern: bool,
    pub has_landed: bool,
    /// The command, the stated number of corners and the corners so far of a fence polygon.
    ring: Option<(u32, f64, Vec<Vertex>)>,
}

impl<'a> Items<'a> {
    pub fn new(draft: &'a mut Draft) -> Self {
        Self {
            draft,
            waypoints: Vec::new(),
            outlines: Vec::new(),
            route: Route::default(),
            has_own_waypoints: false,
            had_yaw: false,
            has_pattern: false,
            has_landed: false,
            ring: None,
        }
    }

    pub fn add(&mut self, item: &Item) -> Result<()> {
        if self.ring.is_some() || matches!(item.command, FENCE_VERTEX | ZONE_VERTEX) {
            return self.add_corner(item);
        }
        let [seconds, .., yaw_deg] = item.parameters;
        match item.command {
            WAYPOINT | LOITER_TIME => {}
            LOITER_UNLIMITED | LOITER_TURNS | LOITER_TO_HEIGHT => {
                self.draft.report.note("A loiter was read as a plain waypoint");
            }
            SPLINE => self.draft.report.note("A spline was read as a straight leg"),
            TAKE_OFF | VTOL_TAKE_OFF | LAND | VTOL_LAND | RETURN => self.draft.report.note(OWN_ENDS),
            FENCE_CIRCLE | ZONE_CIRCLE => {
                return self.add_circle(item.position()?, item.parameters[0], item.command == FENCE_CIRCLE);
            }
            FENCE_RETURN | RALLY => return self.add_rally_point(item.position()?),
            _ => return actions::apply(item, &mut self.route, self.draft),
        }
        let lands = matches!(item.command, LAND | VTOL_LAND | RETURN);
        let is_an_end = lands || matches!(item.command, TAKE_OFF | VTOL_TAKE_OFF);
        let holds = matches!(item.command, WAYPOINT | LOITER_TIME | SPLINE) && seconds > 0.0;
        if let Some(vertex) = item.waypoint()? {
            self.waypoints.push(vertex.clone());
            // A landing's height is the ground's. The way there is flown level.
            let height = if lands { self.route.vertices.last().and_then(|last| last.height) } else { vertex.height };
            self.route.push(Vertex { height, ..vertex });
            self.has_own_waypoints |= !is_an_end;
            // Zero is what programs write for no yaw. A yaw is for its own waypoint only.
            let has_yaw = item.command == WAYPOINT && yaw_deg.is_normal();
            if has_yaw {
                self.route.act(Action::Face { heading_deg: yaw_deg });
            } else if self.had_yaw {
                self.route.act(Action::LookAhead);
            }
            self.had_yaw = has_yaw;
        } else if !is_an_end && !holds {
            self.draft.report.note("A waypoint without a latitude and longitude was left out");
        }
        if holds {
            self.route.act(Action::Hold { seconds });
        }
        if lands || item.command == LOITER_UNLIMITED { self.end_route() } else { Ok(()) }
    }

    /// Counts an item that a pattern takes the place of.
    pub fn count(&mut self, item: &Item) -> Result<()> {
        self.waypoints.extend(item.waypoint()?);
        Ok(())
    }

    pub fn add_home(&mut self, home: &Item) -> Result<()> {
        let Some(mut at) = home.vertex()? else { return Ok(()) };
        at.height = at.height.filter(|height| height.metres != 0.0 && height.above == HeightReference::SeaLevel);
        self.draft.push_named("Home", Geometry::Point { at }, Role::LaunchSite)
    }

    /// Adds the area or line from which a pattern's items were worked out.
    pub fn add_outline(&mut self, name: &str, outline: Geometry, role: Role) -> Result<()> {
        self.outlines.push(outline.clone());
        self.draft.push_named(name, outline, role)
    }

    pub fn add_fence(&mut self, corners: Vec<Vertex>, keeps_inside: bool) -> Result<()> {
        let (name, role) = if keeps_inside { ("Fence", Role::Fence) } else { ("No-fly zone", Role::NO_FLY) };
        self.draft.push_named(name, polygon(corners, []), role)
    }

    pub fn add_circle(&mut self, centre: LatLon, radius_m: f64, keeps_inside: bool) -> Result<()> {
        if !(radius_m > 0.0 && radius_m <= MAX_RADIUS_M) {
            return Err(ReadError::new(format!("a fence circle's radius, {radius_m} m, is not between 0 and 100 km")));
        }
        if !keeps_inside {
            return self.draft.push_named(
                "No-fly zone",
                Geometry::Point { at: centre.into() },
                Role::NoFly { radius_m },
            );
        }
        self.draft.report.note(format!("A round fence became a polygon of {CIRCLE_CORNERS} corners within it"));
        self.add_fence(circle(centre, radius_m * 0.9999), true)
    }

    pub fn add_rally_point(&mut self, at: LatLon) -> Result<()> {
        self.draft.report.note("A rally or fence return point is shown but not used");
        self.draft.push_named("Rally point", Geometry::Point { at: at.into() }, Role::Unused)
    }

    pub fn finish(mut self) -> Result<()> {
        if self.ring.is_some() {
            return Err(broken_ring());
        }
        self.end_route()?;
        self.draft.waypoint_summary = Some(Summary::of_waypoints(&[self.waypoints], &self.outlines));
        Ok(())
    }

    fn add_corner(&mut self, item: &Item) -> Result<()> {
        let (command, count, mut corners) = self.ring.take().unwrap_or((item.command, item.parameters[0], Vec::new()));
        if command != item.command || count != item.parameters[0] || count < 3.0 {
            return Err(broken_ring());
        }
        corners.push(item.position()?.into());
        if corners.len() as f64 == count {
            return self.add_fence(corners, command == FENCE_VERTEX);
        }
        self.ring = Some((command, count, corners));
        Ok(())
    }

    /// An autopilot stops at a landing, so what follows one is kept but not flown.
    fn end_route(&mut self) -> Result<()> {
        let Route { vertices, .. } = std::mem::take(&mut self.route);
        let has_own_waypoints = std::mem::take(&mut self.has_own_waypoints);
        if self.has_pattern && !self.has_landed {
            if !has_own_waypoints {
                self.has_landed = true;
                return Ok(());
            }
            self.draft
                .report
                .note("The waypoints around a pattern are one route, which ARTEX flies before or after it");
        }
        if vertices.is_empty() {
            return Ok(());
        }
        if std::mem::replace(&mut self.has_landed, true) {
            self.draft
                .report
                .note("Waypoints after a landing, a return or an endless loiter are kept as an unused route");
            return self.draft.push_named("Further route", Geometry::Line { vertices }, Role::Unused);
        }
        self.draft.push_named("Route", Geometry::Line { vertices }, Role::Work { pattern: Pattern::Waypoint })
    }
}

fn broken_ring() -> ReadError {
    ReadError::new("a fence polygon does not have the number of corners that its items state")
}
