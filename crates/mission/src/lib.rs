//! Missions, plans, geodesy and terrain, with no I/O and no clock.

mod action;
mod aircraft;
mod angle;
mod cameras;
mod figures;
mod geodesy;
mod mission;
mod pattern;
mod payload;
mod plan;
mod problem;
mod settings;
mod task;
mod terrain;

pub use action::{Action, Cue, Stance, Waypoint};
pub use aircraft::{AircraftGroup, AircraftProfile};
pub use angle::parse_degrees;
pub use cameras::cameras;
pub use figures::Figures;
pub use geodesy::{LatLon, LatLonError, LocalFrame, geoid_height_m};
pub use mission::{Feature, Geometry, Height, HeightReference, Mission, Polygon, Role, Vertex};
pub use pattern::{Corridor, Holes, Orbit, Pattern, Scan};
pub use payload::{Camera, Equipment, Needs, Payload, Spray, Survey};
pub use plan::{Flight, FlightPoint, Plan, Sortie, Track, TrackPoint};
pub use problem::{Problem, Severity};
pub use settings::{Ground, Limits, Settings, Wind};
pub use task::{Obstacle, PathPoint, Task, TaskType};
pub use terrain::{Terrain, TerrainExtract, TerrainGrid};
