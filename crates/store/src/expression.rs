//! Erases all that came from expression, after a switch to attention-only mode.
//!
//! The switch itself only stops more from being stored, and sets `school.erasing_since`. Millions of rows may be left,
//! so they go a few at a time, and nothing else waits for them.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::{AssertSqlSafe, PgTransaction};

use crate::{Lock, Result, Store};

/// Of 8 kB. A step takes a few hundredths of a second.
const PAGES_A_STEP: i64 = 50;
const NO_SCORE: Option<&str> = Some("score_ms = NULL, score_sum = NULL");

/// Each table, which of its rows hold some, and how those change, if they are not deleted. Parts come before their
/// totals. A prediction may have come from the face, so those from before the switch go too.
const TRACES: [(&str, &str, Option<&str>); 8] = [
    ("flags", "is_from_expression(kind, cause)", None),
    ("lesson_settings", "settings ? 'weights'", Some("settings = settings - 'weights'")),
    ("problem_faces", "true", None),
    (
        "problems",
        "predicted_seconds IS NOT NULL AND stored_at < (SELECT erasing_since FROM school)",
        Some("predicted_seconds = NULL, seen_seconds = NULL, give_up = NULL"),
    ),
    ("summaries", "score_ms IS NOT NULL", NO_SCORE),
    ("attendances", "score_ms IS NOT NULL", NO_SCORE),
    ("pooled_periods", "score_ms IS NOT NULL", NO_SCORE),
    ("lessons", "score_ms IS NOT NULL", NO_SCORE),
];

/// Waits for the writes that began in full mode, and erases what is small or still in use.
pub(crate) async fn begin_erasing(transaction: &mut PgTransaction<'_>) -> Result<()> {
    Lock::Erasure.take(transaction).await?;
    let erase = sqlx::query!(
        "WITH models AS (DELETE FROM outcome_models),
              overrides AS (UPDATE overrides SET overrides = overrides - 'weights' WHERE overrides ? 'weights')
         UPDATE school SET locked = locked - 'weights', erasing_since = clock_timestamp()"
    );
    erase.execute(&mut **transaction).await?;
    Ok(())
}

impl Store {
    /// Returns when nothing is left. It may be cut short at any point, and any number of servers may run it at once.
    pub async fn finish_erasing_expression(&self) -> Result<()> {
        while let Some(since) = self.erasing_since().await? {
            let mut was_clean = true;
            for (table, holds_some, change) in TRACES {
                was_clean &= self.erase_from(table, holds_some, change, since).await?;
            }
            // A row that was in use, or that moved meanwhile, is found by the next round.
            if was_clean {
                let done = sqlx::query!("UPDATE school SET erasing_since = NULL WHERE erasing_since = $1", since);
                done.execute(&self.pool).await?;
            } else {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        }
        Ok(())
    }

    async fn erasing_since(&self) -> Result<Option<DateTime<Utc>>> {
        Ok(sqlx::query_scalar!("SELECT erasing_since FROM school").fetch_optional(&self.pool).await?.flatten())
    }

    /// Returns whether there was nothing to erase.
    async fn erase_from(
        &self,
        table: &str,
        holds_some: &str,
        change: Option<&str>,
        since: DateTime<Utc>,
    ) -> Result<bool> {
        let any = AssertSqlSafe(format!("SELECT FROM {table} WHERE {holds_some} LIMIT 1"));
        if sqlx::query(any).fetch_optional(&self.pool).await?.is_none() {
            return Ok(true);
        }
        let partitions = sqlx::query!(
            r#"SELECT oid::regclass::text AS "name!", pg_relation_size(oid) / current_setting('block_size')::int AS "pages!"
               FROM pg_class WHERE relkind = 'r' AND to_regclass($1) IN (oid, pg_partition_root(oid))"#,
            table
        );
        for partition in partitions.fetch_all(&self.pool).await? {
            let name = &partition.name;
            let action = change.map_or(format!("DELETE FROM {name}"), |change| format!("UPDATE {name} SET {change}"));
            for first in (0..partition.pages).step_by(PAGES_A_STEP as usize) {
                // Another server may have finished, and the school have gone back to full mode.
                let step = format!(
                    "{action} WHERE ctid = ANY (ARRAY(
                         SELECT ctid FROM {name} WHERE ctid >= '({first},0)' AND ctid < '({},0)' AND {holds_some}
                             AND (SELECT erasing_since FROM school) = $1
                         FOR NO KEY UPDATE SKIP LOCKED
                     ))",
                    first + PAGES_A_STEP
                );
                let mut transaction = self.begin_beside_erasure().await?;
                sqlx::query(AssertSqlSafe(step)).persistent(false).bind(since).execute(&mut *transaction).await?;
                transaction.commit().await?;
            }
        }
        Ok(false)
    }
}
