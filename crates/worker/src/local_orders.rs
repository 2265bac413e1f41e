//! Orders for workers on this computer, which need no database (flight rule 11).
//!
//! An order is a file in the worker's own folder. Whoever removes it has it: the worker to obey it,
//! or else the sender, who then turns to the board.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use artex_board::Order;

use crate::journal::{FOLDER_PREFIX, is_journal};

const FILE: &str = "order";
pub(crate) const LOOK_EVERY: Duration = Duration::from_millis(100);
const TAKEN_WITHIN: Duration = Duration::from_secs(1);
/// As on the board: an order that a dead sender left behind does not run late.
const EXPIRES_AFTER: Duration = Duration::from_secs(5);

/// Gives an order to one flying worker with a folder under `journal_dir`, or to all. Returns those that took it.
pub async fn order_locally(journal_dir: &Path, worker: Option<&str>, order: Order) -> Vec<String> {
    let mut waiting = with_sorties(journal_dir);
    waiting.retain(|(id, folder)| {
        order != Order::Clear && worker.is_none_or(|worker| worker == id) && leave(folder, order).is_ok()
    });
    let left_at = Instant::now();
    while left_at.elapsed() < TAKEN_WITHIN && waiting.iter().any(|(_, folder)| folder.join(FILE).exists()) {
        tokio::time::sleep(LOOK_EVERY / 4).await;
    }
    let is_gone =
        |folder: &Path| fs::remove_file(folder.join(FILE)).is_err_and(|why| why.kind() == std::io::ErrorKind::NotFound);
    waiting.into_iter().filter(|(_, folder)| is_gone(folder)).map(|(id, _)| id).collect()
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

/// The workers that have a journal open, with their folders. A rehearsal keeps its own a level down.
fn with_sorties(parent: &Path) -> Vec<(String, PathBuf)> {
    let inside = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = inside(parent).filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let found = folders.flat_map(|folder| match folder.file_name().to_string_lossy().strip_prefix(FOLDER_PREFIX) {
        Some(id) if inside(&folder.path()).any(|file| is_journal(&file.path())) => vec![(id.to_owned(), folder.path())],
        Some(_) => Vec::new(),
        None => with_sorties(&folder.path()),
    });
    found.collect()
}
