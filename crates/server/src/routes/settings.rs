//! Settings, by school, class and lesson.

use axum::Json;
use axum::extract::State;
use rapt_engagement::{Mode, Overrides};
use rapt_protocol::{ErrorCode, SettingsLevel};
use rapt_store::Scope;

use super::school;
use crate::app::{App, Shared};
use crate::auth::{Admin, OwnClass, OwnLesson, Staff};
use crate::error::{Failure, Result};
use crate::input::Body;

type Level = Result<Json<SettingsLevel>>;

async fn get(app: &App, scope: Scope) -> Level {
    Ok(Json(app.store.settings(scope).await?))
}

async fn set(app: &App, scope: Scope, overrides: Overrides) -> Level {
    overrides.validate().map_err(|invalid| Failure::invalid(&invalid.field, invalid.to_string()))?;
    let school = school::read(app).await?;
    if school.mode == Mode::AttentionOnly && overrides.weights.is_some() {
        return Err(Failure::invalid("weights", "weights have no use in attention-only mode"));
    }
    let locked = school.locked.iter().find(|name| name.without(overrides) != overrides);
    if let Some(name) = locked.filter(|_| !matches!(scope, Scope::School)) {
        let message = format!("{} is locked by the school's admin", name.field());
        return Err(Failure::new(ErrorCode::Forbidden, message).in_field(name.field()));
    }
    app.announce_lessons(app.store.set_overrides(scope, &overrides).await?);
    get(app, scope).await
}

pub(super) async fn get_school_settings(State(app): Shared, _: Staff) -> Level {
    get(&app, Scope::School).await
}

pub(super) async fn set_school_settings(State(app): Shared, _: Admin, Body(overrides): Body<Overrides>) -> Level {
    set(&app, Scope::School, overrides).await
}

pub(super) async fn get_class_settings(State(app): Shared, OwnClass(class): OwnClass) -> Level {
    get(&app, Scope::Class(class.id)).await
}

pub(super) async fn set_class_settings(
    State(app): Shared,
    OwnClass(class): OwnClass,
    Body(overrides): Body<Overrides>,
) -> Level {
    set(&app, Scope::Class(class.id), overrides).await
}

pub(super) async fn get_lesson_settings(State(app): Shared, OwnLesson { lesson, .. }: OwnLesson) -> Level {
    get(&app, Scope::Lesson(lesson.class_id, lesson.id)).await
}

pub(super) async fn set_lesson_settings(
    State(app): Shared,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(overrides): Body<Overrides>,
) -> Level {
    if lesson.ended_at.is_some() {
        return Err(Failure::new(
            ErrorCode::Conflict,
            "The lesson has ended, and keeps the settings that it ran with.",
        ));
    }
    set(&app, Scope::Lesson(lesson.class_id, lesson.id), overrides).await
}
