//! Problems, their outcomes and predictions.

mod events;
mod faces;
mod models;
mod pupils;
mod questions;
mod reading;
mod sample;
mod webhooks;

use sqlx::PgTransaction;

pub use events::{Fate, MAX_EVENTS, Reported, UntimedProblem};
pub(crate) use faces::write;
pub use pupils::{NudgeDraw, Pupil};
pub use questions::{AskedRow, OwnQuestionRow};
pub use reading::{ProblemRow, SkillRecord};
pub use webhooks::WebhookTarget;

use crate::Result;

/// Counted from when each arrived, so that last term's log can be imported.
pub(crate) async fn apply_retention(transaction: &mut PgTransaction<'_>) -> Result<()> {
    let expire = sqlx::query!(
        "WITH cutoff AS (SELECT date_trunc('day', now(), 'UTC') - retention_days * interval '24 hours' AS at FROM school),
              problems AS (DELETE FROM problems WHERE stored_at < (SELECT at FROM cutoff)),
              faces AS (DELETE FROM problem_faces WHERE stored_at < (SELECT at FROM cutoff)),
              statements AS (DELETE FROM xapi_statements WHERE stored_at < (SELECT at FROM cutoff))
         DELETE FROM asked_questions WHERE asked_at < (SELECT at FROM cutoff)"
    );
    expire.execute(&mut **transaction).await?;
    let embeddings = sqlx::query!(
        "UPDATE problem_faces f SET embedding = '{}' WHERE embedding <> '{}' AND NOT EXISTS (
             SELECT FROM valid_participants p JOIN studies s ON s.id = p.study_id
             WHERE p.student_id = f.student_id AND p.embedding AND f.stored_at > now() - s.retention_days * interval '1 day'
         )"
    );
    embeddings.execute(&mut **transaction).await?;
    Ok(())
}
