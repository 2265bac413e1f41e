//! What the tests share.

mod database;
mod jobs;
mod process;
mod proxy;

use std::time::{Duration, Instant};

pub use database::{MUTATION, Scratch};
pub use jobs::{Hand, field_kml, plan_of, post, refusal, submit, upkeep, wind};
pub use process::{Artex, Http};
pub use proxy::Proxy;

/// Generous, since it only bounds how long a failing test takes.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Waits until `probe` gives something.
pub async fn until<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
