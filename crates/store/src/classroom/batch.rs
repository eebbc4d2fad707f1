//! A batch's check-ins, nudges and pooled summaries. Writing it twice changes nothing.

use rapt_engagement::SUMMARY_PERIOD;
use rapt_protocol::{Entry, Record};
use serde_json::json;
use sqlx::PgTransaction;
use sqlx::types::Json;

use crate::Result;
use crate::batch::{rows, summary_columns};

pub(crate) async fn write(transaction: &mut PgTransaction<'_>, records: &[Record]) -> Result<()> {
    write_check_ins(transaction, records).await?;
    write_nudges(transaction, records).await?;
    write_pooled(transaction, records).await
}

async fn write_check_ins(transaction: &mut PgTransaction<'_>, records: &[Record]) -> Result<()> {
    let rows = rows(records, |entry| match entry {
        Entry::CheckIn { at_ms, feeling } => Some(json!({ "at_ms": at_ms, "feeling": feeling })),
        _ => None,
    });
    if rows.is_empty() {
        return Ok(());
    }
    let insert = sqlx::query!(
        "INSERT INTO check_ins
         SELECT DISTINCT ON (1, 2, 3) lesson_id, student_id, at_ms, feeling
         FROM jsonb_populate_recordset(NULL::check_ins, $1) WITH ORDINALITY ORDER BY 1, 2, 3, ordinality DESC
         ON CONFLICT (lesson_id, student_id, at_ms) DO UPDATE SET feeling = excluded.feeling",
        rows as _
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

async fn write_nudges(transaction: &mut PgTransaction<'_>, records: &[Record]) -> Result<()> {
    let rows = rows(records, |entry| {
        let Entry::Nudge(nudge) = entry else { return None };
        let at_ms = nudge.at.as_millis() as u32;
        Some(json!({ "at_ms": at_ms, "kind": nudge.kind, "automatic": nudge.automatic, "came_back": nudge.came_back }))
    });
    if rows.is_empty() {
        return Ok(());
    }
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
async fn write_pooled(transaction: &mut PgTransaction<'_>, records: &[Record]) -> Result<()> {
    let nameless = |record: &Record| {
        let Entry::Pooled { summary, part } = record.entry else { return None };
        let mut columns = summary_columns(summary);
        columns["lesson_id"] = json!(record.lesson);
        // Over half of the period, so that two connections of one student never count as two students.
        columns["covered"] = u8::from(2 * u128::from(summary.totals.scored_ms()) > SUMMARY_PERIOD.as_millis()).into();
        columns["parts"] = json!([part]);
        Some(columns)
    };
    let rows: Vec<_> = records.iter().filter_map(nameless).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let insert = sqlx::query!(
        "INSERT INTO pooled_periods AS a
         SELECT lesson_id, period, sum(covered), array_agg(parts[1]), sum(screen_ms), sum(paper_ms), sum(wandering_ms),
             sum(eyes_closed_ms), sum(absent_ms), sum(unknown_ms), sum(engaged_sum), sum(score_ms), sum(score_sum)
         FROM jsonb_populate_recordset(NULL::pooled_periods, $1) new
         WHERE NOT EXISTS (
             SELECT FROM pooled_periods p WHERE (p.lesson_id, p.period) = (new.lesson_id, new.period) AND p.parts @> new.parts
         )
         GROUP BY 1, 2
         ON CONFLICT (lesson_id, period) DO UPDATE SET covered = a.covered + excluded.covered,
             parts = a.parts || excluded.parts, screen_ms = a.screen_ms + excluded.screen_ms,
             paper_ms = a.paper_ms + excluded.paper_ms, wandering_ms = a.wandering_ms + excluded.wandering_ms,
             eyes_closed_ms = a.eyes_closed_ms + excluded.eyes_closed_ms, absent_ms = a.absent_ms + excluded.absent_ms,
             unknown_ms = a.unknown_ms + excluded.unknown_ms, engaged_sum = a.engaged_sum + excluded.engaged_sum,
             score_ms = coalesce(a.score_ms + excluded.score_ms, a.score_ms, excluded.score_ms),
             score_sum = coalesce(a.score_sum + excluded.score_sum, a.score_sum, excluded.score_sum)",
        Json(rows) as _
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}
