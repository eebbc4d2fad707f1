//! A teacher's four questions, answered from the problems of a lesson or a class.

mod help;
mod nudges;
mod topics;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use rapt_engagement::problems::{Outcome, OutcomeCounts, SPINNING_AFTER, problems_without_mastery};
use rapt_protocol::StudentId;
use rapt_protocol::problems::{ClassProblems, LessonProblems, OwnProblems, ProblemMark, StudentOutcomes, WheelSpin};
use rapt_store::problems::{ProblemRow, Pupil};
use rapt_store::{Scope, Store};

use super::{QUICK_QUESTION, is_over, now_ms, reading_time};
use crate::problems::Problems;
use crate::shared::auth::{OwnClass, OwnLesson, Student};
use crate::shared::error::Result;

/// How many of a student's problems on a skill are read from before a lesson.
const EARLIER_ON_SKILL: usize = 30;

/// The problems of a lesson or a class, as they stand at one time.
struct Work {
    /// By name.
    pupils: Vec<Pupil>,
    /// Each student's, oldest first.
    problems: HashMap<StudentId, Vec<ProblemRow>>,
    reading_time: Duration,
    now_ms: i64,
    has_ended: bool,
}

/// A student who is wheel-spinning, and for how many problems.
type Spin = (WheelSpin, usize);

fn by_student(rows: Vec<ProblemRow>) -> HashMap<StudentId, Vec<ProblemRow>> {
    let mut grouped = HashMap::<_, Vec<_>>::new();
    rows.into_iter().for_each(|row| grouped.entry(row.student).or_default().push(row));
    grouped
}

impl Work {
    async fn read(store: &Store, pupils: Vec<Pupil>, scope: Scope, from_ms: i64, end_ms: Option<i64>) -> Result<Self> {
        let ids: Vec<_> = pupils.iter().map(|pupil| pupil.id).collect();
        let problems = by_student(store.problems_between(&ids, from_ms, end_ms.unwrap_or(i64::MAX)).await?);
        let reading_time = reading_time(store, scope).await?;
        Ok(Self { pupils, problems, reading_time, now_ms: end_ms.unwrap_or_else(now_ms), has_ended: end_ms.is_some() })
    }

    /// Those who have problems, by name.
    fn students(&self) -> impl Iterator<Item = (&Pupil, &[ProblemRow])> {
        self.pupils.iter().filter_map(|pupil| Some((pupil, &self.problems.get(&pupil.id)?[..])))
    }

    fn all(&self) -> impl Iterator<Item = &ProblemRow> {
        self.problems.values().flatten()
    }

    fn outcome(&self, problem: &ProblemRow) -> Option<Outcome> {
        // A lesson's end closes its questions. A tutor's problem that it cut short was neither skipped nor given up.
        let is_closed_question = self.has_ended && problem.problem.starts_with(QUICK_QUESTION);
        (is_closed_question || is_over(problem, self.now_ms)).then(|| problem.effort.outcome(self.reading_time))
    }

    fn count<'a>(&self, problems: impl IntoIterator<Item = &'a ProblemRow>) -> OutcomeCounts {
        problems.into_iter().filter_map(|problem| self.outcome(problem)).collect()
    }

    fn habits(&self) -> Vec<StudentOutcomes> {
        let habits = self.students().map(|(pupil, problems)| StudentOutcomes {
            student: pupil.id,
            name: pupil.name.clone(),
            outcomes: self.count(problems),
        });
        habits.filter(|student| student.outcomes.total() > 0).collect()
    }

    fn spinning(&self, earlier: &HashMap<StudentId, Vec<ProblemRow>>) -> Vec<Spin> {
        let mut spinning = Vec::new();
        for (pupil, problems) in self.students() {
            let mut by_skill = BTreeMap::<_, Vec<_>>::new();
            for problem in earlier.get(&pupil.id).into_iter().flatten().chain(problems) {
                if let Some((skill, outcome)) = problem.skill.as_ref().zip(self.outcome(problem)) {
                    by_skill.entry(skill).or_default().push(ProblemMark { outcome, clean: problem.effort.is_clean() });
                }
            }
            for (skill, mut marks) in by_skill {
                let length = problems_without_mastery(marks.iter().map(|mark| mark.clean));
                if length >= SPINNING_AFTER {
                    let (name, latest) = (pupil.name.clone(), marks.split_off(marks.len() - SPINNING_AFTER));
                    spinning.push((WheelSpin { student: pupil.id, name, skill: skill.clone(), latest }, length));
                }
            }
        }
        spinning
    }
}

pub(super) async fn get_lesson_problems(
    State(area): State<Problems>,
    OwnLesson { lesson, .. }: OwnLesson,
) -> Result<Json<LessonProblems>> {
    let (store, scope) = (&area.store, Scope::Lesson(lesson.class_id, lesson.id));
    let (from_ms, end_ms) = (lesson.started_at.timestamp_millis(), lesson.ended_at.map(|end| end.timestamp_millis()));
    let work = Work::read(store, store.pupils_of_class(lesson.class_id).await?, scope, from_ms, end_ms).await?;
    let skills: BTreeSet<_> = work.all().filter_map(|row| Some((row.student, row.skill.as_deref()?))).collect();
    let earlier = store.problems_on_skills(&Vec::from_iter(skills), from_ms, EARLIER_ON_SKILL).await?;
    let (asked, spinning) = (store.asked_questions(lesson.id).await?, work.spinning(&by_student(earlier)));
    let draws = if work.has_ended { store.nudge_draws(lesson.class_id, Some(lesson.id)).await? } else { Vec::new() };
    let shows_predictions = area.live.lesson(lesson.id).is_some_and(|lesson| !lesson.state().settings.totals_only);
    let outcomes = work.count(work.all());
    Ok(Json(LessonProblems {
        outcomes,
        in_progress: work.all().count() as u32 - outcomes.total(),
        needs_help: help::needs(&work, &spinning, shows_predictions),
        spinning: spinning.into_iter().map(|(spin, _)| spin).collect(),
        topics: topics::standings(&work, &asked, lesson.students),
        students: work.habits(),
        questions: topics::results(&work, asked),
        nudges: nudges::outcomes(&work, &draws),
    }))
}

pub(super) async fn get_class_problems(
    State(store): State<Store>,
    OwnClass(class): OwnClass,
) -> Result<Json<ClassProblems>> {
    let pupils = store.pupils_of_class(class.id).await?;
    let work = Work::read(&store, pupils, Scope::Class(class.id), i64::MIN, None).await?;
    let draws = store.nudge_draws(class.id, None).await?;
    Ok(Json(ClassProblems {
        outcomes: work.count(work.all()),
        spinning: work.spinning(&HashMap::new()).into_iter().map(|(spin, _)| spin).collect(),
        students: work.habits(),
        nudges: nudges::outcomes(&work, &draws),
    }))
}

pub(super) async fn get_own_problems(
    State(store): State<Store>,
    Student(student): Student,
) -> Result<Json<OwnProblems>> {
    let pupils = store.pupils_by_id(&[student.id]).await?;
    let work = Work::read(&store, pupils, Scope::Class(student.class_id), i64::MIN, None).await?;
    Ok(Json(OwnProblems { outcomes: work.count(work.all()) }))
}
