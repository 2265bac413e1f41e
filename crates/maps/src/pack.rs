//! Preparing for the field: storing a job's tiles, and carrying all that it needs to another computer.
//!
//! A pack is a zip of `pack.json`, `mission.kml`, `terrain/NAME` and `tiles/ZOOM/X/Y`.

use std::io::{Cursor, Read, Write};

use anyhow::{Context, ensure};
use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::cache::FETCHES_AT_ONCE;
use crate::source::{Origin, Source};
use crate::{Area, MapKind, MapSource, Maps, Tile, picture_type};

const VERSION: u32 = 1;
/// About 100 MB of imagery.
const MOST_TILES: usize = 4000;
/// Pixels of 30 cm at the equator.
const FINEST_USEFUL_ZOOM: u8 = 19;
const MOST_UNPACKED_BYTES: u64 = 1 << 30;
/// After this many tiles in a row that cannot be had, the server is taken to be out of reach.
const MOST_MISSES_IN_A_ROW: usize = 24;

/// What is ready for use without a network.
#[derive(Debug, Default, Serialize, JsonSchema, TS)]
pub struct Prepared {
    /// Map tiles on this computer.
    pub stored: usize,
    /// Map tiles that could not be had, and one more if terrain is missing.
    pub missing: usize,
    /// What is missing, and why.
    pub notes: Vec<String>,
}

/// A job with its ground and its map.
#[derive(Debug, Default, PartialEq)]
pub struct FieldPack {
    /// The mission, as it is saved.
    pub mission: Vec<u8>,
    /// Elevation files, by name.
    pub terrain: Vec<(String, Vec<u8>)>,
    map: Option<MapSource>,
    tiles: Vec<(Tile, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u32,
    map: Option<MapSource>,
}

impl Maps {
    /// Stores a map's tiles for an area, if its terms allow, and gives them as a pack.
    pub async fn prepare(&self, id: &str, area: Area) -> anyhow::Result<(FieldPack, Prepared)> {
        let source = self.find(id).await?;
        let (name, mut pack, mut notes) = (&source.shown.name, FieldPack::default(), Vec::new());
        if !source.shown.may_store {
            notes.push(format!(
                "The terms of {name} do not allow storing tiles ahead. Those you have looked at are kept."
            ));
            return Ok((pack, Prepared { notes, ..Prepared::default() }));
        }
        let (mut wanted, mut max_zoom) = (Vec::new(), source.shown.min_zoom);
        for zoom in source.shown.min_zoom..=source.shown.max_zoom.min(FINEST_USEFUL_ZOOM) {
            let level: Vec<Tile> = area.tiles(zoom).take(MOST_TILES + 1).collect();
            if wanted.len() + level.len() > MOST_TILES {
                notes.push(format!("The area is large, so the map is stored only down to zoom {max_zoom}."));
                break;
            }
            wanted.extend(level);
            max_zoom = zoom;
        }

        let (source, mut misses) = (&source, 0);
        let fetch = |tile: Tile| async move { (tile, self.tile_of(source, tile).await) };
        let mut fetched = stream::iter(wanted.clone()).map(fetch).buffered(FETCHES_AT_ONCE);
        while let Some((tile, picture)) = fetched.next().await {
            let picture = picture?;
            misses = if picture.is_some() { 0 } else { misses + 1 };
            pack.tiles.extend(picture.map(|picture| (tile, picture)));
            if misses == MOST_MISSES_IN_A_ROW && source.shown.kind == MapKind::Server {
                break;
            }
        }
        let (stored, missing) = (pack.tiles.len(), wanted.len() - pack.tiles.len());
        if missing > 0 {
            notes.push(format!("{missing} of {} tiles of {name} could not be had.", wanted.len()));
        }
        pack.map = Some(MapSource { max_zoom, ..source.shown.clone() });
        Ok((pack, Prepared { stored, missing, notes }))
    }

    /// Keeps a pack's tiles as a map of their own, and returns its id.
    pub async fn unpack(&self, pack: &FieldPack) -> anyhow::Result<Option<String>> {
        let Some(map) = pack.map.clone() else { return Ok(None) };
        // The pack's own id must neither name a folder nor replace a map that has an address.
        let MapSource { id, kind, .. } = MapSource::new(&format!("packs of {}", map.id), "");
        for (tile, picture) in &pack.tiles {
            crate::write(&self.cache.path(&id, *tile), picture)?;
        }
        let max_zoom = self.find(&id).await.map_or(0, |earlier| earlier.shown.max_zoom).max(map.max_zoom);
        let shown = MapSource { id: id.clone(), kind, max_zoom, ..map };
        self.put(&id, Some(&Source { shown, origin: Origin::Packs })).await?;
        Ok(Some(id))
    }
}

impl FieldPack {
    /// The file. It holds no address or key of the map's.
    pub fn write(&self) -> anyhow::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, bytes: &[u8], method| -> anyhow::Result<()> {
            zip.start_file(name, SimpleFileOptions::default().compression_method(method))?;
            Ok(zip.write_all(bytes)?)
        };
        let contents = serde_json::to_vec(&Contents { version: VERSION, map: self.map.clone() })?;
        add("pack.json", &contents, CompressionMethod::Deflated)?;
        add("mission.kml", &self.mission, CompressionMethod::Deflated)?;
        for (name, bytes) in &self.terrain {
            add(&format!("terrain/{name}"), bytes, CompressionMethod::Deflated)?;
        }
        for (Tile { zoom, x, y }, picture) in &self.tiles {
            add(&format!("tiles/{zoom}/{x}/{y}"), picture, CompressionMethod::Stored)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// Reads the whole file, so that a damaged one changes nothing.
    pub fn read(bytes: &[u8]) -> anyhow::Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).context("it is not a field pack, or was cut short")?;
        let names = zip.file_names().map(|name| Ok(name?.into_owned())).collect::<anyhow::Result<Vec<String>>>()?;
        let mut room = MOST_UNPACKED_BYTES;
        let mut entry = |name: &str| -> anyhow::Result<Vec<u8>> {
            let (file, mut bytes) = (zip.by_name(name).context("it is not a field pack")?, Vec::new());
            let size = file.size();
            room = room.checked_sub(size).context("it unpacks to more than the limit of 1 GiB")?;
            file.take(size + 1).read_to_end(&mut bytes).with_context(|| format!("its {name} is damaged"))?;
            Ok(bytes)
        };
        let Contents { version, map } = serde_json::from_slice(&entry("pack.json")?).context("it is damaged")?;
        ensure!(version <= VERSION, "it was made by a newer ARTEX; update this one to open it");
        let mut pack = Self { mission: entry("mission.kml")?, map, ..Self::default() };
        for name in names.iter().filter(|name| !name.ends_with('/')) {
            match name.split('/').collect::<Vec<_>>()[..] {
                ["terrain", file] => pack.terrain.push((file.to_owned(), entry(name)?)),
                ["tiles", zoom, x, y] => {
                    let picture = entry(name)?;
                    let tile = (|| Tile::new(zoom.parse().ok()?, x.parse().ok()?, y.parse().ok()?))();
                    let tile = tile.filter(|_| picture_type(&picture).is_some());
                    pack.tiles.push((tile.with_context(|| format!("its {name} is not a map tile"))?, picture));
                }
                _ => {}
            }
        }
        Ok(pack)
    }
}
