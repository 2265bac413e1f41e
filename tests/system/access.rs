//! Who may use `serve`.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::support::{Artex, Http, Scratch};

const PASSWORD: &str = "correct horse 电池";

fn add_person(artex: &Artex, words: &str, password: &str) -> bool {
    let mut command = artex.command(&format!("access add-person {words}"));
    let mut adding = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    write!(adding.stdin.take().unwrap(), "{password}\r\n").unwrap();
    adding.wait().unwrap().success()
}

fn cookie<Body>(response: &ureq::http::Response<Body>) -> Option<String> {
    let line = response.headers().get("set-cookie")?.to_str().unwrap();
    assert!(line.contains("HttpOnly") && line.contains("SameSite=Strict"), "{line}");
    line.split(';').next().map(str::to_owned)
}

fn sign_in(http: &Http, name: &str, password: &str) -> Option<String> {
    let request = http.agent.post(format!("{}/api/v1/session", http.url)).header("X-Artex", "1");
    let body = json!({ "name": name, "password": password }).to_string();
    cookie(&request.content_type("application/json").send(body).unwrap())
}

/// The statuses of a look and of a change.
fn may(http: &Http, header: (&str, &str)) -> [u16; 2] {
    let headers = [header, ("X-Artex", "1"), ("Content-Type", "application/json")];
    let change = http.request("PUT", "/settings/jobs.cool_down", &headers, br#"{"value": "5m"}"#);
    [http.request("GET", "/tasks", &headers, &[]).0, change.0]
}

#[tokio::test]
async fn tokens_have_roles_and_stop_working_when_removed() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let (_station, mut http) = artex.serve();
    let [viewer, operator] = ["wall", "erp --role operator"]
        .map(|words| format!("Bearer {}", artex.json(&format!("access add-token {words}"))["token"].as_str().unwrap()));
    assert_eq!(may(&http, ("Accept", "*/*")), [401, 401]);
    assert_eq!(may(&http, ("Authorization", "Bearer ")), [401, 401]);
    assert_eq!(may(&http, ("Authorization", &viewer)), [200, 403]);
    assert_eq!(may(&http, ("Authorization", &operator)), [200, 200]);
    assert!(!std::fs::read_to_string(artex.data("access.json")).unwrap().contains(&operator[13..]));

    http.bearer = viewer.clone();
    assert_eq!(http.json("POST", "/plan", &http.get("/sample")).0, 200);
    let (started, events) = (std::time::Instant::now(), http.events());
    artex.json("access remove WALL");
    assert_eq!(may(&http, ("Authorization", &viewer)), [401, 401]);
    assert!(events.count() > 0 && started.elapsed() < crate::support::PATIENCE);
}

#[tokio::test]
async fn people_sign_in_with_a_password_or_once_by_the_link() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let (_station, http) = artex.serve();
    assert_eq!(sign_in(&http, "owner", ""), None);
    assert!(!add_person(&artex, "Pilot", "short"));
    assert!(add_person(&artex, "Pilot --role operator", PASSWORD));
    assert_eq!(sign_in(&http, "pilot", "wrong password"), None);
    let session = sign_in(&http, " PILOT ", PASSWORD).unwrap();
    assert_eq!(may(&http, ("Cookie", &session)), [200, 200]);

    assert!(add_person(&artex, "pilot --role viewer", PASSWORD));
    assert_eq!(may(&http, ("Cookie", &session)), [401, 401]);
    let session = sign_in(&http, "pilot", PASSWORD).unwrap();
    assert_eq!(may(&http, ("Cookie", &session)), [200, 403]);
    assert_eq!(http.request("DELETE", "/session", &[("Cookie", &session), ("X-Artex", "1")], &[]).0, 200);
    assert_eq!(may(&http, ("Cookie", &session)), [401, 401]);

    let follow_link = || cookie(&http.agent.get(&http.link).call().unwrap());
    assert_eq!(may(&http, ("Cookie", &follow_link().unwrap())), [200, 200]);
    assert_eq!(follow_link(), None);
}

#[tokio::test]
async fn a_foreign_web_page_can_do_nothing_with_a_signed_in_browser() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let (_station, http) = artex.serve();
    let session = cookie(&http.agent.get(&http.link).call().unwrap()).unwrap();
    for (site, status) in [("same-origin", 200), ("same-site", 403), ("cross-site", 403)] {
        assert_eq!(http.request("GET", "/info", &[("Cookie", &session), ("Sec-Fetch-Site", site)], &[]).0, status);
    }
    assert_eq!(http.request("POST", "/jobs/1/cancel", &[("Cookie", &session)], &[]).0, 403);
    let asks_leave = http.agent.options(format!("{}/api/v1/jobs", http.url)).header("Origin", "http://127.0.0.1:1");
    assert!(!asks_leave.call().unwrap().headers().contains_key("access-control-allow-origin"));
}

#[tokio::test]
async fn with_a_certificate_it_speaks_only_tls() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    std::fs::write(artex.path("chain.pem"), made.cert.pem()).unwrap();
    std::fs::write(artex.path("key.pem"), made.signing_key.serialize_pem()).unwrap();
    let (_station, mut http) = artex.serve_with("--tls-certificate chain.pem --tls-key key.pem");
    assert!(http.agent.get(http.url.replace("https", "http")).call().is_err());

    let trusted = RootCerts::new_with_certs(&[Certificate::from_der(made.cert.der()).to_owned()]);
    let config = ureq::Agent::config_builder().tls_config(TlsConfig::builder().root_certs(trusted).build());
    http.agent = config.proxy(None).build().into();
    assert_eq!(http.get("/jobs"), json!([]));
}
