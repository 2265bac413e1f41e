//! Redrawing a map in China's shifted coordinates on the true grid. Only pictures move: missions stay in WGS 84.

use std::collections::HashMap;

use artex_mission::LatLon;
use image::RgbaImage;

use crate::Tile;
use crate::grid::SIDE;

/// Where one true tile lies on the shifted map.
pub(crate) struct Shift {
    zoom: u8,
    /// In tiles: north-west, north-east, south-west, south-east. Neighbours share corners, so there are no seams.
    corners: [[f64; 2]; 4],
}

impl Shift {
    pub fn of(tile: Tile) -> Self {
        let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(right, down)| {
            let place = tile.place(right, down);
            let (lat, lon) = undrift_gps::wgs_to_gcj(place.lat, place.lon);
            Tile::grid_position(tile.zoom, LatLon { lat, lon })
        });
        Self { zoom: tile.zoom, corners }
    }

    /// The tile of the shifted map that shows a pixel, and how far across and down it.
    fn origin(&self, column: u32, row: u32) -> (Tile, [f64; 2]) {
        let [right, down] = [column, row].map(|pixel| (f64::from(pixel) + 0.5) / f64::from(SIDE));
        let between = |a: f64, b: f64, share: f64| a + (b - a) * share;
        let [x, y] = [0, 1].map(|axis| {
            let [a, b, c, d] = self.corners.map(|corner| corner[axis]);
            between(between(a, b, right), between(c, d, right), down).clamp(0.0, f64::from(1 << self.zoom) - 1e-6)
        });
        (Tile { zoom: self.zoom, x: x as u32, y: y as u32 }, [x.fract(), y.fract()])
    }

    /// The tiles of the shifted map that it is drawn from.
    pub fn sources(&self) -> Vec<Tile> {
        let last = SIDE - 1;
        let mut tiles = [(0, 0), (last, 0), (0, last), (last, last)].map(|(x, y)| self.origin(x, y).0).to_vec();
        tiles.sort_by_key(|tile| (tile.x, tile.y));
        tiles.dedup();
        tiles
    }

    /// What is missing stays clear; `None` if all is.
    pub fn draw(&self, sources: Vec<(Tile, Vec<u8>)>) -> Option<Vec<u8>> {
        let decode = |(tile, bytes): (Tile, Vec<u8>)| Some((tile, image::load_from_memory(&bytes).ok()?.into_rgba8()));
        let pictures: HashMap<Tile, RgbaImage> = sources.into_iter().filter_map(decode).collect();
        pictures.values().next()?;
        crate::png(&RgbaImage::from_fn(SIDE, SIDE, |column, row| {
            let (tile, [right, down]) = self.origin(column, row);
            pictures.get(&tile).map_or([0; 4].into(), |picture| {
                picture[((right * f64::from(picture.width())) as u32, (down * f64::from(picture.height())) as u32)]
            })
        }))
    }
}
