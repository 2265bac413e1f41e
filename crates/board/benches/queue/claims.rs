//! How many claims a second, and how long one takes.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use artex_board::{Board, Claim, JobState, Signals, Terms, Timestamp, When};
use futures_util::future::try_join_all;

use crate::rig::{Server, Work, Worker, execute, median};

const CONNECTIONS: usize = 24;
const TASKS: usize = 20_000;
const SAMPLES: usize = 300;

async fn post_all(board: &Board) -> Result<i64> {
    let job = board.post(Work::of(TASKS)?.job()).await?;
    board.last_event().await?;
    execute(board, "analyze").await?;
    Ok(job)
}

async fn ensure_completed(board: &Board, job: i64) -> Result<()> {
    ensure!(board.job(job).await?.is_some_and(|job| job.state == JobState::Completed), "the job did not complete");
    Ok(())
}

/// Tasks a second. Only a launched task can complete, and other queues have no such step, so the
/// clock stops while it is done: in turns, every aircraft launches, and then every one completes and
/// claims. Each connection serves several aircraft, one call at a time. Numbering the log is timed.
pub async fn claim_and_complete(server: &Server) -> Result<f64> {
    const AIRCRAFT_EACH: usize = 12;
    let (board, work) = (server.board("waves").await?, Work::of(1)?);
    let job = post_all(&board).await?;
    let mut groups: Vec<Vec<(Worker, Claim)>> = Vec::new();
    for group in 0..CONNECTIONS {
        let (own, mut members) = (Board::lazy(board.options()), Vec::new());
        for member in 0..AIRCRAFT_EACH {
            let (worker, _) = Worker::join(&own, group * AIRCRAFT_EACH + member).await?;
            let claim = worker.claim().await?;
            members.push((worker, claim));
        }
        groups.push(members);
    }
    let mut timed = Duration::ZERO;
    while groups.iter().any(|members| !members.is_empty()) {
        try_join_all(groups.iter().map(async |members| {
            for (worker, claim) in members {
                worker.launch(claim, work.flight(), (CONNECTIONS * AIRCRAFT_EACH) as i64).await?;
            }
            anyhow::Ok(())
        }))
        .await?;
        let started = Instant::now();
        groups = try_join_all(groups.into_iter().map(async |members| {
            let mut still_busy = Vec::new();
            for (worker, claim) in members {
                still_busy.extend(worker.complete_and_claim(&claim).await?.map(|next| (worker, next)));
            }
            anyhow::Ok(still_busy)
        }))
        .await?;
        board.last_event().await?;
        timed += started.elapsed();
    }
    ensure_completed(&board, job).await?;
    Ok(TASKS as f64 / timed.as_secs_f64())
}

/// Tasks a second, with each launch committed and checked against the traffic.
pub async fn with_launch(server: &Server) -> Result<f64> {
    let (board, work) = (server.board("launches").await?, Work::of(1)?);
    let job = post_all(&board).await?;
    let started = Instant::now();
    try_join_all((0..CONNECTIONS).map(async |number| {
        let (worker, _) = Worker::join(&Board::lazy(board.options()), number).await?;
        let mut next = worker.try_claim().await?;
        while let Some(claim) = next {
            worker.launch(&claim, work.flight(), 4 * CONNECTIONS as i64).await?;
            next = worker.complete_and_claim(&claim).await?;
        }
        anyhow::Ok(())
    }))
    .await?;
    board.last_event().await?;
    let rate = TASKS as f64 / started.elapsed().as_secs_f64();
    ensure_completed(&board, job).await?;
    Ok(rate)
}

/// From starting to post a job until one of so many idle workers has its task.
pub async fn post_to_claim_ms(server: &Server, idle: usize) -> Result<f64> {
    let (board, work) = (server.board(&format!("latency_{idle}")).await?, Work::of(1)?);
    let signals = Signals::listen(&board);
    let (claimed, mut claims) = tokio::sync::mpsc::channel(1);
    let workers = try_join_all((0..idle).map(async |number| {
        let ((worker, _), mut signals) = (Worker::join(&Board::lazy(board.options()), number).await?, signals.clone());
        loop {
            if let Some(claim) = worker.try_claim().await? {
                let at = Instant::now();
                worker.launch(&claim, work.flight(), 1).await?;
                worker.complete(&claim).await?;
                claimed.send(at).await?;
            }
            signals.work(Duration::from_secs(1)).await;
        }
    }));
    let poster = async {
        let mut times = Vec::new();
        for _ in 0..SAMPLES {
            tokio::time::sleep(Duration::from_millis(fastrand::u64(20..40))).await;
            let started = Instant::now();
            board.post(work.job()).await?;
            times.push((claims.recv().await.context("the workers stopped")? - started).as_secs_f64() * 1e3);
        }
        Ok(median(times))
    };
    tokio::select! {
        median = poster => median,
        failed = workers => failed.map(|_: Vec<()>| f64::NAN),
    }
}

/// One claim on a plain board, on one with a million finished tasks, and on one with 10,000 older
/// tasks that the worker cannot take. The three are measured in turns.
pub async fn claim_ms_with_backlogs(server: &Server) -> Result<[f64; 3]> {
    let boards = [server.board("plain").await?, server.board("finished").await?, server.board("untakeable").await?];
    add_finished(&boards[1]).await?;
    add_untakeable(&boards[2]).await?;
    let (work, mut workers) = (Work::of(SAMPLES)?, Vec::new());
    for board in &boards {
        board.post(work.job()).await?;
        execute(board, "vacuum analyze").await?;
        workers.push((Worker::join(board, 0).await?.0, Vec::new()));
    }
    for _ in 0..SAMPLES {
        for (worker, times) in &mut workers {
            let started = Instant::now();
            let claim = worker.claim().await?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
            worker.launch(&claim, work.flight(), 1).await?;
            worker.complete(&claim).await?;
        }
    }
    Ok(std::array::from_fn(|board| median(workers[board].1.clone())))
}

/// Copies one flown task and its attempt, without the payload.
async fn add_finished(board: &Board) -> Result<()> {
    let (work, (worker, _)) = (Work::of(1)?, Worker::join(board, 0).await?);
    board.post(work.job()).await?;
    let claim = worker.claim().await?;
    worker.launch(&claim, work.flight(), 1).await?;
    worker.complete(&claim).await?;
    execute(
        board,
        "set session_replication_role = replica;
         update artex.task_queue set payload = '{}';
         update artex.attempt set flight = null;
         insert into artex.task_queue select copy.* from artex.task_queue t, generate_series(2, 1000000) n,
             jsonb_populate_record(t, jsonb_build_object('id', n, 'root', n, 'attempt', n)) copy;
         insert into artex.attempt select copy.* from artex.attempt a, generate_series(2, 1000000) n,
             jsonb_populate_record(a, jsonb_build_object('id', n, 'root', n, 'task_id', n)) copy;
         select setval('artex.task_queue_id_seq', 1000000), setval('artex.attempt_id_seq', 1000000)",
    )
    .await
}

/// Equal shares that need a sensor, need more cores, lie far away, take too long, and are not due.
async fn add_untakeable(board: &Board) -> Result<()> {
    for reason in 0..5 {
        let (mut work, mut terms) = (Work::of(2000)?, Terms::default());
        for sortie in &mut work.1.sorties {
            match reason {
                0 => sortie.task.needs.sensors = vec!["thermal".into()],
                1 => sortie.task.needs.min_cpu_cores = 64,
                2 => sortie.task.pad.lat += 5.0,
                3 => sortie.flight.points.iter_mut().for_each(|point| point.time_s *= 10.0),
                _ => terms.when = When::At { start: Some(Timestamp::now() + Duration::from_secs(3600)), end: None },
            }
        }
        board.submit(work.job(), &terms).await?;
    }
    Ok(())
}
