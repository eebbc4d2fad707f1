//! The students of a class.

use rapt_protocol::{AccountId, ClassId, Student, StudentId};

use crate::{Result, Store, TokenHash};

pub struct StudentRow {
    pub id: StudentId,
    pub class_id: ClassId,
    pub name: String,
    pub simulated: bool,
}

impl Store {
    pub async fn add_student(
        &self,
        class: ClassId,
        name: &str,
        simulated: bool,
        secret: &TokenHash,
    ) -> Result<StudentId> {
        let id = sqlx::query_scalar!(
            "INSERT INTO students (class_id, name, simulated, secret_hash) VALUES ($1, $2, $3, $4) RETURNING id",
            class.0,
            name,
            simulated,
            secret,
        );
        Ok(id.fetch_one(&self.pool).await?.into())
    }

    pub async fn student(&self, secret: &TokenHash) -> Result<Option<StudentRow>> {
        let row = sqlx::query_as!(
            StudentRow,
            "SELECT id, class_id, name, simulated FROM students WHERE secret_hash = $1",
            secret
        );
        Ok(row.fetch_optional(&self.pool).await?)
    }

    pub async fn students(&self, class: ClassId) -> Result<Vec<Student>> {
        let rows = sqlx::query_as!(
            Student,
            "SELECT id, name, simulated, joined_at FROM students WHERE class_id = $1 ORDER BY name, joined_at",
            class.0
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    pub async fn teaches_student(&self, teacher: AccountId, student: StudentId) -> Result<bool> {
        let found = sqlx::query_scalar!(
            "SELECT id FROM students JOIN class_teachers USING (class_id) WHERE account_id = $1 AND id = $2",
            teacher.0,
            student.0,
        );
        Ok(found.fetch_optional(&self.pool).await?.is_some())
    }
}
