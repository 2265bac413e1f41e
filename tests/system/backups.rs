//! Backing up and restoring.

use artex_board::Flyers;
use sqlx::ConnectOptions;

use crate::support::{Artex, Hand, Scratch, plan_of, post};

/// A digest of every row that a restore leaves as it was.
async fn contents(database: &Scratch) -> String {
    let tables = ["mission", "job", "task_queue", "attempt", "track_point", "event", "saved_mission"];
    let rows = tables.map(|table| format!("select t::text as row from artex.{table} t")).join(" union all ");
    database.text(&format!("select count(*) || md5(string_agg(row, '' order by row)) from ({rows}) rows")).await
}

#[tokio::test]
async fn a_restore_brings_everything_back_and_keeps_what_it_replaces() {
    let (database, board) = Scratch::with_board().await;
    let artex = Artex::new(Some(database.url()));
    artex.json("run field.kml --home 47,8 --flat --sim 1 --speedup 100");
    database.execute(r#"select artex.save_mission(null, null, E'北\t\\N', '{"name": "\u0000"}')"#).await;
    artex.json("set-config --key jobs.cool_down --value 7m");
    database.execute(r#"insert into artex.worker_setting values ('w1', '{"unattended_launch": true}')"#).await;
    artex.json("backup one.zip");
    assert!(artex.refusal("backup one.zip").contains("exists"));
    let before = contents(&database).await;

    post(&board, &plan_of(2), Flyers::AnySimulator).await;
    let after = contents(&database).await;
    let whole = std::fs::read(artex.path("one.zip")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 0x55;
    for damaged in [&whole[..whole.len() / 2], &flipped] {
        std::fs::write(artex.path("damaged.zip"), damaged).unwrap();
        assert!(artex.refusal("restore damaged.zip --yes").contains("cannot restore"));
    }
    assert!(artex.refusal("restore one.zip").contains("--yes"));
    assert_eq!(contents(&database).await, after);

    let replaced = artex.json("restore one.zip --yes")["replaced"].as_str().unwrap().to_owned();
    assert_eq!(contents(&database).await, before);
    assert_eq!(database.text("select value from artex.setting where key = 'jobs.cool_down'").await, "7m");
    assert_eq!(database.text("select grounded from artex.worker_setting").await, "true");
    assert_eq!(post(&board, &plan_of(1), Flyers::AnySimulator).await, 2);

    std::fs::copy(replaced, artex.path("two.zip")).unwrap();
    let elsewhere = Artex::new(None);
    std::fs::copy(artex.path("two.zip"), elsewhere.path("two.zip")).unwrap();
    elsewhere.json("restore two.zip");
    let jobs = elsewhere.json("jobs");
    assert!(jobs[0]["state"] == "paused" && jobs[1]["state"] == "completed", "{jobs}");
}

#[tokio::test]
async fn nothing_is_restored_under_an_aircraft_in_the_air() {
    let (database, board) = Scratch::with_board().await;
    let artex = Artex::new(Some(database.url()));
    artex.json("backup empty.zip");
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    Hand::join(&board, "w1", false).await.take_off(10.0).await;
    database.execute("update artex.job set live = true").await;
    assert!(artex.refusal("restore empty.zip --yes").contains("in the air"));
    assert_eq!(database.tasks().await, "1 assigned w1");
}

#[tokio::test]
async fn an_older_board_is_backed_up_before_it_is_migrated_and_that_backup_restores() {
    let database = Scratch::new().await;
    let mut migrator = sqlx::migrate!("../../migrations");
    migrator.create_schema("artex");
    migrator.dangerous_set_table_name("artex.migration");
    let older = migrator.iter().rev().nth(1).unwrap().version;
    migrator.run_direct(Some(older), &mut database.options.connect().await.unwrap(), false).await.unwrap();
    database.execute("select artex.save_mission(null, null, 'Orchard', '{}')").await;

    let artex = Artex::new(Some(database.url()));
    artex.json("jobs");
    let backups: Vec<_> = std::fs::read_dir(artex.data("backups")).unwrap().flatten().collect();
    assert_eq!(backups.len(), 1);
    std::fs::copy(backups[0].path(), artex.path("older.zip")).unwrap();
    database.execute("update artex.saved_mission set name = 'Changed'").await;
    artex.json("restore older.zip --yes");
    assert_eq!(database.text("select name from artex.library").await, "Orchard");
    assert_eq!(database.text("select artex.schema_version()").await, artex_board::Board::schema_version().to_string());
}
