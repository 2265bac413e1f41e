//! The maps of one data folder.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use tokio::sync::Mutex;

use crate::archive::Archive;
use crate::cache::Cache;
use crate::gcj02::Shift;
use crate::source::{Origin, Source};
use crate::{MapSource, NewMapSource, Tile};

/// The user's maps, and their tiles.
pub struct Maps {
    /// It may hold keys, so only its owner can read it.
    list: PathBuf,
    openstreetmap: Source,
    pub(crate) cache: Cache,
    /// By id. Held too while the list is changed.
    open_files: Mutex<HashMap<String, Arc<Archive>>>,
}

impl Maps {
    /// Without OpenStreetMap's address it is offline, and fetches from no server at all.
    pub fn new(data_dir: &Path, openstreetmap: Option<&str>) -> Self {
        Self {
            list: data_dir.join("maps.json"),
            openstreetmap: Source::openstreetmap(openstreetmap.unwrap_or_default()),
            cache: Cache::new(data_dir.join("tiles"), openstreetmap.is_some()),
            open_files: Mutex::default(),
        }
    }

    /// OpenStreetMap, then the user's in the order added.
    pub async fn sources(&self) -> anyhow::Result<Vec<MapSource>> {
        let own = self.own().await?.into_iter().map(|source| source.shown);
        Ok([self.openstreetmap.shown.clone()].into_iter().chain(own).collect())
    }

    /// Adds a map, or replaces the one with the same address.
    pub async fn add(&self, new: NewMapSource) -> anyhow::Result<MapSource> {
        let source = Source::check(new).await?;
        self.put(&source.shown.id, Some(&source)).await?;
        Ok(source.shown)
    }

    /// Forgets a map and its cache. A map file stays where it is.
    pub async fn remove(&self, id: &str) -> anyhow::Result<()> {
        ensure!(self.own().await?.iter().any(|source| source.shown.id == id), "there is no map {id} to remove");
        self.put(id, None).await?;
        match tokio::fs::remove_dir_all(self.cache.folder(id)).await {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => Ok(removed?),
        }
    }

    /// A picture, or `None` if the map has none there or it cannot be had now.
    pub async fn tile(&self, id: &str, tile: Tile) -> anyhow::Result<Option<Vec<u8>>> {
        self.tile_of(&self.find(id).await?, tile).await
    }

    pub(crate) async fn tile_of(&self, source: &Source, tile: Tile) -> anyhow::Result<Option<Vec<u8>>> {
        let id = &source.shown.id;
        if !(source.shown.min_zoom..=source.shown.max_zoom).contains(&tile.zoom) {
            return Ok(None);
        }
        match &source.origin {
            Origin::Packs => Ok(self.cache.kept(id, tile).await),
            Origin::File { path } => self.archive(id, path).await?.tile(tile).await,
            Origin::Server { url, gcj02: false } => Ok(self.cache.get(id, url, tile).await),
            Origin::Server { url, gcj02: true } => {
                let (shift, mut parts) = (Shift::of(tile), Vec::new());
                for part in shift.sources() {
                    parts.extend(self.cache.get(id, url, part).await.map(|picture| (part, picture)));
                }
                Ok(tokio::task::spawn_blocking(move || shift.draw(parts)).await?)
            }
        }
    }

    pub(crate) async fn find(&self, id: &str) -> anyhow::Result<Source> {
        if id == self.openstreetmap.shown.id {
            return Ok(self.openstreetmap.clone());
        }
        self.own()
            .await?
            .into_iter()
            .find(|source| source.shown.id == id)
            .with_context(|| format!("there is no map {id}"))
    }

    pub(crate) async fn put(&self, id: &str, source: Option<&Source>) -> anyhow::Result<()> {
        let mut open_files = self.open_files.lock().await;
        open_files.remove(id);
        let mut sources = self.own().await?;
        sources.retain(|other| other.shown.id != id);
        sources.extend(source.cloned());
        Ok(crate::write(&self.list, &serde_json::to_vec_pretty(&sources)?)?.sync_all()?)
    }

    async fn own(&self) -> anyhow::Result<Vec<Source>> {
        let read = match tokio::fs::read(&self.list).await {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        read.with_context(|| format!("cannot read {}", self.list.display()))
    }

    async fn archive(&self, id: &str, path: &Path) -> anyhow::Result<Arc<Archive>> {
        let mut open_files = self.open_files.lock().await;
        if !open_files.contains_key(id) {
            open_files.insert(id.to_owned(), Arc::new(Archive::open(path).await?));
        }
        Ok(Arc::clone(&open_files[id]))
    }
}
