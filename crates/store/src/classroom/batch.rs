//! A batch's check-ins, nudges and pooled summaries. Writing it twice changes nothing.

use rapt_policy::{Entry, Record, Released, counts_toward_a_group};
use serde_json::json;
use sqlx::{AssertSqlSafe, PgTransaction};

use crate::batch::{rows, summary_columns};
use crate::{Result, totals};

pub(crate) async fn write(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    write_check_ins(transaction, records).await?;
    write_nudges(transaction, records).await?;
    write_pooled(transaction, records).await
}

async fn write_check_ins(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    let rows = rows(records, |entry| match entry {
        Entry::CheckIn(answer) => Some(answer),
        _ => None,
    });
    let Some(rows) = rows else { return Ok(()) };
    let insert = sqlx::query!(
        "INSERT INTO check_ins
         SELECT DISTINCT ON (1, 2, 3) lesson_id, voter, at_ms, feeling
         FROM jsonb_populate_recordset(NULL::check_ins, $1) WITH ORDINALITY ORDER BY 1, 2, 3, ordinality DESC
         ON CONFLICT (lesson_id, voter, at_ms) DO UPDATE SET feeling = excluded.feeling",
        rows as _
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

async fn write_nudges(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    let rows = rows(records, |entry| {
        let Entry::Nudge(nudge) = entry else { return None };
        let at_ms = nudge.at.as_millis() as u32;
        Some(json!({ "at_ms": at_ms, "kind": nudge.kind, "automatic": nudge.automatic, "came_back": nudge.came_back }))
    });
    let Some(rows) = rows else { return Ok(()) };
    let insert = sqlx::query!(
        "INSERT INTO nudges
         SELECT lesson_id, student_id, at_ms, max(kind), bool_and(automatic), bool_or(came_back)
         FROM jsonb_populate_recordset(NULL::nudges, $1) GROUP BY 1, 2, 3
         ON CONFLICT (lesson_id, student_id, at_ms) DO UPDATE SET came_back = coalesce(excluded.came_back, nudges.came_back)",
        rows as _
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

/// The lesson's row is locked, so no other server adds a part between the check and the sum.
async fn write_pooled(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    let rows = rows(records, |entry| {
        let Entry::Pooled { summary, part } = entry else { return None };
        let mut columns = summary_columns(summary);
        columns["covered"] = u8::from(counts_toward_a_group(&summary.totals)).into();
        columns["parts"] = json!([part]);
        Some(columns)
    });
    let Some(rows) = rows else { return Ok(()) };
    let (columns, sums, add) = (totals::columns(), totals::sums(), totals::add("excluded"));
    let insert = format!(
        "INSERT INTO pooled_periods AS a (lesson_id, period, covered, parts, {columns})
         SELECT lesson_id, period, sum(covered), array_agg(parts[1]), {sums}
         FROM jsonb_populate_recordset(NULL::pooled_periods, $1) new
         WHERE NOT EXISTS (
             SELECT FROM pooled_periods p WHERE (p.lesson_id, p.period) = (new.lesson_id, new.period) AND p.parts @> new.parts
         )
         GROUP BY 1, 2
         ON CONFLICT (lesson_id, period) DO UPDATE
         SET covered = a.covered + excluded.covered, parts = a.parts || excluded.parts, {add}"
    );
    sqlx::query(AssertSqlSafe(insert)).bind(rows).execute(&mut **transaction).await?;
    Ok(())
}
