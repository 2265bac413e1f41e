//! ARTEX from the command line.

mod access;
mod backup;
mod board;
mod doctor;
mod files;
mod input;
mod output;
mod plan_options;
mod run;
mod serve;
mod services;
mod stop;
mod webhooks;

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
    Serve(serve::Serve),
    /// Claim and fly tasks with one aircraft
    Worker(services::Worker),
    /// Run a simulated aircraft as its own process
    Sim(services::Sim),
    #[command(flatten)]
    Board(board::Command),
    /// Say who may use `serve`
    #[command(subcommand)]
    Access(access::AccessCommand),
    /// Have the board's events posted to other systems
    #[command(subcommand)]
    Webhooks(webhooks::WebhookCommand),
    /// Say what is wrong and how to mend it; exits with 1 if there is a fault
    Doctor(doctor::Doctor),
    /// Write the whole board to a new file
    Backup { file: std::path::PathBuf },
    /// Replace the whole board with a backup
    Restore(backup::Restore),
}

fn main() -> ExitCode {
    let Cli { json, command } = Cli::parse();
    let result = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(execute(command, Output { json }));
        // A thread that is stuck on a lock or a dead link must not keep the program from ending.
        runtime.shutdown_timeout(std::time::Duration::from_secs(3));
        result
    });
    match result {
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
        Command::Access(command) => command.execute(out),
        Command::Webhooks(command) => command.execute(out).await,
        Command::Doctor(doctor) => doctor.execute(out).await,
        Command::Backup { file } => backup::back_up(&file, out).await,
        Command::Restore(restore) => restore.execute(out).await,
        Command::Board(command) => command.execute(out).await,
    }
}
