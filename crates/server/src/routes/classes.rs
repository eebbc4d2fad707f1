//! A teacher's classes and their students.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use rapt_live::Event;
use rapt_protocol::{Class, ClassId, ClassName, ErrorCode, LessonId, Student, StudentId};
use rapt_store::ClassRow;

use crate::app::{App, Shared};
use crate::auth::{OwnClass, OwnStudent, Staff};
use crate::error::{Failure, Result};
use crate::input::{self, Body};
use crate::secrets;

pub(crate) fn describe(app: &App, row: ClassRow) -> Class {
    Class {
        id: row.id,
        name: row.name,
        join_url: app.link(&format!("/join/{}", row.join_code)).into(),
        join_code: row.join_code,
        students: row.students as u32,
        running_lesson: row.running_lesson.map(LessonId),
        last_lesson_at: row.last_lesson_at,
    }
}

/// The classes that the caller teaches.
#[utoipa::path(get, path = "/api/classes", security(("session" = [])), responses((status = OK, body = Vec<Class>)))]
pub(super) async fn list_classes(State(app): Shared, teacher: Staff) -> Result<Json<Vec<Class>>> {
    Ok(Json(app.store.classes(teacher.account.id, None).await?.into_iter().map(|row| describe(&app, row)).collect()))
}

/// Makes a class, taught by the caller.
#[utoipa::path(
    post, path = "/api/classes", security(("session" = [])), request_body = ClassName,
    responses((status = CREATED, body = Class))
)]
pub(super) async fn add_class(
    State(app): Shared,
    teacher: Staff,
    Body(body): Body<ClassName>,
) -> Result<(StatusCode, Json<Class>)> {
    let name = input::name(&app, "name", &body.name)?;
    loop {
        let join_code = secrets::new_join_code();
        if let Some(id) = app.store.add_class(teacher.account.id, &name, &join_code).await? {
            let row = ClassRow { id, name, join_code, students: 0, running_lesson: None, last_lesson_at: None };
            return Ok((StatusCode::CREATED, Json(describe(&app, row))));
        }
    }
}

/// One class.
#[utoipa::path(
    get, path = "/api/classes/{id}", params(("id" = ClassId, Path)), security(("session" = [])),
    responses((status = OK, body = Class))
)]
pub(super) async fn get_class(State(app): Shared, OwnClass(class): OwnClass) -> Json<Class> {
    Json(describe(&app, class))
}

/// Renames a class.
#[utoipa::path(
    patch, path = "/api/classes/{id}", params(("id" = ClassId, Path)), security(("session" = [])),
    request_body = ClassName, responses((status = OK, body = Class))
)]
pub(super) async fn rename_class(
    State(app): Shared,
    OwnClass(class): OwnClass,
    Body(body): Body<ClassName>,
) -> Result<Json<Class>> {
    let name = input::name(&app, "name", &body.name)?;
    app.store.rename_class(class.id, &name).await?;
    Ok(Json(describe(&app, ClassRow { name, ..class })))
}

/// Erases a class, with its students and lessons.
#[utoipa::path(
    delete, path = "/api/classes/{id}", params(("id" = ClassId, Path)), security(("session" = [])),
    responses((status = NO_CONTENT))
)]
pub(super) async fn erase_class(State(app): Shared, OwnClass(class): OwnClass) -> Result<StatusCode> {
    let running = || Failure::new(ErrorCode::Conflict, "End the class's lesson first.");
    app.live.announce(Event::Erased(app.store.erase_class(class.id).await?.ok_or_else(running)?));
    Ok(StatusCode::NO_CONTENT)
}

/// Everyone who has joined a class.
#[utoipa::path(
    get, path = "/api/classes/{id}/students", params(("id" = ClassId, Path)), security(("session" = [])),
    responses((status = OK, body = Vec<Student>))
)]
pub(super) async fn list_students(State(app): Shared, OwnClass(class): OwnClass) -> Result<Json<Vec<Student>>> {
    Ok(Json(app.store.students(class.id).await?))
}

/// Erases a student of one of the caller's classes, with all their readings.
#[utoipa::path(
    delete, path = "/api/students/{id}", params(("id" = StudentId, Path)), security(("session" = [])),
    responses((status = NO_CONTENT))
)]
pub(super) async fn erase_student(State(app): Shared, OwnStudent(_, id): OwnStudent) -> Result<StatusCode> {
    app.erase_student(id).await?;
    Ok(StatusCode::NO_CONTENT)
}
