//! Commands that read or change the board, and then exit.

mod append;
mod jobs;
mod log;
mod settings;
mod submit;
mod tasks;
mod workers;

use artex_board::Board;
use artex_station::{Config, Database};
use clap::Subcommand;

use crate::output::Output;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Post a job for workers to fly: a rehearsal, unless --live
    Submit(Box<submit::Submit>),
    /// Add waypoints to the route of an unfinished job in dc mode
    Append(append::Append),
    #[command(flatten)]
    Jobs(jobs::Command),
    #[command(flatten)]
    Tasks(tasks::Command),
    #[command(flatten)]
    Workers(workers::Command),
    #[command(flatten)]
    Log(log::Command),
    #[command(flatten)]
    Settings(settings::Command),
}

impl Command {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        match self {
            Self::Submit(submit) => submit.execute(out).await,
            Self::Append(append) => append.execute(out).await,
            Self::Jobs(command) => command.execute(out).await,
            Self::Tasks(command) => command.execute(out).await,
            Self::Workers(command) => command.execute(out).await,
            Self::Log(command) => command.execute(out).await,
            Self::Settings(command) => command.execute(out).await,
        }
    }
}

pub async fn with_board<T>(request: impl AsyncFnOnce(&Board) -> Result<T, artex_board::Error>) -> anyhow::Result<T> {
    with_database(async |board, _| Ok(request(board).await?)).await
}

async fn with_database<T>(request: impl AsyncFnOnce(&Board, &Config) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let config = Config::from_env()?;
    let _log = artex_station::init_logging(&config.data_dir, "cli")?;
    let database = Database::open(&config).await?;
    let result = request(&database.board, &config).await;
    database.close().await;
    result
}

fn kind(live: bool) -> String {
    if live { "LIVE" } else { "rehearsal" }.to_owned()
}

fn share(flown_m: f64, route_m: f64) -> String {
    format!("{:.0}%", (flown_m / route_m.max(1.0) * 100.0).floor())
}

/// A time from the board, to the second and by this computer's clocks.
fn local_time(time: &str) -> String {
    let local = time.parse().map(|time: jiff::Timestamp| time.to_zoned_datetime(jiff::tz::TimeZone::system()));
    local.map_or(time.to_owned(), |local| local.strftime("%F %T %Z").to_string())
}

/// A name as JSON and the database have it, such as `in_progress`.
fn public_name<T: serde::de::DeserializeOwned>(name: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(name.into())
}
