//! Events from a tutor program: as our own batches, as xAPI statements, or as a log.

pub(super) mod import;
pub(crate) mod xapi;

mod directory;

use std::collections::HashSet;

use chrono::{DateTime, Datelike};
use rapt_formats::tutor_log::FIRST_YEAR;
use rapt_problems::{Moment, Step};
use rapt_protocol::ClassId;
use rapt_protocol::problems::{
    EventBatch, EventReceipt, ProblemEvent, ProblemEventKind, RefusedEvent, TutorLesson, TutorStudent,
};
use rapt_store::problems::{Fate, MAX_EVENTS, Reported};
use serde_json::Value;

use super::{QUICK_QUESTION, now_ms, running_lessons, tell_dashboard};
use crate::problems::Problems;
use crate::shared::prelude::*;
use directory::Directory;

/// For a problem's or a skill's name, which may be a URL. Postgres cannot index much more.
pub(super) const MAX_LABEL_CHARS: usize = 500;
/// How far ahead of ours a tutor's clock may be.
const CLOCK_SLACK_MS: i64 = 5 * 60_000;

/// The error is a clause.
type Checked<T> = std::result::Result<T, String>;

fn label(field: &str, text: &str) -> Checked<String> {
    match text.trim() {
        "" => Err(format!("{field} is empty")),
        text if text.chars().count() > MAX_LABEL_CHARS => {
            Err(format!("{field} is over the limit of {MAX_LABEL_CHARS} characters"))
        }
        text if text.contains(char::is_control) => Err(format!("{field} holds control characters")),
        text => Ok(text.to_owned()),
    }
}

fn labels(problem: &str, skill: Option<&str>) -> Checked<(String, Option<String>)> {
    let problem = label("problem", problem)?;
    if problem.starts_with(QUICK_QUESTION) {
        return Err(format!("problem must not start with {QUICK_QUESTION:?}, which marks a teacher's quick question"));
    }
    Ok((problem, skill.filter(|skill| !skill.trim().is_empty()).map(|skill| label("skill", skill)).transpose()?))
}

fn check_time(at_ms: i64) -> Checked<()> {
    let time = DateTime::from_timestamp_millis(at_ms).unwrap_or_default();
    match () {
        () if time.year() < FIRST_YEAR => Err(format!("time {time} is impossible: it is before {FIRST_YEAR}")),
        () if at_ms > now_ms() + CLOCK_SLACK_MS => Err(format!("time {time} is impossible: it is in the future")),
        () => Ok(()),
    }
}

fn refusal(fate: Fate) -> Option<String> {
    match fate {
        Fate::Stored | Fate::Duplicate => None,
        Fate::NoStudent => Some("the student has been erased".into()),
        Fate::TooMany => Some(format!("this student is over the limit of {MAX_EVENTS} events on this problem")),
    }
}

/// Checks events for a tutor, and finds their students.
struct Intake {
    directory: Directory,
    classes: HashSet<ClassId>,
}

impl Intake {
    async fn of<'a>(
        area: &Problems,
        classes: &[ClassId],
        events: impl Iterator<Item = &'a ProblemEvent>,
    ) -> Result<Self> {
        let keys: HashSet<_> = events.map(|event| event.student.trim()).filter(|key| !key.contains('\0')).collect();
        let pupils = area.store.pupils_known_as(classes, &Vec::from_iter(keys)).await?;
        let in_lesson = running_lessons(&area.live).into_keys().collect();
        Ok(Self { directory: Directory::new(&pupils, in_lesson), classes: HashSet::new() })
    }

    fn check(&mut self, event: &ProblemEvent) -> Checked<Reported> {
        let step = match (event.event, event.correct) {
            (ProblemEventKind::Started, _) => Step::Started,
            (ProblemEventKind::Hint, _) => Step::Hint,
            (ProblemEventKind::Ended, _) => Step::Ended,
            (ProblemEventKind::Attempt, Some(true)) => Step::Right,
            (ProblemEventKind::Attempt, Some(false)) => Step::Wrong,
            (ProblemEventKind::Attempt, None) => return Err("an attempt needs correct, true or false".into()),
        };
        let (moment, (problem, skill)) =
            (Moment { at_ms: event.time.timestamp_millis(), step }, labels(&event.problem, event.skill.as_deref())?);
        check_time(moment.at_ms)?;
        let (student, class) = self.directory.find(&event.student)?;
        self.classes.insert(class);
        Ok(Reported { student, problem, skill, moment, statement: None })
    }

    async fn store(&self, area: &Problems, events: &[Reported]) -> Result<Vec<Fate>> {
        let fates = area.store.add_problem_events(events).await?;
        if fates.contains(&Fate::Stored) {
            let running = running_lessons(&area.live);
            self.classes
                .iter()
                .filter_map(|class| running.get(class))
                .for_each(|state| tell_dashboard(&area.live, state.id));
        }
        Ok(fates)
    }
}

fn parse<T: serde::de::DeserializeOwned>(value: Value) -> Checked<T> {
    if !value.is_object() {
        return Err("it is not a JSON object".into());
    }
    serde_path_to_error::deserialize(value).map_err(|error| match error.path().to_string().as_str() {
        "time" => "time is not an RFC 3339 time, such as 2026-03-01T09:30:05Z".into(),
        _ => error.to_string(),
    })
}

pub async fn add_problem_events(
    area: Problems,
    tutor: Tutor,
    Body(batch): Body<EventBatch<Value>>,
) -> Result<Json<EventReceipt>> {
    batch.class.map(|class| tutor.check(class)).transpose()?;
    let classes = batch.class.map_or(tutor.classes, |class| vec![class]);
    let events: Vec<Checked<ProblemEvent>> = batch.events.into_iter().map(parse).collect();
    let mut intake = Intake::of(&area, &classes, events.iter().flatten()).await?;

    let (mut receipt, mut positions, mut sound) = (EventReceipt::default(), Vec::new(), Vec::new());
    for (event, position) in events.into_iter().zip(0..) {
        match event.and_then(|event| intake.check(&event)) {
            Ok(event) => {
                positions.push(position);
                sound.push(event);
            }
            Err(message) => receipt.refused.push(RefusedEvent { position, message }),
        }
    }
    for (fate, position) in intake.store(&area, &sound).await?.into_iter().zip(positions) {
        receipt.stored += u32::from(fate == Fate::Stored);
        receipt.duplicates += u32::from(fate == Fate::Duplicate);
        receipt.refused.extend(refusal(fate).map(|message| RefusedEvent { position, message }));
    }
    receipt.refused.sort_by_key(|refused| refused.position);
    Ok(Json(receipt))
}

pub async fn list_tutor_lessons(area: Problems, tutor: Tutor) -> Result<Json<Vec<TutorLesson>>> {
    let (running, mut lessons) = (running_lessons(&area.live), Vec::new());
    for state in tutor.classes.iter().filter_map(|class| running.get(class)) {
        let pupils = area.store.pupils_of_class(state.class).await?.into_iter().filter(|it| it.merged_into.is_none());
        let students = pupils.map(|pupil| TutorStudent { id: pupil.id, external_id: pupil.external_id }).collect();
        let class_name = area.store.class_name(state.class).await?.unwrap_or_default();
        lessons.push(TutorLesson { id: state.id, class: state.class, class_name, students });
    }
    Ok(Json(lessons))
}
