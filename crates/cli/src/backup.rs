//! Backing the board up, and restoring it.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use artex_board::Board;
use artex_station::Config;
use clap::Args;
use serde_json::json;

use crate::board::with_board;
use crate::output::{Output, agrees};

pub async fn back_up(file: &Path, out: Output) -> anyhow::Result<()> {
    ensure!(!file.exists(), "{} exists already; a backup never replaces a file", file.display());
    with_board(async |board| Ok(board.back_up(file).await)).await?.with_context(|| file.display().to_string())?;
    out.result(&json!({ "file": file }), || format!("The board is backed up in {}", file.display()))
}

#[derive(Debug, Args)]
pub struct Restore {
    /// A file from `backup`
    file: PathBuf,
    /// Replace what is on the board without being asked
    #[arg(long)]
    yes: bool,
}

impl Restore {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        let backups = Config::from_env()?.backup_dir();
        let replaced = with_board(async |board| Ok(self.restore(board, &backups).await)).await??;
        out.result(&json!({ "replaced": replaced }), || {
            format!(
                "The board is restored, with its unfinished jobs paused.\nWhat it held before is in {}",
                replaced.display()
            )
        })
    }

    /// Returns the backup of what was replaced.
    async fn restore(&self, board: &Board, backups: &Path) -> anyhow::Result<PathBuf> {
        ensure!(self.file.is_file(), "there is no file {}", self.file.display());
        let may =
            self.yes || !board.holds_work().await? || agrees("The board holds jobs or missions. Replace them all?");
        ensure!(may, "the board holds jobs or missions; give --yes to replace them");
        let replaced = artex_board::backup_path(backups, "before-restore")?;
        board.back_up(&replaced).await.context("cannot back up what is there")?;
        board.restore(&self.file).await.with_context(|| format!("cannot restore {}", self.file.display()))?;
        Ok(replaced)
    }
}
