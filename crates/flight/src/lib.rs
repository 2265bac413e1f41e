//! MAVLink links and protocols, and the aircraft at their far end.
//!
//! A [`Link`] carries messages, a [`Vehicle`] commands the autopilot on it, and a [`Program`] is a
//! flight as that autopilot's mission items.
//!
//! ```no_run
//! # use artex_flight::*;
//! # async fn fly(flight: artex_mission::Flight, way_home: artex_mission::Flight) -> Result<(), Box<dyn std::error::Error>> {
//! let vehicle = Vehicle::new(Link::open(&"serial:COM3:57600".parse()?).await?);
//! let firmware = vehicle.identify().await?.firmware;
//! let (program, fence) = (Program::new(&flight, firmware), Fence::around(&flight, 50.0));
//! vehicle.load_fence(&fence).await?;
//! vehicle.load(&program).await?;
//! if vehicle.preflight(&program, &fence).await?.iter().all(|check| check.verdict != Verdict::Fail) {
//!     vehicle.recorder().start("sortie.tlog".as_ref())?;
//!     vehicle.launch().await?;
//! }
//! // A checked return, a go-to or the next chunk is a flight planned from where the aircraft hovers.
//! let hover = vehicle.halt().await?;
//! if vehicle.replace(&Program::in_air(&way_home, flight.points[0].at.msl_m, firmware)).await.is_err() {
//!     vehicle.order(Order::Return).await?;
//! }
//! # Ok(()) }
//! ```

mod checks;
mod error;
mod firmware;
mod link;
mod program;
// Public only so that the simulator's tests can run these state machines on a fake clock.
#[doc(hidden)]
pub mod protocol;
mod session;
mod telemetry;
mod vehicle;
pub mod wire;

pub use checks::{Check, CheckName, ParameterChange, Verdict};
pub use error::Error;
pub use firmware::{Firmware, Identity, Mode};
pub use link::{
    Endpoint, EndpointError, Hub, Link, Recorder, SerialDevice, SerialPort, Transport, read_tlog, serial_ports,
};
pub use program::{Area, Fence, PlainItem, Program, RallyPoint};
pub use telemetry::{Notice, State, replay};
pub use vehicle::{Order, Vehicle};
