//! What the passing of time calls for. Any number of servers may run these at once.

use std::time::Duration;

use rapt_engagement::SUMMARY_PERIOD;

use crate::{Lock, Result, Store};

/// While a flag stands the camera is on, so summaries keep coming. This long without one, its server is gone.
const SILENCE_MS: i32 = 15_000;

impl Store {
    pub async fn end_lessons_longer_than(&self, limit: Duration) -> Result<()> {
        let update = sqlx::query!(
            "UPDATE lessons SET ended_at = started_at + make_interval(secs => $1)
             WHERE ended_at IS NULL AND started_at + make_interval(secs => $1) <= now()",
            limit.as_secs_f64()
        );
        update.execute(&self.pool).await?;
        Ok(())
    }

    /// If their server was only cut off, its own word on a flag replaces this when it comes.
    pub async fn close_interrupted_flags(&self) -> Result<()> {
        let update = sqlx::query!(
            "UPDATE flags SET cleared_ms = known_ms, interrupted = true
             FROM (
                 SELECT f.ctid AS row, started_at, greatest(raised_ms, (
                     SELECT (max(period) + 1) * $1 FROM summaries s
                     WHERE (s.day, s.lesson_id, s.student_id, s.epoch) = (l.day, l.id, f.student_id, f.epoch)
                 )) AS known_ms
                 FROM flags f JOIN lessons l ON l.id = lesson_id WHERE cleared_ms IS NULL
             ) standing
             WHERE flags.ctid = row AND cleared_ms IS NULL
                 AND started_at + (known_ms + $2) * interval '1 millisecond' < now()",
            SUMMARY_PERIOD.as_millis() as i32,
            SILENCE_MS,
        );
        update.execute(&self.pool).await?;
        Ok(())
    }

    /// Leaves only the class's totals of each lesson whose whole day is past the retention period.
    pub async fn apply_retention(&self) -> Result<()> {
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        crate::problems::apply_retention(&mut transaction).await?;
        let expire = sqlx::query_scalar!(
            r#"WITH cutoff AS (SELECT (now() AT TIME ZONE 'UTC')::date - retention_days AS day FROM school),
                    expired AS (
                        UPDATE lessons SET expired = true WHERE NOT expired AND day < (SELECT day FROM cutoff) RETURNING id
                    ),
                    attendances AS (DELETE FROM attendances WHERE lesson_id IN (SELECT id FROM expired)),
                    sessions AS (DELETE FROM sessions WHERE expires_at < now())
               SELECT day AS "day!" FROM cutoff"#
        );
        if let Some(cutoff) = expire.fetch_optional(&mut *transaction).await? {
            sqlx::query!("SELECT FROM drop_summary_partitions($1)", cutoff).execute(&mut *transaction).await?;
            crate::admin::retention::apply(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
