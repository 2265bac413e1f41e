//! Log files: one a day for each program, the last two weeks kept.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::Context;
use tracing_appender::non_blocking::WorkerGuard;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

const DAYS_KEPT: usize = 14;

/// Logs to `logs/NAME/DATE.log` in the data folder for as long as the guard lives. `ARTEX_LOG` sets the level.
pub fn init_logging(data_dir: &Path, name: &str) -> anyhow::Result<WorkerGuard> {
    init(data_dir, name, false)
}

/// As [`init_logging`], and to standard error too.
pub fn init_logging_with_console(data_dir: &Path, name: &str) -> anyhow::Result<WorkerGuard> {
    init(data_dir, name, true)
}

fn init(data_dir: &Path, name: &str, console: bool) -> anyhow::Result<WorkerGuard> {
    let folder = data_dir.join("logs").join(name);
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let files = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_suffix("log")
        .max_log_files(DAYS_KEPT)
        .build(&folder)?;
    let (writer, guard) = tracing_appender::non_blocking(files);
    let colour = std::io::stderr().is_terminal();
    tracing_subscriber::registry()
        .with(EnvFilter::try_from_env("ARTEX_LOG").unwrap_or_else(|_| EnvFilter::new("info,sqlx=error")))
        .with(fmt::layer().with_ansi(false).with_writer(writer))
        .with(console.then(|| fmt::layer().with_ansi(colour).with_target(false).with_writer(std::io::stderr)))
        .try_init()?;
    // A window has no standard error for a panic to show on.
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!("{panic}");
        print_panic(panic);
    }));
    Ok(guard)
}
