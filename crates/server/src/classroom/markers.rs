//! What stands on a lesson's timeline: notes, changes of activity and check-ins.

use chrono::{DateTime, Utc};
use rapt_engagement::Activity;
use rapt_live::Event;
use rapt_policy::{CheckInRound, Policy};
use rapt_protocol::classroom::{CheckIns, Marked, Marker, NewMarker, Topic};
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

/// The markers, and the last check-in.
pub async fn read(area: &Classroom, lesson: &Lesson, history: &[SettingsSince]) -> Result<(Vec<Marker>, CheckIns)> {
    let since_start = |time: DateTime<Utc>| (time - lesson.started_at).num_milliseconds().max(0) as u32;
    let now_ms = match lesson.ended_at {
        Some(_) => u32::MAX,
        // A group that was saved in part would differ from the dashboard's by the rest.
        None if area.live.recorder.flush().await.is_err() => 0,
        None => since_start(Utc::now()),
    };
    let (saved, answers) = tokio::try_join!(area.store.markers(lesson.id), area.store.check_ins(lesson.id))?;
    let rounds = CheckInRound::all(saved.iter().filter(|(_, text)| text.is_none()).map(|(at_ms, _)| *at_ms), answers);
    let notes =
        saved.into_iter().filter_map(|(at_ms, text)| Some(Marker { at_ms, what: Marked::Note { text: text? } }));
    let asked = rounds.iter().filter_map(|round| {
        Some(Marker { at_ms: round.asked_ms?, what: Marked::CheckIn { answers: Policy::check_ins(round, now_ms) } })
    });
    let mut markers: Vec<_> = notes.chain(asked).collect();
    let mut activity = Activity::default();
    for step in history {
        if std::mem::replace(&mut activity, step.settings.activity) != activity {
            markers.push(Marker { at_ms: since_start(step.since), what: Marked::Activity { activity } });
        }
    }
    markers.sort_by_key(|marker| marker.at_ms);
    Ok((markers, Policy::last_check_ins(&rounds, now_ms)))
}

pub async fn list_markers(area: Classroom, OwnLesson { lesson, .. }: OwnLesson) -> Result<Json<Vec<Marker>>> {
    let history = area.store.settings_history(lesson.id).await?;
    Ok(Json(read(&area, &lesson, &history).await?.0))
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
