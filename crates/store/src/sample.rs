//! Made-up history, for a throw-away school.

use rapt_policy::{Entry, Policy, Record};
use rapt_protocol::StudentId;

use crate::{Result, Scope, Store, problems};

impl Store {
    /// As a lesson saves them, but in none.
    pub async fn add_sample_faces(&self, faces: Vec<(StudentId, Entry)>) -> Result<()> {
        let policy = Policy::for_student(&self.settings(Scope::School).await?.effective, false);
        let release = |(student, entry)| policy.record(Record { lesson: Default::default(), student, epoch: 0, entry });
        let mut transaction = self.pool.begin().await?;
        problems::write(&mut transaction, &Vec::from_iter(faces.into_iter().filter_map(release))).await?;
        Ok(transaction.commit().await?)
    }
}
