//! What a teacher does from the dashboard.

use std::time::Duration;

use rapt_live::Event;
use rapt_protocol::classroom::{Action, LessonChange, NudgeKind, Topic, Verdict};
use rapt_protocol::{Lesson, LessonId, Presence, StudentId};

use super::{Classroom, ended, markers, still_running};
use crate::shared::prelude::*;

const LONGEST_SNOOZE: u8 = 120;
/// A flag is on the dashboard before the server that raised it has saved it.
const SAVING_WAIT: Duration = Duration::from_millis(1500);

pub async fn change_lesson(
    area: Classroom,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(change): Body<LessonChange>,
) -> Result<Json<Lesson>> {
    area.live.announce_lessons([area
        .store
        .change_lesson(lesson.class_id, lesson.id, &change)
        .await?
        .ok_or_else(ended)?]);
    area.live.publish(Event::Changed { lesson: lesson.id, topic: Topic::Markers });

    Ok(Json(lesson))
}

pub async fn act_in_lesson(
    area: Classroom,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(mut action): Body<Action>,
) -> Result<StatusCode> {
    still_running(&lesson)?;
    match &mut action {
        Action::Acknowledge { .. } => {}
        Action::Snooze { minutes, .. } if *minutes > LONGEST_SNOOZE => {
            return Err(Failure::invalid("minutes", format!("minutes must be from 0 to {LONGEST_SNOOZE}")));
        }
        Action::Snooze { .. } => {}
        Action::Nudge { student, kind, text } => {
            if text.is_some() && *kind != NudgeKind::Message {
                return Err(Failure::invalid("text", "text goes only with a message"));
            }
            *text = text.as_deref().map(|text| input::name(&area.site, "text", text)).transpose()?;
            may_nudge(&area.live, lesson.id, *student)?;
        }
        Action::AskCheckIn => markers::add(&area, lesson.id, None).await?,
    }
    area.live.publish(Event::Action { lesson: lesson.id, action });
    Ok(StatusCode::NO_CONTENT)
}

/// The student's pipeline has the last word. This tells the teacher why, where this server knows.
fn may_nudge(live: &Live, lesson: LessonId, student: StudentId) -> Result<()> {
    let Some((now, tile)) = live.lesson(lesson).and_then(|lesson| Some((lesson.now(), lesson.tile(student)?))) else {
        return Ok(());
    };
    if tile.interactions.exempt {
        Err(Failure::new(ErrorCode::Conflict, "This student is exempt from nudges."))
    } else if tile.status.presence == Presence::Disconnected {
        Err(Failure::new(ErrorCode::Conflict, "This student is not connected."))
    } else if tile.interactions.was_just_nudged(now) {
        Err(Failure::new(ErrorCode::RateLimited, "This student was nudged less than a minute ago."))
    } else {
        Ok(())
    }
}

pub async fn judge_flag(
    area: Classroom,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(verdict): Body<Verdict>,
) -> Result<StatusCode> {
    let mut stands = area.store.judge_flag(lesson.id, &verdict).await?;
    if stands.is_none() && lesson.ended_at.is_none() {
        tokio::time::sleep(SAVING_WAIT).await;
        area.live.recorder.flush().await?;
        stands = area.store.judge_flag(lesson.id, &verdict).await?;
    }
    if stands.ok_or_else(|| Failure::not_found("flag"))? && verdict.wrong {
        area.live.publish(Event::WrongFlag { lesson: lesson.id, student: verdict.student });
    }
    Ok(StatusCode::NO_CONTENT)
}
