//! Matching workers to tasks, and upkeep by several stations through outages.

use artex_board::{Board, Capabilities, Flyers, NewJob, WorkerSession};
use serde_json::json;
use sqlx::{ConnectOptions, Executor};

use crate::support::{Hand, Scratch, plan_of, post, refusal, until, upkeep};

fn capabilities(object: serde_json::Value) -> Capabilities {
    serde_json::from_value(object).unwrap()
}

#[tokio::test]
async fn rule_8_a_task_goes_only_to_a_worker_with_what_it_needs_and_says_why_it_waits() {
    let (_database, board) = Scratch::with_board().await;
    let mut job = plan_of(1);
    let needs = &mut job.1.sorties[0].task.needs;
    (needs.sensors, needs.min_cpu_cores) = (vec!["Thermal".into()], 4);
    post(&board, &job, Flyers::AnySimulator).await;
    let why = async || board.tasks(&[1]).await.unwrap()[0].waiting.clone().unwrap();
    assert_eq!(why().await, "no simulator is online");

    let mut w1 = Hand::join(&board, "w1", false).await;
    w1.status.capabilities = capabilities(json!({ "rgb": true, "lidar": true, "cpu_cores": 2 }));
    w1.show().await;
    assert!(w1.claim().await.is_none());
    assert_eq!(why().await, "needs thermal; w1 has lidar, rgb");
    board.update_worker("w1", &capabilities(json!({ "thermal": true }))).await.unwrap();
    w1.show().await;
    assert!(w1.claim().await.is_none());
    assert_eq!(why().await, "needs 4 CPU cores; w1 has 2");
    assert!(refusal(board.update_worker("w1", &capabilities(json!({ "cpu_cores": true }))).await).contains("number"));
    board.update_worker("w1", &capabilities(json!({ "cpu_cores": 4 }))).await.unwrap();
    w1.session.leave().await.unwrap();
    w1.show().await;
    assert!(w1.claim().await.is_some());

    Hand::join(&board, "real", true).await;
    let live = NewJob { mission: &job.0, plan: &job.1, flyers: Flyers::Live, dependencies: &[] };
    assert_eq!(refusal(board.post(live).await), "no suitable aircraft: needs thermal; real has no sensors");
}

#[tokio::test]
async fn a_less_loaded_worker_gets_a_head_start() {
    let (database, board) = Scratch::with_board().await;
    let (mut busy, mut quiet) = (Hand::join(&board, "busy", false).await, Hand::join(&board, "quiet", false).await);
    post(&board, &plan_of(2), Flyers::AnySimulator).await;
    for (hand, cpu_percent) in [(&mut busy, 70.0), (&mut quiet, 10.0)] {
        hand.status.load_metrics.cpu_percent = Some(cpu_percent);
        hand.show().await;
    }
    // Offered just now, however slowly the test runs.
    database.execute("update artex.task_queue set offered_at = now() + '1 h'").await;
    assert!(busy.claim().await.is_none() && quiet.claim().await.is_some());
    database.execute("update artex.task_queue set offered_at = now() - interval '3 s' where id = 2").await;
    assert!(busy.claim().await.is_some());
}

#[tokio::test]
async fn one_station_keeps_the_board_and_another_takes_over() {
    let (database, first) = Scratch::with_board().await;
    let second = Board::lazy(database.options.clone());
    let keepers = async |silent_for: &str| {
        database.execute(&format!("update artex.keeper set kept_at = now() - interval '{silent_for}'")).await;
        second.upkeep().await.unwrap();
        first.upkeep().await.unwrap();
        [first.is_keeper(), second.is_keeper()]
    };
    first.upkeep().await.unwrap();
    assert_eq!(keepers("-1 h").await, [true, false]);
    assert_eq!(keepers("3 s").await, [false, true]);
}

#[tokio::test]
async fn an_outage_loses_no_worker_and_cancels_no_rehearsal() {
    let (database, board) = Scratch::with_board().await;
    let job = post(&board, &plan_of(1), Flyers::OwnSimulators).await;
    let mut own = Hand::join(&board, "own", false).await;
    own.status.crew = job;
    own.show().await;
    own.take_off(10.0).await;
    Hand::join(&board, "long gone", false).await;
    database.silence("long gone", 7200).await;
    database.silence("own", 3600).await;
    database.execute("update artex.keeper set kept_at = now() - interval '3600 s'").await;

    board.upkeep().await.unwrap();
    let lost = "select string_agg(worker_id, ', ' order by worker_id) from artex.worker_load where lost";
    assert_eq!((database.text(lost).await, database.tasks().await), ("long gone".into(), "1 assigned own".into()));
    let twin = WorkerSession { session: "another".into(), ..own.session.clone() };
    assert!(twin.heartbeat(&own.status, None).await.unwrap().id_taken);

    database.execute("update artex.keeper set grace_until = now()").await;
    upkeep(&board).await;
    assert_eq!(database.text(lost).await, "long gone, own");
    assert_eq!(database.job_state().await, "in_progress");
}

#[tokio::test]
async fn only_artex_s_own_stuck_transactions_are_ended() {
    let (database, board) = Scratch::with_board().await;
    board.set_setting("upkeep.stuck_after", "1s").await.unwrap();
    let mut foreign = database.options.connect().await.unwrap();
    let mut own = board.options().connect().await.unwrap();
    foreign.execute("begin").await.unwrap();
    own.execute("begin; set idle_in_transaction_session_timeout = 0").await.unwrap();
    until("the stuck transaction's end", async || {
        board.tidy().await.unwrap();
        own.execute("select").await.err()
    })
    .await;
    foreign.execute("commit").await.unwrap();
}
