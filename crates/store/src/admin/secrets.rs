//! The secrets by which a student is known: any number of browsers' and sign-ins', and one personal link.

use rapt_protocol::StudentId;
use serde::Serialize;
use sqlx::PgExecutor;

use crate::{Result, Store, TokenHash, word};

/// Each sign-in makes a secret, so only this many of a kind are kept.
const KEPT: i64 = 20;

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretKind {
    Browser,
    Link,
    SignIn,
}

pub(super) async fn add(
    executor: impl PgExecutor<'_>,
    student: StudentId,
    kind: SecretKind,
    secret: &TokenHash,
) -> Result<()> {
    let insert = sqlx::query!(
        "WITH oldest AS (
             DELETE FROM student_secrets WHERE secret_hash IN (
                 SELECT secret_hash FROM student_secrets WHERE (student_id, kind) = ($2, $3) ORDER BY made_at DESC OFFSET $4
             )
         )
         INSERT INTO student_secrets (secret_hash, student_id, kind) VALUES ($1, $2, $3)",
        secret,
        student.0,
        word(kind),
        KEPT - 1,
    );
    insert.execute(executor).await?;
    Ok(())
}

impl Store {
    pub async fn add_student_secret(&self, student: StudentId, kind: SecretKind, secret: &TokenHash) -> Result<()> {
        add(&self.pool, student, kind, secret).await
    }
}
