//! The event log, old history and the mission library.

use artex_board::{Board, Flyers, Outcome};
use artex_mission::{Mission, TrackPoint};
use sqlx::{ConnectOptions, Executor};

use crate::support::{Hand, Scratch, plan_of, post, refusal};

async fn states_after(board: &Board, cursor: i64) -> String {
    let events = board.events_after(cursor, 100).await.unwrap();
    events.iter().map(|event| format!("{} {}", event.id, event.state)).collect::<Vec<_>>().join(", ")
}

#[tokio::test]
async fn every_change_is_checked_and_logged_and_none_that_commits_late_is_skipped() {
    let (database, board) = Scratch::with_board().await;
    let slow = post(&board, &plan_of(1), Flyers::OwnSimulators).await;
    let mut late = database.options.connect().await.unwrap();
    late.execute("begin; select artex.pause_job(1)").await.unwrap();
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    let w1 = Hand::join(&board, "w1", false).await;
    let claim = w1.take_off(0.0).await;
    w1.report(&claim, claim.to_m).await;
    assert_eq!(
        states_after(&board, 2).await,
        "3 ready, 4 pending, 5 assigned, 6 in_progress, 7 completed, 8 completed"
    );
    late.execute("commit").await.unwrap();
    assert_eq!(states_after(&board, 8).await, "9 paused");
    let last = board.events_after(8, 1).await.unwrap().remove(0);
    assert_eq!((last.job_id, last.previous.as_deref()), (Some(slow), Some("ready")));

    for change in [
        "update artex.job set state = 'failed' where id = 2",
        "update artex.job set state = 'in_progress' where id = 1",
        "update artex.task_queue set status = 'pending' where id = 2",
        "update artex.task_queue set status = 'completed' where id = 1",
    ] {
        assert!(refusal(board.fetch(sqlx::query(change)).await).contains("cannot go from"));
    }
    assert_eq!(board.last_event().await.unwrap(), 9);
}

#[tokio::test]
async fn old_tracks_keep_their_corners_and_old_history_goes() {
    let (database, board) = Scratch::with_board().await;
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    let w1 = Hand::join(&board, "w1", false).await;
    let claim = w1.take_off(0.0).await;
    let point = |step: i32| TrackPoint {
        lat: 47.0 + 2e-4 * f64::from(step.min(13)),
        lon: 8.0 + 2e-4 * f64::from((step - 13).max(0)),
        msl_m: 60.0,
        time_s: f64::from(step),
        work: true,
    };
    let whole = Outcome { flown_m: claim.to_m, certain: true, reason: None };
    w1.session.report(claim.attempt, &whole, &(0..26).map(point).collect::<Vec<_>>()).await.unwrap();
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    let kept = "select ((select count(*) from artex.track_point), (select count(*) from artex.event), count(*)) from artex.job";
    let after = async |days: u32| {
        let ago = format!("now() - interval '{days} d'");
        database.execute(&format!("update artex.event set at = {ago}; update artex.lane set used_at = {ago}")).await;
        database.execute(&format!("update artex.job set finished_at = {ago} where id = 1")).await;
        board.tidy().await.unwrap();
        database.text(kept).await
    };
    assert_eq!(after(29).await, "(26,8,2)");
    assert_eq!(after(31).await, "(5,1,2)");
    assert_eq!(
        database.text("select array_agg(number order by number) from artex.track_point").await,
        "{0,10,13,20,25}"
    );
    assert_eq!(after(4000).await, "(0,1,1)");
    w1.claim().await.unwrap();
    assert_eq!(states_after(&board, 8).await, "9 assigned");
}

#[tokio::test]
async fn two_people_saving_one_mission_lose_nothing() {
    let (_database, board) = Scratch::with_board().await;
    let named = |name: &str| Mission { name: name.into(), ..plan_of(1).0 };
    let first = board.save_mission(&named("Field \0"), None).await.unwrap();
    let (versions, opened) = ([named("Ann's"), named("Bo's")], Some((first.id, first.revision)));
    let (ann, bo) = tokio::join!(board.save_mission(&versions[0], opened), board.save_mission(&versions[1], opened));
    let saved = [ann.unwrap(), bo.unwrap()];
    assert_eq!(saved.iter().filter(|entry| entry.copy_of == Some(first.id)).count(), 1);
    for (entry, version) in saved.iter().zip(&versions) {
        assert_eq!(&board.saved_mission(entry.id, None).await.unwrap().unwrap().mission, version);
    }
    refusal(board.remove_mission(first.id, 1).await);
    board.remove_mission(first.id, 2).await.unwrap();
    assert_eq!(board.library().await.unwrap().len(), 1);
    assert_eq!(board.saved_mission(first.id, Some(1)).await.unwrap().unwrap().mission, named("Field \0"));
}
