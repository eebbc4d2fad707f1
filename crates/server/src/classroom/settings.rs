//! Settings, by school, class and lesson.

use rapt_engagement::{Mode, Overrides};
use rapt_protocol::SettingsLevel;
use rapt_store::Scope;

use super::Classroom;
use crate::shared::prelude::*;

type Level = Result<Json<SettingsLevel>>;

async fn get(store: &Store, scope: Scope) -> Level {
    Ok(Json(store.settings(scope).await?))
}

async fn set(area: &Classroom, scope: Scope, overrides: Overrides) -> Level {
    overrides.validate().map_err(|invalid| Failure::invalid(&invalid.field, invalid.to_string()))?;
    let school = area.store.school().await?.ok_or_else(|| Failure::not_found("school"))?;
    if school.mode == Mode::AttentionOnly && overrides.weights.is_some() {
        return Err(Failure::invalid("weights", "weights have no use in attention-only mode"));
    }
    let locked = school.locked.iter().find(|name| name.without(overrides) != overrides);
    if let Some(name) = locked.filter(|_| !matches!(scope, Scope::School)) {
        let message = format!("{} is locked by the school's admin", name.field());
        return Err(Failure::new(ErrorCode::Forbidden, message).in_field(name.field()));
    }
    area.live.announce_lessons(area.store.set_overrides(scope, &overrides).await?);
    get(&area.store, scope).await
}

pub async fn get_school_settings(State(store): State<Store>, _: Staff) -> Level {
    get(&store, Scope::School).await
}

pub async fn set_school_settings(area: Classroom, _: Admin, Body(overrides): Body<Overrides>) -> Level {
    set(&area, Scope::School, overrides).await
}

pub async fn get_class_settings(State(store): State<Store>, OwnClass(class): OwnClass) -> Level {
    get(&store, Scope::Class(class.id)).await
}

pub async fn set_class_settings(area: Classroom, OwnClass(class): OwnClass, Body(overrides): Body<Overrides>) -> Level {
    set(&area, Scope::Class(class.id), overrides).await
}

pub async fn get_lesson_settings(State(store): State<Store>, OwnLesson { lesson, .. }: OwnLesson) -> Level {
    get(&store, Scope::Lesson(lesson.class_id, lesson.id)).await
}

pub async fn set_lesson_settings(
    area: Classroom,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(overrides): Body<Overrides>,
) -> Level {
    if lesson.ended_at.is_some() {
        return Err(Failure::new(
            ErrorCode::Conflict,
            "The lesson has ended, and keeps the settings that it ran with.",
        ));
    }
    set(&area, Scope::Lesson(lesson.class_id, lesson.id), overrides).await
}
