//! ARTEX from the command line.

mod board;
mod files;
mod input;
mod output;
mod plan_options;
mod run;
mod services;
mod stop;

use std::process::ExitCode;

use artex_board::Order;
use clap::{Parser, Subcommand};

use crate::output::Output;

/// Plans drone jobs, posts them on the board and flies them.
///
/// ARTEX_DATA_DIR holds all local state. ARTEX_DATABASE_URL names a PostgreSQL server to use
/// instead of the private one. ARTEX_OFFLINE=1 fetches nothing.
#[derive(Debug, Parser)]
#[command(name = "artex-cli", version)]
struct Cli {
    /// Print the result as JSON, alone on standard output
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Say what a mission or elevation file holds
    Inspect(files::Inspect),
    /// Plan a mission and write its sorties to a file; needs no database
    Plan(files::Plan),
    /// Plan, post and fly a rehearsal; exits with 0 if it completes
    Run(run::Run),
    /// Post a job for workers to fly: a rehearsal, unless --live
    Submit(board::Submit),
    /// Run the board's upkeep, the web UI and /api/v1
    Serve(services::Serve),
    /// Claim and fly tasks with one aircraft
    Worker(services::Worker),
    /// Run a simulated aircraft as its own process
    Sim(services::Sim),
    /// List unfinished and recent jobs
    Jobs,
    /// List the tasks of unfinished and recent jobs
    Tasks {
        /// Only this job's
        #[arg(long)]
        job: Option<i64>,
    },
    /// List workers
    Workers,
    /// Clear one live take-off; check first that nobody is near the aircraft
    Clear {
        /// The worker that waits for it
        #[arg(long)]
        id: String,
    },
    /// Make aircraft hover
    Hold(board::Whom),
    /// Let hovering aircraft go on
    Resume(board::Whom),
    /// Bring aircraft home by the autopilot's own straight return
    Return(board::Whom),
    /// Land aircraft where they are
    Land(board::Whom),
    /// Withdraw all of a job that has not launched
    Cancel {
        /// The job's number
        #[arg(long)]
        job: i64,
    },
    /// Confirm that a lost worker's aircraft is down, freeing its task and airspace
    ReleaseWorker(board::ReleaseWorker),
    /// Let the held remainder of work that must not be repeated fly
    ReleaseTask {
        /// The task's number
        #[arg(long)]
        task: i64,
    },
}

#[tokio::main]
async fn main() -> ExitCode {
    let Cli { json, command } = Cli::parse();
    match execute(command, Output { json }).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

async fn execute(command: Command, out: Output) -> anyhow::Result<()> {
    match command {
        Command::Inspect(inspect) => inspect.execute(out),
        Command::Plan(plan) => plan.execute(out),
        Command::Run(run) => run.execute(out).await,
        Command::Submit(submit) => submit.execute(out).await,
        Command::Serve(serve) => serve.execute(out).await,
        Command::Worker(worker) => worker.execute().await,
        Command::Sim(sim) => sim.execute().await,
        Command::Jobs => board::jobs(out).await,
        Command::Tasks { job } => board::tasks(job, out).await,
        Command::Workers => board::workers(out).await,
        Command::Clear { id } => board::order(Some(id), Order::Clear, out).await,
        Command::Hold(whom) => board::order(whom.id, Order::Hold, out).await,
        Command::Resume(whom) => board::order(whom.id, Order::Resume, out).await,
        Command::Return(whom) => board::order(whom.id, Order::Return, out).await,
        Command::Land(whom) => board::order(whom.id, Order::Land, out).await,
        Command::Cancel { job } => board::cancel(job, out).await,
        Command::ReleaseWorker(release) => release.execute(out).await,
        Command::ReleaseTask { task } => board::release_task(task, out).await,
    }
}
