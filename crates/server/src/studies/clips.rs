//! Clips, for their study's qualified raters and nobody else.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use chrono::{DateTime, Utc};
use rapt_engagement::longest_held;
use rapt_protocol::StudentId;
use rapt_protocol::studies::{ClipEvent, ClipFrame, ClipId, ClipMarks, RaterClip};
use rapt_store::studies::{ClipRow, NewLabel};

use super::access::Rater;
use super::{Studies, schemes};
use crate::shared::prelude::*;

/// How far back events are shown, as what led up to a clip.
const CONTEXT_MS: i64 = 60_000;
/// How long before that their problem may have begun.
const LONGEST_PROBLEM_MS: i64 = 3_600_000;

pub async fn find(store: &Store, rater: &Rater, clip: ClipId) -> Result<ClipRow> {
    rater.must_be_qualified()?;
    store.clip(rater.0.study.id, clip).await?.ok_or_else(|| Failure::not_found("clip"))
}

pub async fn events(store: &Store, student: StudentId, began: DateTime<Utc>, length_ms: u32) -> Result<Vec<ClipEvent>> {
    let began = began.timestamp_millis();
    let (shown, mut events) = (began - CONTEXT_MS..began + i64::from(length_ms), Vec::new());
    for problem in store.problems_between(&[student], shown.start - LONGEST_PROBLEM_MS, shown.end).await? {
        events.extend(problem.moments.iter().filter(|moment| shown.contains(&moment.at_ms)).map(|moment| ClipEvent {
            at_ms: (moment.at_ms - began) as i32,
            step: format!("{:?}", moment.step).to_lowercase(),
            skill: problem.skill.clone(),
        }));
    }
    events.sort_by_key(|event| event.at_ms);
    Ok(events)
}

pub async fn get_clip(area: Studies, rater: Rater, Param(id): Param<ClipId>) -> Result<Json<RaterClip>> {
    let row = find(&area.store, &rater, id).await?;
    let mut clip = RaterClip { length_ms: row.length_ms as u32, frames: Vec::new(), sound: None, events: Vec::new() };
    for (at_ms, part) in area.store.clip_media(id).await? {
        match at_ms {
            Some(at_ms) => clip.frames.push(ClipFrame { at_ms, image: BASE64.encode(part) }),
            None => clip.sound = Some(BASE64.encode(part)),
        }
    }
    if let Some(began) = row.began {
        clip.events = events(&area.store, row.student, began, clip.length_ms).await?;
    }
    rater.log(&area, "clip watched", row.student);
    Ok(Json(clip))
}

pub async fn mark_clip(
    State(store): State<Store>,
    rater: Rater,
    Param(id): Param<ClipId>,
    Body(mut pass): Body<ClipMarks>,
) -> Result<StatusCode> {
    let (clip, scheme) = (find(&store, &rater, id).await?, rater.qualified_scheme(&pass.scheme)?);
    let is_known = |key: &str| scheme.questions.iter().any(|question| question.key == key);
    if pass.marks.iter().any(|mark| mark.at_ms > clip.length_ms as u32 || !is_known(&mark.question)) {
        return Err(Failure::invalid(
            "marks",
            "A mark lies past the clip’s end, or answers no question of the scheme.",
        ));
    }
    pass.marks.sort_by_key(|mark| mark.at_ms);
    let (items, width) = (store.clip_items(id).await?, u32::from(rater.0.study.window_seconds) * 1000);
    let mut labels = Vec::new();
    for question in &scheme.questions {
        let own = pass.marks.iter().filter(|mark| mark.question == question.key);
        let marks = own.map(|mark| Ok((mark.at_ms, schemes::place(scheme, mark.label.as_deref())?)));
        let marks = marks.collect::<Result<Vec<_>>>()?;
        if marks.first().is_none_or(|mark| mark.0 > 0) {
            return Err(Failure::invalid("marks", format!("“{}” needs a label at the clip’s start.", question.title)));
        }
        labels.extend(items.iter().zip(0..).map(|(&item, window)| NewLabel {
            item,
            question: question.key.clone(),
            label: longest_held(&marks, window * width..(window + 1) * width).copied().flatten(),
        }));
    }
    store.set_pass(rater.0.id, id, &pass, labels).await?;
    Ok(StatusCode::NO_CONTENT)
}
