//! A file to read, and how to read it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use artex_formats::Import;
use clap::Args;

use crate::output::note;

#[derive(Debug, Args)]
pub struct Input {
    /// The mission: KML, KMZ, GeoJSON or another format that ARTEX reads
    pub file: PathBuf,
}

impl Input {
    pub fn read(&self) -> anyhow::Result<Import> {
        import(&self.file)
    }
}

/// Reads a mission file, and says on standard error what could not be carried over.
pub fn import(path: &Path) -> anyhow::Result<Import> {
    let import = artex_formats::read_file(path).with_context(|| path.display().to_string())?;
    for line in &import.report {
        note(&format!("{}: {line}", path.display()));
    }
    Ok(import)
}

/// A file's name and content.
pub fn read_bytes(path: &Path) -> anyhow::Result<(String, Vec<u8>)> {
    let bytes = artex_formats::read_bytes(path).with_context(|| path.display().to_string())?;
    Ok((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes))
}
