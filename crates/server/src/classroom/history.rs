//! Looking back: one student's lesson, a class over its lessons, and the school's wrong flags.

use rapt_protocol::StudentId;
use rapt_protocol::classroom::{StudentTimeline, Trends, WrongFlags};
use rapt_store::classroom::NoTimeline;
use serde::Deserialize;

use crate::shared::prelude::*;

const LESSONS_IN_A_TREND: usize = 20;

#[derive(Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct TimelineQuery {
    student: StudentId,
}

pub async fn get_timeline(
    State(store): State<Store>,
    OwnLesson { lesson, .. }: OwnLesson,
    Query(TimelineQuery { student }): Query<TimelineQuery>,
) -> Result<Json<StudentTimeline>> {
    store.timeline(&lesson, student).await?.map(Json).map_err(|why| match why {
        NoTimeline::NotInLesson => Failure::not_found("student in this lesson"),
        NoTimeline::Hidden => Failure::new(ErrorCode::Conflict, "Totals-only mode shows no student's readings."),
    })
}

pub async fn get_trends(State(store): State<Store>, OwnClass(class): OwnClass) -> Result<Json<Trends>> {
    let ended = store.lessons(class.id, None).await?.into_iter().filter(|lesson| lesson.ended_at.is_some());
    let mut lessons: Vec<_> = ended.take(LESSONS_IN_A_TREND).collect();
    lessons.reverse();
    let students = store.student_trends(class.id, &lessons.iter().map(|lesson| lesson.id).collect::<Vec<_>>()).await?;
    Ok(Json(Trends { lessons, students }))
}

pub async fn get_wrong_flags(State(store): State<Store>, _: Admin) -> Result<Json<Vec<WrongFlags>>> {
    Ok(Json(store.wrong_flags().await?))
}
