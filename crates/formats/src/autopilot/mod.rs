//! MAVLink missions, as QGroundControl and Mission Planner save them.

mod actions;
mod items;
mod patterns;
pub(crate) mod plan;
pub(crate) mod wpl;
