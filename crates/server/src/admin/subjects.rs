//! A student's right to see and to erase their data, used by them or by an admin on their behalf.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderName, StatusCode, header};
use rapt_protocol::admin::{FoundStudent, StudentExport};
use rapt_protocol::{ClassId, StudentId};
use serde::Deserialize;

use super::audit;
use crate::app::{App, Shared};
use crate::auth::{Admin, Student};
use crate::error::{Failure, Result};
use crate::input::{self, Filter, Param};

type Download = ([(HeaderName, &'static str); 1], Json<StudentExport>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct Search {
    /// Words of a name, an email address or an external id, in any case.
    #[serde(default)]
    q: String,
    class: Option<ClassId>,
}

async fn export(app: &App, student: StudentId) -> Result<Download> {
    app.recorder.flush().await?;
    let export = app.store.export_student(student).await?.ok_or_else(|| Failure::not_found("student"))?;
    Ok(([(header::CONTENT_DISPOSITION, "attachment; filename=\"student-data.json\"")], Json(export)))
}

pub(super) async fn find_students(
    State(app): Shared,
    _: Admin,
    Filter(Search { q, class }): Filter<Search>,
) -> Result<Json<Vec<FoundStudent>>> {
    let words = if q.trim().is_empty() { String::new() } else { input::name(&app, "search", &q)? };
    class.inspect(|class| audit::about(class.0));
    Ok(Json(app.store.find_students(&words, class).await?))
}

pub(super) async fn export_student(State(app): Shared, _: Admin, Param(id): Param<StudentId>) -> Result<Download> {
    export(&app, id).await
}

pub(super) async fn export_own_data(State(app): Shared, Student(student): Student) -> Result<Download> {
    export(&app, student.id).await
}

pub(super) async fn erase_any_student(State(app): Shared, _: Admin, Param(id): Param<StudentId>) -> Result<StatusCode> {
    app.store.student_by_id(id).await?.ok_or_else(|| Failure::not_found("student"))?;
    app.erase_student(id).await?;
    Ok(StatusCode::NO_CONTENT)
}
