//! The secrets that a student gets by signing in through the school's own systems.

use rapt_protocol::StudentId;
use sqlx::PgExecutor;

use crate::{Result, TokenHash};

/// Each sign-in makes a secret, so only this many are kept.
const KEPT: i64 = 20;

pub(super) async fn add_sign_in(executor: impl PgExecutor<'_>, student: StudentId, secret: &TokenHash) -> Result<()> {
    let insert = sqlx::query!(
        "WITH oldest AS (
             DELETE FROM student_secrets WHERE secret_hash IN (
                 SELECT secret_hash FROM student_secrets WHERE student_id = $2 AND kind = 'sign_in'
                 ORDER BY made_at DESC OFFSET $3
             )
         )
         INSERT INTO student_secrets (secret_hash, student_id, kind) VALUES ($1, $2, 'sign_in')",
        secret,
        student.0,
        KEPT - 1,
    );
    insert.execute(executor).await?;
    Ok(())
}
