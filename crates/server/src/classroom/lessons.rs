//! Starting and ending lessons, and what was saved of them.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use chrono::{DateTime, Utc};
use rapt_protocol::{ErrorCode, Figures, Lesson, LessonId, NewLesson};
use rapt_store::Store;
use serde::Deserialize;

use super::Classroom;
use super::report::hide_small_group;
use crate::shared::auth::{OwnClass, OwnLesson, Staff};
use crate::shared::error::{Failure, Result};
use crate::shared::input::{self, Body, Query};

/// How long an ending lesson waits for its students' last summaries. Any that are later are saved all the same.
const LAST_SUMMARIES_WAIT: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct PageQuery {
    before: Option<DateTime<Utc>>,
}

async fn read(store: &Store, teacher: &Staff, id: LessonId) -> Result<Json<Lesson>> {
    let mut lesson = store.lesson(teacher.account.id, id).await?.ok_or_else(|| Failure::not_found("lesson"))?;
    hide_small_group(store, &mut lesson).await?;
    Ok(Json(lesson))
}

pub(super) async fn list_lessons(
    State(store): State<Store>,
    OwnClass(class): OwnClass,
    Query(PageQuery { before }): Query<PageQuery>,
) -> Result<Json<Vec<Lesson>>> {
    input::time("before", before)?;
    let mut lessons = store.lessons(class.id, before).await?;
    for lesson in &mut lessons {
        hide_small_group(&store, lesson).await?;
    }
    Ok(Json(lessons))
}

pub(super) async fn start_lesson(
    State(area): State<Classroom>,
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

pub(super) async fn get_lesson(State(store): State<Store>, OwnLesson { mut lesson, .. }: OwnLesson) -> Json<Lesson> {
    // A dashboard must open while the database is away, and needs no figures for that.
    if hide_small_group(&store, &mut lesson).await.is_err() {
        lesson.figures = Figures::default();
    }
    Json(lesson)
}

pub(super) async fn end_lesson(
    State(area): State<Classroom>,
    OwnLesson { lesson, teacher }: OwnLesson,
) -> Result<Json<Lesson>> {
    let running = area.live.lesson(lesson.id);
    area.live.announce_lessons(area.store.end_lesson(lesson.id).await?);
    if let Some(running) = running {
        let _ = tokio::time::timeout(LAST_SUMMARIES_WAIT, running.emptied()).await;
        area.live.recorder.flush().await?;
    }
    read(&area.store, &teacher, lesson.id).await
}
