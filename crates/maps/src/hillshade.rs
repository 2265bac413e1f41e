//! Relief drawn from an elevation source, so that a map without tiles still shows the land.

use artex_mission::Terrain;
use image::RgbaImage;

use crate::Tile;

/// Half a tile's pixels: shading has no edges that need more, and sampling is what takes the time.
const SIDE: u32 = 128;
/// Towards a sun in the north-west, 45° up: east, north, up.
const SUN: [f64; 3] = [-0.5, 0.5, std::f64::consts::FRAC_1_SQRT_2];

/// A translucent PNG, dark on slopes away from the sun and light on those that face it.
/// `None` where the terrain knows nothing. This blocks.
pub fn hillshade(terrain: &dyn Terrain, tile: Tile) -> Option<Vec<u8>> {
    let share = |pixel: u32| f64::from(pixel) / f64::from(SIDE);
    let corners = (0..=SIDE).flat_map(|row| (0..=SIDE).map(move |column| tile.place(share(column), share(row))));
    let heights: Vec<Option<f64>> = corners.map(|place| terrain.elevation_m(place)).collect();
    heights.iter().flatten().next()?;
    let pixel_m = tile.place(0.5, 0.5).distance_m(tile.place(0.5 + share(1), 0.5));
    let shade = |column: u32, row: u32| {
        let height = |right: u32, down: u32| heights[((row + down) * (SIDE + 1) + column + right) as usize];
        let (north_west, north_east, south_west, south_east) =
            (height(0, 0)?, height(1, 0)?, height(0, 1)?, height(1, 1)?);
        let east = (north_east + south_east - north_west - south_west) / (2.0 * pixel_m);
        let north = (north_west + north_east - south_west - south_east) / (2.0 * pixel_m);
        let light = (SUN[2] - east * SUN[0] - north * SUN[1]) / (1.0 + east * east + north * north).sqrt() - SUN[2];
        let (grey, opacity) = if light < 0.0 { (0, -light * 0.8) } else { (255, light * 1.5) };
        Some([grey, grey, grey, (opacity.min(0.6) * 255.0) as u8])
    };
    crate::png(&RgbaImage::from_fn(SIDE, SIDE, |column, row| shade(column, row).unwrap_or_default().into()))
}
