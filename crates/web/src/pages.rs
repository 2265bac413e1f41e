//! The window's own pages, for a browser. They hold no data, so they need no sign-in.

use artex_station::{ApiError, ErrorCode};
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};

#[derive(rust_embed::Embed)]
#[folder = "../../ui/dist"]
#[allow_missing = true]
struct Ui;

pub(crate) async fn page(uri: Uri) -> Result<Response, ApiError> {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let file = Ui::get(name).ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("there is no page {name}")))?;
    let headers = [(header::CONTENT_TYPE, file.metadata.mimetype()), (header::CACHE_CONTROL, "no-cache")];
    Ok((headers, file.data.clone()).into_response())
}
