//! A request's query string, with faults in the one error shape.

use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use rapt_protocol::ErrorCode;
use serde::de::DeserializeOwned;

use crate::error::{Failure, Result};

pub(super) struct Options<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Options<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = Query::try_from_uri(&parts.uri);
        query.map(|Query(value)| Self(value)).map_err(|fault| Failure::new(ErrorCode::Invalid, fault.body_text()))
    }
}
