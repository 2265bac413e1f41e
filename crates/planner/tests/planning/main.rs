//! The planner, judged from outside by brute force.

mod airborne;
mod coverage;
mod fleet;
mod inspection;
mod judge;
mod patterns;
mod payloads;
mod properties;
mod refusals;
mod terrain;
mod world;
