//! The one shape of an error, over REST and on sockets.

use serde::{Deserialize, Serialize};

/// The body of every 4xx and 5xx response.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ApiError {
    pub code: ErrorCode,
    /// A sentence that names the cause, fit to show to the user.
    pub message: String,
    /// The field at fault, such as `threshold` or `weights.sad`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub field: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// 400
    Invalid,
    /// 401
    Unauthenticated,
    /// 403
    Forbidden,
    /// 404, also for what belongs to someone else.
    NotFound,
    /// 405
    MethodNotAllowed,
    /// 409
    Conflict,
    /// 413
    TooLarge,
    /// 429
    RateLimited,
    /// 500
    Internal,
    /// 503: the database cannot be reached.
    Unavailable,
}

impl ErrorCode {
    pub fn because(self, message: impl Into<String>) -> ApiError {
        ApiError { code: self, message: message.into(), field: None }
    }
}

impl ApiError {
    pub fn in_field(self, field: impl Into<String>) -> Self {
        Self { field: Some(field.into()), ..self }
    }
}
