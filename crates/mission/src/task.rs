//! A sortie as it stands on the board.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AircraftProfile, Cue, Equipment, Geometry, LatLon, Limits, Needs, TerrainExtract, Wind};

/// All that a worker needs to fly one sortie from wherever its aircraft stands, without the database.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// The pattern of its work.
    pub task_type: TaskType,
    /// From the start of the first work leg to the end of the last, with the links between them.
    pub route: Vec<PathPoint>,
    /// The pad that it was planned from.
    pub pad: LatLon,
    /// Height above the ground at which to travel between pad and route.
    pub transit_height_m: f64,
    /// Ground speed between pad and route.
    pub transit_speed_m_s: f64,
    /// What is flown around: no-fly zones within reach, with their radii drawn in, and the tallest obstacles.
    pub zones: Vec<Geometry>,
    /// Areas that the aircraft must not leave.
    pub fences: Vec<Geometry>,
    /// The masts, woods and wires within reach.
    pub obstacles: Vec<Obstacle>,
    /// The ground within reach.
    pub terrain: TerrainExtract,
    /// The aircraft that it was planned for.
    pub profile: AircraftProfile,
    /// What the flight may not break.
    pub limits: Limits,
    /// The least height above the ground on the route. Only spraying has it below the limits' clearance.
    pub work_clearance_m: f64,
    /// The wind that it was planned for.
    pub wind: Wind,
    /// What is on along its work legs.
    pub equipment: Equipment,
    /// What is done at the points of its route.
    pub cues: Vec<Cue>,
    /// What an aircraft must carry to take it.
    #[serde(flatten)]
    pub needs: Needs,
    /// Whether doing part of the work twice is harmless.
    pub repeatable: bool,
}

impl Task {
    /// Battery time allowed for each sortie beside its flight's, since stock autopilots lift off and
    /// come down the last metres more slowly than a profile's rates.
    pub const LANDING_ALLOWANCE_S: f64 = 17.0;

    /// Ground distance from the start of the route to each of its points. Progress is counted in these metres.
    pub fn route_distances_m(&self) -> impl Iterator<Item = f64> {
        let mut previous = self.route.first().map(PathPoint::position).unwrap_or_default();
        self.route.iter().scan(0.0, move |total, point| {
            *total += std::mem::replace(&mut previous, point.position()).distance_m(point.position());
            Some(*total)
        })
    }

    /// The seconds of still-air endurance that `flying_s` of this task take, in its wind and with its landing.
    pub fn battery_s(&self, flying_s: f64) -> f64 {
        (flying_s + Self::LANDING_ALLOWANCE_S) * self.wind.drain(self.transit_speed_m_s, self.profile.top_speed_m_s)
    }

    /// Ground distance along the whole route.
    pub fn route_length_m(&self) -> f64 {
        self.route_distances_m().last().unwrap_or(0.0)
    }
}

/// Something that stands on the ground, as a task carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// Where it is.
    pub shape: Geometry,
    /// How far it reaches beyond its shape.
    pub radius_m: f64,
    /// Its top, above the ground.
    pub height_m: f64,
    /// For a point or a line, its top above sea level at each vertex where the ground is known.
    pub tops_msl_m: Vec<Option<f64>>,
    /// Whether paths may be built over it. If not, its outline is among the task's zones.
    pub is_overflown: bool,
}

/// The pattern of a task's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskType {
    /// Through given points.
    Waypoint,
    /// In circles.
    Orbit,
    /// Back and forth over an area.
    Scan,
    /// Along a strip.
    Corridor,
}

/// A point in the air, and how the straight leg that ends at it is flown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathPoint {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
    /// Metres above sea level. Ground that is stated to be flat is at 0.
    pub msl_m: f64,
    /// Ground speed on the leg that ends here.
    pub speed_m_s: f64,
    /// Whether the payload is on for the leg that ends here.
    pub work: bool,
}

impl PathPoint {
    /// Its place, without its height.
    pub fn position(&self) -> LatLon {
        LatLon { lat: self.lat, lon: self.lon }
    }
}
