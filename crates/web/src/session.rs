//! Signing in and out, and telling who a request is from.

use std::sync::Arc;
use std::time::Duration;

use artex_station::{ApiError, ErrorCode};
use axum::extract::{Query, State};
use axum::http::{HeaderMap, HeaderName, header};
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use axum::{Json, Router};
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::access::SESSION_LASTS;
use crate::{Access, Caller};

/// Passwords are tried one at a time, and a wrong one keeps the turn for this long.
const WRONG_PASSWORD_COSTS: Duration = Duration::from_secs(1);

/// One server's way in.
#[derive(Clone)]
pub(crate) struct Door {
    access: Access,
    /// It has the port in it, since a browser shares cookies among a host's ports.
    cookie_name: String,
    is_encrypted: bool,
    next_try: Arc<Mutex<Instant>>,
}

#[derive(Deserialize)]
struct Credentials {
    name: String,
    password: String,
}

#[derive(Deserialize)]
struct Invitation {
    key: String,
}

impl Door {
    pub fn new(access: Access, port: u16, is_encrypted: bool) -> Self {
        let next_try = Arc::new(Mutex::new(Instant::now()));
        Self { access, cookie_name: format!("artex-{port}"), is_encrypted, next_try }
    }

    pub fn routes(&self) -> Router {
        Router::new()
            .route("/api/v1/session", get(who).post(sign_in).delete(sign_out))
            .route("/enter", get(enter))
            .with_state(self.clone())
    }

    pub fn token(headers: &HeaderMap) -> Option<&str> {
        let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
    }

    /// The token or the session's key that a request carries.
    pub fn key(&self, headers: &HeaderMap) -> Result<String, ApiError> {
        let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
        let session = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == self.cookie_name);
        let key = Self::token(headers).or(session.as_ref().map(Cookie::value));
        key.map(str::to_owned).ok_or_else(|| {
            refusal("sign in, or send `Authorization: Bearer TOKEN` with a token from `artex-cli access add-token`")
        })
    }

    pub async fn identify(&self, key: &str) -> Result<Caller, ApiError> {
        let key = key.to_owned();
        let caller = self.with_access(move |access| access.identify(&key)).await?;
        caller.ok_or_else(|| refusal("this token or session is unknown, expired or revoked"))
    }

    async fn with_access<T: Send + 'static>(
        &self,
        call: impl FnOnce(Access) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let access = self.access.clone();
        tokio::task::spawn_blocking(move || call(access)).await?
    }

    fn set_cookie(&self, key: &str, lasts: Duration) -> [(HeaderName, String); 1] {
        let cookie = Cookie::build((self.cookie_name.as_str(), key))
            .path("/api")
            .http_only(true)
            .same_site(SameSite::Strict)
            .secure(self.is_encrypted)
            .max_age(lasts.try_into().unwrap_or_default());
        [(header::SET_COOKIE, cookie.to_string())]
    }
}

fn refusal(message: &str) -> ApiError {
    ApiError::new(ErrorCode::Unauthorized, message)
}

async fn who(State(door): State<Door>, headers: HeaderMap) -> Result<Json<Caller>, ApiError> {
    Ok(Json(door.identify(&door.key(&headers)?).await?))
}

async fn sign_in(State(door): State<Door>, Json(given): Json<Credentials>) -> Result<impl IntoResponse, ApiError> {
    let mut next_try = door.next_try.lock().await;
    tokio::time::sleep_until(*next_try).await;
    // Set beforehand, so that hanging up does not skip it.
    *next_try = Instant::now() + WRONG_PASSWORD_COSTS;
    let Some(key) = door.with_access(move |access| access.sign_in(&given.name, &given.password)).await? else {
        // An unknown name is refused no sooner than a wrong password.
        tokio::time::sleep_until(*next_try).await;
        return Err(refusal("the name or the password is wrong"));
    };
    *next_try = Instant::now();
    Ok((door.set_cookie(&key, SESSION_LASTS), Json(door.identify(&key).await?)))
}

async fn sign_out(State(door): State<Door>, headers: HeaderMap) -> Result<impl IntoResponse, ApiError> {
    let key = door.key(&headers)?;
    door.with_access(move |access| access.sign_out(&key)).await?;
    Ok((door.set_cookie("", Duration::ZERO), Json(())))
}

/// A used link still leads to the page, which is signed in already or else asks.
async fn enter(State(door): State<Door>, Query(link): Query<Invitation>) -> Result<impl IntoResponse, ApiError> {
    let key = door.with_access(move |access| access.accept(&link.key)).await?;
    Ok((key.map(|key| door.set_cookie(&key, SESSION_LASTS)), Redirect::to("/")))
}
