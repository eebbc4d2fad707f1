//! Reads and checks what a request brings, and names the field at fault.

use axum::body::Bytes;
use axum::extract::{FromRef, FromRequest, FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use chrono::{DateTime, Datelike, Utc};
use rapt_formats::roster::EMAIL_BYTES;
use rapt_protocol::ErrorCode;
use serde::de::DeserializeOwned;

use super::error::{Failure, Result};
use super::site::Site;

fn bad_field(error: serde_path_to_error::Error<impl std::fmt::Display>) -> Failure {
    let cause = error.inner().to_string();
    let missing = cause.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`'));
    let path = error.path().iter().map(ToString::to_string).chain(missing.map(str::to_owned));
    let field = path.collect::<Vec<_>>().join(".");
    let cause = cause.replace("expected u32", "expected a whole number").replace("expected f64", "expected a number");
    Failure::invalid(&field, format!("{field}: {cause}"))
}

/// A JSON body.
pub(crate) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T>
where
    Site: FromRef<S>,
{
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let bytes = Bytes::from_request(request, state).await.map_err(|rejection| match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                let limit = Site::from_ref(state).config.limits.max_body_bytes;
                Failure::new(ErrorCode::TooLarge, format!("The body is over the limit of {limit} bytes."))
            }
            _ => Failure::new(ErrorCode::Invalid, "The body did not arrive whole."),
        })?;
        // Read as an object first, because serde would also take an array for a struct.
        let object = serde_json::from_slice(&bytes).map(serde_json::Value::Object);
        let object = object
            .map_err(|error| Failure::new(ErrorCode::Invalid, format!("The body is not a JSON object: {error}.")))?;
        serde_path_to_error::deserialize(object).map(Self).map_err(bad_field)
    }
}

/// The one parameter in a route's path.
pub(crate) struct Param<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Param<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(value)| Self(value)).map_err(|_| Failure::not_found("address"))
    }
}

/// A route's query string.
pub(crate) struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs)).map(Self).map_err(bad_field)
    }
}

/// A name or title: one line of text, trimmed, and otherwise as it was typed.
pub(crate) fn name(site: &Site, field: &str, text: &str) -> Result<String> {
    let (text, limit) = (text.trim(), site.config.limits.max_name_chars);
    let fault = match text.chars().count() {
        0 => "must not be empty".to_owned(),
        length if length > limit => format!("is over the limit of {limit} characters"),
        _ if text.contains(char::is_control) => "must not hold control characters".to_owned(),
        _ => return Ok(text.to_owned()),
    };
    Err(Failure::invalid(field, format!("The {} {fault}.", field.replace('_', " "))))
}

/// In lower case, which is how accounts are found.
pub(crate) fn email(text: &str) -> Result<String> {
    let email = text.trim().to_lowercase();
    let has_both_parts = email.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty());
    let is_plain = !email.contains(|letter: char| letter.is_control() || letter.is_whitespace());
    let is_sound = has_both_parts && is_plain && email.len() <= EMAIL_BYTES;
    is_sound.then_some(email).ok_or_else(|| Failure::invalid("email", "That is not an email address."))
}

/// chrono reads years before 0, which RFC 3339 does not have and Postgres may refuse.
pub(crate) fn time(field: &str, time: Option<DateTime<Utc>>) -> Result<()> {
    let is_sound = time.is_none_or(|time| time.year() >= 0);
    is_sound.then_some(()).ok_or_else(|| Failure::invalid(field, format!("{field} must be an RFC 3339 time")))
}
