//! MAVLink missions, as QGroundControl and Mission Planner save them.

mod items;
pub(crate) mod plan;
pub(crate) mod wpl;
