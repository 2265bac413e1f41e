//! How long plans take, against the targets. Run with `cargo xtask bench planning`.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::Instant;

use artex_mission::{
    Feature, Geometry, Ground, LatLon, LocalFrame, Mission, Polygon, Role, Terrain, TerrainGrid, Vertex,
};
use artex_planner::{Control, Effort, plan_with};

const HOME: LatLon = LatLon { lat: 30.1, lon: 103.2 };
const RUNS: usize = 5;

fn vertex(metres: [f64; 2]) -> Vertex {
    LocalFrame::new(HOME).to_lat_lon(metres).into()
}

fn mission(work: Geometry, aircraft: u32, endurance_min: f64) -> Mission {
    let site = Feature { role: Role::LaunchSite, ..Feature::new(Geometry::Point { at: HOME.into() }) };
    let mut mission = Mission { features: vec![Feature::new(work), site], ..Mission::default() };
    mission.settings.ground = Ground::Flat;
    mission.settings.fleet[0].count = aircraft;
    mission.settings.fleet[0].profile.endurance_s = 60.0 * endurance_min;
    mission
}

/// A lobed field of about this size, whose middle is `offset` of its radius from the launch site.
fn field(hectares: f64, offset: f64) -> Geometry {
    let radius_m = (hectares * 1e4 / (TAU / 2.0) / 1.025).sqrt();
    let corner = |step: u32| {
        let angle = TAU * f64::from(step) / 40.0;
        let reach_m = radius_m * (1.0 + 0.2 * (3.0 * angle).sin() + 0.1 * (5.0 * angle).cos());
        vertex([reach_m * angle.cos() + offset * radius_m, reach_m * angle.sin()])
    };
    Geometry::Polygon(Polygon { outer: (0..40).map(corner).collect(), holes: Vec::new() })
}

/// Waypoints 15 m apart.
fn spiral(count: u32) -> Geometry {
    let point = |step: u32| {
        let angle = (f64::from(step) * 12.0 + 400.0).sqrt();
        vertex([2.5 * angle * angle.cos(), 2.5 * angle * angle.sin()])
    };
    Geometry::Line { vertices: (0..count).map(point).collect() }
}

/// Hills 100 m high, sampled every 30 m.
fn hills() -> TerrainGrid {
    let (side, step) = (200, 1.0 / 3600.0);
    let south_west = LatLon { lat: HOME.lat - 100.0 * step, lon: HOME.lon - 100.0 * step };
    let height =
        |cell: usize| Some(900.0 + 50.0 * ((cell % side) as f32 / 7.0).sin() * ((cell / side) as f32 / 9.0).cos());
    TerrainGrid {
        south_west,
        lat_step: step,
        lon_step: step,
        columns: side,
        samples: (0..side * side).map(height).collect(),
    }
}

fn measure(name: &str, mission: &Mission, terrain: Option<&dyn Terrain>, effort: Effort, target_ms: f64) {
    let run = |_| {
        let started = Instant::now();
        let plan = plan_with(black_box(mission), terrain, Control { effort, ..Control::default() }).expect("a plan");
        (started.elapsed(), plan.sorties.len(), plan.duration_s())
    };
    let mut runs: Vec<_> = (0..RUNS).map(run).collect();
    runs.sort_by_key(|run| run.0);
    let (least_ms, (median, sorties, flown_s)) = (runs[0].0.as_secs_f64() * 1e3, runs[RUNS / 2]);
    let median_ms = median.as_secs_f64() * 1e3;
    println!(
        "{name:<34} {median_ms:>7.1} ms (least {least_ms:.1}, target {target_ms})  {sorties} sorties in {:.0} min",
        flown_s / 60.0
    );
}

/// The most memory that this process has held, where the system says.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

fn main() {
    measure("5,000 waypoints over terrain", &mission(spiral(5_000), 1, 25.0), Some(&hills()), Effort::Full, 50.0);
    if let Some(megabytes) = peak_megabytes() {
        println!("{:<34} {megabytes:>7.1} MB (target 20)", "  peak memory of the process");
    }
    let farm = mission(field(100.0, 1.3), 1, 25.0);
    measure("100 ha, quick preview", &farm, None, Effort::Quick, 30.0);
    measure("100 ha, full effort", &farm, None, Effort::Full, 300.0);
    measure("2,000 ha, 20 aircraft", &mission(field(2_000.0, 0.0), 20, 25.0), None, Effort::Full, 2_000.0);
}
