//! Routes for webhooks.

use artex_board::Webhook;
use axum::Json;
use axum::extract::{Path, State};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Answer;
use crate::{AddedWebhook, Station, add_webhook};

routes! {
    /// Lists the webhooks, and how far each has got.
    GET "/webhooks" => webhooks,
    /// Has every later event posted to an address.
    POST "/webhooks" => add,
    /// Removes a webhook.
    DELETE "/webhooks/{id}" => remove,
}

/// A webhook to add.
#[derive(Deserialize, JsonSchema)]
struct NewWebhook {
    /// Where each event is posted.
    url: String,
}

async fn webhooks(State(station): State<Station>) -> Answer<Vec<Webhook>> {
    Ok(Json(station.board().await?.webhooks().await?))
}

async fn add(State(station): State<Station>, Json(new): Json<NewWebhook>) -> Answer<AddedWebhook> {
    Ok(Json(add_webhook(&station.board().await?, &new.url).await?))
}

async fn remove(State(station): State<Station>, Path(id): Path<i64>) -> Answer<()> {
    Ok(Json(station.board().await?.remove_webhook(id).await?))
}
