//! Safe paths to and from work, and the validator. No I/O and no clock.
//!
//! A worker needs [`join`] and [`return_warnings`]. The rest is what the planner builds routes with.

mod avoid;
mod bounds;
mod failsafe;
mod heights;
mod join;
mod obstacles;
mod path;
mod plane;
mod router;
mod segments;
mod separation;
mod timing;
mod validate;

pub use bounds::{MAX_RANGE_M, check_aircraft, check_range, rough_distance_m};
pub use failsafe::return_warnings;
pub use heights::{Level, Spot};
pub use join::{JoinError, join};
pub use obstacles::Obstacles;
pub use path::{Airspace, Node, mission_items, round_trip};
pub use plane::Xy;
pub use segments::Segments;
pub use separation::{Occupied, Traffic};
pub use timing::{arrival_times, flight_times};
pub use validate::{validate, validate_heights};
