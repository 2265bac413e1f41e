//! The ground that travels with tasks.
//!
//! One grid is sampled for each launch site, with a sample exactly on the site. Each task takes a
//! window of it, so that the planner and the workers see the same ground.

use artex_airspace::Xy;
use artex_mission::{Geometry, LatLon, LocalFrame, TerrainExtract, TerrainGrid};

use crate::scene::{Scene, Site, reach_m};

/// Nearer to a pole, rows and columns of degrees cannot cover a flight.
pub(crate) const MOST_LATITUDE: f64 = 87.0;
/// How far from its planned pad and path a task can still be joined.
pub(crate) const PAD_SURROUND_M: f64 = 500.0;
/// Bounds the time to sample a grid and the size of a task.
const MOST_SAMPLES: f64 = 60_000.0;
const METRES_PER_DEGREE: f64 = 111_195.0;

/// The ground that flights from `site` may pass over.
pub(crate) fn sample(scene: &Scene, site: &Site) -> TerrainExtract {
    let Some(source) = scene.source else { return TerrainExtract::Flat };
    let [low, high] = extent(scene, site);
    let size = high - low;
    let step_m =
        (source.resolution_m().unwrap_or_default() / 3.0).min(30.0).max((size.x * size.y / MOST_SAMPLES).sqrt());
    let lat_step = step_m / METRES_PER_DEGREE;
    let lon_step = lat_step / site.position.lat.to_radians().cos();
    let around_site = TerrainGrid { south_west: site.position, lat_step, lon_step, columns: 0, samples: Vec::new() };
    let [first, last] = cells_around(&around_site, &scene.frame, [low, high]);
    let sample = |cell| {
        let metres = source.elevation_m(position(&around_site, cell)).filter(|metres| metres.is_finite())?;
        Some(((metres * 100.0).round() / 100.0) as f32)
    };
    TerrainExtract::Grid(window(&around_site, [first, last], sample))
}

/// The part of `ground` around some places.
pub(crate) fn extract(ground: &TerrainExtract, frame: &LocalFrame, places: impl Iterator<Item = Xy>) -> TerrainExtract {
    let TerrainExtract::Grid(grid) = ground else { return TerrainExtract::Flat };
    let [first, last] = cells_around(grid, frame, widened(Xy::bounds(places), PAD_SURROUND_M));
    let corner = Xy { x: grid.columns as f64 - 1.0, y: (grid.samples.len() / grid.columns) as f64 - 1.0 };
    let (first, last) = (first.max(Xy::default()), last.min(corner));
    let rows = grid.samples.chunks(grid.columns).take(last.y as usize + 1).skip(first.y as usize);
    let rows: Vec<&[Option<f32>]> = rows.map(|row| &row[first.x as usize..=last.x as usize]).collect();
    let (south_west, columns) = (position(grid, first), (last.x - first.x) as usize + 1);
    TerrainExtract::Grid(TerrainGrid { south_west, columns, samples: rows.concat(), ..*grid })
}

/// The nearest place at which `ground` is exact. Heights are anchored to the pad, so pads go there.
pub(crate) fn nearest_sample(ground: &TerrainExtract, frame: &LocalFrame, at: Xy) -> Xy {
    let TerrainExtract::Grid(grid) = ground else { return at };
    let Xy { x, y } = cell(grid, at.position(frame));
    Xy::of(frame, position(grid, Xy { x: x.round(), y: y.round() }))
}

/// The box around the sites and the work, and the zones that paths may have to go around, as far as it is in reach.
fn extent(scene: &Scene, site: &Site) -> [Xy; 2] {
    let bounds = |shape: &Geometry| Xy::bounds(shape.vertices().map(|vertex| Xy::of(&scene.frame, vertex.position())));
    let work = scene.work.iter().flat_map(|feature| bounds(&feature.geometry));
    let [low, high] = widened(Xy::bounds(work.chain(scene.sites.iter().map(|site| site.at))), scene.beyond_m);
    let obstacles = scene
        .barriers
        .zones
        .iter()
        .chain(&scene.fences)
        .map(|shape| widened(bounds(shape), scene.settings.limits.zone_margin_m));
    // A way around is seldom wider than the job itself.
    let [most_low, most_high] = widened([low, high], low.distance(high));
    let in_the_way = obstacles.filter(|[min, max]| min.x < high.x && max.x > low.x && min.y < high.y && max.y > low.y);
    let [low, high] = Xy::bounds(in_the_way.flatten().chain([low, high]));
    let [reach_low, reach_high] = widened([site.at; 2], reach_m(scene.settings, &scene.fleet));
    widened([low.max(most_low).max(reach_low), high.min(most_high).min(reach_high)], PAD_SURROUND_M)
}

fn widened([low, high]: [Xy; 2], metres: f64) -> [Xy; 2] {
    [low - Xy { x: metres, y: metres }, high + Xy { x: metres, y: metres }]
}

/// The column and row of a position, counted from the grid's first sample.
fn cell(grid: &TerrainGrid, at: LatLon) -> Xy {
    Xy { x: wrapped(at.lon - grid.south_west.lon) / grid.lon_step, y: (at.lat - grid.south_west.lat) / grid.lat_step }
}

fn position(grid: &TerrainGrid, cell: Xy) -> LatLon {
    LatLon {
        lat: grid.south_west.lat + cell.y * grid.lat_step,
        lon: wrapped(grid.south_west.lon + cell.x * grid.lon_step),
    }
}

fn wrapped(degrees: f64) -> f64 {
    degrees - (degrees / 360.0).round() * 360.0
}

/// The first and last cells of a window that holds a box.
fn cells_around(grid: &TerrainGrid, frame: &LocalFrame, [low, high]: [Xy; 2]) -> [Xy; 2] {
    // Parallels curve on the plane, so the middles of the sides count as well as the corners.
    let xs = [low.x, f64::midpoint(low.x, high.x), high.x];
    let outline = xs.into_iter().flat_map(|x| [low.y, high.y].map(|y| Xy { x, y }));
    let [first, last] = Xy::bounds(outline.map(|at| cell(grid, at.position(frame))));
    [Xy { x: first.x.floor(), y: first.y.floor() }, Xy { x: last.x.ceil(), y: last.y.ceil() }]
}

fn window(grid: &TerrainGrid, [first, last]: [Xy; 2], sample: impl Fn(Xy) -> Option<f32>) -> TerrainGrid {
    let (columns, rows) = ((last.x - first.x) as usize + 1, (last.y - first.y) as usize + 1);
    let cells =
        (0..rows).flat_map(|row| (0..columns).map(move |column| first + Xy { x: column as f64, y: row as f64 }));
    let (lat_step, lon_step) = (grid.lat_step, grid.lon_step);
    TerrainGrid { south_west: position(grid, first), lat_step, lon_step, columns, samples: cells.map(sample).collect() }
}
