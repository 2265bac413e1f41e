//! Missions, plans, geodesy and terrain, with no I/O and no clock.

mod aircraft;
mod geodesy;
mod mission;
mod plan;
mod problem;
mod settings;
mod task;
mod terrain;

pub use aircraft::AircraftProfile;
pub use geodesy::{LatLon, LatLonError, LocalFrame};
pub use mission::{Feature, Geometry, Height, HeightReference, Mission, Pattern, Polygon, Role, Vertex};
pub use plan::{Flight, FlightPoint, Plan, Sortie, Track, TrackPoint};
pub use problem::{Problem, Severity};
pub use settings::{Ground, Limits, Settings};
pub use task::{PathPoint, Task, TaskType};
pub use terrain::{Terrain, TerrainExtract, TerrainGrid};
