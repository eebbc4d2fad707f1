//! A class's students as their teacher manages them, and the ways in that they are given.

use rapt_protocol::admin::{ClassMember, StudentChange};
use rapt_protocol::{AccountId, ClassId, StudentId};
use sqlx::types::Json;

use crate::{Result, Store, TokenHash};

impl Store {
    /// All, or only the one named.
    pub async fn members(&self, class: ClassId, only: Option<StudentId>) -> Result<Vec<ClassMember>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(s) || jsonb_build_object('joined_at', CASE WHEN joined THEN joined_at END,
                   'has_link', EXISTS (SELECT FROM student_secrets WHERE student_id = id AND kind = 'link')
               ) AS "s!: Json<ClassMember>"
               FROM students s WHERE class_id = $1 AND id = coalesce($2, id) AND merged_into IS NULL
               ORDER BY name, joined_at, id"#,
            class.0,
            only.map(|student| student.0),
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| row.0).collect())
    }

    /// The student whom this id now stands for, and their class, if the account teaches it.
    pub async fn own_student(&self, teacher: AccountId, student: StudentId) -> Result<Option<(ClassId, StudentId)>> {
        let row = sqlx::query!(
            r#"SELECT class_id, coalesce(merged_into, id) AS "id!" FROM students JOIN class_teachers USING (class_id)
               WHERE account_id = $1 AND id = $2"#,
            teacher.0,
            student.0,
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|row| (row.class_id.into(), row.id.into())))
    }

    pub async fn change_student(&self, student: StudentId, change: &StudentChange) -> Result<()> {
        let update = sqlx::query!(
            "UPDATE students SET name = coalesce($2, name), on_roster = coalesce($3, on_roster) AND merged_into IS NULL,
                 left_roster = left_roster OR on_roster
             WHERE $1 IN (id, merged_into)",
            student.0,
            change.name,
            change.on_roster,
        );
        update.execute(&self.pool).await?;
        Ok(())
    }

    /// Each takes the place of that student's earlier link.
    pub async fn set_personal_links(&self, links: &[(StudentId, TokenHash)]) -> Result<()> {
        let (students, secrets): (Vec<_>, Vec<_>) = links.iter().map(|(id, secret)| (id.0, secret.to_vec())).unzip();
        let replace = sqlx::query!(
            "WITH earlier AS (DELETE FROM student_secrets WHERE student_id = ANY ($1) AND kind = 'link')
             INSERT INTO student_secrets (secret_hash, student_id, kind)
             SELECT secret, id, 'link' FROM unnest($1::uuid[], $2::bytea[]) AS l (id, secret) JOIN students USING (id)",
            &students,
            &secrets,
        );
        replace.execute(&self.pool).await?;
        Ok(())
    }

    pub async fn join_code(&self, class: ClassId) -> Result<String> {
        Ok(sqlx::query_scalar!("SELECT join_code FROM classes WHERE id = $1", class.0).fetch_one(&self.pool).await?)
    }

    /// False if another class has that code.
    pub async fn renew_join_code(&self, class: ClassId, code: &str) -> Result<bool> {
        let update = sqlx::query!(
            "UPDATE classes SET join_code = $2, former_codes = (join_code || former_codes)[:50]
             WHERE id = $1 AND NOT EXISTS (SELECT FROM classes WHERE join_code = $2)",
            class.0,
            code,
        );
        Ok(update.execute(&self.pool).await?.rows_affected() == 1)
    }
}
