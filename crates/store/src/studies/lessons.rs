//! What studies want from running lessons.

use chrono::{DateTime, Utc};
use rapt_protocol::studies::{ClipId, Study, StudyItemId, StudyModelId};
use rapt_protocol::{LessonId, StudentId};
use serde::Deserialize;
use sqlx::types::Json;

use super::Measures;
use crate::{Result, Store};

/// What each server needs to know of studies, from second to second.
#[derive(Default, Deserialize)]
pub struct Watchlist {
    /// Those who take part and are in a lesson, each with the longest of their studies' windows, in seconds.
    pub students: Vec<(StudentId, u16)>,
    pub recordings: Vec<Recording>,
    /// Over, and not yet measured.
    pub pending: Vec<PendingItem>,
    pub attention_model: Option<StudyModelId>,
    pub affect_model: Option<StudyModelId>,
}

#[derive(Clone, Deserialize)]
pub struct Recording {
    pub id: ClipId,
    pub student_id: StudentId,
    pub lesson_id: LessonId,
    pub start_ms: u32,
    pub length_ms: u32,
    pub key: super::ClipKey,
}

#[derive(Deserialize)]
pub struct PendingItem {
    pub id: StudyItemId,
    pub student_id: StudentId,
    pub lesson_id: LessonId,
    pub start_ms: u32,
    pub end_ms: u32,
}

pub struct PromptRow {
    pub id: StudyItemId,
    pub student: StudentId,
    pub name: String,
    pub ends_at: DateTime<Utc>,
}

impl Store {
    pub async fn study_watchlist(&self) -> Result<Watchlist> {
        let row = sqlx::query_scalar!(
            r#"SELECT jsonb_build_object(
                   'students', ARRAY(
                       SELECT jsonb_build_array(student_id, max(window_seconds))
                       FROM valid_participants JOIN studies s ON s.id = study_id JOIN students ON students.id = student_id
                       WHERE s.ended_at IS NULL AND class_id IN (SELECT class_id FROM lessons WHERE ended_at IS NULL)
                       GROUP BY student_id
                   ),
                   'recordings', ARRAY(
                       SELECT to_jsonb(c) || jsonb_build_object('student_id', student_id,
                           'key', ARRAY(SELECT get_byte(key, n) FROM generate_series(0, 31) n ORDER BY n))
                       FROM study_clips c JOIN study_keys ON clip_id = c.id JOIN study_participants p ON p.id = participant_id
                       WHERE NOT finished
                   ),
                   'pending', ARRAY(
                       SELECT to_jsonb(i) || jsonb_build_object('student_id', student_id)
                       FROM study_items i JOIN study_participants p ON p.id = participant_id
                       WHERE measures IS NULL AND lesson_id IS NOT NULL
                           AND ends_at BETWEEN now() - interval '20 seconds' AND now() - interval '1 second'
                   ),
                   'attention_model', (SELECT id FROM study_models WHERE adopted AND kind = 'attention'),
                   'affect_model', (SELECT id FROM study_models WHERE adopted AND kind <> 'attention')
               ) AS "list!: Json<Watchlist>""#
        );
        Ok(row.fetch_one(&self.pool).await?.0)
    }

    /// Makes an item of the window before each recent check-in of a participant.
    pub async fn gather_check_ins(&self) -> Result<()> {
        let insert = sqlx::query!(
            "INSERT INTO study_items AS i (study_id, source, participant_id, lesson_id, start_ms, end_ms, ends_at, check_in)
             SELECT study_id, 'check_in', participant_id, lesson_id, at_ms - window_seconds * 1000, at_ms,
                 now() - (now_ms - at_ms) * interval '1 millisecond', feeling
             FROM present_participants JOIN check_ins USING (lesson_id, student_id) JOIN studies s ON s.id = study_id
             WHERE at_ms > now_ms - 20000 AND at_ms >= window_seconds * 1000
             ON CONFLICT (participant_id, lesson_id, end_ms) WHERE source = 'check_in'
             DO UPDATE SET check_in = excluded.check_in WHERE i.check_in <> excluded.check_in"
        );
        let mut transaction = self.begin_study_write().await?;
        insert.execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn set_measures(&self, measured: Vec<(StudyItemId, Measures)>) -> Result<()> {
        let (ids, measures): (Vec<_>, Vec<_>) = measured.into_iter().map(|(id, of)| (id.0, Json(of))).unzip();
        let update = sqlx::query!(
            "UPDATE study_items i SET measures = new.measures
             FROM unnest($1::uuid[], $2::jsonb[]) new (id, measures) WHERE i.id = new.id AND i.measures IS NULL",
            &ids,
            &measures as _,
        );
        update.execute(&self.pool).await?;
        Ok(())
    }

    /// The lesson's next observation that has not begun. If there is none it is made, of whoever has waited longest.
    /// None if nobody in the lesson takes part.
    pub async fn next_prompt(&self, study: &Study, lesson: LessonId) -> Result<Option<PromptRow>> {
        let mut transaction = self.begin_in_turn(study.id).await?;
        // Observers get five seconds to find the student, and as long to answer the one before.
        let row = sqlx::query_as!(
            PromptRow,
            r#"WITH latest AS (
                       SELECT id, participant_id, start_ms, end_ms, ends_at FROM study_items
                       WHERE study_id = $1 AND lesson_id = $2 AND source = 'live' ORDER BY start_ms DESC LIMIT 1
                   ),
                   present AS (SELECT * FROM present_participants WHERE study_id = $1 AND lesson_id = $2),
                   coming AS (SELECT latest.* FROM latest JOIN present USING (participant_id) WHERE start_ms > now_ms),
                   made AS (
                       INSERT INTO study_items (study_id, source, participant_id, lesson_id, start_ms, end_ms, ends_at)
                       SELECT $1, 'live', participant_id, $2, start, start + $3,
                           now() + (start + $3 - now_ms) * interval '1 millisecond'
                       FROM present, LATERAL (SELECT greatest(now_ms, (SELECT end_ms FROM latest)) + 5000 AS start) next
                       WHERE NOT EXISTS (SELECT FROM coming)
                       ORDER BY (
                           SELECT max(ends_at) FROM study_items i WHERE i.participant_id = present.participant_id AND source = 'live'
                       ) NULLS FIRST, random() LIMIT 1
                       RETURNING id, participant_id, start_ms, end_ms, ends_at
                   )
               SELECT i.id AS "id!", student_id AS "student!", name AS "name!", ends_at AS "ends_at!"
               FROM (TABLE coming UNION ALL TABLE made) i JOIN present USING (participant_id)
                   JOIN students ON students.id = student_id"#,
            study.id.0,
            lesson.0,
            i32::from(study.window_seconds) * 1000,
        );
        let row = row.fetch_optional(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(row)
    }
}
