//! Saving without ever leaving half a file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Replaces a file in one step, and returns once the new content is on the disk.
///
/// An existing file keeps its permissions, a read-only one is refused, and a symbolic link is saved through.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Staged::new(path, bytes)?.commit()
}

/// Whether a file exists and is one of `others`, by whatever path.
pub fn is_among(path: &Path, others: &[&Path]) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    real(path).is_some_and(|path| others.iter().any(|other| real(other).as_ref() == Some(&path)))
}

/// Content that is on the disk beside its place, and is removed again unless it is committed.
pub(crate) struct Staged {
    draft: TempPath,
    target: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let (target, permissions) = match fs::metadata(path) {
            Ok(old) if !old.is_file() => {
                return Err(io::Error::new(ErrorKind::InvalidInput, "it is not an ordinary file"));
            }
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
            }
            Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
            Err(error) if error.kind() == ErrorKind::NotFound => (std::path::absolute(path)?, None),
            Err(error) => return Err(error),
        };
        let folder = target.parent().ok_or(ErrorKind::InvalidInput)?;
        // Created as any file is, so that a new one gets the user's usual permissions.
        let mut draft = tempfile::Builder::new().prefix(".artex-").make_in(folder, |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        Ok(Self { draft: draft.into_temp_path(), target })
    }

    pub fn commit(self) -> io::Result<()> {
        self.draft.persist(&self.target)?;
        // The new name lasts once its folder is synced, which Windows and some shares do not offer.
        match File::open(self.target.parent().ok_or(ErrorKind::InvalidInput)?).and_then(|folder| folder.sync_all()) {
            Err(error) if cfg!(unix) && !is_not_offered(&error) => Err(error),
            _ => Ok(()),
        }
    }
}

fn is_not_offered(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported | ErrorKind::PermissionDenied)
}
