//! Studies and their labels.

mod batch;
mod clips;
mod consent;
mod labels;
mod lessons;
mod models;
mod raters;
mod sealing;
mod upkeep;

use rapt_protocol::NamedClass;
use rapt_protocol::studies::{LabelScheme, NewStudy, Study, StudyDetail, StudyId};
use sqlx::types::Json;

pub(crate) use batch::write;
pub use clips::ClipRow;
pub use labels::{FileLabels, Imported, NewLabel};
pub use lessons::{PromptRow, StudyPlans};
pub use raters::{ClipProgress, RaterRow};

use crate::{Lock, Result, Store};

impl Store {
    /// None in attention-only mode.
    pub async fn open_study(&self, study: &NewStudy, schemes: &[LabelScheme]) -> Result<Option<Study>> {
        // The row lock holds back a switch of mode, which then finds this study to erase.
        let insert = sqlx::query_scalar!(
            r#"WITH study AS (
                   INSERT INTO studies (name, purpose, schemes, window_seconds, retention_days, clip_plan, uploads, embedding)
                   SELECT $1, $2, $3, $4, $5, $6, $7, $8 FROM school WHERE mode = 'full' FOR SHARE RETURNING *
               ), classes AS (
                   INSERT INTO study_classes SELECT study.id, c.id FROM study, classes c WHERE c.id = ANY ($9)
               )
               SELECT to_jsonb(study) AS "study!: Json<Study>" FROM study"#,
            study.name,
            study.purpose,
            Json(schemes) as _,
            i32::from(study.window_seconds),
            i32::from(study.retention_days),
            study.clip_plan.map(Json) as _,
            study.uploads,
            study.embedding,
            &study.classes.iter().map(|class| class.0).collect::<Vec<_>>(),
        );
        Ok(insert.fetch_optional(&self.pool).await?.map(|study| study.0))
    }

    /// All of them, or the one named.
    pub async fn studies(&self, only: Option<StudyId>) -> Result<Vec<Study>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(s) AS "s!: Json<Study>" FROM studies s
               WHERE id = coalesce($1, id) ORDER BY opened_at DESC"#,
            only.map(|study| study.0)
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|study| study.0).collect())
    }

    pub async fn classes_to_study(&self) -> Result<Vec<NamedClass>> {
        Ok(sqlx::query_as!(NamedClass, "SELECT id, name FROM classes ORDER BY name, id").fetch_all(&self.pool).await?)
    }

    pub async fn study_detail(&self, study: StudyId) -> Result<Option<StudyDetail>> {
        let row = sqlx::query_scalar!(
            r#"SELECT jsonb_build_object(
                   'study', to_jsonb(s),
                   'classes', ARRAY(
                       SELECT jsonb_build_object('id', id, 'name', name)
                       FROM study_classes JOIN classes ON id = class_id WHERE study_id = $1 ORDER BY name
                   ),
                   'raters', ARRAY(
                       SELECT to_jsonb(r) || jsonb_build_object(
                           'labels', (SELECT count(*) FROM study_labels WHERE rater_id = r.id),
                           'access', CASE WHEN secret_hash IS NOT NULL THEN 'joined'
                                          WHEN invitation_hash IS NOT NULL THEN 'invited' ELSE 'none' END
                       ) FROM study_raters r WHERE study_id = $1 ORDER BY number
                   ),
                   'participants', ARRAY(
                       SELECT jsonb_build_object('id', p.id, 'name', name, 'consent',
                           jsonb_build_object('clips', clips, 'uploads', p.uploads, 'embedding', p.embedding))
                       FROM valid_participants p JOIN students ON students.id = student_id
                       WHERE study_id = $1 ORDER BY name
                   ),
                   'clips', (SELECT count(*) FROM watchable_clips WHERE study_id = $1),
                   'items', (
                       SELECT count(*) FROM study_items WHERE study_id = $1
                           AND (participant_id IS NULL OR participant_id IN (SELECT id FROM valid_participants))
                   ),
                   'models', ARRAY(
                       SELECT to_jsonb(m) - 'model' FROM study_models m WHERE study_id = $1 ORDER BY fitted_at DESC
                   )
               ) AS "detail!: Json<StudyDetail>" FROM studies s WHERE id = $1"#,
            study.0
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|detail| detail.0))
    }

    /// Erases its clips and shuts its raters out. Labels and measures stay until its retention has passed.
    pub async fn end_study(&self, study: StudyId) -> Result<()> {
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        let end = sqlx::query!(
            "WITH keys AS (
                     DELETE FROM study_keys USING study_clips c JOIN study_participants p ON p.id = participant_id
                     WHERE clip_id = c.id AND study_id = $1
                 ),
                 raters AS (UPDATE study_raters SET invitation_hash = NULL, secret_hash = NULL WHERE study_id = $1),
                 consents AS (UPDATE study_participants SET embedding = false WHERE study_id = $1)
             UPDATE studies SET ended_at = coalesce(ended_at, now()) WHERE id = $1",
            study.0
        );
        end.execute(&mut *transaction).await?;
        transaction.commit().await?;
        self.shred_after_erasure().await;
        Ok(())
    }

    pub async fn erase_study(&self, study: StudyId) -> Result<()> {
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        sqlx::query!("DELETE FROM studies WHERE id = $1", study.0).execute(&mut *transaction).await?;
        transaction.commit().await?;
        self.shred_after_erasure().await;
        Ok(())
    }

    /// For a write that depends on the study's earlier ones, such as the next rater's number.
    async fn begin_in_turn(&self, study: StudyId) -> Result<sqlx::PgTransaction<'static>> {
        let mut transaction = self.begin_beside_erasure().await?;
        sqlx::query!("SELECT FROM studies WHERE id = $1 FOR NO KEY UPDATE", study.0).execute(&mut *transaction).await?;
        Ok(transaction)
    }
}
