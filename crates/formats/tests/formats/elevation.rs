//! GeoTIFF and SRTM.

use std::io::Cursor;

use artex_formats::{is_elevation, read_elevation};
use artex_mission::{LatLon, Terrain};
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::tags::Tag;

pub const GEOGRAPHIC: [[u16; 2]; 2] = [[1024, 2], [2048, 4326]];

/// Three rows of three samples, `step` apart, from the north-west `corner`. The last sample is a void.
pub fn geotiff(keys: &[[u16; 2]], [x, y]: [f64; 2], step: f64, metadata: &str) -> Vec<u8> {
    let entries = keys.iter().flat_map(|&[key, code]| [key, 0, 1, code]);
    let directory: Vec<u16> = [1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect();
    let mut file = Cursor::new(Vec::new());
    let mut write = || {
        let mut tiff = TiffEncoder::new(&mut file)?;
        let mut image = tiff.new_image::<Gray32Float>(3, 3)?;
        let tags = image.encoder();
        tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..])?;
        tags.write_tag(Tag::ModelPixelScaleTag, &[step, step, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..])?;
        tags.write_tag(Tag::GdalNodata, "0")?;
        tags.write_tag(Tag::Unknown(42112), format!("<GDALMetadata>{metadata}</GDALMetadata>").as_str())?;
        image.write_data(&[100.0, 110.0, 120.0, 200.0, 210.0, 220.0, 300.0, 310.0, 0.0])
    };
    write().expect("a TIFF");
    file.into_inner()
}

fn open(keys: &[[u16; 2]], corner: [f64; 2], step: f64, metadata: &str) -> Box<dyn Terrain> {
    read_elevation("a.TIF", &geotiff(keys, corner, step, metadata)).expect("the file opens")
}

/// To the centimetre.
fn at(terrain: &dyn Terrain, lat: f64, lon: f64) -> Option<f64> {
    terrain.elevation_m(LatLon { lat, lon }).map(|metres| (metres * 100.0).round() / 100.0)
}

#[track_caller]
fn assert_refused(name: &str, bytes: &[u8], words: &str) {
    let message = read_elevation(name, bytes).err().expect("the file is refused").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn heights_are_bilinear_and_unknown_near_voids_and_outside() {
    let ground = &*open(&GEOGRAPHIC, [8.0, 47.0], 0.01, "");
    assert_eq!(at(ground, 46.995, 8.005), Some(100.0));
    assert_eq!(at(ground, 46.9925, 8.01), Some(130.0));
    assert_eq!(at(ground, 46.999, 8.001), Some(100.0));
    assert_eq!(at(ground, 46.985, 8.025), Some(220.0));
    for (lat, lon) in
        [(46.98, 8.02), (46.975, 8.025), (47.001, 8.005), (46.995, 7.999), (-47.0, -172.0), (f64::NAN, 8.0)]
    {
        assert_eq!(at(ground, lat, lon), None);
    }
    assert!((ground.resolution_m().unwrap() - 760.8).abs() < 0.5);
}

#[test]
fn every_placement_puts_samples_where_they_belong() {
    let points = open(&[GEOGRAPHIC[0], GEOGRAPHIC[1], [1025, 2]], [8.0, 47.0], 0.01, "");
    assert_eq!(at(&*points, 46.99, 8.01), Some(210.0));
    let across_the_antimeridian = open(&GEOGRAPHIC, [179.99, -17.0], 0.01, "");
    assert_eq!(at(&*across_the_antimeridian, -17.005, -179.995), Some(110.0));
    let utm = open(&[[1024, 1], [3072, 32632]], [499_970.0, 30.0], 30.0, "");
    assert_eq!(at(&*utm, 0.0, 9.0), Some(155.0));
}

#[test]
fn feet_and_scaled_values_become_metres() {
    let first = |key: [u16; 2], metadata| {
        at(&*open(&[GEOGRAPHIC[0], GEOGRAPHIC[1], key], [8.0, 47.0], 0.01, metadata), 46.995, 8.005)
    };
    assert_eq!(first([4099, 9002], ""), Some(30.48));
    assert_eq!(first([4096, 6360], ""), Some(30.48));
    assert_eq!(first([1025, 1], r#"<Item role="unittype">ft</Item>"#), Some(30.48));
    assert_eq!(first([4096, 5773], r#"<Item role="scale">0.5</Item><Item role="offset">7</Item>"#), Some(57.0));
}

#[test]
fn what_could_be_misread_is_refused() {
    for (keys, words) in [
        (&[[1024, 2], [2048, 4326], [4096, 4979]][..], "above the ellipsoid"),
        (&[[1024, 2], [2048, 4326], [4096, 5715]], "depths"),
        (&[[1024, 2], [2048, 4267]], "EPSG:4267"),
        (&[[1024, 1], [3072, 2263]], "does not say whether its heights"),
        (&[[1024, 1], [3072, 32632], [3076, 9002]], "unusual units"),
        (&[[1024, 1], [2048, 4326], [3072, 32767]], "no EPSG code"),
    ] {
        assert_refused("a.tif", &geotiff(keys, [8.0, 47.0], 0.01, ""), words);
    }
    assert_refused("a.tif", b"hello", "not a TIFF");
}

#[test]
fn an_srtm_tile_is_placed_by_its_name_and_its_voids_are_unknown() {
    let mut tile = vec![0; 2 * 1201 * 1201];
    tile[..6].copy_from_slice(&[500, 600, i16::MIN].map(i16::to_be_bytes).concat());
    assert!(is_elevation("dem/s34w071.SRTMGL3.HGT") && !is_elevation("hgt.kml"));
    let ground = &*read_elevation("dem/s34w071.SRTMGL3.HGT", &tile).unwrap();
    assert_eq!(at(ground, -33.0, -71.0 + 0.5 / 1200.0), Some(550.0));
    assert_eq!(at(ground, -33.0, -71.0 + 1.5 / 1200.0), None);
    assert_eq!(at(ground, -34.0, -70.0), Some(0.0));
    assert_eq!(at(ground, -32.99, -70.5), None);
    assert_refused("hill.hgt", &tile, "like N47E008");
    assert_refused("N47E008.hgt", &tile[2..], "cut short");
}
