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
            let kept = replaced.as_ref().map(|path| format!("\nWhat it held before is in {}", path.display()));
            format!("The board is restored, with its unfinished jobs paused.{}", kept.unwrap_or_default())
        })
    }

    /// Returns the backup of what was replaced, if there was anything.
    async fn restore(&self, board: &Board, backups: &Path) -> anyhow::Result<Option<PathBuf>> {
        ensure!(self.file.is_file(), "there is no file {}", self.file.display());
        let mut replaced = None;
        if board.holds_work().await? {
            let is_agreed = self.yes || agrees("The board holds jobs or missions. Replace them all?");
            ensure!(is_agreed, "the board holds jobs or missions; give --yes to replace them");
            let path = replaced.insert(artex_board::backup_path(backups, "before-restore")?);
            board.back_up(path).await.context("cannot back up what is there")?;
        }
        board.restore(&self.file).await.with_context(|| format!("cannot restore {}", self.file.display()))?;
        Ok(replaced)
    }
}
