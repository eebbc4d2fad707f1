//! Sending quick questions, and answering them. Answers are judged here, so the right one never leaves the server.

use rapt_live::Event;
use rapt_problems::{Step, answers_match};
use rapt_protocol::LessonId;
use rapt_protocol::classroom::Topic;
use rapt_protocol::problems::{
    AskQuestions, OwnQuestions, Question, QuestionAction, QuestionId, QuestionState, ShownQuestion,
};
use rapt_store::problems::OwnQuestionRow;

use super::question_sets::{checked, letters};
use super::{Problems, tell_dashboard};
use crate::shared::prelude::*;

const MAX_TRIES: usize = 50;

pub(super) fn is_right(question: &Question, answer: &str) -> bool {
    question.answers.iter().any(|key| answers_match(key, answer))
}

async fn replace_open(area: &Problems, lesson: LessonId, questions: &[Question]) -> Result<StatusCode> {
    if !area.store.ask_questions(lesson, questions).await? {
        return Err(Failure::new(ErrorCode::Conflict, "The lesson has ended."));
    }
    area.live.publish(Event::Changed { lesson, topic: Topic::Questions });
    tell_dashboard(&area.live, lesson);
    Ok(StatusCode::NO_CONTENT)
}

pub async fn ask_questions(
    area: Problems,
    OwnLesson { lesson, .. }: OwnLesson,
    Body(body): Body<AskQuestions>,
) -> Result<StatusCode> {
    replace_open(&area, lesson.id, &checked(&area.site, body.questions)?).await
}

pub async fn close_questions(area: Problems, OwnLesson { lesson, .. }: OwnLesson) -> Result<StatusCode> {
    replace_open(&area, lesson.id, &[]).await
}

fn for_student(open: &[OwnQuestionRow]) -> OwnQuestions {
    let show = |place: usize| {
        let OwnQuestionRow { id, question, tried, hints, solved, done, .. } = &open[place];
        let (given, held) = question.hints.split_at(question.hints.len().min(*hints as usize));
        ShownQuestion {
            id: *id,
            number: place as u32 + 1,
            prompt: question.prompt.clone(),
            choices: question.choices.clone(),
            hints: given.to_vec(),
            hints_left: held.len() as u32,
            tried: tried.clone(),
            state: match (solved, done) {
                (true, _) => QuestionState::Solved,
                (_, true) => QuestionState::Skipped,
                _ => QuestionState::Working,
            },
        }
    };
    OwnQuestions {
        open: open.len() as u32,
        done: open.iter().filter(|row| row.done).count() as u32,
        next: open.iter().find(|row| !row.done).map(|row| row.id),
        shown: open.iter().rposition(|row| row.last_ms.is_some()).map(show),
    }
}

pub async fn get_own_questions(State(store): State<Store>, Student(student): Student) -> Result<Json<OwnQuestions>> {
    Ok(Json(for_student(&store.own_questions(student.id).await?)))
}

/// None for what has been done already, as when a request is sent again.
fn judge(row: &OwnQuestionRow, action: QuestionAction) -> Result<Option<(Step, Option<String>)>> {
    let step = match action {
        QuestionAction::See if row.last_ms.is_none() => Step::Started,
        _ if row.last_ms.is_none() => return Err(Failure::new(ErrorCode::Conflict, "The question has not been seen.")),
        QuestionAction::Skip => Step::Ended,
        QuestionAction::Hint { number }
            if number == row.hints as u32 + 1 && number as usize <= row.question.hints.len() =>
        {
            Step::Hint
        }
        QuestionAction::Answer { answer } if !row.tried.contains(&answer) => {
            let letters = letters(&row.question);
            if !letters.is_empty() && !letters.contains(&answer.as_str()) {
                return Err(Failure::invalid("answer", format!("The answer must be one of {}.", letters.join(", "))));
            }
            if row.tried.len() >= MAX_TRIES {
                let message = format!("That is the limit of {MAX_TRIES} tries. Skip it, or ask your teacher.");
                return Err(Failure::invalid("answer", message));
            }
            return Ok(Some((if is_right(&row.question, &answer) { Step::Right } else { Step::Wrong }, Some(answer))));
        }
        _ => return Ok(None),
    };
    Ok(Some((step, None)))
}

pub async fn act_on_question(
    area: Problems,
    Student(student): Student,
    Param(id): Param<QuestionId>,
    Body(mut action): Body<QuestionAction>,
) -> Result<Json<OwnQuestions>> {
    if let QuestionAction::Answer { answer } = &mut action {
        *answer = input::name(&area.site, "answer", answer)?;
    }
    let mut changed = Ok(None);
    let acting = area.store.act_on_question(student.id, id, |row| {
        let verdict = judge(row, action).map_err(|refusal| changed = Err(refusal)).ok()??;
        changed = Ok(Some(row.lesson));
        Some(verdict)
    });
    let open = acting.await?;
    if let Some(lesson) = changed? {
        tell_dashboard(&area.live, lesson);
    }
    Ok(Json(for_student(&open)))
}
