//! Fills a throw-away school with made-up history, for timing the REST routes.

use rapt_protocol::AccountId;

use crate::{Result, Store};

/// Each class has had a lesson on each of `days` days, and each student has an hour of summaries in one of them.
#[derive(Debug, Clone, Copy)]
pub struct SampleSchool {
    pub classes: i32,
    pub class_size: i32,
    pub days: i32,
}

impl SampleSchool {
    /// The title of each lesson that has summaries.
    pub const WITH_SUMMARIES: &str = "With summaries";

    /// The secret of a class's nth student, from 1.
    pub fn secret(join_code: &str, number: usize) -> String {
        format!("{join_code}{number}")
    }
}

impl Store {
    /// One teacher gets all the classes, which is the worst case for their lists.
    pub async fn fill_with_sample(&self, teacher: AccountId, school: SampleSchool) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let people = sqlx::query!(
            "WITH new AS (
                 INSERT INTO classes (name, join_code)
                 SELECT 'Class ' || n, upper(left(md5(n::text), 8)) FROM generate_series(1, $2) n
                 RETURNING id, join_code
             ), taught AS (INSERT INTO class_teachers SELECT id, $1 FROM new),
             students AS (
                 INSERT INTO students (class_id, name, secret_hash, simulated)
                 SELECT id, 'Student ' || n, sha256((join_code || n)::bytea), true
                 FROM new, generate_series(1, $3) n
             )
             INSERT INTO lessons (class_id, title, started_at, ended_at)
             SELECT id, CASE n WHEN 1 + ('x' || left(join_code, 4))::bit(16)::integer % $4 THEN $5 END,
                 now() - n * interval '1 day', now() - n * interval '1 day' + interval '1 hour'
             FROM new, generate_series(1, $4) n",
            teacher.0,
            school.classes,
            school.class_size,
            school.days,
            SampleSchool::WITH_SUMMARIES,
        );
        people.execute(&mut *transaction).await?;
        sqlx::raw_sql(include_str!("sample.sql")).execute(&mut *transaction).await?;
        transaction.commit().await?;
        sqlx::raw_sql("VACUUM ANALYZE").execute(&self.pool).await?;
        Ok(())
    }
}
