//! Flights on ArduPilot's and PX4's own simulators. Each test does nothing unless it is given the binaries.
//!
//! `docs/aircraft.md` says how to run them.
#![cfg(test)]
#![cfg(target_os = "linux")]

mod sitl;
mod vehicle;
mod worker;
