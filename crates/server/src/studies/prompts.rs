//! Live observation: the observer is told whom to watch and when. No picture is kept or sent.

use chrono::{TimeDelta, Utc};
use rapt_protocol::studies::{LivePrompt, PromptAnswer, PromptRequest, StudyItemId};
use rapt_store::studies::NewLabel;

use super::access::Rater;
use super::{Studies, clips, schemes};
use crate::shared::prelude::*;

pub async fn next_prompt(area: Studies, rater: Rater, Body(request): Body<PromptRequest>) -> Result<Json<LivePrompt>> {
    rater.must_be_qualified()?;
    let prompt = area.store.next_prompt(&rater.0.study, request.lesson).await?;
    let prompt = prompt.ok_or_else(|| Failure::not_found("running lesson with a student who takes part"))?;
    let length_ms = u32::from(rater.0.study.window_seconds) * 1000;
    let begins = prompt.ends_at - TimeDelta::milliseconds(length_ms.into());
    let events = clips::events(&area.store, prompt.student, begins, length_ms).await?;
    let starts_in_ms = (begins - Utc::now()).num_milliseconds().max(0) as u32;
    rater.log(&area, "student observed", prompt.student);
    Ok(Json(LivePrompt { id: prompt.id, student_name: prompt.name, starts_in_ms, length_ms, events }))
}

pub async fn answer_prompt(
    State(store): State<Store>,
    rater: Rater,
    Param(item): Param<StudyItemId>,
    Body(answer): Body<PromptAnswer>,
) -> Result<StatusCode> {
    let scheme = rater.qualified_scheme(&answer.scheme)?;
    if answer.labels.len() != scheme.questions.len() {
        return Err(Failure::invalid("labels", "Give a label for each of the scheme’s questions."));
    }
    let labels = scheme.questions.iter().zip(&answer.labels).map(|(question, key)| {
        Ok(NewLabel { item, question: question.key.clone(), label: schemes::place(scheme, key.as_deref())? })
    });
    let labels = labels.collect::<Result<_>>()?;
    let found = store.answer_prompt(rater.0.study.id, rater.0.id, labels).await?;
    found.then_some(StatusCode::NO_CONTENT).ok_or_else(|| Failure::not_found("observation"))
}
