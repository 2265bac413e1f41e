//! The board as a queue, on a private server with fsync on, through the calls that workers make.
//!
//! `ARTEX_QUEUE_PEERS` may name a Node script that measures other queues on the same server. It is
//! given a database's URL, is run in `ARTEX_QUEUE_PEERS_DIR` or else its own folder, and prints JSON.
//! Arguments pick parts: throughput, latency, backlog, fleet, due.

mod claims;
mod fleet;
mod rig;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;
use sqlx::ConnectOptions;

use crate::rig::Server;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let parts: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|word| word == part);
    let server = Server::start()?;
    let peers = match std::env::var_os("ARTEX_QUEUE_PEERS") {
        Some(script) => run_peers(Path::new(&script), &server).await?,
        None => Value::Null,
    };
    let beside_graphile = |ours: f64, figure: &str| {
        let theirs = peers["graphile_worker"][figure].as_f64();
        theirs.map(|theirs| format!(" ({:.2}x graphile-worker's {theirs})", ours / theirs)).unwrap_or_default()
    };

    if wanted("throughput") {
        let rate = claims::claim_and_complete(&server).await?;
        println!("claim + complete, 24 connections: {rate:.0} per s{}", beside_graphile(rate, "jobs_per_s"));
        let rate = claims::with_launch(&server).await?;
        println!("claim + launch + complete, 24 workers: {rate:.0} per s{}", beside_graphile(rate, "jobs_per_s"));
    }
    if wanted("latency") {
        for idle in [1, 24] {
            let median = claims::post_to_claim_ms(&server, idle).await?;
            println!("post to claim, {idle} idle, median: {median:.2} ms{}", beside_graphile(median, "p50_ms"));
        }
    }
    if wanted("backlog") {
        let [plain, finished, untakeable] = claims::claim_ms_with_backlogs(&server).await?;
        println!("one claim, median: {plain:.3} ms");
        println!("  with a million finished tasks: {:.2}x", finished / plain);
        println!("  with 10,000 that nobody can take: {:.2}x", untakeable / plain);
    }
    if wanted("fleet") {
        println!("1,000 aircraft at 1 Hz, worst time from sample to reader: {:.2} s", fleet::lag_s(&server).await?);
    }
    if wanted("due") {
        println!("500 jobs due at once, all ready after: {:.2} s", fleet::release_s(&server).await?);
    }
    Ok(())
}

async fn run_peers(script: &Path, server: &Server) -> Result<Value> {
    let script = std::path::absolute(script)?;
    let folder = std::env::var_os("ARTEX_QUEUE_PEERS_DIR").map_or(script.with_file_name(""), PathBuf::from);
    let mut url = server.database("peers").await?.to_url_lossy();
    url.set_query(None);
    let done = Command::new("node").arg(&script).arg(url.as_str()).current_dir(folder).output()?;
    ensure!(done.status.success(), "the peers failed: {}", String::from_utf8_lossy(&done.stderr));
    let peers: Value = serde_json::from_slice(&done.stdout)?;
    println!("peers: {peers}");
    Ok(peers)
}
