//! A crowded board: many aircraft reporting, and many jobs due at once.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use artex_board::{Board, FlightMode, Phase, Progress, Status, Telemetry, Terms, Timestamp, When};
use artex_mission::TrackPoint;
use futures_util::future::try_join_all;

use crate::rig::{HOME, Server, Work, Worker};

const AIRCRAFT: usize = 1000;
const BEATS: usize = 10;
/// As often as a station reads the workers.
const READ_EVERY: Duration = Duration::from_millis(250);

/// The longest time from when a sample was due to be sent until a reader of the board had it.
pub async fn lag_s(server: &Server) -> Result<f64> {
    let (board, work) = (server.board("fleet").await?, Work::of(AIRCRAFT)?);
    let job = board.post(work.job()).await?;
    let hosts: Vec<Board> = (0..4).map(|_| Board::lazy(board.options())).collect();
    let mut fleet = Vec::new();
    for number in 0..AIRCRAFT {
        let (worker, reply) = Worker::join(&hosts[number % hosts.len()], number).await?;
        let claim = worker.claim().await?;
        worker.launch(&claim, work.flight(), AIRCRAFT as i64).await?;
        fleet.push((worker, Progress { board: reply.board, attempt: claim.attempt, ..Progress::default() }));
    }

    let started = Instant::now();
    let flying = try_join_all(fleet.iter().enumerate().map(async |(number, (worker, progress))| {
        for beat in 0..BEATS {
            let time_s = beat as f64 + number as f64 / AIRCRAFT as f64;
            tokio::time::sleep_until((started + Duration::from_secs_f64(time_s)).into()).await;
            let status = Status {
                live: Some(false),
                phase: Phase::Flying,
                telemetry: Some(sample(time_s)),
                ..Status::default()
            };
            let track = vec![TrackPoint { lat: HOME.lat, lon: HOME.lon, msl_m: 60.0, time_s, work: true }];
            let progress =
                Progress { flown_m: time_s, flight_left_s: Some(600.0), track_first: beat, track, ..progress.clone() };
            worker.0.heartbeat(&status, Some(&progress)).await?;
        }
        anyhow::Ok(())
    }));
    let mut worst_s = 0.0_f64;
    let reading = async {
        // For each aircraft, the time of the first sample that has not been seen yet.
        let mut awaited: Vec<f64> = (0..AIRCRAFT).map(|number| number as f64 / AIRCRAFT as f64).collect();
        let mut ticks = tokio::time::interval(READ_EVERY);
        while awaited.iter().any(|time_s| *time_s < BEATS as f64) {
            ticks.tick().await;
            board.upkeep().await?;
            for worker in board.workers().await? {
                let awaited_s = &mut awaited[worker.id[1..].parse::<usize>()?];
                if let Some(seen) = worker.telemetry.filter(|seen| seen.above_home_m > *awaited_s - 0.5) {
                    worst_s = worst_s.max(started.elapsed().as_secs_f64() - *awaited_s);
                    *awaited_s = seen.above_home_m + 1.0;
                }
            }
        }
        anyhow::Ok(())
    };
    tokio::try_join!(flying, reading)?;
    let stored: usize = board.trails(job).await?.iter().map(|trail| trail.points.len()).sum();
    ensure!(stored == AIRCRAFT * BEATS, "only {stored} points were stored");
    Ok(worst_s)
}

/// A sample that carries its time as its height.
fn sample(time_s: f64) -> Telemetry {
    Telemetry {
        lat: HOME.lat,
        lon: HOME.lon,
        above_home_m: time_s,
        armed: true,
        mode: FlightMode::Mission,
        ..Telemetry::default()
    }
}

/// From the time at which 500 jobs are due until all are ready.
pub async fn release_s(server: &Server) -> Result<f64> {
    const JOBS: i64 = 500;
    let (board, work) = (server.board("due").await?, Work::of(4)?);
    let due = Timestamp::now() + Duration::from_secs(10);
    for _ in 0..JOBS {
        board.submit(work.job(), &Terms { when: When::At { start: Some(due), end: None }, ..Terms::default() }).await?;
    }
    ensure!(Timestamp::now() < due, "posting took until after the jobs were due");
    loop {
        tokio::time::sleep(Board::UPKEEP_EVERY).await;
        board.upkeep().await?;
        let ready = sqlx::query("select to_jsonb(count(*)) from artex.job where state = 'ready'");
        if board.rows::<i64>(ready).await? == [JOBS] {
            return Ok(Timestamp::now().duration_since(due).as_secs_f64());
        }
    }
}
