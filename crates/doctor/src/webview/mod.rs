//! Why the window may stay blank: its profile folder, and what the system does to its runtime.

#[cfg(windows)]
mod windows;

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Finding;
use crate::finding::Cure;

const WINDOW_LOCK: &str = "webview.lock";

/// The window's profile folder, and a lock to keep while it is open, so that its own use is not taken for a fault.
pub fn claim_profile(data_dir: &Path) -> io::Result<(PathBuf, File)> {
    let lock = File::create(data_dir.join(WINDOW_LOCK))?;
    lock.lock_shared()?;
    Ok((profile_folder(data_dir), lock))
}

fn profile_folder(data_dir: &Path) -> PathBuf {
    data_dir.join("webview")
}

pub(crate) fn examine(data_dir: &Path) -> Vec<Finding> {
    let overrides = std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"WEBVIEW2_"));
    let findings = overrides.map(|(name, _)| overridden(format!("the variable {}", name.display())));
    #[cfg(windows)]
    let findings = findings.chain(windows::examine());
    findings.chain(profile(data_dir)).collect()
}

fn overridden(by: String) -> Finding {
    let remedy = "If the window stays blank, remove it, or ask whoever manages this computer to.";
    Finding::warning("webview_policy", "A setting outside ARTEX changes how its window starts.", remedy).seen(by)
}

fn profile(data_dir: &Path) -> Option<Finding> {
    let folder = profile_folder(data_dir);
    if !folder.exists() {
        return None;
    }
    let (edge, is_open) = (folder.join("EBWebView"), is_locked(&data_dir.join(WINDOW_LOCK)));
    let damaged = |code, message: &str, evidence: String, part: &Path| {
        let remedy = "Close ARTEX and run `artex-cli doctor --fix`. No mission or setting is kept in the profile.";
        let finding = Finding::fault(code, message, remedy).seen(evidence);
        Some(if is_open {
            finding
        } else {
            finding.cured_by("Start with a fresh profile", Cure::SetAside(part.into()))
        })
    };
    if !is_open && is_locked(&edge.join("lockfile")) {
        let message = "A leftover webview process holds the window's profile.";
        let remedy = "End the msedgewebview2.exe processes whose command line names this folder, or restart Windows.";
        return Some(Finding::fault("profile_locked", message, remedy).seen(folder.display()));
    }
    if let Err(error) = tempfile::tempfile_in(&folder) {
        return damaged("profile_unwritable", "The window's profile cannot be written to.", error.to_string(), &folder);
    }
    let state = edge.join("Local State");
    if let Ok(Err(error)) = fs::read(&state).map(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes)) {
        let evidence = format!("{}: {error}", state.display());
        return damaged("profile_corrupt", "The window's profile is damaged.", evidence, &folder);
    }
    // This is a LevelDB, whose CURRENT names its manifest.
    let workers = edge.join("Default/Service Worker");
    let current = fs::read(workers.join("Database/CURRENT")).ok()?;
    if workers.join("Database").join(String::from_utf8_lossy(&current).trim_end()).is_file() {
        return None;
    }
    let message = "The webview's service-worker storage is damaged, which shows as InvalidStateError.";
    damaged("service_worker_storage", message, format!("{} has lost its manifest", workers.display()), &workers)
}

fn is_locked(path: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    match File::options().write(true).open(path) {
        Ok(file) => matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
        Err(error) => cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION),
    }
}

/// Renames rather than deletes, so that nothing is lost if the diagnosis was wrong.
pub(crate) fn set_aside(folder: &Path) -> anyhow::Result<()> {
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_millis();
    match fs::rename(folder, folder.with_extension(format!("damaged-{now}"))) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}
