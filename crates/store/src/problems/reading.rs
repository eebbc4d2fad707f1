//! Reads problems back. Each list is in the order in which they began.

use std::time::Duration;

use chrono::{DateTime, Utc};
use rapt_policy::Private;
use rapt_problems::{ABANDONED_MS, Effort, Moment, Step};
use rapt_protocol::StudentId;
use rapt_protocol::problems::ProblemMark;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use uuid::Uuid;

use crate::{Result, Store};

#[derive(Debug, Clone)]
pub struct ProblemRow {
    pub student: StudentId,
    pub problem: String,
    pub skill: Option<String>,
    pub began_ms: i64,
    pub closed_ms: Option<i64>,
    /// None from a log with no clock times.
    pub moments: Vec<Moment>,
    pub effort: Effort,
    pub cut_short: bool,
    pub predicted_seconds: Option<u32>,
    pub seen_seconds: Option<u32>,
    pub give_up: Option<Private<f32>>,
}

/// How one student's problems on one skill ended, oldest first.
pub struct SkillRecord {
    pub student: StudentId,
    pub skill: Option<String>,
    pub marks: Vec<ProblemMark>,
}

pub(super) struct Stored {
    pub student_id: Uuid,
    pub problem: String,
    pub began_ms: i64,
    pub skill: Option<String>,
    pub at_ms: Vec<i64>,
    pub steps: Vec<String>,
    pub closed_ms: Option<i64>,
    pub first_action_ms: Option<i64>,
    pub hints: i32,
    pub mistakes: i32,
    pub solved: bool,
    pub cut_short: bool,
    pub predicted_seconds: Option<i32>,
    pub seen_seconds: Option<i32>,
    pub give_up: Option<f32>,
    #[expect(dead_code, reason = "every column is selected")]
    pub stored_at: DateTime<Utc>,
}

pub(super) fn moments(times: &[i64], steps: &[String]) -> impl Iterator<Item = Moment> {
    let step = |name| Step::deserialize(StrDeserializer::<Error>::new(name)).ok();
    times.iter().zip(steps).filter_map(move |(&at_ms, name)| Some(Moment { at_ms, step: step(name)? }))
}

impl From<Stored> for ProblemRow {
    fn from(row: Stored) -> Self {
        let first_action = row.first_action_ms.map(|ms| Duration::from_millis(ms as u64));
        Self {
            moments: moments(&row.at_ms, &row.steps).collect(),
            effort: Effort { first_action, hints: row.hints as u32, mistakes: row.mistakes as u32, solved: row.solved },
            student: row.student_id.into(),
            problem: row.problem,
            skill: row.skill,
            began_ms: row.began_ms,
            closed_ms: row.closed_ms,
            predicted_seconds: row.predicted_seconds.map(|seconds| seconds as u32),
            seen_seconds: row.seen_seconds.map(|seconds| seconds as u32),
            cut_short: row.cut_short,
            give_up: row.give_up.map(Private::from),
        }
    }
}

pub(super) fn in_order(rows: Vec<Stored>) -> Vec<ProblemRow> {
    let mut rows: Vec<_> = rows.into_iter().map(ProblemRow::from).collect();
    rows.sort_unstable_by(|a, b| (a.began_ms, a.student, &a.problem).cmp(&(b.began_ms, b.student, &b.problem)));
    rows
}

pub(super) fn uuids(students: &[StudentId]) -> Vec<Uuid> {
    students.iter().map(|student| student.0).collect()
}

impl Store {
    /// Those that began from `from_ms` and before `to_ms`.
    pub async fn problems_between(&self, students: &[StudentId], from_ms: i64, to_ms: i64) -> Result<Vec<ProblemRow>> {
        let rows = sqlx::query_as!(
            Stored,
            "SELECT * FROM problems WHERE student_id = ANY ($1) AND began_ms >= $2 AND began_ms < $3",
            &uuids(students),
            from_ms,
            to_ms,
        );
        Ok(in_order(rows.fetch_all(&self.pool).await?))
    }

    /// All that are over by `now_ms`. There may be a million, so each comes as four digits that settle its outcome.
    pub async fn skill_records(
        &self,
        of: &[StudentId],
        now_ms: i64,
        reading_time: Duration,
    ) -> Result<Vec<SkillRecord>> {
        let rows = sqlx::query!(
            r#"SELECT student AS "student!", skill, efforts AS "efforts!" FROM unnest($1::uuid[]) student, LATERAL (
                   SELECT skill COLLATE "C", array_agg((
                       1000 * coalesce(first_action_ms <= $3, false)::int + 100 * least(hints, 9) + 10 * least(mistakes, 9)
                       + solved::int
                   )::smallint ORDER BY began_ms, problem COLLATE "C") AS efforts
                   FROM problems WHERE student_id = student
                       AND (closed_ms IS NOT NULL OR NOT cut_short AND coalesce(at_ms[cardinality(at_ms)], began_ms) < $2)
                   GROUP BY 1
               ) skills"#,
            &uuids(of),
            now_ms - ABANDONED_MS,
            reading_time.as_millis() as i64,
        );
        let mark = |digits: i16| {
            let [too_fast, hints, mistakes, solved] = [1000, 100, 10, 1].map(|unit| (digits / unit % 10) as u32);
            let first_action = (too_fast == 1).then_some(Duration::ZERO);
            let effort = Effort { first_action, hints, mistakes, solved: solved == 1 };
            ProblemMark { outcome: effort.outcome(reading_time), clean: effort.is_clean() }
        };
        let records = rows.map(|row| SkillRecord {
            student: row.student.into(),
            skill: row.skill,
            marks: row.efforts.into_iter().map(mark).collect(),
        });
        Ok(records.fetch_all(&self.pool).await?)
    }

    /// For each student and time, the last that had begun by then.
    pub async fn problems_at(&self, of: impl Iterator<Item = (StudentId, i64)>) -> Result<Vec<ProblemRow>> {
        let (students, times): (Vec<_>, Vec<_>) = of.map(|(student, at_ms)| (student.0, at_ms)).unzip();
        let rows = sqlx::query_as!(
            Stored,
            r#"SELECT DISTINCT found.* FROM unnest($1::uuid[], $2::bigint[]) wanted (student, at), LATERAL (
                   SELECT * FROM problems WHERE student_id = student AND began_ms <= at
                   ORDER BY began_ms DESC, problem COLLATE "C" DESC LIMIT 1
               ) found"#,
            &students,
            &times,
        );
        Ok(in_order(rows.fetch_all(&self.pool).await?))
    }

    /// For each student and skill, the last `each` before a time.
    pub async fn problems_on_skills(
        &self,
        of: &[(StudentId, &str)],
        before_ms: i64,
        each: usize,
    ) -> Result<Vec<ProblemRow>> {
        let (students, skills): (Vec<_>, Vec<_>) = of.iter().map(|&(student, skill)| (student.0, skill)).unzip();
        let rows = sqlx::query_as!(
            Stored,
            "SELECT found.* FROM unnest($1::uuid[], $2::text[]) wanted (student, name), LATERAL (
                 SELECT * FROM problems WHERE student_id = student AND skill = name AND began_ms < $3
                 ORDER BY began_ms DESC LIMIT $4
             ) found",
            &students,
            &skills as _,
            before_ms,
            each as i64,
        );
        Ok(in_order(rows.fetch_all(&self.pool).await?))
    }

    /// The last `each` of each student.
    pub async fn latest_problems(&self, students: &[StudentId], each: usize) -> Result<Vec<ProblemRow>> {
        let rows = sqlx::query_as!(
            Stored,
            "SELECT found.* FROM unnest($1::uuid[]) student,
                 LATERAL (SELECT * FROM problems WHERE student_id = student ORDER BY began_ms DESC LIMIT $2) found",
            &uuids(students),
            each as i64,
        );
        Ok(in_order(rows.fetch_all(&self.pool).await?))
    }

    /// Across the school, those begun since a time and neither solved nor ended.
    pub async fn open_problems(&self, since_ms: i64) -> Result<Vec<ProblemRow>> {
        let rows =
            sqlx::query_as!(Stored, "SELECT * FROM problems WHERE closed_ms IS NULL AND began_ms >= $1", since_ms);
        Ok(in_order(rows.fetch_all(&self.pool).await?))
    }

    /// Across the school.
    pub async fn newest_problems(&self, limit: usize) -> Result<Vec<ProblemRow>> {
        let rows = sqlx::query_as!(Stored, "SELECT * FROM problems ORDER BY stored_at DESC LIMIT $1", limit as i64);
        Ok(in_order(rows.fetch_all(&self.pool).await?))
    }
}
