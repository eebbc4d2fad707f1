//! Rosters and the school's administration.

pub(crate) mod audit;
mod audit_log;
mod options;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::jobs;

const AUDIT_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(tokens::list_tokens, tokens::add_token))
        .routes(routes!(tokens::revoke_token))
        .routes(routes!(audit_log::read_audit_log))
}

pub(crate) fn start_jobs(app: &Arc<App>) {
    jobs::repeat(app, "the audit log", AUDIT_INTERVAL, |app| async move { app.audit.flush(&app.store).await });
}
