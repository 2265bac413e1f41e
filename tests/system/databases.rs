//! The private server's life, and other people's servers.

use std::fs;

use artex_board::{Board, Error, PrivateServer, Server, Tls};
use serde_json::json;
use sqlx::{ConnectOptions, Executor};

use crate::support::{Artex, Scratch, until};

/// The private server's process id, from the file that it removes when it stops.
fn server_pid(artex: &Artex) -> Option<i32> {
    fs::read_to_string(artex.data("postgres/cluster/postmaster.pid")).ok()?.lines().next()?.parse().ok()
}

#[test]
fn processes_that_start_together_share_one_private_server_and_the_last_stops_it() {
    let artex = Artex::new(None);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| artex.json("submit field.kml --home 47,8 --flat"));
        }
    });
    assert_eq!(server_pid(&artex), None);
    assert_eq!(artex.json("jobs").as_array().unwrap().len(), 4);
}

#[test]
fn a_server_left_by_a_crash_is_adopted() {
    let artex = Artex::new(None);
    let (station, http) = artex.serve();
    assert_eq!(http.get("/jobs"), json!([]));
    let survivor = server_pid(&artex).unwrap();
    drop(station);

    let (station, http) = artex.serve();
    assert_eq!(http.get("/jobs"), json!([]));
    artex.json("jobs");
    assert_eq!(server_pid(&artex), Some(survivor));
    #[cfg(unix)]
    assert!(station.terminate() && server_pid(&artex).is_none());
    #[cfg(not(unix))]
    drop(station);
}

#[cfg(unix)]
#[test]
fn a_station_restarts_its_killed_server_and_nothing_is_lost() {
    let artex = Artex::new(None);
    let (_station, http) = artex.serve();
    artex.json("submit field.kml --home 47,8 --flat");
    let mut states = http.events().filter_map(|event| event["status"]["state"].as_str().map(str::to_owned));
    assert!(states.any(|state| state == "ready"));

    let pid = nix::unistd::Pid::from_raw(server_pid(&artex).unwrap());
    nix::sys::signal::kill(pid, nix::sys::signal::SIGKILL).unwrap();
    assert_eq!(states.next().unwrap(), "unavailable");
    assert!(states.any(|state| state == "ready"));
    assert_eq!(http.get("/jobs")[0]["state"], "ready");
}

#[tokio::test]
async fn the_private_server_is_durable_local_and_wants_its_password() {
    let database = Scratch::new().await;
    let settings = "current_setting('fsync'), current_setting('listen_addresses'), current_setting('server_encoding')";
    assert_eq!(database.text(&format!("select ({settings})")).await, "(on,127.0.0.1,UTF8)");
    let refusal = Board::open(database.options.clone().password("guess")).await.unwrap_err();
    assert!(refusal.to_string().contains("password authentication failed"), "{refusal}");
}

#[test]
fn a_cluster_of_another_version_is_left_alone() {
    let artex = Artex::new(None);
    fs::create_dir_all(artex.data("postgres/cluster")).unwrap();
    fs::write(artex.data("postgres/cluster/PG_VERSION"), "99\n").unwrap();
    assert!(artex.refusal("jobs").contains("PostgreSQL 99"));
    assert_eq!(fs::read_dir(artex.data("postgres/cluster")).unwrap().count(), 1);
}

#[tokio::test]
async fn migrations_are_safe_when_many_start_together() {
    let database = Scratch::new().await;
    let opened = futures_util::future::join_all((0..8).map(|_| Board::open(database.options.clone()))).await;
    assert!(opened.iter().all(Result::is_ok), "{opened:?}");
    assert_eq!(database.text("select count(*) from artex.planner_state").await, "1");
    assert_eq!(database.text("select count(*) from pg_tables where schemaname = 'public'").await, "0");
}

#[tokio::test]
async fn a_newer_database_is_refused_untouched() {
    let (database, _) = Scratch::with_board().await;
    database.execute("insert into artex.migration values (9999, 'from the future', now(), true, '', 0)").await;
    assert!(matches!(Board::open(database.options.clone()).await, Err(Error::Newer(9999))));

    let artex = Artex::new(Some(database.url()));
    for command in ["submit field.kml --home 47,8 --flat", "worker --id w1 --sim --home 47,8"] {
        assert!(artex.refusal(command).contains("newer ARTEX"));
    }
    assert_eq!(artex.serve().1.get("/jobs")["code"], "database_unavailable");
    let rows = "(select count(*) from artex.job) + (select count(*) from artex.worker_status)";
    assert_eq!(database.text(rows).await, "0");
}

#[test]
fn a_wrong_url_is_explained_without_its_password() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for url in [format!("postgres://crew:hunter2@{closed}/board"), "postgres://crew:hunter2@127.0.0.1:port/x".into()] {
        let message = Artex::new(Some(url)).refusal("jobs");
        assert!(message.contains("database") && !message.contains("hunter2"), "{message}");
    }
}

#[tokio::test]
async fn a_server_s_certificate_is_checked_and_the_choice_is_kept() {
    // A second cluster plays the user's own server.
    let host = Artex::new(None);
    let cluster = PrivateServer::new(&host.data("")).unwrap();
    let options = cluster.ensure_running().unwrap();
    let certified = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    for (name, pem) in [("server.crt", certified.cert.pem()), ("server.key", certified.signing_key.serialize_pem())] {
        // The key must be the server's own and private, as its settings are.
        let path = host.data("postgres/cluster").join(name);
        fs::copy(host.data("postgres/cluster/postgresql.conf"), &path).unwrap();
        fs::write(&path, pem).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::chown(
            &path,
            Some(std::os::unix::fs::MetadataExt::uid(&host.data("postgres").metadata().unwrap())),
            None,
        )
        .unwrap();
    }
    let mut admin = options.connect().await.unwrap();
    for statement in ["alter system set ssl = on", "alter role artex password 'hunter2'", "select pg_reload_conf()"] {
        admin.execute(statement).await.unwrap();
    }
    let server = Server {
        host: "localhost".into(),
        port: options.get_port(),
        database: "postgres".into(),
        user: "artex".into(),
        password: Some("hunter2".into()),
        tls: Tls::Verify,
        root_certificate: Some(certified.cert.pem()),
    };
    until("TLS", async || Board::open(server.options()).await.ok()).await;

    let artex = Artex::new(None);
    let (_station, http) = artex.serve();
    let choose = |server: Server| {
        let mut choice = serde_json::to_value(server).unwrap();
        choice["kind"] = "server".into();
        http.json("PUT", "/connection", &choice)
    };
    for wrong in
        [Server { root_certificate: None, ..server.clone() }, Server { host: "127.0.0.1".into(), ..server.clone() }]
    {
        let (status, error) = choose(wrong);
        assert!(status == 503 && error["message"].as_str().unwrap().contains("certificate"), "{error}");
        assert_eq!(http.get("/connection")["kind"], "private");
    }
    assert_eq!(choose(server.clone()).0, 200);
    assert_eq!(choose(Server { password: None, ..server }).0, 200);
    assert_eq!(http.get("/connection")["password"], json!(null));
    assert_eq!(server_pid(&artex), None);

    artex.json("submit field.kml --home 47,8 --flat");
    assert_eq!(http.get("/jobs")[0]["id"], 1);
    let encrypted =
        "select bool_and(ssl) from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'artex'";
    assert!(sqlx::query_scalar::<_, bool>(encrypted).fetch_one(&mut admin).await.unwrap());
}
