//! Ground heights from Terrarium tiles, fetched when first needed and kept on disk for good.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, ensure};
use artex_mission::{LatLon, Terrain};

/// Pixels of 19 m at the equator, which is finer than the data behind most tiles.
const ZOOM: u32 = 13;
const SIDE: i64 = 256;
const WORLD: i64 = SIDE << ZOOM;
const MOST_LATITUDE: f64 = 85.0;
/// The coarsest of the sources that the tiles are made from over land.
const RESOLUTION_M: f64 = 30.0;

type Tile = Option<Vec<f32>>;

/// The tiles under one plan.
pub(super) struct Terrarium {
    folder: PathBuf,
    server: Option<String>,
    agent: ureq::Agent,
    tiles: Mutex<HashMap<[i64; 2], Tile>>,
    /// Nothing is taken to be lower than this.
    floor_m: f64,
    /// Why a tile is missing. After one failure no more are fetched, so that a dead link costs one wait.
    pub failure: OnceLock<String>,
}

impl Terrarium {
    /// Tiles hold the sea floor, under which no aircraft may be sent. So all ground below sea level
    /// counts as sea level, or as level with the lowest of `sites` if that is itself below it.
    pub fn new(folder: PathBuf, server: Option<String>, sites: impl Iterator<Item = LatLon>) -> Self {
        let agent = ureq::Agent::config_builder().timeout_global(Some(Duration::from_secs(15))).build().into();
        let (tiles, failure) = (Mutex::default(), OnceLock::new());
        let unbounded = Self { folder, server, agent, tiles, floor_m: f64::NEG_INFINITY, failure };
        Self { floor_m: sites.filter_map(|site| unbounded.elevation_m(site)).fold(0.0, f64::min), ..unbounded }
    }

    /// The files of the tiles within a kilometre of the box around some places, fetched if need be.
    pub fn gather(&self, places: &[LatLon]) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
        const AROUND_DEG: f64 = 0.01;
        const MOST_TILES: i64 = 1_000;
        let Some(first) = places.first() else { return Ok(Vec::new()) };
        let corners = places.iter().flat_map(|at| {
            // Longitudes run on from the first place's, across the antimeridian.
            let lon = at.lon - ((at.lon - first.lon) / 360.0).round() * 360.0;
            [-AROUND_DEG, AROUND_DEG].map(|step| {
                let lat = (at.lat + step).clamp(-MOST_LATITUDE, MOST_LATITUDE);
                pixel_of(LatLon { lat, lon: lon + step / lat.to_radians().cos() })
                    .map(|pixel| (pixel as i64).div_euclid(SIDE))
            })
        });
        let (xs, ys): (Vec<i64>, Vec<i64>) = corners.map(|[x, y]| (x, y)).unzip();
        let [xs, ys] =
            [xs, ys].map(|all| all.iter().copied().min().unwrap_or(0)..all.iter().max().map_or(0, |last| last + 1));
        let count = (xs.end - xs.start).saturating_mul(ys.end - ys.start);
        ensure!(count <= MOST_TILES, "the mission takes {count} tiles, and the limit is {MOST_TILES}");
        let file = |tile: [i64; 2]| {
            self.load(tile)?;
            Ok((file_name(tile), std::fs::read(self.folder.join(file_name(tile)))?))
        };
        xs.flat_map(|x| ys.clone().map(move |y| [x.rem_euclid(WORLD / SIDE), y])).map(file).collect()
    }

    /// Stores a tile's file, and gives its heights. The name may come from a user's file.
    pub fn keep(&self, name: &str, image: &[u8]) -> anyhow::Result<Vec<f32>> {
        let numbers: Vec<i64> = name.split(['-', '.']).filter_map(|part| part.parse().ok()).collect();
        ensure!(
            matches!(numbers[..], [_, x, y] if file_name([x, y]) == name),
            "that is not the name of an elevation tile"
        );
        let heights = decode(image).context("it is not an elevation tile")?;
        std::fs::create_dir_all(&self.folder)?;
        artex_formats::save(&self.folder.join(name), image)?;
        Ok(heights)
    }

    fn load(&self, tile @ [x, y]: [i64; 2]) -> anyhow::Result<Vec<f32>> {
        // A damaged copy is fetched again.
        if let Some(heights) = std::fs::read(self.folder.join(file_name(tile))).ok().and_then(|kept| decode(&kept).ok())
        {
            return Ok(heights);
        }
        let server = self.server.as_ref().filter(|_| self.failure.get().is_none()).context("ARTEX is offline")?;
        let image = self.agent.get(format!("{server}/{ZOOM}/{x}/{y}.png")).call()?.body_mut().read_to_vec()?;
        self.keep(&file_name(tile), &image)
    }
}

fn file_name([x, y]: [i64; 2]) -> String {
    format!("{ZOOM}-{x}-{y}.png")
}

/// A place in Web Mercator, counted from the middle of the world's first pixel.
fn pixel_of(at: LatLon) -> [f64; 2] {
    [at.lon.to_radians() + PI, PI - at.lat.to_radians().tan().asinh()].map(|radians| radians / TAU * WORLD as f64 - 0.5)
}

fn decode(image: &[u8]) -> anyhow::Result<Vec<f32>> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(image)).read_info()?;
    let (colour, depth) = reader.output_color_type();
    let is_tile = reader.info().size() == (SIDE as u32, SIDE as u32) && depth == png::BitDepth::Eight;
    ensure!(is_tile && colour.samples() >= 3, "it is not {SIDE} by {SIDE} pixels of red, green and blue");
    let mut pixels = vec![0; (SIDE * SIDE) as usize * colour.samples()];
    reader.next_frame(&mut pixels)?;
    let metres = |pixel: &[u8]| 256.0 * f32::from(pixel[0]) + f32::from(pixel[1]) + f32::from(pixel[2]) / 256.0;
    Ok(pixels.chunks_exact(colour.samples()).map(|pixel| metres(pixel) - 32_768.0).collect())
}

impl Terrain for Terrarium {
    fn elevation_m(&self, at: LatLon) -> Option<f64> {
        if !(at.lat.abs() <= MOST_LATITUDE && at.lon.is_finite()) {
            return None;
        }
        let [x, y] = pixel_of(at);
        let mut tiles = self.tiles.lock().unwrap_or_else(PoisonError::into_inner);
        let mut pixel = |right: i64, down: i64| {
            let (column, row) = ((x.floor() as i64 + right).rem_euclid(WORLD), y.floor() as i64 + down);
            let tile = tiles
                .entry([column / SIDE, row / SIDE])
                .or_insert_with_key(|key| self.load(*key).map_err(|error| self.failure.set(format!("{error:#}"))).ok());
            let metres = tile.as_ref()?[(row % SIDE * SIDE + column % SIDE) as usize];
            // Black is a void.
            (metres > -32_000.0).then(|| f64::from(metres).max(self.floor_m))
        };
        let (east, south) = (x - x.floor(), y - y.floor());
        let mut along_row = |down| Some(pixel(0, down)? * (1.0 - east) + pixel(1, down)? * east);
        Some(along_row(0)? * (1.0 - south) + along_row(1)? * south)
    }

    fn resolution_m(&self) -> Option<f64> {
        Some(RESOLUTION_M)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use axum::extract::Path;

    use super::*;

    fn level_tile(colour: [u8; 3]) -> Vec<u8> {
        let mut image = Vec::new();
        let mut encoder = png::Encoder::new(&mut image, 256, 256);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&colour.repeat(256 * 256)).unwrap();
        image
    }

    #[test]
    fn tiles_are_fetched_once_and_the_sea_floor_is_not_ground() {
        let requests = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&requests);
        let tile = move |Path((x, y)): Path<(u32, String)>| async move {
            counter.fetch_add(1, Ordering::Relaxed);
            match (x, &y[..]) {
                (4278, "2881.png") | (0 | 8191, _) => level_tile([137, 219, 68]),
                (4096, _) => level_tile([127, 156, 0]),
                _ => b"Sign in".to_vec(),
            }
        };
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let server = format!("http://{}", listener.local_addr().unwrap());
        let routes = axum::Router::new().route("/13/{x}/{y}", axum::routing::get(tile));
        runtime.spawn(axum::serve(listener, routes).into_future());

        let data = tempfile::tempdir().unwrap();
        let open = |online: bool, sites: &[LatLon]| {
            Terrarium::new(data.path().to_owned(), online.then(|| server.clone()), sites.iter().copied())
        };
        let [hill, sea, date_line, portal] =
            [(47.0, 8.02), (1.0, 0.02), (-17.0, 180.0), (10.0, 10.0)].map(|(lat, lon)| LatLon { lat, lon });
        let metres = |tiles: &Terrarium, at| tiles.elevation_m(at).map(|metres| (metres * 1e6).round() / 1e6);
        assert_eq!(metres(&open(false, &[]), hill), None);
        for online in [true, true, false] {
            assert_eq!(metres(&open(online, &[]), hill), Some(2523.265625));
        }
        assert_eq!(requests.load(Ordering::Relaxed), 1);
        assert_eq!(metres(&open(true, &[]), date_line), Some(2523.265625));
        assert_eq!(metres(&open(true, &[hill]), sea), Some(0.0));
        assert_eq!(metres(&open(true, &[sea]), sea), Some(-100.0));

        let elsewhere = Terrarium::new(data.path().join("elsewhere"), None, std::iter::empty());
        for (name, image) in open(true, &[]).gather(&[date_line]).unwrap() {
            assert!(elsewhere.keep(&format!("../{name}"), &image).is_err() && elsewhere.keep(&name, b"text").is_err());
            elsewhere.keep(&name, &image).unwrap();
        }
        assert_eq!(metres(&elsewhere, LatLon { lat: -17.005, lon: -179.995 }), Some(2523.265625));

        let tiles = open(true, &[]);
        assert_eq!(metres(&tiles, portal), None);
        assert!(tiles.failure.get().unwrap().contains("not an elevation tile"));
    }
}
