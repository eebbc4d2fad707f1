//! What a supervisor, a monitor or a programmer asks of the server itself.

use std::sync::Arc;
use std::time::Duration;

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::registry::Registry;
use tokio_util::sync::CancellationToken;

use crate::shared::prelude::*;

#[derive(Clone)]
pub(crate) struct Operations {
    pub store: Store,
    /// Cancelled once the server is about to stop.
    pub draining: CancellationToken,
}

routes! {
    Operations;
    /// The process is alive.
    get "/healthz" alive => OK str;
    /// The models are loaded, the database answers, and the server is not about to stop.
    get "/readyz" ready, params(Readiness) => OK str;
    /// This document.
    get "/api/openapi.json" openapi => OK Object;
}

#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
struct Readiness {
    /// For a load balancer: lessons go on while the database is away.
    #[serde(default)]
    ignore_database: bool,
}

async fn alive() -> &'static str {
    "ok"
}

async fn ready(State(area): State<Operations>, Query(asked): Query<Readiness>) -> Result<&'static str> {
    if area.draining.is_cancelled() {
        return Err(Failure::new(ErrorCode::Unavailable, "The server is about to stop."));
    }
    if !asked.ignore_database {
        rapt_store::within(Duration::from_secs(2), area.store.ping()).await?;
    }
    Ok("ok")
}

async fn openapi() -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], include_str!("../../../../docs/openapi.json"))
}

pub(crate) async fn metrics(State(registry): State<Arc<Registry>>) -> Result<impl IntoResponse> {
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).map_err(Failure::internal)?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
