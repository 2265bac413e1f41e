//! Timed and conditional jobs. Several tests rule out a defect of DJI's reference scheduler; docs/board.md lists them.

use std::time::Duration;

use artex_board::{Board, Conditions, Flyers, NewJob, Period, Standing, Terms, Timestamp, When, WindReading};

use crate::support::{Hand, Scratch, plan_of, post, refusal, submit, upkeep, wind};

fn in_hours(hours: u64) -> Option<Timestamp> {
    Some(Timestamp::now() + Duration::from_secs(hours * 3600))
}

fn timed(hours: u64) -> Terms {
    Terms { when: When::At { start: in_hours(hours), end: None }, ..Terms::default() }
}

fn conditional(conditions: Conditions) -> Terms {
    Terms { when: When::At { start: None, end: in_hours(1) }, conditions: Some(conditions), ..Terms::default() }
}

async fn after(database: &Scratch, board: &Board, interval: &str) -> String {
    database.age_jobs(interval).await;
    upkeep(board).await;
    database.jobs().await
}

async fn waiting(board: &Board, job: i64) -> String {
    board.tasks(&[job]).await.unwrap()[0].waiting.clone().unwrap()
}

#[tokio::test]
async fn a_timed_job_is_never_early_flies_when_a_little_late_and_else_expires() {
    let (database, board) = Scratch::with_board().await;
    let w1 = Hand::join(&board, "w1", false).await;
    for hours in [30, 31, 32] {
        submit(&board, 1, Flyers::AnySimulator, &timed(hours)).await;
    }
    assert_eq!(after(&database, &board, "0 s").await, "created, created, created");
    assert_eq!(after(&database, &board, "29 h 59 min").await, "preparing, preparing, preparing");
    assert!(w1.claim().await.is_none());
    assert_eq!(after(&database, &board, "61 s").await, "ready, preparing, preparing");

    // No station is needed to keep it from flying late.
    let claim = w1.claim().await.unwrap();
    database.age_jobs("15 min").await;
    assert_eq!(w1.launch(&claim).await, Standing::Superseded);
    assert_eq!(after(&database, &board, "45 min 31 s").await, "failed, failed, preparing");
    assert_eq!(board.job(2).await.unwrap().unwrap().reason.unwrap(), "Expired: no station released it on time.");
    assert_eq!(board.alerts(false).await.unwrap().len(), 2);

    database.execute("update artex.job set starts_at = now(), launch_by = now() + '15 min' where id = 3").await;
    upkeep(&board).await;
    w1.take_off(0.0).await;
    assert_eq!(after(&database, &board, "1 h").await, "failed, failed, in_progress");
}

#[tokio::test]
async fn hundreds_of_jobs_share_a_start_time_and_each_is_prepared_once() {
    let (database, board) = Scratch::with_board().await;
    let days = ["2001-01-01", "2091-03-01"].map(|day| day.parse().unwrap()).to_vec();
    let starts = (0..200).map(|minute| format!("{:02}:{:02}", minute / 60, minute % 60).parse().unwrap());
    let periods = starts.map(|start| Period { start, end: None }).collect();
    let terms = Terms { when: When::Repeat { zone: "Asia/Shanghai".into(), days, periods }, ..Terms::default() };
    let (mission, plan) = &plan_of(2);
    let job = NewJob { mission, plan, flyers: Flyers::AnySimulator, dependencies: &[(1, 0)] };
    assert_eq!(board.submit(job, &terms).await.unwrap().ids.len(), 200);
    assert_eq!(database.text("select min(starts_at) = '2091-02-28T16:00Z' from artex.job").await, "true");

    board.cancel_job(1).await.unwrap();
    board.cancel_job(2).await.unwrap();
    database.execute("update artex.job set starts_at = now()").await;
    upkeep(&board).await;
    assert_eq!(database.text("select count(*) from artex.job where state = 'ready'").await, "198");
    upkeep(&board).await;
    let tasks = "select (count(*), count(offered_at)) from artex.task_queue where status = 'pending'";
    assert_eq!(database.text(tasks).await, "(396,198)");
    let past = Terms { when: When::At { start: Some(Timestamp::UNIX_EPOCH), end: None }, ..Terms::default() };
    assert_eq!(refusal(board.submit(job, &past).await), "that time has passed");
}

#[tokio::test]
async fn a_conditional_job_waits_for_fresh_calm_and_charge_and_flies_once() {
    let (database, board) = Scratch::with_board().await;
    let conditions = Conditions { min_battery_percent: Some(80.0), max_wind_m_s: Some(6.0), ..Conditions::default() };
    submit(&board, 1, Flyers::AnySimulator, &conditional(conditions)).await;
    let calm = WindReading { source: "mast".into(), wind_m_s: 1.0, ..WindReading::default() };
    let stale = WindReading { measured_at: Some(Timestamp::now() - Duration::from_secs(700)), ..calm.clone() };
    board.post_weather(&stale).await.unwrap();
    board.post_weather(&WindReading { source: "far".into(), lat: Some(48.0), lon: Some(8.0), ..calm }).await.unwrap();
    assert_eq!(after(&database, &board, "0 s").await, "preparing");
    assert_eq!(waiting(&board, 1).await, "there is no fresh wind reading");
    wind(&board, 7.0).await;
    board.post_weather(&stale).await.unwrap();
    assert_eq!(waiting(&board, 1).await, "mast reports wind of 7.0 m/s, above the limit of 6");

    wind(&board, 5.0).await;
    let mut w1 = Hand::join(&board, "w1", false).await;
    w1.status.load_metrics.battery_percent = Some(70.0);
    w1.show().await;
    assert_eq!(after(&database, &board, "50 min").await, "preparing");
    assert_eq!(waiting(&board, 1).await, "needs more charge; w1 has 70%");
    w1.status.load_metrics.battery_percent = Some(90.0);
    w1.show().await;
    assert_eq!(after(&database, &board, "0 s").await, "ready");
    let claim = w1.take_off(0.0).await;
    w1.report(&claim, claim.to_m).await;
    assert_eq!(after(&database, &board, "1 min").await, "completed");
}

#[tokio::test]
async fn wind_blocks_a_job_and_children_fly_the_rest_while_the_window_lasts() {
    let (database, board) = Scratch::with_board().await;
    let w1 = Hand::join(&board, "w1", false).await;
    submit(&board, 2, Flyers::AnySimulator, &conditional(Conditions { max_wind_m_s: Some(6.0), ..Default::default() }))
        .await;
    wind(&board, 2.0).await;
    upkeep(&board).await;
    let first = w1.take_off(0.0).await;
    w1.report(&first, first.to_m).await;
    w1.report(&w1.take_off(0.0).await, 400.0).await;

    let gust = async || {
        let claim = w1.claim().await.unwrap();
        wind(&board, 9.0).await;
        assert_eq!((claim.from_m, w1.launch(&claim).await), (400.0, Standing::Superseded));
        wind(&board, 2.0).await;
        w1.show().await;
    };
    gust().await;
    assert_eq!(after(&database, &board, "9 min").await, "blocked");
    assert!(w1.claim().await.is_none() && board.alerts(false).await.unwrap()[0].kind == "job_blocked");
    after(&database, &board, "1 min").await;
    assert_eq!(after(&database, &board, "0 s").await, "failed, ready");
    assert_eq!(board.job(2).await.unwrap().unwrap().parent_id, Some(1));
    gust().await;
    assert_eq!(after(&database, &board, "1 h").await, "failed, failed");
}

#[tokio::test]
async fn a_live_launch_is_blocked_by_fresh_wind_above_the_task_s_limit() {
    let (database, board) = Scratch::with_board().await;
    let (mut real, simulator) = (Hand::join(&board, "real", true).await, Hand::join(&board, "sim", false).await);
    post(&board, &plan_of(1), Flyers::Live).await;
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    let claim = real.claim().await.unwrap();
    assert_eq!(real.launch(&claim).await, Standing::Uncleared);
    real.status.telemetry =
        Some(artex_board::Telemetry { lat: 47.0, lon: 8.0, wind_m_s: Some(11.0), ..Default::default() });
    real.show().await;
    assert_eq!(real.launch(&claim).await, Standing::Superseded);
    wind(&board, 11.0).await;
    simulator.take_off(0.0).await;
    assert_eq!(database.jobs().await, "blocked, in_progress");

    board.set_setting("jobs.max_attempts", "1").await.unwrap();
    assert_eq!(after(&database, &board, "10 min").await, "failed, in_progress");
}

#[tokio::test]
async fn too_little_storage_passes_the_task_on_or_fails_the_job() {
    let (database, board) = Scratch::with_board().await;
    let (full, mut roomy) = (Hand::join(&board, "full", false).await, Hand::join(&board, "roomy", false).await);
    roomy.status.load_metrics.free_storage_mb = Some(600.0);
    roomy.show().await;
    submit(
        &board,
        1,
        Flyers::AnySimulator,
        &conditional(Conditions { min_free_storage_mb: Some(500.0), ..Default::default() }),
    )
    .await;
    upkeep(&board).await;
    assert_eq!(full.launch(&full.claim().await.unwrap()).await, Standing::Unfit);
    let claim = roomy.claim().await.unwrap();
    roomy.status.load_metrics.free_storage_mb = Some(400.0);
    roomy.show().await;
    assert_eq!(roomy.launch(&claim).await, Standing::Unfit);
    assert_eq!(
        database.text("select state || ': ' || reason from artex.job").await,
        "failed: It needs 500 MB of free storage; roomy has 400."
    );
}

#[tokio::test]
async fn pause_priority_cancel_and_retry() {
    let (database, board) = Scratch::with_board().await;
    let (w1, w2) = (Hand::join(&board, "w1", false).await, Hand::join(&board, "w2", false).await);
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    let mut spraying = plan_of(2);
    for sortie in &mut spraying.1.sorties {
        (sortie.task.repeatable, sortie.task.limits.reserve_percent) = (false, 30.0);
    }
    let urgent = post(&board, &spraying, Flyers::AnySimulator).await;
    board.set_priority(urgent, 5).await.unwrap();
    let (flying, waiting) = (w1.take_off(300.0).await, w2.claim().await.unwrap());
    board.pause_job(urgent).await.unwrap();
    assert_eq!(database.tasks().await, "1 pending, 2 assigned w1, 3 pending");
    assert_eq!(w2.launch(&waiting).await, Standing::Superseded);
    assert_eq!(w2.claim().await.unwrap().task_id, 1);
    board.cancel_job(1).await.unwrap();
    board.resume_job(urgent).await.unwrap();
    assert_eq!(database.jobs().await, "cancelled, in_progress");
    assert_eq!(refusal(board.resume_job(urgent).await), "job 2 cannot be resumed: it is in progress");

    board.cancel_job(urgent).await.unwrap();
    assert!(refusal(board.retry_job(urgent).await).contains("in the air"));
    database.silence("w1", 3600).await;
    upkeep(&board).await;
    assert_eq!(board.retry_job(urgent).await.unwrap(), 3);
    assert!(refusal(board.retry_job(urgent).await).contains("already been retried"));
    assert!(database.tasks().await.ends_with("4 pending held, 5 pending"));
    // The late journal reaches the child.
    w1.report(&flying, 700.0).await;
    let whole = w2.take_off(0.0).await;
    w2.report(&whole, whole.to_m).await;
    let rest = w2.take_off(700.0).await;
    w2.report(&rest, rest.to_m).await;
    assert_eq!((rest.from_m, database.jobs().await.as_str()), (700.0, "cancelled, cancelled, completed"));
}

#[tokio::test]
async fn racing_submissions_under_one_key_post_one_job() {
    let (database, board) = Scratch::with_board().await;
    let (mission, plan) = &plan_of(1);
    let job = NewJob { mission, plan, flyers: Flyers::AnySimulator, dependencies: &[] };
    let terms = Terms { key: Some("order 7".into()), ..Terms::default() };
    let posted = futures_util::future::try_join_all((0..5).map(|_| board.submit(job, &terms))).await.unwrap();
    assert!(posted.iter().all(|it| it.ids == [1]) && posted.iter().filter(|it| it.fresh).count() == 1);
    assert!(refusal(board.submit(job, &Terms { priority: 1, ..terms }).await).contains("different submission"));
    assert_eq!(database.tasks().await, "1 pending");
}
