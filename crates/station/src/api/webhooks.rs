//! Routes for webhooks.

use artex_board::Webhook;
use axum::extract::{Path, State};
use axum::routing::{delete, get};
use axum::{Json, Router};
use serde::Deserialize;

use super::Answer;
use crate::{AddedWebhook, Station, add_webhook};

pub(super) fn routes() -> Router<Station> {
    Router::new().route("/webhooks", get(webhooks).post(add)).route("/webhooks/{id}", delete(remove))
}

/// A webhook to add.
#[derive(Deserialize)]
struct NewWebhook {
    /// Where each event is posted.
    url: String,
}

/// Lists the webhooks, and how far each has got.
async fn webhooks(State(station): State<Station>) -> Answer<Vec<Webhook>> {
    Ok(Json(station.board().await?.webhooks().await?))
}

/// Has every later event posted to an address.
async fn add(State(station): State<Station>, Json(new): Json<NewWebhook>) -> Answer<AddedWebhook> {
    Ok(Json(add_webhook(&station.board().await?, &new.url).await?))
}

/// Removes a webhook.
async fn remove(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.remove_webhook(id).await?))
}
