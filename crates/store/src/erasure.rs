//! Erasing a student or a class.

use rapt_protocol::{ClassId, StudentId};
use sqlx::PgTransaction;
use uuid::Uuid;

use crate::{Lock, Result, Store};

async fn erase_students(transaction: &mut PgTransaction<'_>, students: &[Uuid]) -> Result<()> {
    let lessons =
        sqlx::query_scalar!("SELECT DISTINCT lesson_id FROM attendances WHERE student_id = ANY ($1)", students);
    let lessons = lessons.fetch_all(&mut **transaction).await?;
    // Attendances and flags go with the student's row.
    let erase = sqlx::query!(
        "WITH summaries AS (DELETE FROM summaries WHERE lesson_id = ANY ($2) AND student_id = ANY ($1)),
              erased AS (DELETE FROM students WHERE id = ANY ($1) RETURNING id)
         INSERT INTO tombstones SELECT id FROM erased",
        students,
        &lessons,
    );
    erase.execute(&mut **transaction).await?;
    crate::totals::refresh_lessons(transaction, &lessons).await
}

impl Store {
    pub async fn erase_student(&self, student: StudentId) -> Result<()> {
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        let same = sqlx::query_scalar!(
            "SELECT s.id FROM students named JOIN students s ON coalesce(named.merged_into, named.id) IN (s.id, s.merged_into)
             WHERE named.id = $1",
            student.0
        );
        let same = same.fetch_all(&mut *transaction).await?;
        erase_students(&mut transaction, &same).await?;
        Ok(transaction.commit().await?)
    }

    /// Returns the students erased with it, or None, with nothing changed, while it has a lesson running.
    pub async fn erase_class(&self, class: ClassId) -> Result<Option<Vec<StudentId>>> {
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        // The row lock holds back whoever is joining it or starting a lesson.
        sqlx::query!("SELECT FROM classes WHERE id = $1 FOR UPDATE", class.0).execute(&mut *transaction).await?;
        let running = sqlx::query!("SELECT id FROM lessons WHERE class_id = $1 AND ended_at IS NULL", class.0);
        if running.fetch_optional(&mut *transaction).await?.is_some() {
            return Ok(None);
        }
        let students = sqlx::query_scalar!("SELECT id FROM students WHERE class_id = $1", class.0);
        let students = students.fetch_all(&mut *transaction).await?;
        erase_students(&mut transaction, &students).await?;
        let erase = sqlx::query!(
            "WITH overrides AS (
                 DELETE FROM overrides WHERE scope = ANY (ARRAY(SELECT id FROM lessons WHERE class_id = $1) || $1)
             )
             DELETE FROM classes WHERE id = $1",
            class.0
        );
        erase.execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(Some(students.into_iter().map(StudentId).collect()))
    }

    /// For a server that may have missed the word on the bus.
    pub async fn recently_erased(&self) -> Result<Vec<StudentId>> {
        let ids =
            sqlx::query_scalar!("SELECT student_id FROM tombstones WHERE erased_at > now() - interval '10 minutes'");
        Ok(ids.fetch_all(&self.pool).await?.into_iter().map(StudentId).collect())
    }
}
