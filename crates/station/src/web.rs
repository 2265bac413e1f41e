//! The API and the UI over HTTP, for a browser on this computer.

use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, ensure};
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use tokio::net::TcpListener;

use crate::Station;
use crate::api::types::{ApiError, ErrorCode};

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(rust_embed::Embed)]
#[folder = "../../ui/dist"]
#[allow_missing = true]
struct Ui;

/// A listening socket for a station.
#[derive(Debug)]
pub struct WebServer(TcpListener);

impl WebServer {
    /// Listens on a loopback address. Any other is refused, since there is no sign-in.
    pub async fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        ensure!(
            address.ip().is_loopback(),
            "the API has no sign-in, so it listens only on this computer; use an address such as 127.0.0.1:8080"
        );
        Ok(Self(TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?))
    }

    /// Where a browser finds it.
    pub fn url(&self) -> std::io::Result<String> {
        Ok(format!("http://{}", self.0.local_addr()?))
    }

    /// Serves until dropped.
    pub async fn serve(self, station: &Station) -> std::io::Result<()> {
        axum::serve(self.0, station.api().fallback(page).layer(middleware::from_fn(guard))).await
    }
}

async fn page(uri: Uri) -> Result<Response, ApiError> {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let file = Ui::get(name).ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("there is no page {name}")))?;
    let headers = [(header::CONTENT_TYPE, file.metadata.mimetype()), (header::CACHE_CONTROL, "no-cache")];
    Ok((headers, file.data.clone()).into_response())
}

/// Keeps foreign web pages out. One that points its own name at this address fails the first test;
/// one that calls across origins cannot add a header without a permission that is never given.
async fn guard(request: Request, next: Next) -> Result<Response, ApiError> {
    let headers = request.headers();
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_local = |name: &str| {
        name == "localhost" || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    };
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    if !host.is_some_and(|host| is_local(host.host())) || is_foreign && request.uri().path().starts_with("/api/") {
        return Err(ApiError::new(ErrorCode::Forbidden, "only ARTEX's own page and local programs may call this"));
    } else if request.method() != Method::GET && !headers.contains_key("x-artex") {
        return Err(ApiError::new(ErrorCode::Forbidden, "send the header X-Artex: 1 with anything but GET"));
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}
