//! Raters: their invitations, their practice, and what is left for them to do.

use rapt_protocol::studies::{ClipId, ObservedLesson, RaterId, Study, StudyId};
use sqlx::types::Json;

use crate::{Result, Store, TokenHash};

pub struct RaterRow {
    pub id: RaterId,
    pub name: String,
    pub qualified: Vec<String>,
    pub failed_rounds: i32,
    pub study: Study,
}

pub struct ClipProgress {
    pub done: u32,
    pub left: u32,
    pub next: Option<ClipId>,
}

impl Store {
    pub async fn add_rater(&self, study: StudyId, name: &str) -> Result<RaterId> {
        let mut transaction = self.begin_in_turn(study).await?;
        let insert = sqlx::query_scalar!(
            "INSERT INTO study_raters (study_id, name, number)
             SELECT $1, $2, coalesce(max(number), 0) + 1 FROM study_raters WHERE study_id = $1 RETURNING id",
            study.0,
            name,
        );
        let id = insert.fetch_one(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(id.into())
    }

    /// Ends whatever access they had. Returns whether they are a rater of an open study.
    pub async fn set_rater_invitation(&self, rater: RaterId, invitation: Option<&TokenHash>) -> Result<bool> {
        let update = sqlx::query!(
            "UPDATE study_raters r SET invitation_hash = $2, invited_at = now(), secret_hash = NULL
             FROM studies s WHERE r.id = $1 AND s.id = study_id AND ended_at IS NULL",
            rater.0,
            invitation.map(|hash| &hash[..]),
        );
        Ok(update.execute(&self.pool).await?.rows_affected() > 0)
    }

    /// Spends the invitation. Returns whether it was good.
    pub async fn accept_rater_invitation(&self, invitation: &TokenHash, secret: &TokenHash) -> Result<bool> {
        let update = sqlx::query!(
            "UPDATE study_raters SET invitation_hash = NULL, secret_hash = $2
             WHERE invitation_hash = $1 AND invited_at > now() - interval '7 days'",
            invitation,
            secret,
        );
        Ok(update.execute(&self.pool).await?.rows_affected() > 0)
    }

    pub async fn rater(&self, secret: &TokenHash) -> Result<Option<RaterRow>> {
        let row = sqlx::query!(
            r#"SELECT r.id, r.name, qualified, failed_rounds, to_jsonb(s) AS "study!: Json<Study>"
               FROM study_raters r JOIN studies s ON s.id = study_id WHERE secret_hash = $1 AND ended_at IS NULL"#,
            secret
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|row| RaterRow {
            id: row.id.into(),
            name: row.name,
            qualified: row.qualified,
            failed_rounds: row.failed_rounds,
            study: row.study.0,
        }))
    }

    pub async fn record_practice(&self, rater: RaterId, scheme: &str, passed: bool) -> Result<()> {
        let update = sqlx::query!(
            "UPDATE study_raters SET qualified = CASE WHEN $3 THEN qualified || $2::text ELSE qualified END,
                 failed_rounds = failed_rounds + (NOT $3)::integer
             WHERE id = $1 AND $2 <> ALL (qualified)",
            rater.0,
            scheme,
            passed,
        );
        update.execute(&self.pool).await?;
        Ok(())
    }

    /// Everyone gets the clips in one random order, so that raters who stop early still overlap.
    pub async fn clip_progress(&self, rater: &RaterRow, scheme: &str) -> Result<ClipProgress> {
        let row = sqlx::query!(
            r#"SELECT count(clip_id) AS "done!", count(*) - count(clip_id) AS "left!",
                   (min(id::text) FILTER (WHERE clip_id IS NULL))::uuid AS next
               FROM watchable_clips LEFT JOIN study_passes ON clip_id = id AND rater_id = $2 AND scheme = $3
               WHERE study_id = $1"#,
            rater.study.id.0,
            rater.id.0,
            scheme,
        );
        let row = row.fetch_one(&self.pool).await?;
        Ok(ClipProgress { done: row.done as u32, left: row.left as u32, next: row.next.map(ClipId) })
    }

    pub async fn lessons_to_observe(&self, study: StudyId) -> Result<Vec<ObservedLesson>> {
        let rows = sqlx::query_as!(
            ObservedLesson,
            "SELECT l.id, name AS class_name FROM lessons l JOIN classes c ON c.id = class_id
             WHERE l.id IN (SELECT lesson_id FROM present_participants WHERE study_id = $1) ORDER BY name",
            study.0
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }
}
