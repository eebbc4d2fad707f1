//! What a supervisor, a monitor or a programmer asks of the server itself.

use std::time::Duration;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use rapt_protocol::ErrorCode;

use crate::app::Shared;
use crate::error::{Failure, Result};
use crate::input::Filter;

#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct Readiness {
    /// For a load balancer: lessons go on while the database is away.
    #[serde(default)]
    ignore_database: bool,
}

pub(super) async fn alive() -> &'static str {
    "ok"
}

pub(super) async fn ready(State(app): Shared, Filter(asked): Filter<Readiness>) -> Result<&'static str> {
    if app.draining.is_cancelled() {
        return Err(Failure::new(ErrorCode::Unavailable, "The server is about to stop."));
    }
    if !asked.ignore_database {
        rapt_store::within(Duration::from_secs(2), app.store.ping()).await?;
    }
    Ok("ok")
}

pub(super) async fn openapi() -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], include_str!("../../../../docs/openapi.json"))
}

pub(super) async fn metrics(State(app): Shared) -> Result<impl IntoResponse> {
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &app.registry).map_err(Failure::internal)?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
