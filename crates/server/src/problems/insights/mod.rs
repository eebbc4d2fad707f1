//! A teacher's four questions, answered from the problems of a lesson or a class.

mod help;
mod nudges;
mod topics;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use rapt_problems::{Outcome, OutcomeCounts, SPINNING_AFTER, problems_without_mastery};
use rapt_protocol::StudentId;
use rapt_protocol::problems::{ClassProblems, LessonProblems, OwnProblems, ProblemMark, StudentOutcomes, WheelSpin};
use rapt_store::Scope;
use rapt_store::problems::{ProblemRow, Pupil, SkillRecord};

use super::{QUICK_QUESTION, is_over, now_ms, reading_time};
use crate::problems::Problems;
use crate::shared::prelude::*;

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

    /// With the `earlier` problems of each student before their own.
    fn records(&self, earlier: &HashMap<StudentId, Vec<ProblemRow>>) -> Vec<SkillRecord> {
        let mut records = BTreeMap::<_, Vec<_>>::new();
        for problem in earlier.values().flatten().chain(self.all()) {
            let mark = self.outcome(problem).map(|outcome| ProblemMark { outcome, clean: problem.effort.is_clean() });
            records.entry((problem.student, &problem.skill)).or_default().extend(mark);
        }
        let record =
            |((student, skill), marks): ((_, &Option<_>), _)| SkillRecord { student, skill: skill.clone(), marks };
        records.into_iter().map(record).collect()
    }
}

fn count<'a>(records: impl IntoIterator<Item = &'a SkillRecord>) -> OutcomeCounts {
    records.into_iter().flat_map(|record| &record.marks).map(|mark| mark.outcome).collect()
}

/// In the order of `pupils`, each with their records by skill.
fn by_pupil<'a>(
    pupils: &'a [Pupil],
    records: &'a [SkillRecord],
) -> impl Iterator<Item = (&'a Pupil, Vec<&'a SkillRecord>)> {
    let mut grouped = HashMap::<_, Vec<_>>::new();
    records.iter().for_each(|record| grouped.entry(record.student).or_default().push(record));
    grouped.values_mut().for_each(|records| records.sort_by_key(|record| &record.skill));
    pupils.iter().filter_map(move |pupil| Some((pupil, grouped.remove(&pupil.id)?)))
}

fn habits(pupils: &[Pupil], records: &[SkillRecord]) -> Vec<StudentOutcomes> {
    let habits = by_pupil(pupils, records).map(|(pupil, records)| StudentOutcomes {
        student: pupil.id,
        name: pupil.name.clone(),
        outcomes: count(records),
    });
    habits.filter(|student| student.outcomes.total() > 0).collect()
}

fn spinning(pupils: &[Pupil], records: &[SkillRecord]) -> Vec<Spin> {
    let spin = |pupil: &Pupil, SkillRecord { skill, marks, .. }: &SkillRecord| {
        let length = problems_without_mastery(marks.iter().map(|mark| mark.clean));
        let latest = marks[length.checked_sub(SPINNING_AFTER)?..].to_vec();
        Some((WheelSpin { student: pupil.id, name: pupil.name.clone(), skill: skill.clone()?, latest }, length))
    };
    let of_each =
        by_pupil(pupils, records).map(|(pupil, records)| records.into_iter().filter_map(move |it| spin(pupil, it)));
    of_each.flatten().collect()
}

pub async fn get_lesson_problems(area: Problems, OwnLesson { lesson, .. }: OwnLesson) -> Result<Json<LessonProblems>> {
    let (store, scope) = (&area.store, Scope::Lesson(lesson.class_id, lesson.id));
    let (from_ms, end_ms) = (lesson.started_at.timestamp_millis(), lesson.ended_at.map(|end| end.timestamp_millis()));
    let work = Work::read(store, store.pupils_of_class(lesson.class_id).await?, scope, from_ms, end_ms).await?;
    let skills: BTreeSet<_> = work.all().filter_map(|row| Some((row.student, row.skill.as_deref()?))).collect();
    let earlier = store.problems_on_skills(&Vec::from_iter(skills), from_ms, EARLIER_ON_SKILL).await?;
    let (asked, spinning) =
        (store.asked_questions(lesson.id).await?, spinning(&work.pupils, &work.records(&by_student(earlier))));
    let draws = if work.has_ended { store.nudge_draws(lesson.class_id, Some(&lesson)).await? } else { Vec::new() };
    let running = area.live.lesson(lesson.id).map(|lesson| lesson.state().settings);
    let records = work.records(&HashMap::new());
    let outcomes = count(&records);
    Ok(Json(LessonProblems {
        outcomes,
        in_progress: work.all().count() as u32 - outcomes.total(),
        needs_help: help::needs(&work, &spinning, running),
        spinning: spinning.into_iter().map(|(spin, _)| spin).collect(),
        topics: topics::standings(&work, &asked, lesson.students),
        students: habits(&work.pupils, &records),
        questions: topics::results(&work, asked),
        nudges: nudges::outcomes(&work, &draws),
    }))
}

pub async fn get_class_problems(State(store): State<Store>, OwnClass(class): OwnClass) -> Result<Json<ClassProblems>> {
    let pupils = store.pupils_of_class(class.id).await?;
    let (now_ms, reading_time) = (now_ms(), reading_time(&store, Scope::Class(class.id)).await?);
    let ids: Vec<_> = pupils.iter().map(|pupil| pupil.id).collect();
    let records = store.skill_records(&ids, now_ms, reading_time).await?;
    let draws = store.nudge_draws(class.id, None).await?;
    let nudged = store.problems_at(draws.iter().map(|draw| (draw.student, draw.at_ms))).await?;
    let work = Work { pupils, problems: by_student(nudged), reading_time, now_ms, has_ended: false };
    Ok(Json(ClassProblems {
        outcomes: count(&records),
        spinning: spinning(&work.pupils, &records).into_iter().map(|(spin, _)| spin).collect(),
        students: habits(&work.pupils, &records),
        nudges: nudges::outcomes(&work, &draws),
    }))
}

pub async fn get_own_problems(State(store): State<Store>, Student(student): Student) -> Result<Json<OwnProblems>> {
    let reading_time = reading_time(&store, Scope::Class(student.class)).await?;
    Ok(Json(OwnProblems { outcomes: count(&store.skill_records(&[student.id], now_ms(), reading_time).await?) }))
}
