//! Reading the audit log.

use axum::Json;
use axum::extract::State;
use chrono::Datelike;
use rapt_protocol::admin::{AuditFilter, AuditPage};

use crate::app::Shared;
use crate::auth::Admin;
use crate::error::{Failure, Result};
use crate::input::Filter;

pub(super) async fn read_audit_log(
    State(app): Shared,
    _: Admin,
    Filter(filter): Filter<AuditFilter>,
) -> Result<Json<AuditPage>> {
    for (field, time) in [("from", filter.from), ("until", filter.until)] {
        if time.is_some_and(|time| time.year() < 0) {
            return Err(Failure::invalid(field, format!("{field} must be an RFC 3339 time")));
        }
    }
    app.audit.flush(&app.store).await?;
    Ok(Json(app.store.audit_log(&filter).await?))
}
