//! What the environment says.

use std::env;
use std::path::PathBuf;

use anyhow::Context;

const OPENSTREETMAP: &str = "https://tile.openstreetmap.org";

/// Where a station keeps its state, and what it may reach.
#[derive(Clone)]
pub struct Config {
    /// Holds all local state.
    pub data_dir: PathBuf,
    /// Overrides the stored choice of database.
    pub database_url: Option<String>,
    /// Where map tiles are fetched from; `None` when offline.
    pub tile_server: Option<String>,
}

impl Config {
    /// Where the workers on this computer keep their journals, and take orders without the database.
    pub fn journal_dir(&self) -> PathBuf {
        self.data_dir.join("journals")
    }

    /// Where the board is backed up before it is migrated or replaced.
    pub fn backup_dir(&self) -> PathBuf {
        self.data_dir.join("backups")
    }

    /// Reads `ARTEX_DATA_DIR`, `ARTEX_DATABASE_URL` and `ARTEX_OFFLINE`, and creates the data folder.
    pub fn from_env() -> anyhow::Result<Self> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty());
        let data_dir = match set("ARTEX_DATA_DIR") {
            Some(chosen) => std::path::absolute(chosen)?,
            None => directories::BaseDirs::new()
                .context("this user has no home folder; set ARTEX_DATA_DIR")?
                .data_local_dir()
                .join("artex"),
        };
        let mut folder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder
            .recursive(true)
            .create(&data_dir)
            .with_context(|| format!("cannot create the data folder {}", data_dir.display()))?;
        Ok(Self {
            data_dir,
            database_url: set("ARTEX_DATABASE_URL").map(|url| url.to_string_lossy().into_owned()),
            tile_server: set("ARTEX_OFFLINE").is_none_or(|value| value == "0").then(|| OPENSTREETMAP.to_owned()),
        })
    }
}
