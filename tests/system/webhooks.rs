//! Events posted to a loopback receiver.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Artex, Scratch};

/// Takes one request and checks its signature, with another library than the one that made it.
fn receive(listener: &TcpListener, secret: &str) -> (TcpStream, String, Value) {
    let mut request = BufReader::new(listener.accept().unwrap().0);
    let head: Vec<String> = request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(&format!("{name}: "))).unwrap();
    let mut body = vec![0; header("content-length").parse().unwrap()];
    request.read_exact(&mut body).unwrap();
    let key = BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap()).unwrap();
    let signed = [format!("{}.{}.", header("webhook-id"), header("webhook-timestamp")).as_bytes(), &body].concat();
    let signature = BASE64_STANDARD.decode(header("webhook-signature").strip_prefix("v1,").unwrap()).unwrap();
    ring::hmac::verify(&ring::hmac::Key::new(ring::hmac::HMAC_SHA256, &key), &signed, &signature).unwrap();
    (request.into_inner(), header("webhook-id").to_owned(), serde_json::from_slice(&body).unwrap())
}

fn answer(mut connection: TcpStream, status: u16) {
    write!(connection, "HTTP/1.1 {status} -\r\ncontent-length: 0\r\nconnection: close\r\n\r\n").unwrap();
}

#[tokio::test]
async fn every_event_arrives_signed_and_in_order_despite_a_refusal_and_a_killed_station() {
    let database = Scratch::new().await;
    let artex = Artex::new(Some(database.url()));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    assert!(artex.refusal("webhooks add example.test/hook").contains("https://"));
    let added = artex.json(&format!("webhooks add {origin}/private-path"));
    let secret = added["secret"].as_str().unwrap();
    artex.json("submit field.kml --home 47,8 --flat --aircraft 2");
    artex.json("cancel --job 1");

    let (station, http) = artex.serve();
    let (connection, first_id, first) = receive(&listener, secret);
    answer(connection, 500);
    let (unanswered, id, again) = receive(&listener, secret);
    assert_eq!((&id, &again), (&first_id, &first));
    let listed = json!({ "id": 1, "origin": origin, "delivered": 0, "failures": 1, "last_error": "it answered 500 Internal Server Error" });
    assert_eq!(http.get("/webhooks"), json!([listed]));
    let log = http.get("/log");
    drop((station, unanswered));

    database.execute("update artex.webhook set due_at = due_at - interval '30 seconds'").await;
    let (_station, http) = artex.serve();
    assert!(log.as_array().unwrap().len() >= 6);
    for event in log.as_array().unwrap() {
        let (connection, _, body) = receive(&listener, secret);
        assert_eq!(&body, event);
        answer(connection, 204);
    }
    database.until("select failures = 0 and delivered = artex.number_events() from artex.webhook").await;
    assert_eq!(http.send("DELETE", "/webhooks/1", &[]).0, 200);
    assert_eq!(artex.json("webhooks list"), json!([]));
}
