//! Turns any failure into the one error shape. Internal detail goes to the log only.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use rapt_protocol::{ApiError, ErrorCode};

#[derive(Debug)]
pub(crate) struct Failure(ApiError);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self(code.because(message))
    }

    pub fn invalid(field: &str, message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Invalid, message).in_field(field)
    }

    /// Also for what is someone else's, so that nobody learns what exists.
    pub fn not_found(what: &str) -> Self {
        Self::new(ErrorCode::NotFound, format!("There is no such {what}."))
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(ErrorCode::Internal, "Something went wrong on the server.")
    }

    pub fn is_unavailable(&self) -> bool {
        self.0.code == ErrorCode::Unavailable
    }

    pub fn in_field(self, field: &str) -> Self {
        Self(self.0.in_field(field))
    }
}

impl From<rapt_store::Error> for Failure {
    fn from(error: rapt_store::Error) -> Self {
        if !error.is_transient() {
            return Self::internal(error);
        }
        tracing::warn!(%error, "a request could not reach the database");
        Self::new(ErrorCode::Unavailable, "The database cannot be reached. Try again in a moment.")
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            ErrorCode::Invalid => StatusCode::BAD_REQUEST,
            ErrorCode::Unauthenticated => StatusCode::UNAUTHORIZED,
            ErrorCode::Forbidden => StatusCode::FORBIDDEN,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            ErrorCode::Conflict => StatusCode::CONFLICT,
            ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        };
        (status, Json(self.0)).into_response()
    }
}
