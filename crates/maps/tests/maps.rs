//! Maps from a loopback server, from files, and from packs.
#![allow(clippy::unwrap_used, reason = "the helpers of tests fail as the tests do")]

use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use artex_maps::{Area, FieldPack, Maps, NewMapSource, Tile, hillshade};
use artex_mission::{LatLon, Terrain};
use axum::extract::Path;
use image::RgbaImage;
use tempfile::tempdir;

const SHANGHAI: LatLon = LatLon { lat: 31.177_427_6, lon: 121.527_210_6 };
const SHANGHAI_SHIFTED: LatLon = LatLon { lat: 31.175_304, lon: 121.531_542 };

/// Each pixel holds its own place in the world, in pixels, as far as two bytes go.
fn numbered(x: u32, y: u32) -> Vec<u8> {
    let picture = RgbaImage::from_fn(256, 256, |column, row| [column as u8, row as u8, (x * 16 + y) as u8, 255].into());
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn world_pixel(zoom: u8, LatLon { lat, lon }: LatLon) -> [u32; 2] {
    let north = (45.0 + lat / 2.0).to_radians().tan().ln().to_degrees();
    [180.0 + lon, 180.0 - north].map(|degrees| (degrees / 360.0 * f64::from(256 << zoom)) as u32)
}

/// A tile server, and how often it has been asked. Beyond zoom 16 it answers with a web page.
async fn server() -> (String, Arc<AtomicUsize>) {
    let requests = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&requests);
    let tile = move |Path((zoom, x, y)): Path<(u8, u32, String)>| async move {
        counter.fetch_add(1, Ordering::Relaxed);
        if zoom > 16 { b"Sign in".to_vec() } else { numbered(x, y.trim_end_matches(".png").parse().unwrap()) }
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, axum::Router::new().route("/{z}/{x}/{y}", axum::routing::get(tile))).into_future(),
    );
    (url, requests)
}

fn imagery(server: &str, max_zoom: u8, gcj02: bool) -> NewMapSource {
    let url = format!("{server}/{{z}}/{{x}}/{{y}}.png?key=SECRET");
    NewMapSource::Server { name: "Imagery".into(), url, attribution: "Ours".into(), max_zoom, gcj02, may_store: true }
}

#[tokio::test]
async fn a_tile_is_fetched_once_and_then_served_offline() {
    let ((url, requests), data) = (server().await, tempdir().unwrap());
    let (online, offline) = (Maps::new(data.path(), Some(&url)), Maps::new(data.path(), None));
    let tile = Tile::new(3, 2, 1).unwrap();
    assert_eq!(offline.tile("openstreetmap", tile).await.unwrap(), None);
    for maps in [&online, &online, &offline] {
        assert_eq!(maps.tile("openstreetmap", tile).await.unwrap().unwrap(), numbered(2, 1));
    }
    assert_eq!(requests.load(Ordering::Relaxed), 1);
    assert_eq!(online.tile("openstreetmap", Tile::new(17, 2, 1).unwrap()).await.unwrap(), None);
}

#[tokio::test]
async fn openstreetmap_is_never_fetched_ahead() {
    let ((url, requests), data) = (server().await, tempdir().unwrap());
    let maps = Maps::new(data.path(), Some(&url));
    let (pack, prepared) = maps.prepare("openstreetmap", Area::around([SHANGHAI], 500.0).unwrap()).await.unwrap();
    assert!(pack == FieldPack::default() && prepared.notes[0].contains("terms"));
    assert_eq!(requests.load(Ordering::Relaxed), 0);
}

#[tokio::test]
async fn a_gcj02_map_shows_each_place_where_it_really_is() {
    let ((url, _), data) = (server().await, tempdir().unwrap());
    let maps = Maps::new(data.path(), Some(&url));
    let id = maps.add(imagery(&url, 16, true)).await.unwrap().id;
    let drawn = maps.tile(&id, Tile::at(16, SHANGHAI)).await.unwrap().unwrap();
    let drawn = image::load_from_memory(&drawn).unwrap().into_rgba8();
    let ([x, y], [shifted_x, shifted_y]) = (world_pixel(16, SHANGHAI), world_pixel(16, SHANGHAI_SHIFTED));
    let [column, row, tile, _] = drawn[(x % 256, y % 256)].0;
    assert!(column.abs_diff(shifted_x as u8) <= 1 && row.abs_diff(shifted_y as u8) <= 1);
    assert_eq!(tile, (shifted_x / 256 * 16 + shifted_y / 256) as u8);
    assert!(drawn.pixels().all(|pixel| pixel[3] == 255));
}

#[tokio::test]
async fn a_pack_carries_the_job_and_its_map_but_no_key() {
    let ((url, _), office, field) = (server().await, tempdir().unwrap(), tempdir().unwrap());
    let maps = Maps::new(office.path(), Some(&url));
    let id = maps.add(imagery(&url, 17, false)).await.unwrap().id;
    let (mut pack, prepared) = maps.prepare(&id, Area::around([SHANGHAI], 100.0).unwrap()).await.unwrap();
    assert!(prepared.stored >= 17 && prepared.missing > 0 && prepared.notes[0].contains("could not be had"));
    (pack.mission, pack.terrain) = (b"<kml/>".to_vec(), vec![("hill".into(), vec![1, 2, 3])]);
    let file = pack.write().unwrap();
    assert!(FieldPack::read(&file[..file.len() / 2]).is_err());

    let (carried, offline) = (FieldPack::read(&file).unwrap(), Maps::new(field.path(), None));
    assert_eq!(carried, pack);
    let copy = offline.unpack(&carried).await.unwrap().unwrap();
    let tile = Tile::at(16, SHANGHAI);
    assert_eq!(offline.tile(&copy, tile).await.unwrap().unwrap(), maps.tile(&id, tile).await.unwrap().unwrap());
    assert!(!std::fs::read_to_string(field.path().join("maps.json")).unwrap().contains("SECRET"));
    assert!(!format!("{:?}", maps.sources().await.unwrap()).contains("SECRET"));

    offline.remove(&copy).await.unwrap();
    assert!(offline.tile(&copy, tile).await.is_err() && offline.remove("..").await.is_err());
}

#[tokio::test]
async fn map_files_open_where_they_lie() {
    let data = tempdir().unwrap();
    let [mbtiles, vector, pmtiles] =
        ["地图.MBTiles", "roads.mbtiles", "farm.pmtiles"].map(|name| data.path().join(name));
    for (path, tile) in [(&mbtiles, numbered(327, 791)), (&vector, vec![0x1f, 0x8b])] {
        let file = rusqlite::Connection::open(path).unwrap();
        file.execute_batch(
            "create table tiles (zoom_level, tile_column, tile_row, tile_data);
             create table metadata as select 'bounds' as name, '-123, 37, -122, 38' as value",
        )
        .unwrap();
        file.execute("insert into tiles values (11, 327, 1256, ?)", [tile]).unwrap();
    }
    let writer = pmtiles::PmTilesWriter::new(pmtiles::TileType::Png).max_zoom(11).bounds(-123.0, 37.0, -122.0, 38.0);
    let mut writer = writer.create(std::fs::File::create(&pmtiles).unwrap()).unwrap();
    writer.add_tile(pmtiles::TileCoord::new(11, 327, 791).unwrap(), &numbered(327, 791)).unwrap();
    writer.finalize().unwrap();

    let maps = Maps::new(data.path(), None);
    for path in [mbtiles, pmtiles] {
        let map = maps.add(NewMapSource::File { path: path.clone() }).await.unwrap();
        assert_eq!((map.max_zoom, map.bounds), (11, Some([-123.0, 37.0, -122.0, 38.0])));
        assert_eq!(maps.tile(&map.id, Tile::new(11, 327, 791).unwrap()).await.unwrap().unwrap(), numbered(327, 791));
        assert_eq!(maps.tile(&map.id, Tile::new(11, 327, 792).unwrap()).await.unwrap(), None);
        maps.remove(&map.id).await.unwrap();
        assert!(path.exists());
    }
    assert!(maps.add(NewMapSource::File { path: vector }).await.unwrap_err().to_string().contains("raster"));
}

#[test]
fn slopes_that_face_the_sun_are_light_and_unknown_ground_is_clear() {
    struct Ridge;
    impl Terrain for Ridge {
        fn elevation_m(&self, at: LatLon) -> Option<f64> {
            (at.lat > 0.01 && at.lat < 1.0).then(|| 2000.0 - 30_000.0 * (at.lon - 0.02).abs())
        }
        fn resolution_m(&self) -> Option<f64> {
            Some(30.0)
        }
    }
    let shaded = |lat| hillshade(&Ridge, Tile::at(13, LatLon { lat, lon: 0.02 }));
    let picture = image::load_from_memory(&shaded(0.02).unwrap()).unwrap().into_rgba8();
    let [west, east, unknown] = [(10, 10), (120, 10), (10, 125)].map(|pixel| picture[pixel].0);
    assert!(west[0] == 255 && west[3] > 20 && east[0] == 0 && east[3] > 20 && unknown[3] == 0);
    assert_eq!(shaded(40.0), None);
}
