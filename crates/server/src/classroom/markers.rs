//! What stands on a lesson's timeline: notes, changes of activity and check-ins.

use rapt_engagement::Activity;
use rapt_live::Event;
use rapt_policy::{CheckIn, Policy};
use rapt_protocol::classroom::{CHECK_IN_LIFE, Marked, Marker, NewMarker, Topic};
use rapt_protocol::{Lesson, LessonId, SettingsSince};
use serde::Deserialize;

use super::{Classroom, still_running};
use crate::shared::prelude::*;

const MOST_MARKERS: i64 = 500;

pub async fn add(area: &Classroom, lesson: LessonId, text: Option<&str>) -> Result<()> {
    if !area.store.add_marker(lesson, text, MOST_MARKERS).await? {
        return Err(Failure::new(ErrorCode::Conflict, format!("A lesson has at most {MOST_MARKERS} markers.")));
    }
    area.live.publish(Event::Changed { lesson, topic: Topic::Markers });
    Ok(())
}

pub async fn read(
    store: &Store,
    lesson: &Lesson,
    history: &[SettingsSince],
    answers: &[CheckIn],
) -> Result<Vec<Marker>> {
    let saved = store.markers(lesson.id).await?;
    let mut markers = Vec::new();
    let mut next_ask = u32::MAX;
    for (at_ms, text) in saved.into_iter().rev() {
        let what = text.map(|text| Marked::Note { text }).unwrap_or_else(|| {
            let end = std::mem::replace(&mut next_ask, at_ms).min(at_ms + CHECK_IN_LIFE.as_millis() as u32);
            let [first, last] = [at_ms, end].map(|bound| answers.partition_point(|answer| answer.at_ms < bound));
            Marked::CheckIn { answers: Policy::check_ins(&answers[first..last], Some(at_ms)) }
        });
        markers.push(Marker { at_ms, what });
    }
    let mut activity = Activity::default();
    for step in history {
        if std::mem::replace(&mut activity, step.settings.activity) != activity {
            let at_ms = (step.since - lesson.started_at).num_milliseconds().max(0) as u32;
            markers.push(Marker { at_ms, what: Marked::Activity { activity } });
        }
    }
    markers.sort_by_key(|marker| marker.at_ms);
    Ok(markers)
}

pub async fn list_markers(
    State(store): State<Store>,
    OwnLesson { lesson, .. }: OwnLesson,
) -> Result<Json<Vec<Marker>>> {
    let (history, answers) = tokio::try_join!(store.settings_history(lesson.id), store.check_ins(lesson.id))?;
    Ok(Json(read(&store, &lesson, &history, &answers).await?))
}

pub async fn add_marker(
    area: Classroom,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(marker): Body<NewMarker>,
) -> Result<StatusCode> {
    still_running(&lesson)?;
    add(&area, lesson.id, Some(&input::name(&area.site, "text", &marker.text)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct NoteQuery {
    at_ms: u32,
}

pub async fn remove_marker(
    area: Classroom,
    OwnLesson { lesson, .. }: OwnLesson,
    Query(NoteQuery { at_ms }): Query<NoteQuery>,
) -> Result<StatusCode> {
    if !area.store.remove_note(lesson.id, at_ms).await? {
        return Err(Failure::not_found("note"));
    }
    area.live.publish(Event::Changed { lesson: lesson.id, topic: Topic::Markers });
    Ok(StatusCode::NO_CONTENT)
}
