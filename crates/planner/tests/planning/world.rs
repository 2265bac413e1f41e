//! Missions and ground, written in metres around one place.

use artex_airspace::Xy;
use artex_mission::{
    Feature, Geometry, Ground, Height, HeightReference, LatLon, LocalFrame, Mission, Pattern, Plan, Polygon, Problem,
    Role, Scan, Settings, Terrain, Vertex,
};

pub type Metres = [f64; 2];

pub const ORIGIN: LatLon = LatLon { lat: 35.4, lon: 116.2 };

/// Ground whose height is a function of metres east and north.
pub struct Hills {
    frame: LocalFrame,
    height: Box<dyn Fn(Xy) -> Option<f64> + Send + Sync>,
}

impl Terrain for Hills {
    fn elevation_m(&self, at: LatLon) -> Option<f64> {
        (self.height)(Xy::of(&self.frame, at))
    }

    fn resolution_m(&self) -> Option<f64> {
        Some(30.0)
    }
}

pub struct World {
    pub frame: LocalFrame,
    pub mission: Mission,
    pub hills: Option<Hills>,
}

pub fn rectangle([west, south]: Metres, [east, north]: Metres) -> Vec<Metres> {
    vec![[west, south], [east, south], [east, north], [west, north]]
}

impl World {
    /// Flat ground with a launch site at `[0, 0]`.
    pub fn new() -> Self {
        Self::at(ORIGIN).site([0.0, 0.0])
    }

    /// Flat ground with nothing on it.
    pub fn at(origin: LatLon) -> Self {
        let mission =
            Mission { settings: Settings { ground: Ground::Flat, ..Settings::default() }, ..Mission::default() };
        Self { frame: LocalFrame::new(origin), mission, hills: None }
    }

    pub fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.mission.settings);
        self
    }

    pub fn over(self, height: impl Fn(Xy) -> Option<f64> + Send + Sync + 'static) -> Self {
        Self { hills: Some(Hills { frame: self.frame, height: Box::new(height) }), ..self }
    }

    pub fn vertices(&self, points: &[Metres]) -> Vec<Vertex> {
        points.iter().map(|&point| self.frame.to_lat_lon(point).into()).collect()
    }

    /// One vertex makes a point, and more make a line.
    pub fn path(&self, points: &[Metres]) -> Geometry {
        match &self.vertices(points)[..] {
            [at] => Geometry::Point { at: at.clone() },
            _ => Geometry::Line { vertices: self.vertices(points) },
        }
    }

    pub fn area(&self, outer: &[Metres], holes: &[Vec<Metres>]) -> Geometry {
        Geometry::Polygon(Polygon {
            outer: self.vertices(outer),
            holes: holes.iter().map(|hole| self.vertices(hole)).collect(),
        })
    }

    pub fn with(mut self, role: Role, shape: impl FnOnce(&Self) -> Geometry) -> Self {
        self.mission.features.push(Feature { role, ..Feature::new(shape(&self)) });
        self
    }

    pub fn site(self, at: Metres) -> Self {
        self.with(Role::LaunchSite, |world| world.path(&[at]))
    }

    pub fn field(self, outer: &[Metres]) -> Self {
        self.scan(outer, &[], None)
    }

    pub fn scan(self, outer: &[Metres], holes: &[Vec<Metres>], direction_deg: Option<f64>) -> Self {
        self.scan_with(Scan { direction_deg, ..Scan::default() }, outer, holes)
    }

    pub fn scan_with(self, scan: Scan, outer: &[Metres], holes: &[Vec<Metres>]) -> Self {
        self.with(Role::Work { pattern: Pattern::Scan(scan) }, |world| world.area(outer, holes))
    }

    pub fn route(self, points: &[Metres]) -> Self {
        self.with(Role::Work { pattern: Pattern::Waypoint }, |world| world.path(points))
    }

    pub fn route_at(self, points: &[(Metres, f64, HeightReference)]) -> Self {
        self.with(Role::Work { pattern: Pattern::Waypoint }, |world| {
            let vertex = |&(at, metres, above): &(Metres, _, _)| Vertex {
                height: Some(Height { metres, above }),
                ..world.vertices(&[at]).remove(0)
            };
            Geometry::Line { vertices: points.iter().map(vertex).collect() }
        })
    }

    pub fn zone(self, outer: &[Metres]) -> Self {
        self.with(Role::NO_FLY, |world| world.area(outer, &[]))
    }

    pub fn fence(self, outer: &[Metres]) -> Self {
        self.with(Role::Fence, |world| world.area(outer, &[]))
    }

    pub fn xy(&self, at: LatLon) -> Xy {
        Xy::of(&self.frame, at)
    }

    pub fn ground_m(&self, at: Xy) -> f64 {
        self.hills.as_ref().map_or(0.0, |hills| (hills.height)(at).expect("known ground"))
    }

    pub fn try_plan(&self) -> Result<Plan, Vec<Problem>> {
        artex_planner::plan(&self.mission, self.hills.as_ref().map(|hills| hills as &dyn Terrain))
    }

    /// The plan, once it has been judged safe and complete.
    pub fn plan(&self) -> Plan {
        let plan = self.try_plan().expect("a plan");
        self.judge(&plan);
        plan
    }

    /// The first reason why there is no plan.
    pub fn refusal(&self) -> Problem {
        self.try_plan().map(|plan| plan.sorties.len()).expect_err("a refusal").remove(0)
    }
}
