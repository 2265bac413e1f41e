//! Heights in rows and columns, sampled quickly whatever their map projection.

use artex_mission::{LatLon, Terrain};

use crate::error::{ReadError, Result};

/// Heights outside this are void markers that the file did not declare: no land is so low or so high.
const LAND_M: std::ops::RangeInclusive<f32> = -500.0..=9000.0;

/// Where a file's samples lie. Whole columns and rows are the samples themselves.
pub(super) trait Placement {
    fn position(&self, cell: [f64; 2]) -> Option<LatLon>;
    fn cell(&self, at: LatLon) -> Option<[f64; 2]>;
}

pub(super) struct Grid {
    columns: usize,
    rows: usize,
    /// Metres above sea level, row by row; NaN where unknown.
    heights: Vec<f32>,
    lattice: Lattice,
    resolution_m: f64,
}

impl Grid {
    pub fn new(columns: usize, mut heights: Vec<f32>, placement: &impl Placement) -> Result<Self> {
        heights.iter_mut().filter(|height| !LAND_M.contains(height)).for_each(|height| *height = f32::NAN);
        if heights.iter().all(|height| height.is_nan()) {
            return Err(ReadError::new("it holds no ground heights"));
        }
        let rows = heights.len() / columns;
        let size = [columns as f64, rows as f64];
        let placed = Lattice::new(size, placement).zip(resolution_m(size, placement));
        let (lattice, resolution_m) = placed.ok_or_else(|| {
            ReadError::new("it cannot be placed on the globe; cut it to the job's area and export it in WGS 84")
        })?;
        Ok(Self { columns, rows, heights, lattice, resolution_m })
    }
}

impl Terrain for Grid {
    fn elevation_m(&self, at: LatLon) -> Option<f64> {
        let [column, row] = self.lattice.cell(at)?;
        let (left, right, across) = neighbours(column, self.columns)?;
        let (top, bottom, down) = neighbours(row, self.rows)?;
        let along = |row: usize| {
            let height = |column: usize| f64::from(self.heights[row * self.columns + column]);
            blend(height(left), height(right), across)
        };
        Some(blend(along(top), along(bottom), down)).filter(|metres| !metres.is_nan())
    }

    fn resolution_m(&self) -> Option<f64> {
        Some(self.resolution_m)
    }
}

/// The samples on either side of a place on one axis, and the second one's weight. An edge sample
/// reaches half a cell outwards, and a place on a sample does not depend on a void beside it.
fn neighbours(place: f64, count: usize) -> Option<(usize, usize, f64)> {
    const ON_SAMPLE: f64 = 1e-4;
    let last = (count - 1) as f64;
    if !(place >= -0.5 && place <= last + 0.5) {
        return None;
    }
    let place = place.clamp(0.0, last);
    let first = (place + ON_SAMPLE) as usize;
    let weight = place - first as f64;
    Some(if weight < ON_SAMPLE { (first, first, 0.0) } else { (first, first + 1, weight) })
}

fn blend(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

fn resolution_m([columns, rows]: [f64; 2], placement: &impl Placement) -> Option<f64> {
    let [x, y] = [(columns - 1.0) / 2.0, (rows - 1.0) / 2.0];
    let middle = placement.position([x, y])?;
    let across = middle.distance_m(placement.position([x + 1.0, y])?);
    let down = middle.distance_m(placement.position([x, y + 1.0])?);
    Some(across.min(down)).filter(|metres| *metres > 0.0)
}

/// The cell at even steps of latitude and longitude. Interpolating in it is many times quicker than projecting.
struct Lattice {
    south_west: LatLon,
    steps_per_lat: f64,
    steps_per_lon: f64,
    cells: Vec<[f64; 2]>,
}

impl Lattice {
    const STEPS: usize = 64;
    const MAX_ERROR_CELLS: f64 = 0.1;

    /// `None` where the projection fails, or bends too much to interpolate, as it does around a pole.
    fn new([columns, rows]: [f64; 2], placement: &impl Placement) -> Option<Self> {
        const PROBES: u32 = 18;
        let steps = Self::STEPS as f64;
        let share = |index: u32| f64::from(index) / f64::from(PROBES);
        let probes =
            (0..=PROBES).flat_map(|x| (0..=PROBES).map(move |y| [share(x) * columns - 0.5, share(y) * rows - 0.5]));
        let probes: Vec<([f64; 2], LatLon)> =
            probes.map(|cell| Some((cell, placement.position(cell)?))).collect::<Option<_>>()?;

        // Longitudes run on from the middle, so that a file may span the antimeridian.
        let middle = probes[probes.len() / 2].1;
        let (mut south, mut north, mut west, mut east) = (middle.lat, middle.lat, middle.lon, middle.lon);
        for (_, at) in &probes {
            let lon = middle.lon + (at.lon - middle.lon + 180.0).rem_euclid(360.0) - 180.0;
            (south, north, west, east) = (south.min(at.lat), north.max(at.lat), west.min(lon), east.max(lon));
        }
        let (lat_margin, lon_margin) = ((north - south) / 1000.0, (east - west) / 1000.0);
        let mut lattice = Self {
            south_west: LatLon { lat: south - lat_margin, lon: west - lon_margin },
            steps_per_lat: steps / (north - south + 2.0 * lat_margin),
            steps_per_lon: steps / (east - west + 2.0 * lon_margin),
            cells: Vec::new(),
        };
        for (y, x) in (0..=Self::STEPS).flat_map(|y| (0..=Self::STEPS).map(move |x| (y, x))) {
            let lat = lattice.south_west.lat + y as f64 / lattice.steps_per_lat;
            let lon = lattice.south_west.lon + x as f64 / lattice.steps_per_lon;
            lattice.cells.push(placement.cell(LatLon { lat, lon })?);
        }
        let is_true = |&([column, row], at): &([f64; 2], LatLon)| {
            lattice.cell(at).is_some_and(|[x, y]| (x - column).hypot(y - row) < Self::MAX_ERROR_CELLS)
        };
        probes.iter().all(is_true).then_some(lattice)
    }

    fn cell(&self, at: LatLon) -> Option<[f64; 2]> {
        let east = at.lon - self.south_west.lon;
        let x = if (0.0..360.0).contains(&east) { east } else { east.rem_euclid(360.0) } * self.steps_per_lon;
        let y = (at.lat - self.south_west.lat) * self.steps_per_lat;
        let steps = Self::STEPS as f64;
        if !(x < steps && y >= 0.0 && y < steps) {
            return None;
        }
        let (column, row) = (x as usize, y as usize);
        let (across, up) = (x - column as f64, y - row as f64);
        let south = row * (Self::STEPS + 1) + column;
        let north = south + Self::STEPS + 1;
        let axis = |axis: usize| {
            let along = |west: usize| blend(self.cells[west][axis], self.cells[west + 1][axis], across);
            blend(along(south), along(north), up)
        };
        Some([axis(0), axis(1)])
    }
}
