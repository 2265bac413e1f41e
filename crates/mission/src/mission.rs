//! What a user draws.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{LatLon, Pattern, Scan, Settings, Waypoint};

/// Shapes, what each is for, and how they are to be flown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Mission {
    /// Shown on the board.
    pub name: String,
    /// In the order drawn or read.
    pub features: Vec<Feature>,
    /// Heights, speeds, fleet and limits.
    pub settings: Settings,
}

/// One shape on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Feature {
    /// Plain text; may be empty.
    pub name: String,
    /// The file's description, kept as text.
    pub notes: String,
    /// Where it is.
    pub geometry: Geometry,
    /// What it is for.
    pub role: Role,
}

impl Feature {
    /// An unnamed feature in the role that its shape suggests: a line is a route and an area a field.
    pub fn new(geometry: Geometry) -> Self {
        let role = match geometry {
            Geometry::Point { .. } => Role::Unused,
            Geometry::Line { .. } => Role::Work { pattern: Pattern::Waypoint },
            Geometry::Polygon(_) => Role::Work { pattern: Pattern::Scan(Scan::default()) },
        };
        Self { name: String::new(), notes: String::new(), geometry, role }
    }
}

/// A shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Geometry {
    /// One place.
    Point {
        /// The place.
        at: Vertex,
    },
    /// A path, which stays a path even when it ends where it began.
    Line {
        /// In order.
        vertices: Vec<Vertex>,
    },
    /// An area.
    Polygon(Polygon),
}

impl Geometry {
    /// Every vertex, those of holes included.
    pub fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        let (first, holes): (&[Vertex], &[Vec<Vertex>]) = match self {
            Self::Point { at } => (std::slice::from_ref(at), &[]),
            Self::Line { vertices } => (vertices, &[]),
            Self::Polygon(polygon) => (&polygon.outer, &polygon.holes),
        };
        first.iter().chain(holes.iter().flatten())
    }

    /// As [`Self::vertices`], to change them.
    pub fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        let (first, holes): (&mut [Vertex], &mut [Vec<Vertex>]) = match self {
            Self::Point { at } => (std::slice::from_mut(at), &mut []),
            Self::Line { vertices } => (vertices, &mut []),
            Self::Polygon(polygon) => (&mut polygon.outer, &mut polygon.holes),
        };
        first.iter_mut().chain(holes.iter_mut().flatten())
    }
}

/// An area with holes. Rings run either way round and do not repeat their first vertex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Polygon {
    /// The boundary.
    pub outer: Vec<Vertex>,
    /// Parts left out.
    pub holes: Vec<Vec<Vertex>>,
}

/// A corner of a shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Vertex {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
    /// Without one, the vertex is flown at the mission's altitude.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub height: Option<Height>,
    /// Only a route's vertices use it. Boxed, since a large file has millions of vertices without one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub waypoint: Option<Box<Waypoint>>,
}

impl Vertex {
    /// Its place, without its height.
    pub fn position(&self) -> LatLon {
        LatLon { lat: self.lat, lon: self.lon }
    }
}

impl From<LatLon> for Vertex {
    fn from(LatLon { lat, lon }: LatLon) -> Self {
        Self { lat, lon, height: None, waypoint: None }
    }
}

/// A height, and what it is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Height {
    /// Upwards.
    pub metres: f64,
    /// Its zero.
    pub above: HeightReference,
}

/// The zero of a [`Height`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum HeightReference {
    /// Mean sea level.
    SeaLevel,
    /// The WGS 84 ellipsoid, which is up to 107 m from sea level.
    Ellipsoid,
    /// The launch site.
    Home,
    /// The ground below.
    Ground,
}

/// What a shape is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Role {
    /// It is flown.
    Work {
        /// How.
        pattern: Pattern,
    },
    /// Aircraft keep the zone margin from it, at any height.
    NoFly {
        /// How far it reaches beyond its shape, which makes a point a circle.
        #[serde(default)]
        radius_m: f64,
    },
    /// A mast, a wood or a power line: aircraft keep the zone margin from it, beside or above.
    Obstacle {
        /// Its top, above the ground.
        height_m: f64,
        /// How far it reaches beyond its shape.
        #[serde(default)]
        radius_m: f64,
    },
    /// Aircraft stay inside it.
    Fence,
    /// Aircraft take off and land here, on pads laid out around it.
    LaunchSite,
    /// It is shown and saved, and plays no part in the plan.
    Unused,
}

impl Role {
    /// A no-fly zone that is just its shape.
    pub const NO_FLY: Self = Self::NoFly { radius_m: 0.0 };

    /// Whether it is a no-fly zone.
    pub fn is_no_fly(&self) -> bool {
        matches!(self, Self::NoFly { .. })
    }
}
