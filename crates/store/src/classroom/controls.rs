//! What a teacher changes of a lesson, a student or a flag.

use rapt_policy::LessonState;
use rapt_protocol::classroom::{LessonChange, Removal, Verdict};
use rapt_protocol::{ClassId, LessonId, StudentId};

use crate::{Lock, Result, Scope, Store, lessons, settings, word};

impl Store {
    /// None once the lesson has ended.
    pub async fn change_lesson(
        &self,
        class: ClassId,
        id: LessonId,
        change: &LessonChange,
    ) -> Result<Option<LessonState>> {
        let mut transaction = self.begin_with(Lock::Settings).await?;
        let update = sqlx::query!(
            "UPDATE lessons SET activity = coalesce($2, activity), locked = coalesce($3, locked), used_at = now(),
                 lock_revision = nextval(pg_get_serial_sequence('lesson_settings', 'revision'))
             WHERE id = $1 AND ended_at IS NULL",
            id.0,
            word(change.activity),
            change.locked,
        );
        if update.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(None);
        }
        if change.activity.is_some() {
            let give_way = sqlx::query!(
                "INSERT INTO overrides (scope, overrides)
                 SELECT scope, overrides - 'threshold' - 'window_seconds' FROM overrides WHERE scope = $1
                 ORDER BY revision DESC LIMIT 1",
                id.0
            );
            give_way.execute(&mut *transaction).await?;
            settings::apply_to_running(&mut transaction, Scope::Lesson(class, id)).await?;
        }
        let state = lessons::states(&mut *transaction, &[id.0], false).await?.pop();
        transaction.commit().await?;
        Ok(state)
    }

    pub async fn set_exempt(&self, student: StudentId, exempt: bool) -> Result<()> {
        sqlx::query!(
            "UPDATE students s SET exempt = $2 FROM students named
             WHERE named.id = $1 AND coalesce(named.merged_into, named.id) IN (s.id, s.merged_into)",
            student.0,
            exempt
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Returns the student's ids, which are more than one after a merge, and none unless they are of the lesson's class.
    pub async fn set_removal(&self, lesson: LessonId, removal: &Removal) -> Result<Vec<StudentId>> {
        let update = sqlx::query_scalar!(
            "UPDATE students SET removed_from = CASE WHEN $3 THEN $1::uuid END
             WHERE coalesce(merged_into, id) = (SELECT coalesce(merged_into, id) FROM students WHERE id = $2)
                 AND class_id = (SELECT class_id FROM lessons WHERE id = $1)
             RETURNING id",
            lesson.0,
            removal.student.0,
            removal.removed,
        );
        Ok(update.fetch_all(&self.pool).await?.into_iter().map(StudentId).collect())
    }

    /// Whether the flag still stands, or None if there is no such flag.
    pub async fn judge_flag(&self, lesson: LessonId, verdict: &Verdict) -> Result<Option<bool>> {
        let update = sqlx::query_scalar!(
            r#"UPDATE flags SET wrong = $5 WHERE (lesson_id, student_id, kind, raised_ms) = ($1, $2, $3, $4::bigint)
               RETURNING cleared_ms IS NULL AS "stands!""#,
            lesson.0,
            verdict.student.0,
            word(verdict.kind),
            i64::from(verdict.raised_ms),
            verdict.wrong,
        );
        Ok(update.fetch_optional(&self.pool).await?)
    }
}
