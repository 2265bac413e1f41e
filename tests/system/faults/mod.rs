//! A fleet of real processes flies job after job while seeded faults strike it. What the simulators
//! truly flew is then held against the plans.
//!
//! `ARTEX_FAULT_HOURS` sets the simulated time, and `ARTEX_FAULT_SEED` the faults.

mod fleet;
mod judge;

use std::time::{Duration, Instant};

use self::fleet::{Fleet, SPEEDUP};

const FAULT_EVERY: Duration = Duration::from_millis(2200);
/// A job that takes longer than this is stuck.
const JOB_WITHIN: Duration = Duration::from_secs(900);

fn variable<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name).map_or(default, |value| value.parse().ok().unwrap())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn faults_lose_no_leg_and_keep_aircraft_apart() {
    let lasts = Duration::from_secs_f64(variable("ARTEX_FAULT_HOURS", 1.25) * 3600.0 / SPEEDUP);
    let mut random = fastrand::Rng::with_seed(variable("ARTEX_FAULT_SEED", 1));
    let mut fleet = Fleet::start().await;
    let (started, mut faults, mut closest_m) = (Instant::now(), 0_u32, f64::INFINITY);
    let mut kinds = Vec::new();
    while started.elapsed() < lasts {
        let (job, planned) = fleet.post(random.u32(0..180)).await;
        let posted = Instant::now();
        let state = loop {
            if started.elapsed() < lasts && started.elapsed() > FAULT_EVERY * faults {
                if kinds.is_empty() {
                    kinds = fleet::FAULTS.to_vec();
                    random.shuffle(&mut kinds);
                }
                fleet.strike(kinds.pop().unwrap(), &mut random);
                faults += 1;
            }
            fleet.mend().await;
            if let Some(state) = fleet.final_state(job).await {
                break state;
            }
            assert!(posted.elapsed() < JOB_WITHIN, "job {job} is stuck: {:?}", fleet.board.tasks(&[job]).await);
            tokio::time::sleep(Duration::from_millis(100)).await;
        };
        let (flown, events) = (fleet.flown_since_last(), fleet.events_of(job).await);
        assert_eq!(state, "completed", "{events:#?}");
        judge::every_leg_is_flown(&planned, &flown);
        judge::no_leg_is_shared(&planned, &flown);
        judge::only_holders_end_tasks(&events);
        closest_m = closest_m.min(judge::closest_approach_m(&flown));
        let hours = started.elapsed().as_secs_f64() * SPEEDUP / 3600.0;
        println!("{hours:.1} h, {faults} faults, job {job}: closest {closest_m:.1} m; {}", fleet.footprint().await);
        assert!(closest_m >= judge::LEAST_SEPARATION_M);
    }
    assert!(closest_m.is_finite(), "no two aircraft were ever up together");
}
