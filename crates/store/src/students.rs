//! The students of a class.

use rapt_policy::StudentProfile;
use rapt_protocol::{ClassId, Student, StudentId};
use sqlx::types::Json;

use crate::{Result, Store, TokenHash};

impl Store {
    pub async fn add_student(
        &self,
        class: ClassId,
        name: &str,
        simulated: bool,
        secret: &TokenHash,
    ) -> Result<StudentId> {
        let id = sqlx::query_scalar!(
            "WITH student AS (INSERT INTO students (class_id, name, simulated) VALUES ($1, $2, $3) RETURNING id)
             INSERT INTO student_secrets SELECT $4, id, 'browser' FROM student RETURNING student_id",
            class.0,
            name,
            simulated,
            secret,
        );
        Ok(id.fetch_one(&self.pool).await?.into())
    }

    /// Notes that they have come.
    pub async fn student(&self, secret: &TokenHash) -> Result<Option<StudentProfile>> {
        let id = sqlx::query_scalar!(
            "WITH found AS (SELECT student_id FROM student_secrets WHERE secret_hash = $1), seen AS (
                 UPDATE students SET joined = true, joined_at = CASE WHEN joined THEN joined_at ELSE now() END, seen_at = now()
                 WHERE id = (SELECT student_id FROM found) AND (NOT joined OR seen_at < now() - interval '1 hour')
             )
             SELECT student_id FROM found",
            secret
        );
        let Some(id) = id.fetch_optional(&self.pool).await? else { return Ok(None) };
        self.student_by_id(id.into()).await
    }

    pub async fn student_by_id(&self, id: StudentId) -> Result<Option<StudentProfile>> {
        Ok(self.students_by_id(&[id]).await?.pop())
    }

    pub async fn students_by_id(&self, ids: &[StudentId]) -> Result<Vec<StudentProfile>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(s) || jsonb_build_object('class', class_id, 'read_at', statement_timestamp(),
                   'camera_barred', guardian_consent_at IS NULL AND requires_guardian_consent) AS "s!: Json<StudentProfile>"
               FROM students s, school WHERE id = ANY ($1)"#,
            &ids.iter().map(|id| id.0).collect::<Vec<_>>()
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| row.0).collect())
    }

    /// Those of `secrets` that no longer open anything.
    pub async fn revoked_secrets(&self, secrets: &[TokenHash]) -> Result<Vec<Vec<u8>>> {
        let revoked = sqlx::query_scalar!(
            r#"SELECT hash AS "hash!" FROM unnest($1::bytea[]) hash
               WHERE NOT EXISTS (SELECT FROM student_secrets WHERE secret_hash = hash)"#,
            secrets as _
        );
        Ok(revoked.fetch_all(&self.pool).await?)
    }

    pub async fn students(&self, class: ClassId) -> Result<Vec<Student>> {
        let rows = sqlx::query_as!(
            Student,
            "SELECT id, name, simulated, joined_at FROM students
             WHERE class_id = $1 AND joined AND merged_into IS NULL ORDER BY name, joined_at",
            class.0
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }
}
