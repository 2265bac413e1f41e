//! The flight rules as the board holds them. `flights.rs` shows the worker's half.

use artex_board::{Board, Error, Flyers, Launch, Order, Outcome, Phase, Progress, Standing};
use tokio::task::JoinSet;

use crate::support::{Hand, Scratch, plan_of, post, upkeep};

/// Longer than any battery in these tests.
const AN_HOUR: u32 = 3600;

async fn rehearsal(sorties: usize, repeatable: bool) -> (Scratch, Board, Hand, Hand) {
    let (database, board) = Scratch::with_board().await;
    let mut job = plan_of(sorties);
    job.1.sorties.iter_mut().for_each(|sortie| sortie.task.repeatable = repeatable);
    post(&board, &job, Flyers::AnySimulator).await;
    let (w1, w2) = (Hand::join(&board, "w1", false).await, Hand::join(&board, "w2", false).await);
    (database, board, w1, w2)
}

async fn lose(database: &Scratch, board: &Board, worker: &str, seconds: u32) {
    database.silence(worker, seconds).await;
    upkeep(board).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn rule_1_racing_workers_complete_each_of_2000_tasks_exactly_once() {
    let (database, board) = Scratch::with_board().await;
    post(&board, &plan_of(2000), Flyers::AnySimulator).await;

    let mut racers = JoinSet::new();
    for number in 0..24 {
        let worker = Hand::join(&Board::lazy(database.options.clone()), &format!("w{number}"), false).await;
        racers.spawn(async move {
            let mut flown = Vec::new();
            let mut next = worker.claim().await;
            while let Some(claim) = next {
                // The race is for tasks, so each says that it is clear of every flight there will be.
                let seen: Vec<i64> = (1..=2000).collect();
                let launch = Launch { seen: &seen, ..worker.launch_request(&claim) };
                assert_eq!(worker.session.launch(launch).await.unwrap(), Standing::Launched);
                let outcome = Outcome { flown_m: claim.to_m, certain: true, reason: None };
                next = worker.session.report_and_claim(claim.attempt, &outcome, &[], worker.claimant()).await.unwrap();
                flown.push(claim.task_id);
            }
            flown
        });
    }
    let by_worker = racers.join_all().await;
    let mut flown = by_worker.concat();
    flown.sort_unstable();
    assert_eq!(flown, (1..=2000).collect::<Vec<i64>>());
    assert!(by_worker.iter().all(|tasks| !tasks.is_empty()));
    assert_eq!(database.text("select count(*) from artex.task_queue where status = 'completed'").await, "2000");
    assert_eq!(database.text("select count(*) from artex.attempt").await, "2000");
    upkeep(&board).await;
    assert_eq!(database.job_state().await, "completed");
}

#[tokio::test]
async fn rule_1_a_superseded_attempt_changes_neither_status_nor_holder() {
    let (database, board, w1, w2) = rehearsal(1, true).await;
    let stale = w1.claim().await.unwrap();
    lose(&database, &board, "w1", 9).await;
    let fresh = w2.take_off(0.0).await;

    w1.beat(&stale, stale.to_m).await;
    assert_eq!(w1.launch(&stale).await, Standing::Superseded);
    w1.report(&stale, stale.to_m).await;
    w1.report(&fresh, fresh.to_m).await;
    assert_eq!(database.tasks().await, "1 assigned w2");
    assert_eq!(board.jobs().await.unwrap()[0].flown_m, 0.0);
}

#[tokio::test]
async fn rule_1_a_report_with_the_next_claim_is_fenced_too() {
    let (database, board, w1, w2) = rehearsal(3, true).await;
    let late = w1.take_off(400.0).await;
    let whole = Outcome { flown_m: late.to_m, certain: true, reason: None };
    let go_on = async |hand: &Hand| hand.session.report_and_claim(late.attempt, &whole, &[], hand.claimant()).await;
    go_on(&w2).await.unwrap();
    assert_eq!(database.tasks().await, "1 assigned w1, 2 assigned w2, 3 pending");
    lose(&database, &board, "w1", AN_HOUR).await;
    go_on(&w1).await.unwrap();
    assert!(go_on(&w1).await.unwrap().is_none());
    assert_eq!(database.tasks().await, "1 timeout w1, 2 assigned w2, 3 assigned w1, 4 cancelled");
}

#[tokio::test]
async fn rule_1_progress_meant_for_another_board_is_ignored() {
    let (_database, board, w1, _) = rehearsal(1, true).await;
    let claim = w1.take_off(0.0).await;
    let elsewhere = Progress { board: "another".into(), ..w1.progress(&claim, 900.0) };
    w1.session.heartbeat(&w1.status, Some(&elsewhere)).await.unwrap();
    assert_eq!(board.jobs().await.unwrap()[0].flown_m, 0.0);
}

#[tokio::test]
async fn rule_2_a_launch_needs_a_live_lease_and_records_the_latest_landing() {
    let (database, _board, w1, w2) = rehearsal(2, true).await;
    let lapsed = w1.claim().await.unwrap();
    database.silence("w1", 9).await;
    assert_eq!(w1.launch(&lapsed).await, Standing::Superseded);

    let claim = w2.claim().await.unwrap();
    let launch = Launch { speedup: Some(20.0), ..w2.launch_request(&claim) };
    assert_eq!(w2.session.launch(launch).await.unwrap(), Standing::Launched);
    let reserved = "select extract(epoch from airborne_until - launched_at) from artex.attempt where worker_id = 'w2'";
    let reserved_s: f64 = database.text(reserved).await.parse().unwrap();
    assert!((1600.0 / 20.0..100.0).contains(&reserved_s), "{reserved_s}");
}

#[tokio::test]
async fn rule_3_an_unlaunched_task_is_offered_again_once_its_lease_lapses() {
    let (database, board, w1, w2) = rehearsal(1, true).await;
    let claim = w1.claim().await.unwrap();
    lose(&database, &board, "w1", 3).await;
    w1.beat(&claim, 0.0).await;
    lose(&database, &board, "w1", 3).await;
    assert!(w2.claim().await.is_none());
    lose(&database, &board, "w1", 6).await;
    assert!(board.workers().await.unwrap()[0].lost);
    assert_eq!(w2.claim().await.unwrap().task_id, claim.task_id);
}

#[tokio::test]
async fn rule_3_a_silent_flight_keeps_its_airspace_and_then_only_its_remainder_is_offered() {
    let (database, board, w1, w2) = rehearsal(2, true).await;
    let silent = w1.take_off(400.0).await;
    lose(&database, &board, "w1", 1500).await;
    let other = w2.claim().await.unwrap();
    assert_eq!(database.tasks().await, "1 assigned w1, 2 assigned w2");
    assert_eq!(w2.session.traffic(other.attempt).await.unwrap()[0].id, silent.attempt);
    assert_eq!(w2.session.launch(w2.launch_request(&other)).await.unwrap(), Standing::Traffic);

    lose(&database, &board, "w1", 500).await;
    assert_eq!(w2.session.launch(w2.launch_request(&other)).await.unwrap(), Standing::Launched);
    w2.report(&other, other.to_m).await;
    assert_eq!(database.tasks().await, "1 timeout w1, 2 completed w2, 3 pending");
    assert_eq!(w2.claim().await.unwrap().from_m, 400.0);
}

#[tokio::test]
async fn rule_3_a_flight_that_keeps_reporting_is_never_timed_out() {
    let (database, board, w1, _) = rehearsal(1, true).await;
    let claim = w1.take_off(0.0).await;
    for _ in 0..10 {
        lose(&database, &board, "w1", 600).await;
        w1.beat(&claim, 10.0).await;
    }
    assert_eq!(database.tasks().await, "1 assigned w1");
}

#[tokio::test]
async fn rule_3_an_operator_s_word_frees_the_airspace_until_the_aircraft_says_otherwise() {
    let (database, board, w1, w2) = rehearsal(1, true).await;
    let claim = w1.take_off(400.0).await;
    lose(&database, &board, "w1", 9).await;
    board.release_worker("w1").await.unwrap();
    let remainder = w2.claim().await.unwrap();
    assert!(remainder.from_m == 400.0 && w2.session.traffic(remainder.attempt).await.unwrap().is_empty());

    w1.beat(&claim, 450.0).await;
    assert_eq!(w2.session.launch(w2.launch_request(&remainder)).await.unwrap(), Standing::Traffic);
}

#[tokio::test]
async fn rule_3_work_that_must_not_be_repeated_waits_for_an_operator() {
    let (database, board, w1, w2) = rehearsal(1, false).await;
    let claim = w1.take_off(400.0).await;
    lose(&database, &board, "w1", AN_HOUR).await;
    // A journal that cannot vouch for itself settles nothing.
    let unsure = Outcome { flown_m: 500.0, certain: false, reason: None };
    w1.session.report(claim.attempt, &unsure, &[]).await.unwrap();
    assert_eq!(database.tasks().await, "1 timeout w1, 2 cancelled, 3 pending held");
    assert!(w2.claim().await.is_none());
    board.release_task(3).await.unwrap();
    assert_eq!(w2.claim().await.unwrap().from_m, 500.0);
}

#[tokio::test]
async fn rule_3_work_that_must_not_be_repeated_goes_on_once_the_journal_comes() {
    let (database, board, w1, w2) = rehearsal(1, false).await;
    let claim = w1.take_off(400.0).await;
    lose(&database, &board, "w1", AN_HOUR).await;
    assert!(w2.claim().await.is_none());
    w1.report(&claim, 400.0).await;
    assert_eq!(w2.claim().await.unwrap().from_m, 400.0);
}

#[tokio::test]
async fn rule_4_a_late_journal_counts_and_withdraws_an_unlaunched_remainder() {
    let (database, board, w1, w2) = rehearsal(1, true).await;
    let late = w1.take_off(400.0).await;
    lose(&database, &board, "w1", AN_HOUR).await;
    let remainder = w2.claim().await.unwrap();

    w1.report(&late, late.to_m).await;
    assert_eq!(w2.launch(&remainder).await, Standing::Superseded);
    assert_eq!(database.tasks().await, "1 timeout w1, 2 cancelled");
    assert_eq!(database.job_state().await, "completed");
}

#[tokio::test]
async fn rule_4_a_late_journal_leaves_a_launched_remainder_alone() {
    let (database, board, w1, w2) = rehearsal(1, true).await;
    let late = w1.take_off(400.0).await;
    lose(&database, &board, "w1", AN_HOUR).await;
    let remainder = w2.take_off(450.0).await;
    w1.report(&late, 800.0).await;
    assert_eq!(database.tasks().await, "1 timeout w1, 2 assigned w2");
    w2.report(&remainder, 500.0).await;
    assert_eq!(w2.claim().await.unwrap().from_m, 800.0);
}

#[tokio::test]
async fn rule_5_rehearsal_and_live_never_mix() {
    let (_database, board, simulator, _) = rehearsal(1, true).await;
    let real = Hand::join(&board, "real", true).await;
    assert!(real.claim().await.is_none());

    // The far end of the link can change between claim and launch.
    let claim = simulator.claim().await.unwrap();
    let as_real = Launch { speedup: None, ..simulator.launch_request(&claim) };
    assert!(matches!(simulator.session.launch(as_real).await, Err(Error::Refused(_))));

    post(&board, &plan_of(1), Flyers::Live).await;
    assert!(Hand::join(&board, "w3", false).await.claim().await.is_none());
    assert_eq!(real.claim().await.unwrap().task_id, 2);
}

#[tokio::test]
async fn rule_6_a_live_launch_needs_a_clearance_that_still_stands() {
    let (database, board) = Scratch::with_board().await;
    let mut real = Hand::join(&board, "real", true).await;
    post(&board, &plan_of(1), Flyers::Live).await;
    let clear = async || board.order(Some("real"), Order::Clear).await;
    let claim = real.claim().await.unwrap();
    assert!(clear().await.is_err() && board.order(None, Order::Clear).await.is_err());
    assert_eq!(real.launch(&claim).await, Standing::Uncleared);
    real.status.phase = Phase::AwaitingClearance;
    real.beat(&claim, 0.0).await;

    clear().await.unwrap();
    board.order(None, Order::Hold).await.unwrap();
    assert_eq!(real.launch(&claim).await, Standing::Uncleared);

    clear().await.unwrap();
    database.silence("real", 130).await;
    real.beat(&claim, 0.0).await;
    assert_eq!(real.launch(&claim).await, Standing::Uncleared);

    clear().await.unwrap();
    assert_eq!(real.launch(&claim).await, Standing::Launched);
}

#[tokio::test]
async fn rule_6_only_an_operator_makes_a_launch_unattended_and_an_order_takes_that_back() {
    let (_database, board) = Scratch::with_board().await;
    let mut real = Hand::join(&board, "real", true).await;
    post(&board, &plan_of(2), Flyers::Live).await;
    real.status.capabilities.insert("unattended_launch".into(), true.into());
    real.show().await;
    let claim = real.claim().await.unwrap();
    assert_eq!(real.launch(&claim).await, Standing::Uncleared);
    board.update_worker("real", &real.status.capabilities).await.unwrap();
    assert_eq!(real.launch(&claim).await, Standing::Launched);

    board.order(None, Order::Return).await.unwrap();
    real.report(&claim, claim.to_m).await;
    let claim = real.claim().await.unwrap();
    assert_eq!(real.launch(&claim).await, Standing::Uncleared);

    board.update_worker("real", &real.status.capabilities).await.unwrap();
    assert_eq!(real.launch(&claim).await, Standing::Launched);
    real.report(&claim, 100.0).await;
    assert_eq!(real.launch(&real.claim().await.unwrap()).await, Standing::Uncleared);
}

#[tokio::test]
async fn rule_9_nothing_launches_near_an_aircraft_that_has_left_its_path() {
    let (_database, _board, w1, w2) = rehearsal(2, true).await;
    let astray = w1.take_off(0.0).await;
    w1.session.heartbeat(&w1.status, Some(&Progress { off_path: true, ..w1.progress(&astray, 0.0) })).await.unwrap();
    let claim = w2.claim().await.unwrap();
    assert_eq!(w2.launch(&claim).await, Standing::Traffic);
    w1.report(&astray, 0.0).await;
    assert_eq!(w2.launch(&claim).await, Standing::Launched);
}
