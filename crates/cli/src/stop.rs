//! Requests to stop the process.

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlC, CtrlClose, ctrl_c, ctrl_close};

#[cfg(unix)]
type Listeners = (Signal, Signal);
#[cfg(windows)]
type Listeners = (CtrlC, CtrlClose);

/// Ctrl+C, and the system's own request to stop. Both are caught from the moment that this is made.
#[derive(Debug)]
pub struct StopSignals(Listeners);

impl StopSignals {
    pub fn new() -> std::io::Result<Self> {
        #[cfg(unix)]
        let listeners = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        #[cfg(windows)]
        let listeners = (ctrl_c()?, ctrl_close()?);
        Ok(Self(listeners))
    }

    pub async fn next(&mut self) {
        let (interrupt, terminate) = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}
