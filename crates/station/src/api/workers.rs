//! Routes for workers and their aircraft.

use artex_board::{Capabilities, Worker};
use axum::Json;
use axum::extract::{Path, State};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Answer;
use super::types::{OrderRequest, OrderSent};
use crate::{Station, send_order};

routes! {
    /// Lists the workers, by id.
    GET "/workers" => workers,
    /// Confirms that a worker's aircraft has been seen on the ground, and frees its task and airspace.
    POST "/workers/release" => release,
    /// Sets capabilities of a worker, over whatever it says itself. A null takes one back.
    PUT "/workers/{id}/capabilities" => set_capabilities,
    /// Clears one take-off, or orders aircraft to hold, resume, return or land. Those linked to this computer need no database.
    POST "/orders" => order,
}

/// Names a worker.
#[derive(Deserialize, JsonSchema)]
struct OfWorker {
    /// Its id.
    worker_id: String,
}

async fn workers(State(station): State<Station>) -> Answer<Vec<Worker>> {
    Ok(Json(station.board().await?.workers().await?))
}

async fn release(State(station): State<Station>, Json(of): Json<OfWorker>) -> Answer<()> {
    Ok(Json(station.board().await?.release_worker(&of.worker_id).await?))
}

async fn set_capabilities(
    State(station): State<Station>,
    Path(id): Path<String>,
    Json(new): Json<Capabilities>,
) -> Answer<()> {
    Ok(Json(station.board().await?.update_worker(&id, &new).await?))
}

async fn order(State(station): State<Station>, Json(request): Json<OrderRequest>) -> Answer<OrderSent> {
    send_order(&station.0.config, station.board(), request.worker_id.as_deref(), request.order).await.map(Json)
}
