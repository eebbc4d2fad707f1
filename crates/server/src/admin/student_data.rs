//! A student's right to see and to erase their data, used by them or by an admin on their behalf.

use axum::http::{HeaderName, header};
use rapt_protocol::admin::{FoundStudent, StudentExport};
use rapt_protocol::{ClassId, StudentId};
use serde::Deserialize;

use super::Administration;
use crate::shared::prelude::*;

type Download = ([(HeaderName, &'static str); 1], Json<StudentExport>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct SearchQuery {
    /// Words of a name, an email address or an external id, in any case.
    #[serde(default)]
    q: String,
    class: Option<ClassId>,
}

async fn export(area: &Administration, student: StudentId) -> Result<Download> {
    area.live.recorder.flush().await?;
    // An export is the rows as they are, so it waits for those that a switch of mode has still to erase.
    area.store.finish_erasing_expression().await?;
    let export = area.store.export_student(student).await?.ok_or_else(|| Failure::not_found("student"))?;
    Ok(([(header::CONTENT_DISPOSITION, "attachment; filename=\"student-data.json\"")], Json(export)))
}

pub async fn find_students(
    area: Administration,
    _: Admin,
    Query(SearchQuery { q, class }): Query<SearchQuery>,
) -> Result<Json<Vec<FoundStudent>>> {
    let words = if q.trim().is_empty() { String::new() } else { input::name(&area.site, "search", &q)? };
    class.inspect(|class| audit::about(class.0));
    Ok(Json(area.store.find_students(&words, class).await?))
}

pub async fn export_student(area: Administration, _: Admin, Param(id): Param<StudentId>) -> Result<Download> {
    export(&area, id).await
}

pub async fn export_own_data(area: Administration, Student(student): Student) -> Result<Download> {
    export(&area, student.id).await
}

pub async fn erase_any_student(area: Administration, _: Admin, Param(id): Param<StudentId>) -> Result<StatusCode> {
    area.store.student_by_id(id).await?.ok_or_else(|| Failure::not_found("student"))?;
    area.live.erase_student(id).await?;
    Ok(StatusCode::NO_CONTENT)
}
