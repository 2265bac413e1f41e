//! The planner, judged from outside by brute force.

mod fleet;
mod judge;
mod patterns;
mod properties;
mod refusals;
mod terrain;
mod world;
