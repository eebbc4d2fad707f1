//! Starting and ending lessons, and what was saved of them.

use chrono::{DateTime, Utc};
use rapt_protocol::{Lesson, LessonId, NewLesson};
use serde::Deserialize;

use super::Classroom;
use crate::shared::prelude::*;

#[derive(Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct PageQuery {
    before: Option<DateTime<Utc>>,
}

async fn read(store: &Store, teacher: &Staff, id: LessonId) -> Result<Json<Lesson>> {
    Ok(Json(store.lesson(teacher.account.id, id).await?.ok_or_else(|| Failure::not_found("lesson"))?))
}

pub async fn list_lessons(
    State(store): State<Store>,
    OwnClass(class): OwnClass,
    Query(PageQuery { before }): Query<PageQuery>,
) -> Result<Json<Vec<Lesson>>> {
    input::time("before", before)?;
    Ok(Json(store.lessons(class.id, before).await?))
}

pub async fn start_lesson(
    area: Classroom,
    teacher: Staff,
    OwnClass(class): OwnClass,
    Body(body): Body<NewLesson>,
) -> Result<(StatusCode, Json<Lesson>)> {
    let title = body.title.filter(|title| !title.trim().is_empty());
    let title = title.map(|title| input::name(&area.site, "title", &title)).transpose()?;
    let running = || Failure::new(ErrorCode::Conflict, "This class has a lesson running already.");
    let state = area.store.start_lesson(class.id, title.as_deref()).await?.ok_or_else(running)?;
    area.live.announce_lessons([state]);
    Ok((StatusCode::CREATED, read(&area.store, &teacher, state.id).await?))
}

pub async fn get_lesson(OwnLesson { lesson, .. }: OwnLesson) -> Json<Lesson> {
    Json(lesson)
}

pub async fn end_lesson(area: Classroom, OwnLesson { lesson, teacher }: OwnLesson) -> Result<Json<Lesson>> {
    area.live.announce_lessons(area.store.end_lesson(lesson.id).await?);
    area.live.recorder.flush().await?;
    read(&area.store, &teacher, lesson.id).await
}
