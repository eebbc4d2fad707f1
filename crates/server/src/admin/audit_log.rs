//! Reading the audit log.

use rapt_protocol::admin::{AuditFilter, AuditPage};

use super::Administration;
use crate::shared::prelude::*;

pub async fn read_audit_log(
    area: Administration,
    _: Admin,
    Query(filter): Query<AuditFilter>,
) -> Result<Json<AuditPage>> {
    input::time("from", filter.from)?;
    input::time("until", filter.until)?;
    area.audit.flush(&area.store).await?;
    Ok(Json(area.store.audit_log(&filter).await?))
}
