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
    /// Run the board's upkeep, the web UI and /api/v1
    Serve(services::Serve),
    /// Claim and fly tasks with one aircraft
    Worker(services::Worker),
    /// Run a simulated aircraft as its own process
    Sim(services::Sim),
    #[command(flatten)]
    Board(board::Command),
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
        Command::Serve(serve) => serve.execute(out).await,
        Command::Worker(worker) => worker.execute().await,
        Command::Sim(sim) => sim.execute().await,
        Command::Board(command) => command.execute(out).await,
    }
}
