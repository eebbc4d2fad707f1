//! Writes what happened in lessons, many rows at once. Writing the same batch twice changes nothing.

use std::collections::HashSet;

use rapt_engagement::{FlagChange, Mode, Summary};
use rapt_policy::{Entry, Record, Released};
use rapt_protocol::{LessonId, StudentId};
use serde::Serialize;
use serde_json::{Value, json};
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgTransaction};
use uuid::Uuid;

use crate::{Lock, Result, Store, classroom, problems, school, studies, totals};

#[derive(Serialize)]
pub(crate) struct Row<T> {
    lesson_id: LessonId,
    /// None for what is stored without a name, as Postgres may log what it is sent.
    #[serde(flatten)]
    owner: Option<Owner>,
    #[serde(flatten)]
    columns: T,
}

#[derive(Serialize)]
struct Owner {
    student_id: StudentId,
    epoch: i64,
}

/// The records that `columns` has something for, as `jsonb_populate_recordset` reads them. None if there are none.
pub(crate) fn rows<'a, T>(
    records: &'a [Released<Record>],
    columns: impl Fn(&'a Entry) -> Option<T>,
) -> Option<Json<Vec<Row<T>>>> {
    let row = |record: &'a Released<Record>| {
        let is_named = !matches!(record.entry, Entry::Pooled { .. } | Entry::CheckIn(_));
        let owner = is_named.then_some(Owner { student_id: record.student, epoch: record.epoch });
        Some(Row { lesson_id: record.lesson, owner, columns: columns(&record.entry)? })
    };
    Some(Json(records.iter().filter_map(row).collect::<Vec<_>>())).filter(|rows| !rows.is_empty())
}

pub(crate) fn summary_columns(Summary { period, totals }: &Summary) -> Value {
    let mut columns = json!(totals);
    columns["period"] = json!(period);
    columns
}

impl Store {
    pub async fn write(&self, mut records: Vec<Released<Record>>) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        // Gives up before the recorder does, so that tries during a long erasure do not use up the pool.
        sqlx::raw_sql("SET LOCAL lock_timeout = '5s'").execute(&mut *transaction).await?;
        Lock::Erasure.share(&mut transaction).await?;
        let lessons = keep_what_may_be_stored(&mut transaction, &mut records).await?;
        write_attendances(&mut transaction, &records).await?;
        write_summaries(&mut transaction, &records).await?;
        write_flags(&mut transaction, &records).await?;
        classroom::write(&mut transaction, &records).await?;
        problems::write(&mut transaction, &records).await?;
        studies::write(&mut transaction, &records).await?;
        totals::refresh_lessons(&mut transaction, &lessons).await?;
        Ok(transaction.commit().await?)
    }
}

/// Drops what was erased or has expired since it was buffered. Returns the lessons, locked against other servers.
async fn keep_what_may_be_stored(
    transaction: &mut PgTransaction<'_>,
    records: &mut Vec<Released<Record>>,
) -> Result<Vec<Uuid>> {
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
    let mode = school::read(&mut **transaction).await?.map_or(Mode::AttentionOnly, |school| school.mode);
    *records = records.drain(..).filter_map(|record| record.under(mode)).collect();
    Ok(lessons)
}

async fn write_attendances(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    // Any named record makes the row, in case a full buffer lost the `Joined`.
    let rows = rows(records, |entry| match entry {
        Entry::Consented { at, version } => Some(json!({ "consented_at": at, "consent_version": version })),
        Entry::CheckIn(_) | Entry::Pooled { .. } => None,
        _ => Some(json!({})),
    });
    let Some(rows) = rows else { return Ok(()) };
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

async fn write_summaries(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    let rows = rows(records, |entry| match entry {
        Entry::Summary(summary) => Some(summary_columns(summary)),
        _ => None,
    });
    let Some(rows) = rows else { return Ok(()) };
    let (columns, sums, add) = (totals::columns(), totals::sums(), totals::add("added"));
    // Only rows that are new add to the student's totals, which keeps those exact.
    let insert = sqlx::query(AssertSqlSafe(format!(
        "WITH new AS (
             INSERT INTO summaries (lesson_id, student_id, epoch, day, period, {columns})
             SELECT lesson_id, student_id, epoch, (SELECT day FROM lessons WHERE id = lesson_id), period, {columns}
             FROM jsonb_populate_recordset(NULL::summaries, $1) ON CONFLICT DO NOTHING RETURNING *
         ), added AS (SELECT lesson_id, student_id, {sums} FROM new GROUP BY 1, 2)
         UPDATE attendances a SET {add} FROM added WHERE (a.lesson_id, a.student_id) = (added.lesson_id, added.student_id)"
    )))
    .bind(rows);
    insert.execute(&mut **transaction).await?;
    Ok(())
}

async fn write_flags(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    let rows = rows(records, |entry| {
        let (flag, cleared_ms) = match *entry {
            Entry::Flag(FlagChange::Raised(flag)) => (flag, None),
            Entry::Flag(FlagChange::Cleared { flag, at }) => (flag, Some(at.as_millis() as u32)),
            _ => return None,
        };
        let raised_ms = flag.raised_at.as_millis() as u32;
        Some(json!({ "kind": flag.kind, "cause": flag.cause, "raised_ms": raised_ms, "cleared_ms": cleared_ms }))
    });
    let Some(rows) = rows else { return Ok(()) };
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
