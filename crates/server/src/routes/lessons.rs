//! Starting and ending lessons, and what was saved of them.

use std::time::Duration;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use chrono::{DateTime, Datelike, Utc};
use rapt_protocol::{ErrorCode, Figures, Lesson, LessonId, NewLesson};
use serde::Deserialize;

use crate::app::{App, Shared};
use crate::auth::{OwnClass, OwnLesson, Staff};
use crate::classroom::hide_small_group;
use crate::error::{Failure, Result};
use crate::input::{self, Body};

/// How long an ending lesson waits for its students' last summaries. Any that are later are saved all the same.
const LAST_WORDS: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct Page {
    before: Option<DateTime<Utc>>,
}

async fn read(app: &App, teacher: &Staff, id: LessonId) -> Result<Json<Lesson>> {
    let mut lesson = app.store.lesson(teacher.account.id, id).await?.ok_or_else(|| Failure::not_found("lesson"))?;
    hide_small_group(app, &mut lesson).await?;
    Ok(Json(lesson))
}

pub(super) async fn list_lessons(
    State(app): Shared,
    OwnClass(class): OwnClass,
    page: std::result::Result<Query<Page>, QueryRejection>,
) -> Result<Json<Vec<Lesson>>> {
    let page = page.ok().filter(|page| page.before.is_none_or(|time| time.year() >= 0));
    let page = page.ok_or_else(|| Failure::invalid("before", "before must be an RFC 3339 time"))?;
    let mut lessons = app.store.lessons(class.id, page.before).await?;
    for lesson in &mut lessons {
        hide_small_group(&app, lesson).await?;
    }
    Ok(Json(lessons))
}

pub(super) async fn start_lesson(
    State(app): Shared,
    teacher: Staff,
    OwnClass(class): OwnClass,
    Body(body): Body<NewLesson>,
) -> Result<(StatusCode, Json<Lesson>)> {
    let title = body.title.filter(|title| !title.trim().is_empty());
    let title = title.map(|title| input::name(&app, "title", &title)).transpose()?;
    let running = || Failure::new(ErrorCode::Conflict, "This class has a lesson running already.");
    let state = app.store.start_lesson(class.id, title.as_deref()).await?.ok_or_else(running)?;
    app.announce_lessons([state]);
    Ok((StatusCode::CREATED, read(&app, &teacher, state.id).await?))
}

pub(super) async fn get_lesson(State(app): Shared, OwnLesson { mut lesson, .. }: OwnLesson) -> Json<Lesson> {
    // A dashboard must open while the database is away, and needs no figures for that.
    if hide_small_group(&app, &mut lesson).await.is_err() {
        lesson.figures = Figures::default();
    }
    Json(lesson)
}

pub(super) async fn end_lesson(State(app): Shared, OwnLesson { lesson, teacher }: OwnLesson) -> Result<Json<Lesson>> {
    let running = app.live.lesson(lesson.id);
    app.announce_lessons(app.store.end_lesson(lesson.id).await?);
    if let Some(running) = running {
        let _ = tokio::time::timeout(LAST_WORDS, running.emptied()).await;
        app.recorder.flush().await?;
    }
    read(&app, &teacher, lesson.id).await
}
