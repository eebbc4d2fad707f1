//! Ends lessons that were left open, and deletes what outlives its use.

use std::time::Duration;

use rapt_policy::SMALLEST_GROUP;
use rapt_protocol::LessonId;

use crate::{Result, Store};

impl Store {
    /// Notes that this server sees `in_use` used, and ends what no server has for `idle`, as of its last use.
    pub async fn end_idle_lessons(&self, in_use: &[LessonId], idle: Duration) -> Result<()> {
        let in_use: Vec<_> = in_use.iter().map(|lesson| lesson.0).collect();
        // A row that a batch holds is in use, and waiting for it here could deadlock with that batch.
        let update = sqlx::query!(
            "UPDATE lessons SET used_at = CASE WHEN id = ANY ($1) THEN now() ELSE used_at END,
                 ended_at = CASE WHEN id <> ALL ($1) THEN used_at END
             WHERE id IN (
                 SELECT id FROM lessons WHERE ended_at IS NULL
                     AND used_at < now() - make_interval(secs => CASE WHEN id = ANY ($1) THEN $2::float8 / 30 ELSE $2 END)
                 FOR NO KEY UPDATE SKIP LOCKED
             )",
            &in_use,
            idle.as_secs_f64(),
        );
        update.execute(&self.pool).await?;
        Ok(())
    }

    /// What names nobody goes with the retention period. Of too few students, it goes once its lesson is over.
    pub async fn clear_out_lessons(&self) -> Result<()> {
        let delete = sqlx::query!(
            "WITH over AS NOT MATERIALIZED (SELECT id, expired FROM lessons WHERE ended_at < now() - interval '5 minutes'),
                  markers AS (DELETE FROM markers USING lessons WHERE id = lesson_id AND expired),
                  answers AS (DELETE FROM check_ins USING lessons WHERE id = lesson_id AND expired),
                  few_answers AS (
                      UPDATE check_ins SET feeling = NULL FROM over WHERE id = lesson_id AND NOT expired AND feeling IS NOT NULL
                          AND id IN (SELECT lesson_id FROM check_ins GROUP BY 1 HAVING count(DISTINCT voter) < $1::integer)
                  )
             DELETE FROM pooled_periods USING over WHERE id = lesson_id AND (expired OR covered < $1)",
            SMALLEST_GROUP as i32,
        );
        delete.execute(&self.pool).await?;
        Ok(())
    }
}
