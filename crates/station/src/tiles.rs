//! Map tiles, fetched as they are looked at and kept on disk.
//!
//! OpenStreetMap's terms ask for an agent that names the app and for caching of a week or more,
//! and forbid fetching ahead.

use std::path::PathBuf;
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::Config;

const KEEP_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
const DEEPEST_ZOOM: u8 = 19;
const PNG_SIGNATURE: &[u8] = b"\x89PNG";

pub(crate) struct Tiles {
    folder: PathBuf,
    server: Option<String>,
    agent: ureq::Agent,
    fetching: Semaphore,
}

impl Tiles {
    pub(crate) fn new(config: &Config) -> Self {
        let agent = ureq::Agent::config_builder()
            .user_agent(concat!("ARTEX-ground-station/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(Duration::from_secs(8)))
            .build();
        Self {
            folder: config.data_dir.join("tiles").join("openstreetmap"),
            server: config.tile_server.clone(),
            agent: agent.into(),
            fetching: Semaphore::new(4),
        }
    }

    /// A tile from the cache or the server. An old one is better than none.
    pub(crate) async fn get(&self, zoom: u8, x: u32, y: u32) -> Option<Vec<u8>> {
        if zoom > DEEPEST_ZOOM || x.max(y) >> zoom > 0 {
            return None;
        }
        let folder = self.folder.join(zoom.to_string()).join(x.to_string());
        let path = folder.join(format!("{y}.png"));
        let age =
            tokio::fs::metadata(&path).await.and_then(|file| file.modified()).ok().and_then(|at| at.elapsed().ok());
        if let Some(server) = self.server.as_ref().filter(|_| age.is_none_or(|age| age > KEEP_FOR)) {
            let (agent, url, path) = (self.agent.clone(), format!("{server}/{zoom}/{x}/{y}.png"), path.clone());
            let _turn = self.fetching.acquire().await;
            let fetch = tokio::task::spawn_blocking(move || {
                let tile = agent.get(url).call()?.body_mut().read_to_vec()?;
                // A hotel's sign-in page must not be kept as a tile.
                anyhow::ensure!(tile.starts_with(PNG_SIGNATURE), "the answer is not a PNG image");
                std::fs::create_dir_all(folder)?;
                Ok(artex_formats::save(&path, &tile)?)
            });
            if let Ok(Err(error)) = fetch.await {
                tracing::debug!(%error, "cannot fetch a tile");
            }
        }
        tokio::fs::read(path).await.ok()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[tokio::test]
    async fn a_tile_is_fetched_once_and_then_served_offline() {
        let requests = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&requests);
        let tile = move || async move { (counter.fetch_add(1, Ordering::Relaxed), b"\x89PNG tile".as_slice()).1 };
        let server = axum::Router::new().route("/3/2/1.png", axum::routing::get(tile)).fallback(async || "Sign in");
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let tile_server = Some(format!("http://{}", listener.local_addr().unwrap()));
        tokio::spawn(axum::serve(listener, server).into_future());

        let data = tempfile::tempdir().unwrap();
        let config = Config { data_dir: data.path().to_owned(), database_url: None, tile_server };
        let (online, offline) = (Tiles::new(&config), Tiles::new(&Config { tile_server: None, ..config.clone() }));
        assert_eq!(offline.get(3, 2, 1).await, None);
        for tiles in [&online, &online, &offline] {
            assert_eq!(tiles.get(3, 2, 1).await.unwrap(), b"\x89PNG tile");
        }
        assert_eq!(requests.load(Ordering::Relaxed), 1);
        assert_eq!(online.get(3, 2, 2).await, None);
    }
}
