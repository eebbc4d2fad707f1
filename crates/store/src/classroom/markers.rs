//! A lesson's markers, and the check-ins that some of them count.

use rapt_policy::CheckIn;
use rapt_protocol::LessonId;
use sqlx::types::Json;

use crate::{Result, Store};

impl Store {
    /// Without text it records that a check-in was asked for. Returns false once the lesson has `limit` of them.
    pub async fn add_marker(&self, lesson: LessonId, text: Option<&str>, limit: i64) -> Result<bool> {
        let mut transaction = self.pool.begin().await?;
        // The row lock keeps two markers of one millisecond apart.
        sqlx::query!("UPDATE lessons SET used_at = now() WHERE id = $1", lesson.0).execute(&mut *transaction).await?;
        let insert = sqlx::query!(
            "INSERT INTO markers
             SELECT id, greatest(extract(epoch FROM now() - started_at) * 1000, last + 1), $2
             FROM lessons, (SELECT max(at_ms) AS last, count(*) FROM markers WHERE lesson_id = $1) so_far
             WHERE id = $1 AND count < $3",
            lesson.0,
            text,
            limit,
        );
        let added = insert.execute(&mut *transaction).await?.rows_affected() > 0;
        transaction.commit().await?;
        Ok(added)
    }

    /// Returns whether there was such a note.
    pub async fn remove_note(&self, lesson: LessonId, at_ms: u32) -> Result<bool> {
        let delete = sqlx::query!(
            "DELETE FROM markers WHERE lesson_id = $1 AND at_ms = $2::bigint AND text IS NOT NULL",
            lesson.0,
            i64::from(at_ms),
        );
        Ok(delete.execute(&self.pool).await?.rows_affected() > 0)
    }

    /// Oldest first.
    pub async fn markers(&self, lesson: LessonId) -> Result<Vec<(u32, Option<String>)>> {
        let rows = sqlx::query!("SELECT at_ms, text FROM markers WHERE lesson_id = $1 ORDER BY at_ms", lesson.0);
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| (row.at_ms as u32, row.text)).collect())
    }

    /// Oldest first.
    pub async fn check_ins(&self, lesson: LessonId) -> Result<Vec<CheckIn>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(c) AS "c!: Json<CheckIn>" FROM check_ins c WHERE lesson_id = $1 ORDER BY at_ms"#,
            lesson.0
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|answer| answer.0).collect())
    }
}
