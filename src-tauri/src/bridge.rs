//! The station's router and event stream, over IPC. `ui/src/api/ipc.ts` is the other end.

use std::pin::pin;

use anyhow::Context;
use artex_station::{Event, Station};
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{self, header::CONTENT_TYPE};
use futures_util::StreamExt;
use serde::Deserialize;
use tauri::State;
use tauri::async_runtime::{JoinHandle, Mutex, spawn};
use tauri::ipc::{Channel, InvokeBody, InvokeError, Request, Response};
use tower::ServiceExt;

/// The task that feeds the page's event channel.
#[derive(Default)]
pub struct Listener(Mutex<Option<JoinHandle<()>>>);

/// An error as the page is given it.
pub fn for_page(error: anyhow::Error) -> InvokeError {
    format!("{error:#}").into()
}

/// The bytes that the page sent.
pub fn bytes_of(request: &Request<'_>) -> anyhow::Result<Vec<u8>> {
    Ok(match request.body() {
        InvokeBody::Raw(bytes) => bytes.clone(),
        // Tauri sends them as an array of numbers once its custom protocol has failed.
        InvokeBody::Json(array) => Vec::deserialize(array)?,
    })
}

/// Feeds one request to the router. The reply is the status in two big-endian bytes, then the body.
#[tauri::command]
pub async fn request(router: State<'_, Router>, request: Request<'_>) -> Result<Response, InvokeError> {
    forward(router.inner().clone(), &request).await.map(Response::new).map_err(for_page)
}

async fn forward(router: Router, request: &Request<'_>) -> anyhow::Result<Vec<u8>> {
    let header = |name: &str| request.headers().get(name).with_context(|| format!("the header {name} is missing"));
    let request = http::Request::builder()
        .method(header("artex-method")?.as_bytes())
        .uri(header("artex-path")?.as_bytes())
        .header(CONTENT_TYPE, header("artex-type")?)
        .body(Body::from(bytes_of(request)?))?;
    let (head, body) = router.oneshot(request).await?.into_parts();
    Ok([&head.status.as_u16().to_be_bytes()[..], &to_bytes(body, usize::MAX).await?].concat())
}

/// Pushes the station's events to the page. A reloaded page takes over from the one before it.
#[tauri::command]
pub async fn listen(
    station: State<'_, Station>,
    listener: State<'_, Listener>,
    channel: Channel<Event>,
) -> Result<(), InvokeError> {
    let events = station.events();
    let task = spawn(async move {
        let mut events = pin!(events);
        while let Some(event) = events.next().await
            && channel.send(event).is_ok()
        {}
    });
    if let Some(earlier) = listener.0.lock().await.replace(task) {
        earlier.abort();
    }
    Ok(())
}
