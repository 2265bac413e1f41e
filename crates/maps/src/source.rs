//! Where tiles come from.

use std::path::PathBuf;

use anyhow::ensure;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::archive::Archive;
use crate::grid::DEEPEST_ZOOM;

/// A map that can be shown. Its address is left out, since that may hold a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct MapSource {
    /// Names it in routes.
    pub id: String,
    /// Names it to people.
    pub name: String,
    /// The credit to show with it, as plain text.
    pub attribution: String,
    /// What sort it is.
    pub kind: MapKind,
    /// Its coarsest level.
    pub min_zoom: u8,
    /// Its finest level.
    pub max_zoom: u8,
    /// Whether its terms allow fetching ahead, and copying to another computer.
    pub may_store: bool,
    /// West, south, east and north, if it does not cover the world.
    pub bounds: Option<[f64; 4]>,
}

/// The sorts of [`MapSource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum MapKind {
    /// The one that is always there.
    Openstreetmap,
    /// The user's own tile server.
    Server,
    /// An MBTiles or PMTiles file, or the tiles of a field pack.
    File,
}

/// A map to add.
#[derive(Clone, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NewMapSource {
    /// A tile server.
    Server {
        /// Names it to people.
        name: String,
        /// With `{z}`, `{x}`, and `{y}` or, for rows counted from the south, `{-y}`.
        url: String,
        /// The credit that its terms ask for.
        attribution: String,
        /// Its finest level.
        max_zoom: u8,
        /// Whether it is drawn in China's shifted coordinates.
        gcj02: bool,
        /// Whether its terms allow fetching ahead.
        may_store: bool,
    },
    /// Tianditu's imagery of China.
    Tianditu {
        /// A key of the kind for servers.
        key: String,
    },
    /// A raster MBTiles or PMTiles file, which is read where it lies.
    File {
        /// On the station's computer.
        path: PathBuf,
    },
}

/// A map as it is kept.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Source {
    pub shown: MapSource,
    pub origin: Origin,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Origin {
    Server {
        url: String,
        gcj02: bool,
    },
    File {
        path: PathBuf,
    },
    /// Only what field packs have put in the cache.
    Packs,
}

impl Source {
    /// OpenStreetMap's terms forbid fetching ahead.
    pub fn openstreetmap(server: &str) -> Self {
        let mut source = Self::server("OpenStreetMap", format!("{server}/{{z}}/{{x}}/{{y}}.png"), 19, false);
        source.shown.attribution = "© OpenStreetMap contributors".into();
        (source.shown.id, source.shown.kind) = ("openstreetmap".into(), MapKind::Openstreetmap);
        source
    }

    fn server(name: &str, url: String, max_zoom: u8, gcj02: bool) -> Self {
        let shown = MapSource { kind: MapKind::Server, max_zoom, may_store: false, ..MapSource::new(&url, name) };
        Self { shown, origin: Origin::Server { url, gcj02 } }
    }

    pub async fn check(new: NewMapSource) -> anyhow::Result<Self> {
        match new {
            NewMapSource::Server { name, url, attribution, max_zoom, gcj02, may_store } => {
                let url = url.trim();
                let has = |part| url.contains(part);
                ensure!(!name.trim().is_empty(), "the map needs a name");
                ensure!(
                    url.starts_with("https://") || url.starts_with("http://"),
                    "the address must start with https://"
                );
                ensure!(
                    has("{z}") && has("{x}") && (has("{y}") || has("{-y}")),
                    "the address needs {{z}}, {{x}} and {{y}}"
                );
                ensure!(max_zoom <= DEEPEST_ZOOM, "the deepest zoom is {DEEPEST_ZOOM}");
                ensure!(
                    !has("tile.openstreetmap.org") || !may_store,
                    "OpenStreetMap's terms do not allow storing its tiles ahead"
                );
                // `{s}` picks one of several equal hosts.
                let source = Self::server(name.trim(), url.replace("{s}", "a"), max_zoom, gcj02);
                Ok(Self { shown: MapSource { attribution, may_store, ..source.shown }, ..source })
            }
            NewMapSource::Tianditu { key } => {
                let key = key.trim();
                ensure!(
                    !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric()),
                    "a key is letters and digits"
                );
                let url = format!("https://t0.tianditu.gov.cn/DataServer?T=img_w&x={{x}}&y={{y}}&l={{z}}&tk={key}");
                let source = Self::server("天地图 Tianditu", url, 18, false);
                Ok(Self {
                    shown: MapSource { attribution: "© 天地图".into(), min_zoom: 1, ..source.shown }, ..source
                })
            }
            NewMapSource::File { path } => {
                let path = std::path::absolute(path)?;
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                let shown =
                    Archive::open(&path).await?.describe(MapSource::new(&path.to_string_lossy(), &name)).await?;
                Ok(Self { shown, origin: Origin::File { path } })
            }
        }
    }
}

impl MapSource {
    /// The id comes from the address, so that adding a map again finds its cache.
    pub(crate) fn new(address: &str, name: &str) -> Self {
        Self {
            id: format!("{:.16x}", Sha256::digest(address)),
            name: name.to_owned(),
            attribution: String::new(),
            kind: MapKind::File,
            min_zoom: 0,
            max_zoom: DEEPEST_ZOOM,
            may_store: true,
            bounds: None,
        }
    }
}
