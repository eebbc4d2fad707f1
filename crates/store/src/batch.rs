//! Writes what happened in lessons, many rows at once. Writing the same batch twice changes nothing.

use std::collections::HashSet;

use rapt_engagement::{FlagChange, Mode, Summary};
use rapt_protocol::{Entry, LessonId, Record, StudentId};
use serde::Serialize;
use serde_json::{Value, json};
use sqlx::PgTransaction;
use sqlx::types::Json;
use uuid::Uuid;

use crate::{Lock, Result, Store, classroom, school};

#[derive(Serialize)]
pub(crate) struct Row<T> {
    lesson_id: LessonId,
    student_id: StudentId,
    epoch: i64,
    #[serde(flatten)]
    columns: T,
}

/// The records that `columns` has something for, as `jsonb_to_recordset` reads them.
pub(crate) fn rows<T>(records: &[Record], columns: impl Fn(Entry) -> Option<T>) -> Json<Vec<Row<T>>> {
    let row = |record: &Record| {
        Some(Row {
            lesson_id: record.lesson,
            student_id: record.student,
            epoch: record.epoch,
            columns: columns(record.entry)?,
        })
    };
    Json(records.iter().filter_map(row).collect())
}

pub(crate) fn summary_columns(Summary { period, totals }: Summary) -> Value {
    let mut columns = json!(totals);
    columns["period"] = period.into();
    columns["score_ms"] = totals.expression.map(|score| score.ms).into();
    columns["score_sum"] = totals.expression.map(|score| score.sum).into();
    columns
}

impl Store {
    pub async fn write(&self, mut records: Vec<Record>) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        // Gives up before the recorder does, so that tries during a long erasure do not use up the pool.
        sqlx::raw_sql("SET LOCAL lock_timeout = '5s'").execute(&mut *transaction).await?;
        Lock::Erasure.share(&mut transaction).await?;
        let lessons = keep_what_may_be_stored(&mut transaction, &mut records).await?;
        write_attendances(&mut transaction, &records).await?;
        write_summaries(&mut transaction, &records).await?;
        write_flags(&mut transaction, &records).await?;
        classroom::write(&mut transaction, &records).await?;
        sqlx::query!("SELECT FROM refresh_class_totals($1)", &lessons).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}

/// Drops what was erased or has expired since it was buffered. Returns the lessons, locked against other servers.
async fn keep_what_may_be_stored(transaction: &mut PgTransaction<'_>, records: &mut Vec<Record>) -> Result<Vec<Uuid>> {
    let (lessons, students): (Vec<_>, Vec<_>) =
        records.iter().map(|record| (record.lesson.0, record.student.0)).unzip();
    let lessons = sqlx::query_scalar!(
        "SELECT id FROM lessons WHERE id = ANY ($1) AND NOT expired ORDER BY id FOR NO KEY UPDATE",
        &lessons
    );
    let lessons = lessons.fetch_all(&mut **transaction).await?;
    let erased = sqlx::query_scalar!("SELECT student_id FROM tombstones WHERE student_id = ANY ($1)", &students);
    let erased: HashSet<_> = erased.fetch_all(&mut **transaction).await?.into_iter().collect();
    let kept: HashSet<_> = lessons.iter().collect();
    records.retain(|record| kept.contains(&record.lesson.0) && !erased.contains(&record.student.0));
    if school::read(&mut **transaction).await?.is_none_or(|school| school.mode == Mode::AttentionOnly) {
        records.retain_mut(Record::forget_expression);
    }
    Ok(lessons)
}

async fn write_attendances(transaction: &mut PgTransaction<'_>, records: &[Record]) -> Result<()> {
    // Any record makes the row, in case a full buffer lost the `Joined`.
    let rows = rows(records, |entry| match entry {
        Entry::Consented { at, version } => Some(json!({ "consented_at": at, "consent_version": version })),
        _ => Some(json!({})),
    });
    let insert = sqlx::query!(
        "INSERT INTO attendances AS a (lesson_id, student_id, consented_at, consent_version)
         SELECT lesson_id, student_id, min(consented_at), min(consent_version)
         FROM jsonb_populate_recordset(NULL::attendances, $1) GROUP BY 1, 2
         ON CONFLICT (lesson_id, student_id) DO UPDATE
         SET consented_at = excluded.consented_at, consent_version = excluded.consent_version
         WHERE a.consented_at IS NULL AND excluded.consented_at IS NOT NULL",
        rows as _
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

async fn write_summaries(transaction: &mut PgTransaction<'_>, records: &[Record]) -> Result<()> {
    let rows = rows(records, |entry| match entry {
        Entry::Summary(summary) => Some(summary_columns(summary)),
        _ => None,
    });
    // Only rows that are new add to the student's totals, which keeps those exact.
    let insert = sqlx::query!(
        "WITH new AS (
             INSERT INTO summaries
             SELECT lesson_id, student_id, epoch, (SELECT day FROM lessons WHERE id = lesson_id), period, engaged_sum,
                 score_sum, score_ms, screen_ms, paper_ms, wandering_ms, eyes_closed_ms, absent_ms, unknown_ms
             FROM jsonb_populate_recordset(NULL::summaries, $1)
             ON CONFLICT DO NOTHING RETURNING *
         ), added AS (
             SELECT lesson_id, student_id, sum(screen_ms) AS screen_ms, sum(paper_ms) AS paper_ms,
                 sum(wandering_ms) AS wandering_ms, sum(eyes_closed_ms) AS eyes_closed_ms, sum(absent_ms) AS absent_ms,
                 sum(unknown_ms) AS unknown_ms, sum(engaged_sum) AS engaged_sum, sum(score_ms) AS score_ms,
                 sum(score_sum) AS score_sum
             FROM new GROUP BY 1, 2
         )
         UPDATE attendances a SET screen_ms = a.screen_ms + b.screen_ms, paper_ms = a.paper_ms + b.paper_ms,
             wandering_ms = a.wandering_ms + b.wandering_ms, eyes_closed_ms = a.eyes_closed_ms + b.eyes_closed_ms,
             absent_ms = a.absent_ms + b.absent_ms, unknown_ms = a.unknown_ms + b.unknown_ms,
             engaged_sum = a.engaged_sum + b.engaged_sum,
             score_ms = coalesce(a.score_ms + b.score_ms, a.score_ms, b.score_ms),
             score_sum = coalesce(a.score_sum + b.score_sum, a.score_sum, b.score_sum)
         FROM added b WHERE (a.lesson_id, a.student_id) = (b.lesson_id, b.student_id)",
        rows as _
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

async fn write_flags(transaction: &mut PgTransaction<'_>, records: &[Record]) -> Result<()> {
    let rows = rows(records, |entry| {
        let (flag, cleared_ms) = match entry {
            Entry::Flag(FlagChange::Raised(flag)) => (flag, None),
            Entry::Flag(FlagChange::Cleared { flag, at }) => (flag, Some(at.as_millis() as u32)),
            _ => return None,
        };
        let raised_ms = flag.raised_at.as_millis() as u32;
        Some(json!({ "kind": flag.kind, "cause": flag.cause, "raised_ms": raised_ms, "cleared_ms": cleared_ms }))
    });
    let insert = sqlx::query!(
        "INSERT INTO flags (lesson_id, student_id, epoch, kind, raised_ms, cause, cleared_ms)
         SELECT lesson_id, student_id, epoch, kind, raised_ms, max(cause), max(cleared_ms)
         FROM jsonb_populate_recordset(NULL::flags, $1) GROUP BY 1, 2, 3, 4, 5
         ON CONFLICT (lesson_id, student_id, epoch, kind, raised_ms)
         DO UPDATE SET cleared_ms = excluded.cleared_ms, interrupted = false WHERE excluded.cleared_ms IS NOT NULL",
        rows as _
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}
