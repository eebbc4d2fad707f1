//! Fills a throw-away school with made-up history, for timing routes and pages.

use rapt_policy::{Entry, Policy, Record};
use rapt_protocol::StudentId;
use serde::Serialize;

use crate::{Result, Scope, Store, problems};

/// Each class has had a lesson on each of `days` days, and each student has an hour of summaries in one of them.
#[derive(Debug, Clone, Copy, Serialize)]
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
    /// As a lesson saves them, but in none.
    pub async fn add_sample_faces(&self, faces: Vec<(StudentId, Entry)>) -> Result<()> {
        let policy = Policy::for_student(&self.settings(Scope::School).await?.effective, false);
        let release = |(student, entry)| policy.record(Record { lesson: Default::default(), student, epoch: 0, entry });
        let mut transaction = self.pool.begin().await?;
        problems::write(&mut transaction, &Vec::from_iter(faces.into_iter().filter_map(release))).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn fill_with_sample(&self, school: SampleSchool) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let sizes = serde_json::to_string(&school).expect("it is three numbers");
        sqlx::query!("SELECT set_config('rapt.sample', $1, true)", sizes).fetch_one(&mut *transaction).await?;
        sqlx::raw_sql(include_str!("sample.sql")).execute(&mut *transaction).await?;
        transaction.commit().await?;
        sqlx::raw_sql("VACUUM ANALYZE").execute(&self.pool).await?;
        Ok(())
    }
}
