//! Each finding, from the real fault.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, UdpSocket};

use artex_board::{Flyers, PgConnectOptions};
use serde_json::Value;
use sqlx::{ConnectOptions, Executor};

use crate::support::{Artex, Hand, Scratch, plan_of, post};

fn findings(artex: &Artex, options: &str) -> Vec<Value> {
    let done = artex.call(&format!("doctor --json {options}"));
    let said: Value = serde_json::from_slice(&done.stdout).unwrap_or_else(|_| panic!("{done:?}"));
    let mut findings = said["findings"].as_array().unwrap().clone();
    assert_eq!(done.status.success(), findings.iter().all(|finding| finding["severity"] != "fault"));
    assert!(findings.iter().all(|finding| finding["message"] != "" && finding["remedy"] != ""));
    // These depend on the computer that runs the tests, and on the tests beside this one.
    findings.retain(|finding| {
        !["disk_low", "slow_statement", "few_connections_left"].contains(&finding["code"].as_str().unwrap())
    });
    findings
}

fn codes(artex: &Artex, options: &str) -> String {
    findings(artex, options).iter().map(|finding| finding["code"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn at(options: PgConnectOptions) -> Artex {
    Artex::new(Some(options.to_url_lossy().to_string()))
}

#[tokio::test]
async fn each_way_of_not_getting_in_is_told_apart() {
    let database = Scratch::new().await;
    let good = || database.options.clone();
    assert_eq!(codes(&at(good()), ""), "");
    assert_eq!(database.text("select to_regnamespace('artex') is null").await, "true");

    let [closed, silent, web] = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [closed_port, silent_port, web_port] = [&closed, &silent, &web].map(|it| it.local_addr().unwrap().port());
    drop(closed);
    std::thread::spawn(move || {
        let mut caller = web.accept().unwrap().0;
        assert!(caller.read(&mut [0; 512]).unwrap() > 0);
        caller.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")
    });
    database
        .execute(
            "drop role if exists doctor_guest, doctor_full, doctor_reader;
             create role doctor_guest login password 'p';
             create role doctor_full login password 'p' connection limit 0;
             create role doctor_reader login password 'p';
             alter role doctor_reader set default_transaction_read_only = on",
        )
        .await;
    let role = |name| good().username(name).password("p");
    for (options, code) in [
        (good().port(closed_port), "server_stopped"),
        (good().port(silent_port), "timed_out"),
        (good().port(web_port), "port_taken"),
        (good().password("wrong"), "wrong_password"),
        (good().database("absent"), "database_missing"),
        (good().ssl_mode(sqlx::postgres::PgSslMode::Require), "tls"),
        (role("doctor_guest"), "no_rights"),
        (role("doctor_full"), "too_many_connections"),
        (role("doctor_reader"), "read_only"),
    ] {
        assert_eq!(codes(&at(options), ""), code);
    }
    assert_eq!(codes(&Artex::new(Some("mysql://127.0.0.1".into())), ""), "address_unreadable");
}

#[tokio::test]
async fn faults_of_the_private_server_are_named_and_the_line_for_pg_hba_works() {
    let artex = Artex::new(None);
    assert_eq!(codes(&artex, ""), "");
    let [hba, version] = ["pg_hba.conf", "PG_VERSION"].map(|name| artex.data("postgres/cluster").join(name));
    fs::write(&hba, "host other all 127.0.0.1/32 scram-sha-256\n").unwrap();
    let refused = findings(&artex, "").remove(0);
    assert_eq!(refused["code"], "no_hba_entry");
    fs::write(&hba, refused["remedy"].as_str().unwrap().rsplit(": ").next().unwrap()).unwrap();
    assert_eq!(codes(&artex, ""), "");

    let server = artex_board::PrivateServer::new(&artex.data("")).unwrap();
    let mut connection = server.ensure_running().unwrap().connect().await.unwrap();
    for _ in 0..3 {
        connection.execute("select pg_sleep(0.6) as \"artex.slow\"").await.unwrap();
    }
    assert!(String::from_utf8_lossy(&artex.call("doctor").stdout).contains("slow_statement"));
    drop((connection, server));

    #[cfg(unix)]
    {
        let open_to_all = std::os::unix::fs::PermissionsExt::from_mode(0o777);
        fs::set_permissions(artex.data("postgres/cluster"), open_to_all).unwrap();
        assert_eq!(codes(&artex, ""), "folder_permissions");
    }
    fs::write(&version, "9\n").unwrap();
    assert_eq!(codes(&artex, ""), "cluster_other_version");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_chain_of_locks_is_traced_to_its_root_which_is_ended_only_with_consent() {
    let (database, board) = Scratch::with_board().await;
    let artex = Artex::new(Some(database.url()));
    post(&board, &plan_of(1), Flyers::AnySimulator).await;
    board.cancel_job(1).await.unwrap();
    let connect = async |name| database.options.clone().application_name(name).connect().await.unwrap();
    let (mut root, mut middle, mut last) =
        (connect("spreadsheet").await, connect("psql").await, connect("artex").await);
    let pid: i32 = sqlx::query_scalar("select pg_backend_pid()").fetch_one(&mut root).await.unwrap();
    root.execute("begin; select from artex.job for update").await.unwrap();
    middle.execute("begin; select from artex.task_queue for update").await.unwrap();
    let waiting = tokio::spawn(async move {
        let behind_root = middle.execute("select from artex.job for update; commit");
        let (first, second) = tokio::join!(behind_root, last.execute("update artex.task_queue set priority = 1"));
        first.and(second).is_ok()
    });
    let both_wait =
        "select count(*) = 2 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    database.until(both_wait).await;

    let found = findings(&artex, "--fix");
    assert!(found[0]["message"].as_str().unwrap().contains(&format!("backend {pid} (spreadsheet")), "{found:?}");
    assert!(found.len() == 1 && found[0]["code"] == "board_blocked" && found[0]["repair"]["needs_consent"] == true);
    assert_eq!(codes(&artex, "--fix --yes"), "");
    assert!(waiting.await.unwrap());

    let mut idler = connect("artex").await;
    idler.execute("begin; select from artex.job").await.unwrap();
    crate::support::until("the idle transaction", async || (codes(&artex, "") == "idle_in_transaction").then_some(()))
        .await;
    assert_eq!(codes(&artex, "--fix"), "");
}

#[tokio::test]
async fn work_that_does_not_move_is_explained_and_mended() {
    let (database, board) = Scratch::with_board().await;
    let artex = Artex::new(Some(database.url()));
    post(&board, &plan_of(3), Flyers::AnySimulator).await;
    Hand::join(&board, "vanished", false).await.claim().await.unwrap();
    Hand::join(&board, "flying", false).await.take_off(10.0).await;
    for worker in ["vanished", "flying"] {
        database.silence(worker, 60).await;
    }
    database
        .execute(
            "update artex.task_queue set offered_at = offered_at - interval '2 hours';
             alter table artex.event set (autovacuum_enabled = false);
             insert into artex.event (kind, state) select 'spam', '' from generate_series(1, 30000);
             delete from artex.event where kind = 'spam'; select pg_stat_force_next_flush()",
        )
        .await;
    database.until("select n_dead_tup > 20000 from pg_stat_user_tables where relname = 'event'").await;
    assert_eq!(codes(&artex, ""), "no_scheduler abandoned_tasks silent_flights untakeable_tasks backlog bloat");
    let left = codes(&artex, "--fix");
    assert!(!left.contains("abandoned") && !left.contains("bloat") && left.contains("silent_flights"), "{left}");
    assert_eq!(database.tasks().await, "1 pending, 2 assigned flying, 3 pending");

    database.execute("insert into artex.migration values (9999, 'later', now(), true, '', 0)").await;
    assert_eq!(codes(&artex, ""), "newer_schema");
}

#[tokio::test]
async fn a_link_is_found_busy_silent_or_well() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let listen = format!("--connect udpin:{address}");
    assert_eq!(codes(&artex, &listen), "port_busy");
    drop(taken);
    assert_eq!(codes(&artex, &listen), "no_heartbeat");
    let _aircraft = artex.start(&format!("sim --home 47,8 --connect udpout:{address}"));
    assert_eq!(codes(&artex, &listen), "");
}

#[tokio::test]
async fn a_damaged_profile_is_set_aside_and_a_held_one_is_named() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let edge = artex.data("webview/EBWebView");
    let storage = edge.join("Default/Service Worker/Database");
    fs::create_dir_all(&storage).unwrap();
    fs::write(storage.join("CURRENT"), "MANIFEST-000001\n").unwrap();
    assert_eq!(codes(&artex, ""), "service_worker_storage");
    assert_eq!(codes(&artex, "--fix"), "");

    let leftover = fs::File::create(edge.join("lockfile")).unwrap();
    leftover.lock().unwrap();
    assert_eq!(codes(&artex, ""), "profile_locked");
    let window = artex_doctor::claim_profile(&artex.data("")).unwrap();
    assert_eq!(codes(&artex, ""), "");
    fs::write(edge.join("Local State"), [0; 64]).unwrap();
    assert_eq!(codes(&artex, "--fix"), "profile_corrupt");
    drop((window, leftover));
    assert_eq!(codes(&artex, "--fix"), "");
    assert!(!edge.exists());
}

#[tokio::test]
async fn a_support_bundle_has_the_logs_and_no_secret() {
    let database = Scratch::new().await;
    let artex = at(database.options.clone().password("hunter-1"));
    fs::create_dir_all(artex.data("logs/serve")).unwrap();
    let log = "to postgres://crew:hunter@2@db/artex\nalter role a password 'hunter 3'\nGET /t?tk=hunter4&x=1\n\
               {\"password\": \"hunter 5\"} the end";
    fs::write(artex.data("logs/serve/2027-01-04.log"), log).unwrap();
    findings(&artex, "--bundle help.zip");
    let mut bundle = zip::ZipArchive::new(fs::File::open(artex.path("help.zip")).unwrap()).unwrap();
    let all: String =
        (0..bundle.len()).map(|index| std::io::read_to_string(bundle.by_index(index).unwrap()).unwrap()).collect();
    assert!(all.contains("wrong_password") && all.contains("x=1") && all.contains("the end"), "{all}");
    assert!(!all.contains("hunter"), "{all}");
}
