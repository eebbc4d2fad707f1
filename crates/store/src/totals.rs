//! The columns of `Totals`, which summaries, attendances, pooled periods and lessons share, as pieces of SQL.

use rapt_engagement::Totals;
use rapt_policy::{HALF_A_PERIOD_MS, SMALLEST_GROUP};
use sqlx::{AssertSqlSafe, PgTransaction};
use uuid::Uuid;

use crate::Result;

/// `template` for each column, whose name stands in for `#`. The score's columns are null without expression.
fn each(template: &str, for_score: &str) -> String {
    let plain = Totals::DURATIONS.iter().map(|(_, column)| *column).chain(["engaged_sum"]);
    let score = ["score_ms", "score_sum"].map(|column| for_score.replace('#', column));
    plain.map(|column| template.replace('#', column)).chain(score).collect::<Vec<_>>().join(", ")
}

pub(crate) fn columns() -> String {
    each("#", "#")
}

pub(crate) fn sums() -> String {
    each("coalesce(sum(#), 0) AS #", "sum(#) AS #")
}

/// For `SET`: adds the row `more` to the row `a`.
pub(crate) fn add(more: &str) -> String {
    each(&format!("# = a.# + {more}.#"), &format!("# = coalesce(a.# + {more}.#, a.#, {more}.#)"))
}

pub(crate) fn scored_ms() -> String {
    let scored = Totals::DURATIONS.iter().filter(|(attention, _)| attention.is_scored());
    scored.map(|(_, column)| *column).collect::<Vec<_>>().join(" + ")
}

/// A class's totals are the sum of its students', and of the pooled periods that cover a group.
pub(crate) async fn refresh_lessons(transaction: &mut PgTransaction<'_>, lessons: &[Uuid]) -> Result<()> {
    let (columns, sums, scored_ms) = (columns(), sums(), scored_ms());
    let update = format!(
        "UPDATE lessons SET (students, covered, in_group, {columns}) = (
             SELECT count(*) FILTER (WHERE pooled IS NULL),
                 greatest(
                     count(*) FILTER (WHERE pooled IS NULL AND {scored_ms} > 0),
                     least(coalesce(max(pooled), 0), count(*) FILTER (WHERE pooled IS NULL))
                 ),
                 greatest(count(*) FILTER (WHERE pooled IS NULL AND {scored_ms} > {HALF_A_PERIOD_MS}), max(pooled)),
                 {sums}
             FROM (
                 SELECT NULL AS pooled, {columns} FROM attendances WHERE lesson_id = lessons.id
                 UNION ALL
                 SELECT covered, {columns} FROM pooled_periods WHERE lesson_id = lessons.id AND covered >= {SMALLEST_GROUP}
             ) parts
         )
         WHERE id = ANY ($1) AND NOT expired"
    );
    sqlx::query(AssertSqlSafe(update)).bind(lessons).execute(&mut **transaction).await?;
    Ok(())
}
