//! Renaming and merging students.

use axum::Json;
use axum::extract::State;
use rapt_protocol::admin::{ClassMember, StudentChange, StudentMerge};
use rapt_protocol::{ClassId, StudentId};

use super::audit;
use crate::app::{App, Shared};
use crate::auth::OwnStudent;
use crate::error::{Failure, Result};
use crate::input::{self, Body};

async fn announce(app: &App, class: ClassId, student: StudentId) -> Result<Json<ClassMember>> {
    app.refresh_student(student).await?;
    app.store.members(class, Some(student)).await?.pop().map(Json).ok_or_else(|| Failure::not_found("student"))
}

pub(super) async fn change_student(
    State(app): Shared,
    OwnStudent(class, student): OwnStudent,
    Body(mut change): Body<StudentChange>,
) -> Result<Json<ClassMember>> {
    change.name = change.name.map(|name| input::name(&app, "name", &name)).transpose()?;
    app.store.change_student(student, &change).await?;
    announce(&app, class, student).await
}

pub(super) async fn merge_student(
    State(app): Shared,
    OwnStudent(class, student): OwnStudent,
    Body(StudentMerge { into }): Body<StudentMerge>,
) -> Result<Json<ClassMember>> {
    // So that the database knows who is in the running lesson.
    app.recorder.flush().await?;
    let kept = app.store.merge_students(student, into).await?;
    let kept = kept.ok_or_else(|| Failure::invalid("into", "Choose another student of the same class."))?;
    audit::about(kept.0);
    announce(&app, class, kept).await
}
