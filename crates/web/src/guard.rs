//! What every request passes: the test for foreign pages, and for the API, the caller's role.

use std::time::Duration;

use artex_station::{ApiError, ErrorCode};
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;

use crate::Role;
use crate::session::Door;

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// These work something out from the request, and keep nothing.
const CALCULATIONS: [&str; 3] = ["/api/v1/plan", "/api/v1/import", "/api/v1/export/"];
const RECHECK_STREAMS_EVERY: Duration = Duration::from_secs(2);

/// Keeps foreign web pages out, those on other ports of this computer too, which get its cookie.
/// A browser names where a request comes from, and adds no header to one from elsewhere without a
/// permission that is never given.
pub(crate) async fn own_pages_only(request: Request, next: Next) -> Result<Response, ApiError> {
    let headers = request.headers();
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    if is_foreign && request.uri().path().starts_with("/api/") {
        return Err(ApiError::new(ErrorCode::Forbidden, "only ARTEX's own page and other programs may call this"));
    } else if request.method() != Method::GET && !headers.contains_key("x-artex") && Door::token(headers).is_none() {
        return Err(ApiError::new(ErrorCode::Forbidden, "send a token, or the header X-Artex: 1 with a cookie"));
    }
    let mut response = next.run(request).await;
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::REFERRER_POLICY, HeaderValue::from_static("no-referrer")),
    ]);
    Ok(response)
}

/// Lets a request through if its caller's role allows it.
pub(crate) async fn admit(State(door): State<Door>, request: Request, next: Next) -> Result<Response, ApiError> {
    let key = door.key(request.headers())?;
    let caller = door.identify(&key).await?;
    let (method, path) = (request.method(), request.uri().path());
    let is_calculation = |route: &&str| if route.ends_with('/') { path.starts_with(route) } else { path == *route };
    if method != Method::GET && !(method == Method::POST && CALCULATIONS.iter().any(is_calculation)) {
        if caller.role != Role::Operator {
            return Err(ApiError::new(ErrorCode::Forbidden, format!("{} may look, but not change", caller.name)));
        }
        tracing::info!(caller = caller.name, "{method} {path}");
    }

    let response = next.run(request).await;
    if response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != "text/event-stream") {
        return Ok(response);
    }
    // A stream would otherwise outlive its account.
    let revoked = async move {
        while door.identify(&key).await.is_ok() {
            tokio::time::sleep(RECHECK_STREAMS_EVERY).await;
        }
    };
    Ok(response.map(|body| Body::from_stream(body.into_data_stream().take_until(revoked))))
}
