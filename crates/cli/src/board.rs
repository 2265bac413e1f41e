//! Commands that read or change the board, and then exit.

use std::io::IsTerminal;

use anyhow::ensure;
use artex_board::{Board, Flyers, NewJob, Order, TaskRow, TaskStatus};
use artex_station::{Config, Database};
use clap::Args;
use serde_json::json;

use crate::files::headline;
use crate::output::{Output, name, note, table};
use crate::plan_options::PlanOptions;

async fn with_board<T>(request: impl AsyncFnOnce(&Board) -> Result<T, artex_board::Error>) -> anyhow::Result<T> {
    let config = Config::from_env()?;
    let _log = artex_station::init_logging(&config.data_dir, "cli")?;
    let database = Database::open(&config).await?;
    let result = request(&database.board).await;
    database.close().await;
    Ok(result?)
}

fn kind(live: bool) -> String {
    if live { "LIVE" } else { "rehearsal" }.to_owned()
}

fn share(flown_m: f64, route_m: f64) -> String {
    format!("{:.0}%", (100.0 * flown_m / route_m).floor())
}

#[derive(Debug, Args)]
pub struct Submit {
    /// Have real aircraft fly it
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    options: PlanOptions,
}

impl Submit {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        let (mission, plan) = self.options.plan()?;
        let flyers = if self.live { Flyers::Live } else { Flyers::AnySimulator };
        let job = NewJob { mission: &mission, plan: &plan, flyers, dependencies: &[] };
        let id = with_board(async |board| board.post(job).await).await?;
        out.result(&json!({ "id": id, "live": self.live, "tasks": plan.sorties.len() }), || {
            format!("Posted {} job {id}: {}.", kind(self.live), headline(&plan))
        })
    }
}

pub async fn jobs(out: Output) -> anyhow::Result<()> {
    let jobs = with_board(Board::jobs).await?;
    out.result(&jobs, || {
        let rows = jobs.iter().map(|job| {
            let about = job.reason.as_ref().map_or(job.name.clone(), |reason| format!("{} ({reason})", job.name));
            [job.id.to_string(), kind(job.live), name(job.state), share(job.flown_m, job.route_m), about]
        });
        table(["JOB", "KIND", "STATE", "FLOWN", "NAME"], rows)
    })
}

pub async fn tasks(job: Option<i64>, out: Output) -> anyhow::Result<()> {
    let tasks = with_board(async |board| board.tasks_of(job).await).await?;
    out.result(&tasks, || {
        let rows = tasks.iter().map(|task| {
            [
                task.id.to_string(),
                task.job_id.to_string(),
                kind(task.live),
                name(task.task_type),
                name(task.status),
                task.assigned_to.clone().unwrap_or_default(),
                share(task.flown_m, task.route_m),
                remarks(task),
            ]
        });
        table(["TASK", "JOB", "KIND", "TYPE", "STATUS", "WORKER", "FLOWN", "NOTE"], rows)
    })
}

fn remarks(task: &TaskRow) -> String {
    let remarks = [
        task.remainder_of.map(|parent| format!("Remainder of task {parent}.")),
        task.held.then(|| "Held until its worker reports, or release-task.".to_owned()),
        (task.launched && task.status == TaskStatus::Assigned).then(|| "Launched.".to_owned()),
        task.waits_for.first().map(|awaited| format!("Waits for task {awaited}.")),
        task.error_msg.clone(),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub async fn workers(out: Output) -> anyhow::Result<()> {
    let workers = with_board(Board::workers).await?;
    out.result(&workers, || {
        let rows = workers.iter().map(|worker| {
            let telemetry = worker.telemetry.as_ref();
            let link_lost = telemetry.is_some_and(|telemetry| telemetry.link_lost);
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
                worker.note.clone().unwrap_or_default(),
            ]
        });
        table(["WORKER", "KIND", "STATE", "TASK", "ABOVE HOME", "BATTERY", "NOTE"], rows)
    })
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct Whom {
    /// One worker
    #[arg(long)]
    pub id: Option<String>,
    /// Every worker that is flying
    #[arg(long)]
    all: bool,
}

pub async fn order(id: Option<String>, order: Order, out: Output) -> anyhow::Result<()> {
    let workers = with_board(async |board| board.order(id.as_deref(), order).await).await?;
    out.result(&json!({ "workers": workers }), || match workers.as_slice() {
        [] => "No worker in contact is flying.".to_owned(),
        _ => format!("Sent {} to {}.", name(order), workers.join(", ")),
    })
}

pub async fn cancel(job: i64, out: Output) -> anyhow::Result<()> {
    with_board(async |board| board.cancel_job(job).await).await?;
    out.result(&json!({ "job": job }), || format!("Job {job} is cancelled. Aircraft in the air finish their sorties."))
}

pub async fn release_task(task: i64, out: Output) -> anyhow::Result<()> {
    with_board(async |board| board.release_task(task).await).await?;
    out.result(&json!({ "task": task }), || format!("Task {task} may now be claimed."))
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
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        let released = with_board(async |board| {
            let workers = board.workers().await?;
            let may_be_up = workers.iter().any(|worker| worker.id == self.id && worker.airborne_until.is_some());
            let confirmed = !may_be_up || self.yes || self.ask();
            if confirmed {
                board.release_worker(&self.id).await?;
            }
            Ok(confirmed)
        });
        ensure!(released.await?, "{} may still be in the air; once you have seen it down, add --yes", self.id);
        out.result(&json!({ "worker_id": self.id }), || format!("{} is released.", self.id))
    }

    fn ask(&self) -> bool {
        let mut answer = String::new();
        std::io::stdin().is_terminal() && {
            note(&format!("Others will fly through {}'s airspace. Have you seen it on the ground? [y/N]", self.id));
            std::io::stdin().read_line(&mut answer).is_ok() && answer.trim().to_lowercase().starts_with('y')
        }
    }
}
