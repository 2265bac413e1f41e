//! Posting the event log to webhooks: in order, at least once, and signed as Standard Webhooks says.

use std::time::{Duration, Instant, SystemTime};

use artex_board::{Board, LogEntry, WebhookTurn};
use axum::http::Uri;
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, Mac};
use schemars::JsonSchema;
use serde::Serialize;
use sha2::Sha256;
use tokio::task::{JoinSet, spawn_blocking};
use ts_rs::TS;

use crate::{ApiError, ErrorCode};

const SECRET_PREFIX: &str = "whsec_";
const LOOK_EVERY: Duration = Duration::from_millis(500);
const ANSWER_WITHIN: Duration = Duration::from_secs(10);
const EVENTS_IN_A_TURN: u32 = 500;

/// A webhook, just added.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct AddedWebhook {
    /// Names it.
    pub id: i64,
    /// What its receiver checks signatures with. It is not shown again.
    pub secret: String,
}

/// Has the events from now on posted to `url`.
pub async fn add_webhook(board: &Board, url: &str) -> Result<AddedWebhook, ApiError> {
    let url = url.trim();
    if !url.parse().is_ok_and(|url: Uri| matches!(url.scheme_str(), Some("http" | "https"))) {
        return Err(ApiError::new(ErrorCode::BadRequest, "a webhook's address starts with https:// or http://"));
    }
    let key = [(); 2].map(|()| uuid::Uuid::new_v4().into_bytes()).concat();
    let secret = format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(key));
    Ok(AddedWebhook { id: board.add_webhook(url, &secret).await?, secret })
}

/// Runs until the board is lost. Each webhook has a task of its own, so a slow one holds up no other.
pub(crate) async fn deliver(board: &Board) -> Result<(), artex_board::Error> {
    let agent = ureq::Agent::config_builder().timeout_global(Some(ANSWER_WITHIN)).max_redirects(0);
    let (agent, mut turns) = (ureq::Agent::from(agent.http_status_as_error(false).build()), JoinSet::new());
    loop {
        for turn in board.webhook_turns().await? {
            turns.spawn(take_turn(board.clone(), agent.clone(), turn));
        }
        tokio::select! {
            Some(ended) = turns.join_next() => ended.unwrap_or(Ok(()))?,
            () = tokio::time::sleep(LOOK_EVERY) => {}
        }
    }
}

async fn take_turn(board: Board, agent: ureq::Agent, turn: WebhookTurn) -> Result<(), artex_board::Error> {
    let (id, stop_at) = (turn.id, Instant::now() + Board::WEBHOOK_TURN / 6);
    let events = board.events_after(turn.delivered, EVENTS_IN_A_TURN).await?;
    let posted = spawn_blocking(move || {
        let mut delivered = turn.delivered;
        for event in events.iter().take_while(|_| Instant::now() < stop_at) {
            match post(&agent, &turn, event) {
                Ok(()) => delivered = event.id,
                // An error may quote the address, which may hold a key.
                Err(error) => return (delivered, Some(error.to_string().replace(&turn.url, "its address"))),
            }
        }
        (delivered, None)
    });
    let Ok((delivered, failure)) = posted.await else { return Ok(()) };
    board.end_webhook_turn(id, delivered, failure.as_deref()).await
}

fn post(agent: &ureq::Agent, turn: &WebhookTurn, event: &LogEntry) -> anyhow::Result<()> {
    let (id, body) = (format!("{}-{}", turn.board, event.id), serde_json::to_string(event)?);
    let timestamp = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    let request = agent
        .post(&turn.url)
        .content_type("application/json")
        .header("webhook-id", &id)
        .header("webhook-timestamp", timestamp)
        .header("webhook-signature", signature(&turn.secret, &id, timestamp, &body)?);
    let status = request.send(&body)?.status();
    anyhow::ensure!(status.is_success(), "it answered {status}");
    Ok(())
}

fn signature(secret: &str, id: &str, timestamp: u64, body: &str) -> anyhow::Result<String> {
    let key = BASE64_STANDARD.decode(secret.trim_start_matches(SECRET_PREFIX))?;
    let signer = Hmac::<Sha256>::new_from_slice(&key)?.chain_update(format!("{id}.{timestamp}.{body}"));
    Ok(format!("v1,{}", BASE64_STANDARD.encode(signer.finalize().into_bytes())))
}
