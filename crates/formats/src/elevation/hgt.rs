//! SRTM tiles: one square degree of big-endian heights, named after its south-west corner.

use artex_mission::LatLon;

use super::grid::{Grid, Placement};
use crate::error::{ReadError, Result};

const VOID: i16 = i16::MIN;

pub(super) fn read(file_stem: &str, bytes: &[u8]) -> Result<Grid> {
    let corner = south_west(file_stem)
        .ok_or_else(|| ReadError::new("an .hgt tile is placed by its name, which must begin like N47E008"))?;
    let Some(side) = [1201, 3601].into_iter().find(|side| 2 * side * side == bytes.len()) else {
        return Err(ReadError::new("it is not 1201 or 3601 samples square, as an .hgt tile is; it may be cut short"));
    };
    let heights = bytes.as_chunks().0.iter().map(|&pair| match i16::from_be_bytes(pair) {
        VOID => f32::NAN,
        metres => metres.into(),
    });
    Grid::new(side, heights.collect(), &Tile { corner, per_degree: side as f64 - 1.0 })
}

fn south_west(file_stem: &str) -> Option<LatLon> {
    let name = file_stem.get(..7).filter(|name| name.is_ascii())?.to_ascii_uppercase();
    let signed = |text: &str, positive: char, negative: char| {
        let degrees = f64::from(text.strip_prefix([positive, negative])?.parse::<u8>().ok()?);
        Some(if text.starts_with(negative) { -degrees } else { degrees })
    };
    let corner = LatLon::checked(signed(&name[..3], 'N', 'S')?, signed(&name[3..], 'E', 'W')?).ok()?;
    (corner.lat < 90.0 && corner.lon < 180.0).then_some(corner)
}

struct Tile {
    corner: LatLon,
    per_degree: f64,
}

impl Placement for Tile {
    fn position(&self, [column, row]: [f64; 2]) -> Option<LatLon> {
        let LatLon { lat, lon } = self.corner;
        Some(LatLon { lat: lat + 1.0 - row / self.per_degree, lon: lon + column / self.per_degree })
    }

    fn cell(&self, at: LatLon) -> Option<[f64; 2]> {
        Some([at.lon - self.corner.lon, self.corner.lat + 1.0 - at.lat].map(|degrees| degrees * self.per_degree))
    }
}
