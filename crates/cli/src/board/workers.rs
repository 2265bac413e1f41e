//! Listing, ordering and releasing workers.

use anyhow::{Context, ensure};
use artex_board::{Board, Capabilities, Order};
use artex_station::{Config, Database};
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::{kind, with_board};
use crate::output::{Output, agrees, name, note, table};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List workers
    Workers,
    /// Clear one live take-off; check first that nobody is near the aircraft
    Clear {
        /// The worker that waits for it
        #[arg(long)]
        id: String,
    },
    /// Make aircraft hover
    Hold(Whom),
    /// Let hovering aircraft go on
    Resume(Whom),
    /// Bring aircraft home, by a checked way or else the autopilot's own return
    Return(Whom),
    /// Land aircraft where they are
    Land(Whom),
    /// Confirm that a lost worker's aircraft is down, freeing its task and airspace
    ReleaseWorker(ReleaseWorker),
    /// Set what a worker has, over whatever it says itself
    UpdateWorker {
        /// The worker
        #[arg(long)]
        id: String,
        /// Such as thermal:true, cpu_cores:8 or unattended_launch:true; NAME:null takes one back; may be repeated
        #[arg(long, value_name = "NAME:VALUE", required = true, value_parser = capability)]
        capability: Vec<(String, Value)>,
    },
}

impl Command {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        match self {
            Self::Workers => workers(out).await,
            Self::Clear { id } => order(Some(id), Order::Clear, out).await,
            Self::Hold(whom) => order(whom.id, Order::Hold, out).await,
            Self::Resume(whom) => order(whom.id, Order::Resume, out).await,
            Self::Return(whom) => order(whom.id, Order::Return, out).await,
            Self::Land(whom) => order(whom.id, Order::Land, out).await,
            Self::ReleaseWorker(release) => release.execute(out).await,
            Self::UpdateWorker { id, capability } => {
                let capabilities = Capabilities::from_iter(capability);
                with_board(async |board| board.update_worker(&id, &capabilities).await).await?;
                out.result(&json!({ "worker_id": id, "capabilities": capabilities }), || format!("{id} is updated."))
            }
        }
    }
}

fn capability(text: &str) -> anyhow::Result<(String, Value)> {
    let parsed = text.split_once(':').and_then(|(name, value)| Some((name.to_lowercase(), value.parse().ok()?)));
    parsed.context("expected a name, a colon, and true, false, a number or null")
}

async fn workers(out: Output) -> anyhow::Result<()> {
    let workers = with_board(Board::workers).await?;
    out.result(&workers, || {
        let rows = workers.iter().map(|worker| {
            let telemetry = worker.telemetry.as_ref();
            let link_lost = telemetry.is_some_and(|telemetry| telemetry.link_lost);
            let has = worker.capabilities.iter().filter(|(_, value)| **value == true);
            [
                worker.id.clone(),
                worker.live.map_or("unknown".to_owned(), kind),
                if worker.lost {
                    "LOST".to_owned()
                } else {
                    name(worker.phase) + if link_lost { ", NO LINK" } else { "" }
                },
                worker.task_id.map(|task| task.to_string()).unwrap_or_default(),
                telemetry.map(|telemetry| format!("{:.0} m", telemetry.above_home_m)).unwrap_or_default(),
                telemetry
                    .and_then(|telemetry| telemetry.battery_percent)
                    .map(|left| format!("{left:.0}%"))
                    .unwrap_or_default(),
                worker.load_metrics.cpu_percent.map(|cpu| format!("{cpu:.0}%")).unwrap_or_default(),
                has.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(","),
                worker.note.clone().unwrap_or_default(),
            ]
        });
        table(["WORKER", "KIND", "STATE", "TASK", "ABOVE HOME", "BATTERY", "CPU", "HAS", "NOTE"], rows)
    })
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct Whom {
    /// One worker
    #[arg(long)]
    id: Option<String>,
    /// Every worker that is flying
    #[arg(long)]
    all: bool,
}

async fn order(id: Option<String>, order: Order, out: Output) -> anyhow::Result<()> {
    let config = Config::from_env()?;
    let mut opened = None;
    let board = async { anyhow::Ok(opened.insert(Database::open(&config).await?).board.clone()) };
    let sent = artex_station::send_order(&config, board, id.as_deref(), order).await;
    if let Some(database) = opened {
        database.close().await;
    }
    let sent = sent?;
    if let Some(warning) = &sent.warning {
        note(&format!("warning: {warning}"));
    }
    out.result(&sent, || match sent.workers.as_slice() {
        [] => "No worker in contact is flying.".to_owned(),
        workers => format!("Sent {} to {}.", name(order), workers.join(", ")),
    })
}

#[derive(Debug, Args)]
pub struct ReleaseWorker {
    /// The worker
    #[arg(long)]
    id: String,
    /// Confirm without being asked that its aircraft is on the ground
    #[arg(long)]
    yes: bool,
}

impl ReleaseWorker {
    async fn execute(self, out: Output) -> anyhow::Result<()> {
        let released = with_board(async |board| {
            let workers = board.workers().await?;
            let may_be_up = workers.iter().any(|worker| worker.id == self.id && worker.airborne_until.is_some());
            let question = format!("Others will fly through {}'s airspace. Have you seen it on the ground?", self.id);
            let confirmed = !may_be_up || self.yes || agrees(&question);
            if confirmed {
                board.release_worker(&self.id).await?;
            }
            Ok(confirmed)
        });
        ensure!(released.await?, "{} may still be in the air; once you have seen it down, add --yes", self.id);
        out.result(&json!({ "worker_id": self.id }), || format!("{} is released.", self.id))
    }
}
