//! What the tests share.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports, reason = "the fault test needs Linux"))]

mod database;
mod jobs;
mod process;
mod proxy;

use std::time::{Duration, Instant};

pub use database::{MUTATION, Scratch};
pub use jobs::{Hand, field_kml, field_kml_of, plan_of, post, refusal, submit, upkeep, wind};
pub use process::{Artex, Http, Running};
pub use proxy::{Line, Proxy};

/// Generous, since it only bounds how long a failing test takes.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn free_udp_address() -> String {
    std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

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
