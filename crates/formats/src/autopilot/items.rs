//! Turns MAVLink mission items into routes, zones and a launch site.

use std::f64::consts::{PI, TAU};

use artex_mission::{Geometry, Height, HeightReference, LatLon, LocalFrame, Pattern, Role, Vertex};

use crate::error::{ReadError, Result};
use crate::import::{Draft, polygon};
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
    pub first_parameter: f64,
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
    route: Vec<Vertex>,
    has_landed: bool,
    /// The command, the stated number of corners and the corners so far of a fence polygon.
    ring: Option<(u32, f64, Vec<Vertex>)>,
}

impl<'a> Items<'a> {
    pub fn new(draft: &'a mut Draft) -> Self {
        Self { draft, waypoints: Vec::new(), outlines: Vec::new(), route: Vec::new(), has_landed: false, ring: None }
    }

    pub fn add(&mut self, item: &Item) -> Result<()> {
        if self.ring.is_some() || matches!(item.command, FENCE_VERTEX | ZONE_VERTEX) {
            return self.add_corner(item);
        }
        let lost = match item.command {
            WAYPOINT if item.first_parameter > 0.0 => Some("A hold at a waypoint was left out"),
            WAYPOINT => None,
            LOITER_UNLIMITED | LOITER_TURNS | LOITER_TIME | LOITER_TO_HEIGHT => {
                Some("A loiter was read as a plain waypoint")
            }
            SPLINE => Some("A spline was read as a straight leg"),
            TAKE_OFF | VTOL_TAKE_OFF | LAND | VTOL_LAND | RETURN => Some(OWN_ENDS),
            FENCE_CIRCLE | ZONE_CIRCLE => {
                return self.add_circle(item.position()?, item.first_parameter, item.command == FENCE_CIRCLE);
            }
            FENCE_RETURN | RALLY => return self.add_rally_point(item.position()?),
            other => {
                self.draft.report.note(format!("{} (command {other}) was left out", describe(other)));
                return Ok(());
            }
        };
        lost.into_iter().for_each(|sentence| self.draft.report.note(sentence));
        let lands = matches!(item.command, LAND | VTOL_LAND | RETURN);
        match if item.command == RETURN { None } else { item.vertex()? } {
            Some(vertex) => {
                self.waypoints.push(vertex.clone());
                // A landing's height is the ground's. The way there is flown level.
                let height = if lands { self.route.last().and_then(|last| last.height) } else { vertex.height };
                self.route.push(Vertex { height, ..vertex });
            }
            None if lost == Some(OWN_ENDS) => {}
            None => self.draft.report.note("A waypoint without a latitude and longitude was left out"),
        }
        if lands || item.command == LOITER_UNLIMITED { self.end_route() } else { Ok(()) }
    }

    pub fn add_home(&mut self, home: &Item) -> Result<()> {
        let Some(mut at) = home.vertex()? else { return Ok(()) };
        at.height = at.height.filter(|height| height.metres != 0.0 && height.above == HeightReference::SeaLevel);
        self.draft.push_named("Home", Geometry::Point { at }, Role::LaunchSite)
    }

    /// Adds the area or line from which a pattern's items were worked out.
    pub fn add_outline(&mut self, name: &str, outline: Geometry) -> Result<()> {
        self.outlines.push(outline.clone());
        self.draft.push_named(name, outline, Role::Unused)
    }

    pub fn add_fence(&mut self, corners: Vec<Vertex>, keeps_inside: bool) -> Result<()> {
        let (name, role) = if keeps_inside { ("Fence", Role::Fence) } else { ("No-fly zone", Role::NO_FLY) };
        self.draft.push_named(name, polygon(corners, []), role)
    }

    /// Adds a polygon that errs on the safe side: within a fence's circle, and around a zone's.
    pub fn add_circle(&mut self, centre: LatLon, radius_m: f64, keeps_inside: bool) -> Result<()> {
        const CORNERS: u32 = 64;
        if !(radius_m > 0.0 && radius_m <= 100_000.0) {
            return Err(ReadError::new(format!("a fence circle's radius, {radius_m} m, is not between 0 and 100 km")));
        }
        self.draft.report.note(format!("A fence circle became a polygon of {CORNERS} corners"));
        let reach_m = radius_m * if keeps_inside { 0.9999 } else { 1.0 / (PI / f64::from(CORNERS)).cos() };
        let frame = LocalFrame::new(centre);
        let corner = |index| {
            let (east, north) = (TAU * f64::from(index) / f64::from(CORNERS)).sin_cos();
            frame.to_lat_lon([east * reach_m, north * reach_m]).into()
        };
        self.add_fence((0..CORNERS).map(corner).collect(), keeps_inside)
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
        let (command, count, mut corners) =
            self.ring.take().unwrap_or((item.command, item.first_parameter, Vec::new()));
        if command != item.command || count != item.first_parameter || count < 3.0 {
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
        let vertices = std::mem::take(&mut self.route);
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

fn describe(command: u32) -> &'static str {
    match command {
        177 | 600 | 601 => "A jump",
        178 => "A change of speed",
        93 | 112 => "A delay",
        115 => "A change of heading",
        181..=184 => "A relay or servo action",
        195..=197 | 201 => "A point of interest",
        200 | 202 | 203 | 206 | 214 | 530..=532 | 2000..=2003 | 2500 | 2501 => "A camera action",
        204 | 205 | 1000 | 1001 => "A gimbal action",
        216 => "A sprayer action",
        _ => "An item",
    }
}
