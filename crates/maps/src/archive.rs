//! MBTiles and PMTiles files of pictures.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, bail, ensure};
use pmtiles::{AsyncPmTilesReader, HashMapCache, MmapBackend, TileCoord, TileType};
use rusqlite::{Connection, OpenFlags, OptionalExtension};

use crate::{MapSource, Tile, picture_type};

const NOT_PICTURES: &str = "its tiles are not PNG, JPEG or WebP pictures; export the map as raster tiles";

pub(crate) enum Archive {
    Mbtiles(Mutex<Connection>),
    Pmtiles(Box<AsyncPmTilesReader<MmapBackend, HashMapCache>>),
}

impl Archive {
    pub async fn open(path: &Path) -> anyhow::Result<Self> {
        let opened = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("mbtiles") => Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
                .map(|file| Self::Mbtiles(Mutex::new(file)))
                .map_err(anyhow::Error::from),
            Some("pmtiles") => AsyncPmTilesReader::new_with_cached_path(HashMapCache::default(), path)
                .await
                .map(|file| Self::Pmtiles(Box::new(file)))
                .map_err(anyhow::Error::from),
            _ => bail!("a map file ends in .mbtiles or .pmtiles"),
        };
        opened.with_context(|| format!("cannot open {}", path.display()))
    }

    /// Fills in what the file says of itself.
    pub async fn describe(&self, source: MapSource) -> anyhow::Result<MapSource> {
        match self {
            Self::Mbtiles(file) => {
                let file = locked(file);
                let levels = "select (select min(zoom_level) from tiles), (select max(zoom_level) from tiles), tile_data \
                              from tiles limit 1";
                let read = file.query_row(levels, [], |row| <(u8, u8, Vec<u8>)>::try_from(row));
                let (min_zoom, max_zoom, first) = read.context("it is not an MBTiles file with tiles in it")?;
                ensure!(picture_type(&first).is_some(), NOT_PICTURES);
                let said = |name: &str| -> String {
                    let value = file.query_row("select value from metadata where name = ?", [name], |row| row.get(0));
                    value.unwrap_or_default()
                };
                let bounds: Vec<f64> = said("bounds").split(',').filter_map(|side| side.trim().parse().ok()).collect();
                let (attribution, bounds) = (said("attribution"), bounds.try_into().ok());
                Ok(MapSource { min_zoom, max_zoom, attribution, bounds, ..source })
            }
            Self::Pmtiles(file) => {
                let head = file.get_header();
                ensure!(matches!(head.tile_type, TileType::Png | TileType::Jpeg | TileType::Webp), NOT_PICTURES);
                let said: serde_json::Value = serde_json::from_str(&file.get_metadata().await?).unwrap_or_default();
                Ok(MapSource {
                    min_zoom: head.min_zoom,
                    max_zoom: head.max_zoom,
                    attribution: said["attribution"].as_str().unwrap_or_default().to_owned(),
                    bounds: Some([head.min_longitude, head.min_latitude, head.max_longitude, head.max_latitude]),
                    ..source
                })
            }
        }
    }

    pub async fn tile(&self, tile: Tile) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(match self {
            Self::Mbtiles(file) => {
                let query = "select tile_data from tiles where zoom_level = ? and tile_column = ? and tile_row = ?";
                locked(file)
                    .query_row(query, (tile.zoom, tile.x, tile.row_from_south()), |row| row.get(0))
                    .optional()?
            }
            Self::Pmtiles(file) => {
                file.get_tile_decompressed(TileCoord::new(tile.zoom, tile.x, tile.y)?).await?.map(Vec::from)
            }
        })
    }
}

fn locked(file: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    file.lock().unwrap_or_else(PoisonError::into_inner)
}
