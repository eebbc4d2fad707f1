//! A student's part in studies.

use rapt_protocol::StudentId;
use rapt_protocol::studies::{OwnStudy, StudyConsent, StudyId};
use sqlx::types::Json;

use crate::{Lock, Result, Store};

impl Store {
    pub async fn own_studies(&self, student: StudentId) -> Result<Vec<OwnStudy>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(s) - 'schemes' || jsonb_build_object(
                   'ended', ended_at IS NOT NULL,
                   'asks', jsonb_build_object('clips', clip_plan IS NOT NULL, 'uploads', s.uploads, 'embedding', s.embedding),
                   'consent', CASE WHEN p.id IS NOT NULL THEN
                       jsonb_build_object('clips', clips, 'uploads', p.uploads, 'embedding', p.embedding) END,
                   'clips_kept', (SELECT count(*) FROM study_clips c JOIN study_keys ON clip_id = c.id WHERE participant_id = p.id),
                   'items_kept', (SELECT count(*) FROM study_items WHERE participant_id = p.id),
                   'clip_due', EXISTS (SELECT FROM due_clips WHERE participant_id = p.id),
                   'recording_ms', (
                       SELECT coalesce(max(ceil(extract(epoch FROM ends_at - now()) * 1000)), 0)::integer
                       FROM study_clips c JOIN study_keys ON clip_id = c.id WHERE participant_id = p.id AND ends_at > now()
                   )
               ) AS "study!: Json<OwnStudy>"
               FROM studies s LEFT JOIN study_participants p ON p.study_id = s.id AND student_id = $1
               WHERE p.id IS NOT NULL OR ended_at IS NULL AND s.id IN (
                   SELECT study_id FROM study_classes JOIN students USING (class_id) WHERE id = $1
               )
               ORDER BY opened_at"#,
            student.0
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|study| study.0).collect())
    }

    /// Erases the clips that are no longer agreed to, with their labels. Does nothing once the study has ended.
    pub async fn consent_to_study(&self, study: StudyId, student: StudentId, consent: StudyConsent) -> Result<()> {
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        let change = sqlx::query!(
            "WITH p AS (
                 INSERT INTO study_participants (study_id, student_id, clips, uploads, embedding)
                 SELECT s.id, students.id, $3, $4, $5 FROM studies s, students
                 WHERE s.id = $1 AND ended_at IS NULL AND students.id = $2
                 ON CONFLICT (student_id, study_id) DO UPDATE
                 SET clips = $3, uploads = $4, embedding = $5, consented_at = now() RETURNING *
             )
             DELETE FROM study_clips USING p
             WHERE participant_id = p.id AND NOT CASE WHEN lesson_id IS NULL THEN uploads ELSE clips END",
            study.0,
            student.0,
            consent.clips,
            consent.uploads,
            consent.embedding,
        );
        change.execute(&mut *transaction).await?;
        transaction.commit().await?;
        self.shred_after_erasure().await;
        Ok(())
    }

    /// Erases all that the study holds of the student, and returns whether they took part.
    pub async fn withdraw_from_study(&self, study: StudyId, student: StudentId) -> Result<bool> {
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        let erase =
            sqlx::query!("DELETE FROM study_participants WHERE study_id = $1 AND student_id = $2", study.0, student.0);
        let erased = erase.execute(&mut *transaction).await?.rows_affected();
        transaction.commit().await?;
        self.shred_after_erasure().await;
        Ok(erased > 0)
    }
}
