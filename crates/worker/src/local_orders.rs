//! Orders for workers on this computer, which need no database (flight rule 11).
//!
//! An order is a file in the worker's own folder. Whoever removes it has it: the worker to obey it,
//! or else the sender, who then turns to the board.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use artex_board::{Order, WorkerSession};

use crate::journal::{FOLDER_PREFIX, is_journal};

const FILE: &str = "order";
const GROUNDED: &str = "grounded";
pub(crate) const LOOK_EVERY: Duration = Duration::from_millis(100);
const TAKEN_WITHIN: Duration = Duration::from_secs(1);
/// As on the board: an order that a dead sender left behind does not run late.
const EXPIRES_AFTER: Duration = Duration::from_secs(5);

/// Gives an order to one flying worker with a folder under `journal_dir`, or to all. Returns those that took it.
pub async fn order_locally(journal_dir: &Path, worker: Option<&str>, order: Order) -> Vec<String> {
    let mut waiting = folders(journal_dir, worker);
    waiting.retain(|(_, folder)| {
        order != Order::Clear && inside(folder).any(|file| is_journal(&file.path())) && leave(folder, order).is_ok()
    });
    let left_at = Instant::now();
    while left_at.elapsed() < TAKEN_WITHIN && waiting.iter().any(|(_, folder)| folder.join(FILE).exists()) {
        tokio::time::sleep(LOOK_EVERY / 4).await;
    }
    let is_gone =
        |folder: &Path| fs::remove_file(folder.join(FILE)).is_err_and(|why| why.kind() == std::io::ErrorKind::NotFound);
    waiting.into_iter().filter(|(_, folder)| is_gone(folder)).map(|(id, _)| id).collect()
}

/// Leaves word for one worker, or all, to withdraw its leave to launch before it next asks; or takes that back.
pub fn ground_locally(journal_dir: &Path, worker: Option<&str>, is_grounded: bool) {
    for (_, folder) in folders(journal_dir, worker) {
        let _ = if is_grounded { fs::write(folder.join(GROUNDED), []) } else { fs::remove_file(folder.join(GROUNDED)) };
    }
}

/// Tells the board of such word, if there is any.
pub(crate) async fn report_grounding(folder: &Path, session: &WorkerSession) -> Result<(), artex_board::Error> {
    if folder.join(GROUNDED).exists() {
        session.ground().await?;
        let _ = fs::remove_file(folder.join(GROUNDED));
    }
    Ok(())
}

/// The order in a worker's folder, if there is one.
pub(crate) fn take(folder: &Path) -> Option<Order> {
    let taken = folder.join("order-taken");
    fs::rename(folder.join(FILE), &taken).ok()?;
    let age = taken.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    serde_json::from_slice(&fs::read(&taken).ok()?).ok().filter(|_| age < EXPIRES_AFTER)
}

fn leave(folder: &Path, order: Order) -> std::io::Result<()> {
    let draft = folder.join(uuid::Uuid::new_v4().to_string());
    fs::write(&draft, serde_json::to_vec(&order)?)?;
    fs::rename(draft, folder.join(FILE))
}

fn inside(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// One worker's id and folder, or those of all. A rehearsal keeps its own a level down.
fn folders(parent: &Path, worker: Option<&str>) -> Vec<(String, PathBuf)> {
    let children = inside(parent).filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let found = children.flat_map(|folder| match folder.file_name().to_string_lossy().strip_prefix(FOLDER_PREFIX) {
        Some(id) if worker.is_none_or(|worker| worker == id) => vec![(id.to_owned(), folder.path())],
        Some(_) => Vec::new(),
        None => folders(&folder.path(), worker),
    });
    found.collect()
}
