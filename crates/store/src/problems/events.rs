//! Takes events in. The same events, in any order and any number of times, leave the same rows.

use std::collections::{BTreeSet, HashMap, HashSet};

use rapt_problems::{ABANDONED_MS, Effort, Moment, Round, Step};
use rapt_protocol::StudentId;
use serde::Serialize;
use sqlx::PgTransaction;
use sqlx::types::Json;
use uuid::Uuid;

use super::reading::moments;
use crate::{Result, Store};

/// For one student and one problem. Each new event has all the others read again.
pub const MAX_EVENTS: usize = 1000;

#[derive(Debug, Clone)]
pub struct Reported {
    pub student: StudentId,
    pub problem: String,
    pub skill: Option<String>,
    pub moment: Moment,
    /// The id of the xAPI statement that it came in.
    pub statement: Option<Uuid>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Stored,
    Duplicate,
    /// The student was erased meanwhile.
    NoStudent,
    TooMany,
}

/// From a log with no clock times.
pub struct UntimedProblem {
    pub student: StudentId,
    pub problem: String,
    pub skill: Option<String>,
    pub order: i64,
    pub effort: Effort,
}

#[derive(Serialize)]
struct Row<'a> {
    student_id: Uuid,
    problem: &'a str,
    began_ms: i64,
    skill: Option<&'a str>,
    at_ms: Vec<i64>,
    steps: Vec<Step>,
    closed_ms: Option<i64>,
    first_action_ms: Option<i64>,
    hints: u32,
    mistakes: u32,
    solved: bool,
}

impl<'a> Row<'a> {
    fn untimed(student_id: Uuid, problem: &'a str, skill: Option<&'a str>, began_ms: i64, effort: Effort) -> Self {
        let Effort { first_action, hints, mistakes, solved } = effort;
        let (first_action_ms, closed_ms) = (first_action.map(|time| time.as_millis() as i64), Some(began_ms));
        let (at_ms, steps) = (Vec::new(), Vec::new());
        Self { student_id, problem, began_ms, skill, at_ms, steps, closed_ms, first_action_ms, hints, mistakes, solved }
    }

    fn timed(student: Uuid, problem: &'a str, skill: Option<&'a str>, round: &Round) -> Self {
        let (at_ms, steps) = round.moments().iter().map(|moment| (moment.at_ms, moment.step)).unzip();
        let summary = Self::untimed(student, problem, skill, round.began_ms(), round.effort());
        Self { at_ms, steps, closed_ms: round.closed_ms(), ..summary }
    }
}

/// All that is known of one student and one problem.
#[derive(Default)]
struct Known {
    /// Each with a time in the round that it was named for.
    skills: Vec<(i64, String)>,
    moments: BTreeSet<Moment>,
    stored_rounds: Vec<i64>,
    changed: bool,
}

/// Returns those who exist. Whoever else writes their problems waits until the transaction ends.
pub(super) async fn lock_students(transaction: &mut PgTransaction<'_>, ids: &[Uuid]) -> Result<HashSet<Uuid>> {
    let lock = sqlx::query_scalar!("SELECT id FROM students WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE", ids);
    Ok(lock.fetch_all(&mut **transaction).await?.into_iter().collect())
}

async fn new_statements(transaction: &mut PgTransaction<'_>, events: &[Reported]) -> Result<HashSet<Uuid>> {
    let (ids, students): (Vec<_>, Vec<_>) =
        events.iter().filter_map(|event| Some((event.statement?, event.student.0))).unzip();
    if ids.is_empty() {
        return Ok(HashSet::new());
    }
    let insert = sqlx::query_scalar!(
        "INSERT INTO xapi_statements (id, student_id)
         SELECT new.* FROM unnest($1::uuid[], $2::uuid[]) new (id, student) JOIN students s ON s.id = student
         ON CONFLICT DO NOTHING RETURNING id",
        &ids,
        &students,
    );
    Ok(insert.fetch_all(&mut **transaction).await?.into_iter().collect())
}

async fn write(transaction: &mut PgTransaction<'_>, rows: Vec<Row<'_>>) -> Result<()> {
    let upsert = sqlx::query!(
        "INSERT INTO problems AS p (
             student_id, problem, began_ms, skill, at_ms, steps, closed_ms, first_action_ms, hints, mistakes, solved
         )
         SELECT student_id, problem, began_ms, skill, at_ms, steps, closed_ms, first_action_ms, hints, mistakes, solved
         FROM json_populate_recordset(NULL::problems, $1::text::json)
         ON CONFLICT (student_id, problem, began_ms) DO UPDATE SET skill = excluded.skill, at_ms = excluded.at_ms,
             steps = excluded.steps, closed_ms = excluded.closed_ms, first_action_ms = excluded.first_action_ms,
             hints = excluded.hints, mistakes = excluded.mistakes, solved = excluded.solved
         WHERE (p.at_ms, p.skill) IS DISTINCT FROM (excluded.at_ms, excluded.skill)",
        Json(rows).encode_to_string().map_err(|error| sqlx::Error::Encode(error.into()))?,
    );
    upsert.execute(&mut **transaction).await?;
    Ok(())
}

pub(super) async fn merge(transaction: &mut PgTransaction<'_>, events: &[Reported]) -> Result<Vec<Fate>> {
    let mut known: HashMap<(Uuid, &str), Known> =
        events.iter().map(|event| ((event.student.0, &*event.problem), Known::default())).collect();
    let (students, problems): (Vec<Uuid>, Vec<&str>) = known.keys().copied().unzip();
    let existing = lock_students(transaction, &students).await?;
    let fresh = new_statements(transaction, events).await?;
    let stored = sqlx::query!(
        r#"SELECT place AS "place!", began_ms, skill, at_ms, steps
           FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY wanted (student, name, place),
               LATERAL (SELECT * FROM problems WHERE (student_id, problem) = (student, name) OFFSET 0) found
           WHERE at_ms <> '{}'"#,
        &students,
        &problems as _,
    );
    for row in stored.fetch_all(&mut **transaction).await? {
        let place = row.place as usize - 1;
        let known = known.entry((students[place], problems[place])).or_default();
        known.moments.extend(moments(&row.at_ms, &row.steps));
        known.stored_rounds.push(row.began_ms);
        known.skills.extend(row.skill.map(|skill| (row.began_ms, skill)));
    }

    let add = |event: &Reported, known: &mut Known| {
        if !existing.contains(&event.student.0) {
            return Fate::NoStudent;
        }
        if event.statement.is_some_and(|id| !fresh.contains(&id)) {
            return Fate::Duplicate;
        }
        if known.moments.len() >= MAX_EVENTS && !known.moments.contains(&event.moment) {
            return Fate::TooMany;
        }
        let is_new = known.moments.insert(event.moment);
        known.skills.extend(event.skill.clone().map(|skill| (event.moment.at_ms, skill)));
        known.changed |= is_new || event.skill.is_some();
        if is_new { Fate::Stored } else { Fate::Duplicate }
    };
    let fates = events.iter().map(|event| add(event, known.entry((event.student.0, &event.problem)).or_default()));
    let fates = fates.collect();

    let (mut rows, mut gone) = (Vec::new(), <(Vec<_>, Vec<_>, Vec<_>)>::default());
    for (&(student, problem), known) in known.iter().filter(|(_, known)| known.changed) {
        let rounds = Round::split(known.moments.iter().copied().collect());
        // An earlier event that came late has moved where these begin.
        let moved =
            known.stored_rounds.iter().filter(|began| rounds.binary_search_by_key(*began, Round::began_ms).is_err());
        gone.extend(moved.map(|&began| (student, problem, began)));
        let skills = Round::skills(&rounds, known.skills.iter().map(|(at_ms, skill)| (*at_ms, skill.as_str())));
        rows.extend(rounds.iter().zip(skills).map(|(round, skill)| Row::timed(student, problem, skill, round)));
    }
    if !gone.0.is_empty() {
        let delete = sqlx::query!(
            "DELETE FROM problems
             WHERE (student_id, problem, began_ms) IN (SELECT * FROM unnest($1::uuid[], $2::text[], $3::bigint[]))",
            &gone.0,
            &gone.1 as _,
            &gone.2,
        );
        delete.execute(&mut **transaction).await?;
    }
    write(transaction, rows).await?;
    Ok(fates)
}

impl Store {
    /// What became of each, in order.
    pub async fn add_problem_events(&self, events: &[Reported]) -> Result<Vec<Fate>> {
        let mut transaction = self.begin_beside_erasure().await?;
        let fates = merge(&mut transaction, events).await?;
        transaction.commit().await?;
        Ok(fates)
    }

    /// Marks a tutor's problems that students were still working on as a recent lesson ended.
    pub async fn note_problems_cut_short(&self) -> Result<()> {
        let update = sqlx::query!(
            "UPDATE problems SET cut_short = true FROM lessons JOIN students s USING (class_id)
             WHERE ended_at > now() - interval '1 hour' AND student_id = s.id AND closed_ms IS NULL AND NOT cut_short
                 AND began_ms BETWEEN (1000 * extract(epoch FROM started_at))::bigint
                     AND (1000 * extract(epoch FROM ended_at))::bigint
                 AND at_ms[cardinality(at_ms)] + $1 >= 1000 * extract(epoch FROM ended_at)
                 AND problem NOT LIKE 'question:%'",
            ABANDONED_MS,
        );
        update.execute(&self.pool).await?;
        Ok(())
    }

    pub async fn add_untimed_problems(&self, problems: &[UntimedProblem]) -> Result<()> {
        let mut transaction = self.begin_beside_erasure().await?;
        let students: Vec<_> = problems.iter().map(|problem| problem.student.0).collect();
        let existing = lock_students(&mut transaction, &students).await?;
        let kept = problems.iter().filter(|problem| existing.contains(&problem.student.0));
        let rows = kept.map(|it| Row::untimed(it.student.0, &it.problem, it.skill.as_deref(), it.order, it.effort));
        write(&mut transaction, rows.collect()).await?;
        Ok(transaction.commit().await?)
    }
}
