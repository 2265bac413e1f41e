//! The data folder, and the disk under it.

use std::path::Path;
use std::time::Duration;

use tokio::sync::oneshot;

use crate::{Finding, webview};

const DEADLINE: Duration = Duration::from_secs(5);
/// PostgreSQL stops dead if it cannot add one 16 MB log segment.
const FULL_BELOW_MB: u64 = 64;
const LOW_BELOW_MB: u64 = 500;

/// On a thread of its own, which is left behind if a network drive never answers.
pub(crate) async fn examine(data_dir: &Path) -> Vec<Finding> {
    let (folder, (sender, receiver)) = (data_dir.to_owned(), oneshot::channel());
    std::thread::spawn(move || sender.send(disk(&folder).into_iter().chain(webview::examine(&folder)).collect()));
    tokio::time::timeout(DEADLINE, receiver).await.ok().and_then(Result::ok).unwrap_or_else(|| {
        let finding = Finding::fault("folder_stalled", "The data folder does not answer.", MOVE_IT);
        vec![finding.seen(data_dir.display())]
    })
}

const MOVE_IT: &str = "Set ARTEX_DATA_DIR to a folder on a local disk that this user can write to.";

fn disk(data_dir: &Path) -> Option<Finding> {
    let shown = data_dir.display();
    let free_mb = fs4::available_space(data_dir).map_or(u64::MAX, |bytes| bytes >> 20);
    let (remedy, free) =
        ("Free some space; the folder `tiles` is only a cache.", format!("{free_mb} MB free at {shown}"));
    if free_mb < FULL_BELOW_MB {
        Some(Finding::fault("disk_full", "The disk with the data folder is full.", remedy).seen(free))
    } else if let Err(error) = tempfile::tempfile_in(data_dir) {
        let finding = Finding::fault("folder_permissions", "The data folder cannot be written to.", MOVE_IT);
        Some(finding.seen(format!("{shown}: {error}")))
    } else {
        let finding = Finding::warning("disk_low", "The disk with the data folder is nearly full.", remedy);
        (free_mb < LOW_BELOW_MB).then(|| finding.seen(free))
    }
}
