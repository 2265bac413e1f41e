//! Safe paths to and from work, and the validator. No I/O and no clock.
//!
//! A worker needs [`join`] and [`return_warnings`], and in the air [`join_aloft`], [`way_home`] and
//! [`go_to`]. The rest is what the planner builds routes with.

mod aloft;
mod avoid;
mod bounds;
mod curves;
mod failsafe;
mod heights;
mod join;
mod marks;
mod obstacles;
mod path;
mod plane;
mod remainder;
mod router;
mod segments;
mod separation;
mod structures;
mod timing;
mod validate;

pub use aloft::{Aloft, Onward, go_to, join_aloft, way_home};
pub use bounds::{MAX_RANGE_M, check_action, check_aircraft, check_range, check_wind, rough_distance_m};
pub use failsafe::return_warnings;
pub use heights::{Level, Spot};
pub use join::{JoinError, join};
pub use marks::{ITEMS_PER_ACTION, Marks, mission_items};
pub use obstacles::Obstacles;
pub use path::{Airspace, Node, round_trip};
pub use plane::Xy;
pub use segments::Segments;
pub use separation::{Occupied, Traffic};
pub use structures::Structures;
pub use timing::{arrival_times, flight_times};
pub use validate::{validate, validate_leg_height, validate_over, validate_sorties};
