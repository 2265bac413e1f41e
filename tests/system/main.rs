//! Whole-system tests, on real PostgreSQL servers and real processes.
#![allow(clippy::unwrap_used, reason = "the helpers of tests fail as the tests do")]

mod api;
mod blackboard;
mod commands;
mod databases;
mod exports;
mod flight_rules;
mod flights;
mod support;
