//! A teacher's prepared questions, and what makes a question sound.

use rapt_problems::is_ambiguous_number;
use rapt_protocol::problems::{Question, QuestionSet, QuestionSetDraft, QuestionSetId};

use super::Problems;
use crate::shared::prelude::*;

const MAX_QUESTIONS: usize = 100;
const MAX_TEXT_CHARS: usize = 2000;
const MAX_ANSWERS_OR_HINTS: usize = 10;
const LETTERS: [&str; 6] = ["A", "B", "C", "D", "E", "F"];

pub(super) fn letters(question: &Question) -> &'static [&'static str] {
    &LETTERS[..question.choices.len().min(LETTERS.len())]
}

/// Trims it. A fault is a field within the question, and a sentence.
fn tidy(site: &Site, question: &mut Question) -> std::result::Result<(), (String, String)> {
    let fault = |field: &str, message: &str| Err((field.to_owned(), message.to_owned()));
    let line = |field: String, text: &mut String, limit: usize| {
        *text = text.trim().to_owned();
        if text.chars().count() > limit {
            return fault(&field, &format!("This is over the limit of {limit} characters."));
        }
        if text.contains(char::is_control) { fault(&field, "This must not hold control characters.") } else { Ok(()) }
    };
    let short = site.config.limits.max_name_chars;
    line("prompt".into(), &mut question.prompt, MAX_TEXT_CHARS)?;
    question.skill.iter_mut().try_for_each(|skill| line("skill".into(), skill, super::tutor::MAX_LABEL_CHARS))?;
    question.skill.take_if(|skill| skill.is_empty());
    for (name, list, limit) in [
        ("choices", &mut question.choices, MAX_TEXT_CHARS),
        ("answers", &mut question.answers, short),
        ("hints", &mut question.hints, MAX_TEXT_CHARS),
    ] {
        if list.len() > MAX_ANSWERS_OR_HINTS {
            return fault(name, &format!("A question is over the limit of {MAX_ANSWERS_OR_HINTS} {name}."));
        }
        for (place, text) in list.iter_mut().enumerate() {
            line(format!("{name}.{place}"), text, limit)?;
            if text.is_empty() && name != "choices" {
                return fault(&format!("{name}.{place}"), "This must not be empty.");
            }
        }
    }
    if question.choices.len() == 1 || question.choices.len() > LETTERS.len() {
        return fault("choices", "A question has two to six choices, or none.");
    }
    if question.answers.is_empty() {
        return fault("answers", "A question needs a right answer.");
    }
    let letters = letters(question);
    for (place, answer) in question.answers.iter_mut().enumerate() {
        let field = format!("answers.{place}");
        if !letters.is_empty() {
            answer.make_ascii_uppercase();
            if !letters.contains(&answer.as_str()) {
                return fault(&field, &format!("The right answer must be one of {}.", letters.join(", ")));
            }
        } else if is_ambiguous_number(answer) {
            let (large, small) = (answer.replace(',', ""), answer.replace(',', "."));
            return fault(&field, &format!("{answer} can be read in two ways. Write {large} or {small}."));
        }
    }
    Ok(())
}

pub(super) fn checked(site: &Site, mut questions: Vec<Question>) -> Result<Vec<Question>> {
    if !(1..=MAX_QUESTIONS).contains(&questions.len()) {
        return Err(Failure::invalid("questions", format!("There must be from 1 to {MAX_QUESTIONS} questions.")));
    }
    for (place, question) in questions.iter_mut().enumerate() {
        tidy(site, question)
            .map_err(|(field, message)| Failure::invalid(&format!("questions.{place}.{field}"), message))?;
    }
    Ok(questions)
}

fn checked_set(site: &Site, draft: QuestionSetDraft) -> Result<QuestionSetDraft> {
    Ok(QuestionSetDraft {
        title: input::name(site, "title", &draft.title)?,
        questions: checked(site, draft.questions)?,
    })
}

pub async fn list_question_sets(State(store): State<Store>, teacher: Staff) -> Result<Json<Vec<QuestionSet>>> {
    Ok(Json(store.question_sets(teacher.account.id).await?))
}

pub async fn add_question_set(
    area: Problems,
    teacher: Staff,
    Body(draft): Body<QuestionSetDraft>,
) -> Result<(StatusCode, Json<QuestionSet>)> {
    let set = checked_set(&area.site, draft)?;
    let id = area.store.add_question_set(teacher.account.id, &set).await?;
    Ok((StatusCode::CREATED, Json(QuestionSet { id, title: set.title, questions: set.questions })))
}

pub async fn replace_question_set(
    area: Problems,
    teacher: Staff,
    Param(id): Param<QuestionSetId>,
    Body(draft): Body<QuestionSetDraft>,
) -> Result<Json<QuestionSet>> {
    let set = checked_set(&area.site, draft)?;
    let is_saved = area.store.replace_question_set(teacher.account.id, id, &set).await?;
    let set = QuestionSet { id, title: set.title, questions: set.questions };
    is_saved.then_some(Json(set)).ok_or_else(|| Failure::not_found("question set"))
}

pub async fn delete_question_set(
    State(store): State<Store>,
    teacher: Staff,
    Param(id): Param<QuestionSetId>,
) -> Result<StatusCode> {
    let is_deleted = store.delete_question_set(teacher.account.id, id).await?;
    is_deleted.then_some(StatusCode::NO_CONTENT).ok_or_else(|| Failure::not_found("question set"))
}
