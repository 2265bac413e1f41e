//! Flies 50 simulated aircraft at 20x on one thread, with the ground's end of each link, and prints how busy it is.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use artex_flight::{Fence, Firmware, Link, Program, Vehicle};
use artex_mission::{Equipment, Flight, FlightPoint, LatLon, PathPoint, TerrainGrid, Wind};
use artex_sim::{Config, Setup, Simulator};

const AIRCRAFT: usize = 50;
const SPEEDUP: f64 = 20.0;
const HOME: LatLon = LatLon { lat: 47.0, lon: 8.0 };

fn survey() -> Flight {
    let point = |line: u32, end: u32, msl_m| {
        let (lat, lon) = (HOME.lat + f64::from(end) * 0.003, HOME.lon + f64::from(line) * 0.0003);
        FlightPoint { at: PathPoint { lat, lon, msl_m, speed_m_s: 10.0, work: line > 0 }, time_s: 0.0, route_m: 0.0 }
    };
    let lines = (0..20).flat_map(|line| [line % 2, 1 - line % 2].map(|end| point(line, end, 50.0)));
    let points = [point(0, 0, 0.0)].into_iter().chain(lines).chain([50.0, 0.0].map(|msl_m| point(0, 0, msl_m)));
    Flight { points: points.collect(), equipment: Equipment::Camera { every_m: 20.0 }, ..Flight::default() }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let (flight, south_west) = (survey(), LatLon { lat: 46.99, lon: 7.99 });
    let ground = Arc::new(TerrainGrid {
        south_west,
        lat_step: 3e-4,
        lon_step: 3e-4,
        columns: 100,
        samples: vec![Some(0.0); 10_000],
    });
    let config =
        Config { home: HOME, home_msl_m: 0.0, profile: Default::default(), reserve_percent: 25.0, speedup: SPEEDUP };
    let mut fleet = Vec::new();
    for _ in 0..AIRCRAFT {
        let setup =
            Setup { terrain: Some(ground.clone()), wind: Wind { speed_m_s: 5.0, from_deg: 30.0 }, ..Setup::default() };
        let (station, aircraft) = Link::pair();
        tokio::spawn(async move { Simulator::new(config, setup).run(aircraft).await });
        let vehicle = Vehicle::new(station);
        vehicle.load_fence(&Fence::around(&flight, 30.0)).await?;
        vehicle.load(&Program::new(&flight, Firmware::ArduPilot)).await?;
        vehicle.launch().await?;
        fleet.push(vehicle);
    }
    let busy = || tokio::runtime::Handle::current().metrics().worker_total_busy_duration(0);
    let (began, busy_before) = (Instant::now(), busy());
    tokio::time::sleep(Duration::from_secs(10)).await;
    let share = (busy() - busy_before).div_duration_f64(began.elapsed());
    let flying =
        fleet.iter().filter(|vehicle| vehicle.state().borrow().as_ref().is_some_and(|state| state.photos > 20)).count();
    println!("{flying} of {AIRCRAFT} aircraft at work at {SPEEDUP}x use {:.1}% of one core", share * 100.0);
    Ok(())
}
