//! Turning failures into responses with a stable code.

use std::fmt;

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::types::{ApiError, ErrorCode};

impl ApiError {
    /// An error with a code for programs and a message for people.
    pub fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for ApiError {}

impl From<artex_board::Error> for ApiError {
    fn from(error: artex_board::Error) -> Self {
        let is_refusal = matches!(error, artex_board::Error::Refused(_));
        Self::new(if is_refusal { ErrorCode::Refused } else { ErrorCode::DatabaseUnavailable }, error)
    }
}

impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> Self {
        Self::new(ErrorCode::Internal, format!("{error:#}"))
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = match self.code {
            ErrorCode::BadRequest => StatusCode::BAD_REQUEST,
            ErrorCode::BadFile | ErrorCode::Unplannable => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::Forbidden => StatusCode::FORBIDDEN,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Refused => StatusCode::CONFLICT,
            ErrorCode::DatabaseUnavailable => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::Internal => {
                tracing::error!("{self}");
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        (status, Json(self)).into_response()
    }
}

/// Gives the router's own rejections, which are plain text, the form of every other error.
pub(super) async fn give_code(response: Response) -> Response {
    let status = response.status();
    let is_json = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    if !status.is_client_error() || is_json {
        return response;
    }
    let message = if status == StatusCode::PAYLOAD_TOO_LARGE {
        format!("this is larger than the limit of {} MiB", artex_formats::MAX_FILE_BYTES >> 20)
    } else {
        let text = axum::body::to_bytes(response.into_body(), 1 << 16).await.unwrap_or_default();
        if text.is_empty() { status.to_string() } else { String::from_utf8_lossy(&text).into_owned() }
    };
    (status, Json(ApiError::new(ErrorCode::BadRequest, message))).into_response()
}
