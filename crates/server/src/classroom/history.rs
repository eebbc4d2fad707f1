//! Looking back: one student's lesson, a class over its lessons, and the school's wrong flags.

use axum::Json;
use axum::extract::State;
use rapt_engagement::NudgeKind;
use rapt_learn::Share;
use rapt_protocol::classroom::{Estimate, NudgeEffect, StudentTimeline, Trends, WrongFlags};
use rapt_protocol::{ErrorCode, StudentId};
use rapt_store::Scope;
use rapt_store::classroom::NudgeCount;
use serde::Deserialize;

use super::report::{hide_small_group, hides_individuals};
use crate::app::Shared;
use crate::auth::{Admin, OwnClass, OwnLesson};
use crate::error::{Failure, Result};
use crate::input::Filter;

const LESSONS_IN_A_TREND: usize = 20;

#[derive(Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct Whose {
    student: StudentId,
}

pub(super) async fn get_timeline(
    State(app): Shared,
    OwnLesson { lesson, .. }: OwnLesson,
    Filter(Whose { student }): Filter<Whose>,
) -> Result<Json<StudentTimeline>> {
    if hides_individuals(&app, &lesson).await? {
        return Err(Failure::new(ErrorCode::Conflict, "Totals-only mode shows no student's readings."));
    }
    app.store.timeline(lesson.id, student).await?.map(Json).ok_or_else(|| Failure::not_found("student in this lesson"))
}

pub(super) async fn get_trends(State(app): Shared, OwnClass(class): OwnClass) -> Result<Json<Trends>> {
    let ended = app.store.lessons(class.id, None).await?.into_iter().filter(|lesson| lesson.ended_at.is_some());
    let mut lessons: Vec<_> = ended.take(LESSONS_IN_A_TREND).collect();
    lessons.reverse();
    for lesson in &mut lessons {
        hide_small_group(&app, lesson).await?;
    }
    let students = match app.store.settings(Scope::Class(class.id)).await?.effective.totals_only {
        true => Vec::new(),
        false => app.store.student_trends(&lessons.iter().map(|lesson| lesson.id).collect::<Vec<_>>()).await?,
    };
    Ok(Json(Trends { lessons, students }))
}

/// Empty without any draws, and else one for each arm.
pub(super) fn effects(counts: &[NudgeCount]) -> Vec<NudgeEffect> {
    let tally =
        |kind| counts.iter().find(|count| count.kind == kind).map_or((0, 0), |count| (count.came_back, count.draws));
    let share = |(came_back, draws)| Share::of(came_back, draws);
    let estimate = |Share { value, low, high }| Estimate { value, low, high };
    let effect = |kind: Option<NudgeKind>| {
        let (came_back, draws) = tally(kind);
        let (own, control) = (share((came_back, draws)), kind.and(share(tally(None))));
        let gain = own.zip(control).map(|(own, control)| estimate(own.minus(control)));
        NudgeEffect { kind, draws, came_back, share: own.map(estimate), gain }
    };
    NudgeKind::ARMS.into_iter().filter(|_| !counts.is_empty()).map(effect).collect()
}

pub(super) async fn get_nudge_effects(State(app): Shared, OwnClass(class): OwnClass) -> Result<Json<Vec<NudgeEffect>>> {
    Ok(Json(effects(&app.store.nudge_counts(class.id, None).await?)))
}

pub(super) async fn get_wrong_flags(State(app): Shared, _: Admin) -> Result<Json<Vec<WrongFlags>>> {
    Ok(Json(app.store.wrong_flags().await?))
}
