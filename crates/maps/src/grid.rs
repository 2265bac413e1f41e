//! The web Mercator grid.

use std::f64::consts::{PI, TAU};

use artex_mission::{LatLon, LocalFrame};

pub(crate) const SIDE: u32 = 256;
pub(crate) const DEEPEST_ZOOM: u8 = 24;

/// One square of the grid, counted from the north-west.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub(crate) zoom: u8,
    pub(crate) x: u32,
    pub(crate) y: u32,
}

impl Tile {
    /// `None` if the grid has no such square.
    pub fn new(zoom: u8, x: u32, y: u32) -> Option<Self> {
        (zoom <= DEEPEST_ZOOM && x.max(y) >> zoom == 0).then_some(Self { zoom, x, y })
    }

    /// The tile that holds a place.
    pub fn at(zoom: u8, place: LatLon) -> Self {
        let [x, y] = Self::grid_position(zoom, place).map(|along| (along as u32).min((1 << zoom) - 1));
        Self { zoom, x, y }
    }

    /// Where a place is, in tiles from the north-west corner of the world.
    pub(crate) fn grid_position(zoom: u8, LatLon { lat, lon }: LatLon) -> [f64; 2] {
        [lon.to_radians() + PI, PI - lat.to_radians().tan().asinh()].map(|angle| angle / TAU * f64::from(1 << zoom))
    }

    /// The place at these shares of the tile's width and height.
    pub(crate) fn place(self, right: f64, down: f64) -> LatLon {
        let angle = |tiles: u32, share: f64| (f64::from(tiles) + share) / f64::from(1 << self.zoom) * TAU - PI;
        LatLon { lat: (-angle(self.y, down)).sinh().atan().to_degrees(), lon: angle(self.x, right).to_degrees() }
    }

    /// Its row counted from the south, as MBTiles and TMS servers do.
    pub(crate) fn row_from_south(self) -> u32 {
        (1 << self.zoom) - 1 - self.y
    }
}

/// A rectangle of the world, which may cross the antimeridian.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    north_west: LatLon,
    south_east: LatLon,
}

impl Area {
    /// Around some places, with a margin. `None` if there are none.
    pub fn around(places: impl IntoIterator<Item = LatLon>, margin_m: f64) -> Option<Self> {
        let mut places = places.into_iter();
        let first = places.next()?;
        let (mut west, mut east, mut south, mut north) = (0.0_f64, 0.0_f64, first.lat, first.lat);
        for LatLon { lat, lon } in places {
            let eastward = (lon - first.lon + 180.0).rem_euclid(360.0) - 180.0;
            (west, east, south, north) = (west.min(eastward), east.max(eastward), south.min(lat), north.max(lat));
        }
        let corner = |lat, eastward: f64, offset| {
            let lon = (first.lon + eastward + 180.0).rem_euclid(360.0) - 180.0;
            LocalFrame::new(LatLon { lat, lon }).to_lat_lon(offset)
        };
        Some(Self {
            north_west: corner(north, west, [-margin_m, margin_m]),
            south_east: corner(south, east, [margin_m, -margin_m]),
        })
    }

    /// The tiles that touch it.
    pub(crate) fn tiles(self, zoom: u8) -> impl Iterator<Item = Tile> {
        let (first, last, across) = (Tile::at(zoom, self.north_west), Tile::at(zoom, self.south_east), 1 << zoom);
        let columns = (0..=(last.x + across - first.x) % across).map(move |step| (first.x + step) % across);
        columns.flat_map(move |x| (first.y..=last.y).map(move |y| Tile { zoom, x, y }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_area_s_few_tiles_hold_its_places(
            lat in -80.0..80.0,
            lon in prop_oneof![-180.0..180.0, 179.99..180.0],
            offset in prop::array::uniform2(-2000.0..2000.0),
            zoom in 0..14_u8,
        ) {
            let places = [LatLon { lat, lon }, LocalFrame::new(LatLon { lat, lon }).to_lat_lon(offset)];
            let tiles: Vec<Tile> = Area::around(places, 100.0).unwrap().tiles(zoom).collect();
            prop_assert!(tiles.len() <= 25);
            for tile in places.map(|place| Tile::at(zoom, place)) {
                prop_assert!(tiles.contains(&tile));
                prop_assert_eq!(Tile::at(zoom, tile.place(0.5, 0.5)), tile);
            }
        }
    }
}
