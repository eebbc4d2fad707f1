//! A teacher's classes and their students.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use rapt_live::Event;
use rapt_protocol::{Class, ClassName, ErrorCode, LessonId, Student};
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

pub(super) async fn list_classes(State(app): Shared, teacher: Staff) -> Result<Json<Vec<Class>>> {
    Ok(Json(app.store.classes(teacher.account.id, None).await?.into_iter().map(|row| describe(&app, row)).collect()))
}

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

pub(super) async fn get_class(State(app): Shared, OwnClass(class): OwnClass) -> Json<Class> {
    Json(describe(&app, class))
}

pub(super) async fn rename_class(
    State(app): Shared,
    OwnClass(class): OwnClass,
    Body(body): Body<ClassName>,
) -> Result<Json<Class>> {
    let name = input::name(&app, "name", &body.name)?;
    app.store.rename_class(class.id, &name).await?;
    Ok(Json(describe(&app, ClassRow { name, ..class })))
}

pub(super) async fn erase_class(State(app): Shared, OwnClass(class): OwnClass) -> Result<StatusCode> {
    let running = || Failure::new(ErrorCode::Conflict, "End the class's lesson first.");
    app.live.announce(Event::Erased(app.store.erase_class(class.id).await?.ok_or_else(running)?));
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn list_students(State(app): Shared, OwnClass(class): OwnClass) -> Result<Json<Vec<Student>>> {
    Ok(Json(app.store.students(class.id).await?))
}

pub(super) async fn erase_student(State(app): Shared, OwnStudent(_, id): OwnStudent) -> Result<StatusCode> {
    app.erase_student(id).await?;
    Ok(StatusCode::NO_CONTENT)
}
