//! MAVLink links and protocols, and the aircraft at their far end.
//!
//! A [`Link`] carries messages, a [`Vehicle`] commands the autopilot on it, and a [`Program`] is a
//! flight as that autopilot's mission items.

mod error;
mod failsafes;
mod firmware;
mod link;
mod program;
mod protocol;
mod session;
mod telemetry;
mod vehicle;
pub mod wire;

pub use error::Error;
pub use firmware::{Firmware, Identity, Mode};
pub use link::{Endpoint, EndpointError, Link};
pub use program::Program;
pub use telemetry::State;
pub use vehicle::{Order, Vehicle};
