//! The board's public names, and how jobs and tasks move on it.

use std::time::Duration;

use artex_board::{Board, Claimant, Error, Flyers, JobState, NewJob, Order, Signals, Standing, WorkerSession};
use artex_mission::LatLon;

use crate::support::{Hand, Scratch, plan_of, post, upkeep};

#[tokio::test]
async fn operators_can_query_the_public_names() {
    let (database, board) = Scratch::with_board().await;
    post(&board, &plan_of(2), Flyers::AnySimulator).await;
    Hand::join(&board, "w1", false).await.claim().await.unwrap();

    database
        .execute(
            "select id, task_type, payload, status, assigned_to, created_at, timeout_seconds, error_msg from artex.task_queue;
             select task_id, depends_on from artex.task_dependency;
             select worker_id, last_heartbeat, load_metrics, capabilities from artex.worker_status",
        )
        .await;
    assert_eq!(database.tasks().await, "1 assigned w1, 2 pending");
    let by_payload = r#"select count(*) from artex.task_queue where payload @> '{"task_type": "waypoint"}'"#;
    assert_eq!(database.text(by_payload).await, "2");
    let state = "select (last_plan_time is not null, active_mission_id, config) from artex.planner_state";
    assert_eq!(database.text(state).await, "(t,1,{})");
    assert_eq!(database.text("select (worker_id, active_tasks, lost) from artex.worker_load").await, "(w1,1,f)");
}

#[tokio::test]
async fn a_plan_is_posted_whole_or_not_at_all() {
    let (database, board) = Scratch::with_board().await;
    let (mission, mut plan) = plan_of(600);
    plan.sorties[599].task.pad.lat = f64::NAN;
    let job = NewJob { mission: &mission, plan: &plan, flyers: Flyers::AnySimulator, dependencies: &[] };
    assert!(board.post(job).await.is_err());
    let rows = "(select count(*) from artex.task_queue) + (select count(*) from artex.job)";
    assert_eq!(database.text(rows).await, "0");
}

#[tokio::test]
async fn a_mission_comes_back_as_it_was_posted() {
    let (_database, board) = Scratch::with_board().await;
    let mut job = plan_of(1);
    job.0.name = "'); drop table artex.job; -- \0 田".into();
    let id = post(&board, &job, Flyers::AnySimulator).await;
    let stored = board.job_plan(id).await.unwrap().unwrap();
    assert_eq!((stored.mission, stored.tracks), (job.0, vec![job.1.sorties[0].track()]));
}

#[tokio::test]
async fn posting_wakes_a_listening_worker() {
    let (database, board) = Scratch::with_board().await;
    let mut signals = Signals::listen(&board);
    let never = Duration::from_secs(3600);
    // Listening begins with a wake-up of its own, and begins again when its connection is lost.
    for _ in 0..2 {
        tokio::time::timeout(Duration::from_secs(60), signals.work(never)).await.unwrap();
        post(&board, &plan_of(1), Flyers::AnySimulator).await;
        tokio::time::timeout(Duration::from_secs(60), signals.work(never)).await.unwrap();
        let others = "datname = current_database() and application_name = 'artex' and (query like 'LISTEN%' or query = 'select')";
        database.execute(&format!("select pg_terminate_backend(pid) from pg_stat_activity where {others}")).await;
    }
}

#[tokio::test]
async fn a_task_waits_for_all_of_the_one_it_depends_on() {
    let (database, board) = Scratch::with_board().await;
    let (mission, plan) = plan_of(2);
    board
        .post(NewJob { mission: &mission, plan: &plan, flyers: Flyers::AnySimulator, dependencies: &[(1, 0)] })
        .await
        .unwrap();
    let (w1, w2) = (Hand::join(&board, "w1", false).await, Hand::join(&board, "w2", false).await);

    let first = w1.take_off(0.0).await;
    assert!(w2.claim().await.is_none());
    w1.report(&first, 400.0).await;
    assert_eq!(board.tasks_of(None).await.unwrap()[1].waits_for, [3]);
    let remainder = w1.take_off(400.0).await;
    assert!(w2.claim().await.is_none());
    w1.report(&remainder, remainder.to_m).await;

    let second = w2.take_off(0.0).await;
    w2.report(&second, second.to_m).await;
    assert_eq!(database.tasks().await, "1 failed w1, 2 completed w2, 3 completed w1");
    assert_eq!(database.job_state().await, "completed");
}

#[tokio::test]
async fn three_launches_that_fly_nothing_fail_the_job_and_its_dependants() {
    let (database, board) = Scratch::with_board().await;
    let (mission, plan) = plan_of(3);
    let job = NewJob { mission: &mission, plan: &plan, flyers: Flyers::AnySimulator, dependencies: &[(1, 0), (2, 1)] };
    let id = board.post(job).await.unwrap();
    let w1 = Hand::join(&board, "w1", false).await;
    for _ in 0..3 {
        w1.report(&w1.take_off(0.0).await, 0.0).await;
    }
    assert_eq!(database.tasks().await, "1 failed w1, 2 cancelled, 3 cancelled, 4 failed w1, 5 failed w1");
    let job = board.job(id).await.unwrap().unwrap();
    assert_eq!((job.state, job.reason.as_deref()), (JobState::Failed, Some("Task 5: Cut short.")));
}

#[tokio::test]
async fn cancelling_withdraws_all_but_what_is_in_the_air() {
    let (database, board) = Scratch::with_board().await;
    let id = post(&board, &plan_of(3), Flyers::AnySimulator).await;
    let (w1, w2) = (Hand::join(&board, "w1", false).await, Hand::join(&board, "w2", false).await);
    let (flying, waiting) = (w1.take_off(100.0).await, w2.claim().await.unwrap());

    board.cancel_job(id).await.unwrap();
    assert_eq!(database.tasks().await, "1 assigned w1, 2 cancelled, 3 cancelled");
    assert_eq!(w2.launch(&waiting).await, Standing::Superseded);
    w1.report(&flying, 300.0).await;
    assert_eq!(database.tasks().await, "1 failed w1, 2 cancelled, 3 cancelled");
    let job = board.job(id).await.unwrap().unwrap();
    assert!(job.state == JobState::Cancelled && job.finished_at.is_some());
    assert!(matches!(board.cancel_job(id).await, Err(Error::Refused(_))));
}

#[tokio::test]
async fn rule_8_an_aircraft_is_offered_only_what_its_charge_and_place_allow() {
    let (_database, board) = Scratch::with_board().await;
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    let w1 = Hand::join(&board, "w1", false).await;
    let low = Claimant { battery_percent: 35.0, ..w1.claimant() };
    let far = Claimant { position: LatLon { lat: 48.0, lon: 8.0 }, ..w1.claimant() };
    for unfit in [low, far, Claimant { declined: &[1], ..w1.claimant() }] {
        assert!(w1.session.claim(unfit).await.unwrap().is_none());
    }
    assert!(w1.claim().await.is_some());
}

#[tokio::test]
async fn rule_11_an_order_reaches_a_flying_worker_or_expires() {
    let (database, board) = Scratch::with_board().await;
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    let w1 = Hand::join(&board, "w1", false).await;
    assert!(matches!(board.order(Some("w1"), Order::Hold).await, Err(Error::Refused(_))));
    let claim = w1.take_off(0.0).await;

    assert_eq!(board.order(None, Order::Hold).await.unwrap(), ["w1"]);
    assert_eq!(w1.beat(&claim, 0.0).await.order, Some((1, Order::Hold)));
    board.order(Some("w1"), Order::Land).await.unwrap();
    database.silence("w1", 6).await;
    assert_eq!(w1.beat(&claim, 0.0).await.order, None);
}

#[tokio::test]
async fn a_second_worker_cannot_take_a_living_worker_s_id() {
    let (database, board) = Scratch::with_board().await;
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    let w1 = Hand::join(&board, "w1", false).await;
    let twin = WorkerSession { session: "another".into(), ..w1.session.clone() };
    assert!(twin.heartbeat(&w1.status, None).await.unwrap().id_taken);
    assert!(twin.claim(w1.claimant()).await.unwrap().is_none());
    database.silence("w1", 9).await;
    assert!(!twin.heartbeat(&w1.status, None).await.unwrap().id_taken);
}

#[tokio::test]
async fn a_rehearsal_whose_station_died_is_cleared_away() {
    let (database, board) = Scratch::with_board().await;
    let id = post(&board, &plan_of(2), Flyers::OwnSimulators).await;
    assert!(Hand::join(&board, "outsider", false).await.claim().await.is_none());
    let mut own = Hand::join(&board, "own", false).await;
    own.status.crew = id;
    own.session.heartbeat(&own.status, None).await.unwrap();
    own.take_off(10.0).await;

    upkeep(&board).await;
    assert_eq!(database.job_state().await, "in_progress");
    database.silence("own", 61).await;
    upkeep(&board).await;
    assert_eq!(database.tasks().await, "1 cancelled own, 2 cancelled");
    assert_eq!(board.workers().await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_worker_s_role_needs_no_rights_on_tables() {
    let (database, board) = Scratch::with_board().await;
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    database
        .execute(
            "drop role if exists field_worker;
             create role field_worker login password 'field';
             grant usage on schema artex to field_worker;
             grant execute on function artex.heartbeat, artex.claim, artex.traffic, artex.standing, artex.launch,
                 artex.next_chunk, artex.fly_on,
                 artex.alarm, artex.report, artex.report_and_claim, artex.leave, artex.schema_version to field_worker",
        )
        .await;
    let limited = Board::open(database.options.clone().username("field_worker").password("field")).await.unwrap();
    let w1 = Hand::join(&limited, "w1", false).await;
    let claim = w1.take_off(0.0).await;
    w1.report(&claim, claim.to_m).await;
    assert_eq!(database.tasks().await, "1 completed w1");
    assert!(limited.jobs().await.is_err() && limited.upkeep().await.is_err());
}
