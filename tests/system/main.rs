//! Whole-system tests, on real PostgreSQL servers and real processes.
#![allow(clippy::unwrap_used, reason = "the helpers of tests fail as the tests do")]

mod access;
mod api;
mod backups;
mod blackboard;
mod chunks;
mod commands;
mod databases;
mod doctor;
mod exports;
#[cfg(target_os = "linux")]
mod faults;
mod flight_rules;
mod flights;
mod history;
mod jobs;
mod mutations;
mod steering;
mod support;
mod webhooks;
mod workers;
