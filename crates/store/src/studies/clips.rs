//! Clips. Their pictures and sound reach the database only encrypted.

use chrono::{DateTime, Utc};
use rapt_engagement::Measures;
use rapt_policy::{Clip, Released};
use rapt_protocol::StudentId;
use rapt_protocol::studies::{ClipId, ParticipantId, StudyId};
use sqlx::PgTransaction;
use sqlx::types::Json;

use super::sealing;
use crate::{Error, Result, Store};

/// The `at_ms` under which a clip's sound is kept.
const SOUND_AT: i32 = -1;

pub struct ClipRow {
    pub student: StudentId,
    /// None if it was uploaded.
    pub began: Option<DateTime<Utc>>,
    pub length_ms: i32,
}

/// Gives the clip its key, and an item for each whole window.
async fn complete(transaction: &mut PgTransaction<'_>, clip: ClipId, measures: &[Measures]) -> Result<()> {
    let insert = sqlx::query!(
        "WITH key AS (INSERT INTO study_keys VALUES ($1, $2))
         INSERT INTO study_items (study_id, name, source, participant_id, clip_id, lesson_id, start_ms, end_ms, ends_at, measures)
         SELECT study_id, format('c-%s-%s', encode(c.pseudonym, 'hex'), to_char(n + 1, 'FM000')), 'clip', p.id, c.id, lesson_id,
             start_ms + n * width, start_ms + (n + 1) * width,
             ends_at - (length_ms - (n + 1) * width) * interval '1 millisecond', $3::jsonb -> n
         FROM study_clips c JOIN study_participants p ON p.id = participant_id
             JOIN (SELECT id, window_seconds * 1000 AS width FROM studies) s ON s.id = study_id,
             generate_series(0, length_ms / width - 1) n
         WHERE c.id = $1",
        clip.0,
&sealing::new_key(),
Json(measures) as _,
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

/// Each part comes with its time. What belongs to a clip that has been erased is dropped.
pub(super) async fn add_media(
    transaction: &mut PgTransaction<'_>,
    clip: ClipId,
    media: Vec<(i32, &[u8])>,
) -> Result<()> {
    let key = sqlx::query_scalar!("SELECT key FROM study_keys WHERE clip_id = $1 FOR KEY SHARE", clip.0);
    let Some(key) = key.fetch_optional(&mut **transaction).await? else { return Ok(()) };
    let (times, bytes): (Vec<_>, Vec<_>) =
        media.into_iter().map(|(at_ms, part)| (at_ms, sealing::seal(&key, part))).unzip();
    let insert = sqlx::query!(
        "INSERT INTO study_media SELECT $1, * FROM unnest($2::integer[], $3::bytea[]) ON CONFLICT DO NOTHING",
        clip.0,
        &times,
        &bytes,
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

impl Store {
    /// Returns whether one was due. It starts two seconds from now, by when every server has heard of it.
    pub async fn start_clip(&self, study: StudyId, student: StudentId) -> Result<bool> {
        let mut transaction = self.begin_in_turn(study).await?;
        let insert = sqlx::query_scalar!(
            "INSERT INTO study_clips (participant_id, lesson_id, start_ms, length_ms, ends_at, finished)
             SELECT participant_id, lesson_id, now_ms + 2000, length_ms,
                 now() + (length_ms + 2000) * interval '1 millisecond', false
             FROM due_clips WHERE study_id = $1 AND student_id = $2 RETURNING id",
            study.0,
            student.0,
        );
        let Some(clip) = insert.fetch_optional(&mut *transaction).await? else { return Ok(false) };
        complete(&mut transaction, clip.into(), &[]).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub async fn is_exempt_participant(&self, participant: ParticipantId) -> Result<bool> {
        let exempt = sqlx::query_scalar!(
            "SELECT exempt FROM study_participants p JOIN students ON students.id = student_id WHERE p.id = $1",
            participant.0
        );
        Ok(exempt.fetch_optional(&self.pool).await? == Some(true))
    }

    /// Returns whether the study is open, and the participant agrees to uploads and is not exempt.
    pub async fn add_uploaded_clip(
        &self,
        study: StudyId,
        participant: ParticipantId,
        new: Released<Clip>,
    ) -> Result<bool> {
        let mut transaction = self.begin_beside_erasure().await?;
        let insert = sqlx::query_scalar!(
            "INSERT INTO study_clips (participant_id, start_ms, length_ms, ends_at, finished)
             SELECT p.id, 0, $3, now(), true FROM valid_participants p JOIN studies s ON s.id = study_id
                 JOIN students ON students.id = student_id
             WHERE s.id = $1 AND p.id = $2 AND p.uploads AND NOT exempt AND ended_at IS NULL RETURNING id",
            study.0,
            participant.0,
            new.length_ms as i32,
        );
        let Some(clip) = insert.fetch_optional(&mut *transaction).await? else { return Ok(false) };
        complete(&mut transaction, clip.into(), &new.measures).await?;
        let pictures = new.pictures.iter().map(|(at_ms, image)| (*at_ms as i32, &image[..]));
        let sound = (!new.sound.is_empty()).then_some((SOUND_AT, &new.sound[..]));
        add_media(&mut transaction, clip.into(), pictures.chain(sound).collect()).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// None unless it is this study's, and can be watched.
    pub async fn clip(&self, study: StudyId, clip: ClipId) -> Result<Option<ClipRow>> {
        let row = sqlx::query_as!(
            ClipRow,
            r#"SELECT student_id AS "student!", length_ms AS "length_ms!", 
                   CASE WHEN lesson_id IS NOT NULL THEN ends_at - length_ms * interval '1 millisecond' END AS began
               FROM watchable_clips WHERE study_id = $1 AND id = $2"#,
            study.0,
            clip.0,
        );
        Ok(row.fetch_optional(&self.pool).await?)
    }

    /// Its pictures in order, each with its time, and its sound with none.
    pub async fn clip_media(&self, clip: ClipId) -> Result<Vec<(Option<u32>, Vec<u8>)>> {
        let rows = sqlx::query!(
            "SELECT at_ms, sealed, key FROM study_media JOIN study_keys USING (clip_id) WHERE clip_id = $1 ORDER BY at_ms",
            clip.0
        );
        let rows = rows.fetch_all(&self.pool).await?.into_iter();
        rows.map(|row| Ok((row.at_ms.try_into().ok(), sealing::open(&row.key, row.sealed).ok_or(Error::DamagedClip)?)))
            .collect()
    }
}
