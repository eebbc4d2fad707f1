//! What the passing of time calls for in studies.

use crate::{Lock, Result, Store};

impl Store {
    /// Hands recorded clips to the raters. One whose camera went off is cut to its last window, or dropped.
    pub async fn finish_clips(&self) -> Result<()> {
        let finish = sqlx::query!(
            "WITH over AS (
                     SELECT c.id, start_ms, length_ms - least(length_ms, coalesce(
                         (SELECT (max(at_ms) + width / 2) / width * width FROM study_media WHERE clip_id = c.id), 0
                     )) AS lost_ms, length_ms
                     FROM study_clips c JOIN study_participants p ON p.id = participant_id
                         JOIN (SELECT id, window_seconds * 1000 AS width FROM studies) s ON s.id = study_id
                     WHERE NOT finished AND ends_at < now() - interval '3 seconds'
                 ),
                 empty AS (DELETE FROM study_clips WHERE id IN (SELECT id FROM over WHERE lost_ms = length_ms)),
                 unseen AS (
                     DELETE FROM study_items i USING over
                     WHERE clip_id = over.id AND end_ms > over.start_ms + length_ms - lost_ms
                 )
             UPDATE study_clips c SET finished = true, length_ms = over.length_ms - lost_ms,
                 ends_at = ends_at - lost_ms * interval '1 millisecond'
             FROM over WHERE c.id = over.id AND lost_ms < over.length_ms"
        );
        finish.execute(&self.pool).await?;
        Ok(())
    }

    /// Takes the keys of erased clips out of Postgres's files, and frees the clips' space.
    ///
    /// A rewrite keeps rows that an open transaction may still see, so it is repeated for a minute.
    pub async fn shred_clips(&self) -> Result<()> {
        if sqlx::query!("SELECT since FROM study_shreds LIMIT 1").fetch_optional(&self.pool).await?.is_none() {
            return Ok(());
        }
        sqlx::raw_sql("VACUUM (FULL, SKIP_LOCKED) study_keys").execute(&self.pool).await?;
        sqlx::raw_sql("VACUUM (SKIP_LOCKED) study_media").execute(&self.pool).await?;
        let done = sqlx::query!(
            "DELETE FROM study_shreds
             WHERE since < now() - interval '1 minute' AND file <> pg_relation_filenode('study_keys')"
        );
        done.execute(&self.pool).await?;
        Ok(())
    }

    /// The erasure is committed, so it must not seem to have failed. The regular shredding tries again.
    pub(super) async fn shred_after_erasure(&self) {
        if let Err(error) = self.shred_clips().await {
            tracing::warn!(%error, "erased clips could not be shredded yet");
        }
    }

    /// Erases what was collected longer ago than its study's retention, and at last the consents of an ended study.
    pub async fn apply_study_retention(&self) -> Result<()> {
        if sqlx::query!("SELECT id FROM studies LIMIT 1").fetch_optional(&self.pool).await?.is_none() {
            return Ok(());
        }
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        let expire = sqlx::query!(
            "WITH s AS (SELECT id, ended_at, now() - make_interval(days => retention_days) AS cutoff FROM studies),
                 items AS (DELETE FROM study_items USING s WHERE study_id = s.id AND ends_at < cutoff),
                 embeddings AS (
                     UPDATE problem_faces f SET embedding = '{}' FROM (
                         SELECT student_id, min(cutoff) AS cutoff FROM study_participants JOIN s ON s.id = study_id
                         WHERE embedding GROUP BY student_id
                     ) kept
                     WHERE f.student_id = kept.student_id AND stored_at < cutoff AND embedding <> '{}'
                 ),
                 clips AS (
                     DELETE FROM study_clips USING study_participants p JOIN s ON s.id = study_id
                     WHERE participant_id = p.id AND ends_at < cutoff
                 )
             DELETE FROM study_participants USING s WHERE study_id = s.id AND ended_at < cutoff"
        );
        expire.execute(&mut *transaction).await?;
        transaction.commit().await?;
        self.shred_after_erasure().await;
        Ok(())
    }
}
