//! Tiles on disk, and fetching those that are not.
//!
//! OpenStreetMap's terms ask for an agent that names the app, and for caching of a week or more.

use std::path::PathBuf;
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::{Tile, picture_type};

const FRESH_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
pub(crate) const FETCHES_AT_ONCE: usize = 4;

pub(crate) struct Cache {
    folder: PathBuf,
    /// `None` when offline.
    agent: Option<ureq::Agent>,
    fetching: Semaphore,
}

impl Cache {
    pub fn new(folder: PathBuf, is_online: bool) -> Self {
        let agent = ureq::Agent::config_builder()
            .user_agent(concat!("ARTEX-ground-station/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(Duration::from_secs(8)));
        Self { folder, agent: is_online.then(|| agent.build().into()), fetching: Semaphore::new(FETCHES_AT_ONCE) }
    }

    pub fn path(&self, source: &str, Tile { zoom, x, y }: Tile) -> PathBuf {
        self.folder(source).join(format!("{zoom}/{x}/{y}"))
    }

    pub fn folder(&self, source: &str) -> PathBuf {
        self.folder.join(source)
    }

    pub async fn kept(&self, source: &str, tile: Tile) -> Option<Vec<u8>> {
        tokio::fs::read(self.path(source, tile)).await.ok().filter(|bytes| picture_type(bytes).is_some())
    }

    /// A tile from the disk or the server. An old one is better than none.
    pub async fn get(&self, source: &str, url: &str, tile: Tile) -> Option<Vec<u8>> {
        let (path, kept) = (self.path(source, tile), self.kept(source, tile).await);
        let changed = tokio::fs::metadata(&path).await.and_then(|file| file.modified());
        let is_fresh = kept.is_some() && changed.is_ok_and(|at| at.elapsed().is_ok_and(|age| age < FRESH_FOR));
        let Some(agent) = self.agent.clone().filter(|_| !is_fresh) else { return kept };

        let parts = [("{z}", tile.zoom.into()), ("{x}", tile.x), ("{y}", tile.y), ("{-y}", tile.row_from_south())];
        let url = parts.iter().fold(url.to_owned(), |url, (name, number)| url.replace(name, &number.to_string()));
        let _turn = self.fetching.acquire().await;
        let fetch = tokio::task::spawn_blocking(move || {
            let picture = agent.get(url).call().ok()?.body_mut().read_to_vec().ok()?;
            // A hotel's sign-in page must not be kept as a tile.
            picture_type(&picture)?;
            // The fetch's own errors are not logged, since they may quote a key.
            crate::write(&path, &picture).inspect_err(|error| tracing::warn!(%error, "cannot keep a map tile")).ok()?;
            Some(picture)
        });
        fetch.await.ok().flatten().or(kept)
    }
}
