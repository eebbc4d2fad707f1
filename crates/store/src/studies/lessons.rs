//! What studies want from running lessons.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use rapt_policy::StudyPlan;
use rapt_protocol::studies::{MEASURABLE_FOR, Study, StudyItemId, StudyModelId};
use rapt_protocol::{LessonId, StudentId};
use serde::Deserialize;
use sqlx::types::Json;

use crate::{Result, Store};

/// What each server needs to know of studies, from second to second.
#[derive(Deserialize)]
pub struct StudyPlans {
    pub students: HashMap<StudentId, StudyPlan>,
    pub attention_model: Option<StudyModelId>,
    pub affect_model: Option<StudyModelId>,
}

pub struct PromptRow {
    pub id: StudyItemId,
    pub student: StudentId,
    pub name: String,
    pub ends_at: DateTime<Utc>,
}

impl Store {
    /// For those of `students` who take part in a study. A live observation is measured only once it has a label.
    pub async fn study_plans(&self, students: &[StudentId]) -> Result<StudyPlans> {
        let row = sqlx::query_scalar!(
            r#"WITH clips AS (
                   SELECT participant_id, jsonb_build_object('id', id, 'lesson', lesson_id,
                       'ms', ARRAY[start_ms, start_ms + length_ms]) AS stretch
                   FROM study_clips WHERE NOT finished
               ), windows AS (
                   SELECT participant_id, jsonb_build_object('id', id, 'lesson', lesson_id, 'ms', ARRAY[start_ms, end_ms]) AS stretch
                   FROM study_items i
                   WHERE measures IS NULL AND lesson_id IS NOT NULL
                       AND ends_at BETWEEN now() - make_interval(secs => $2) AND now() + interval '3 seconds'
                       AND (source <> 'live' OR EXISTS (SELECT FROM study_labels WHERE item_id = i.id AND label IS NOT NULL))
               ), plans AS (
                   SELECT student_id, max(window_seconds) FILTER (WHERE ended_at IS NULL) AS window_seconds,
                       bool_or(p.embedding) AS embedding, array_agg(p.id) AS ids
                   FROM valid_participants p JOIN studies s ON s.id = study_id WHERE student_id = ANY ($1) GROUP BY 1
               )
               SELECT jsonb_build_object(
                   'students', (SELECT coalesce(jsonb_object_agg(student_id, to_jsonb(plans) || jsonb_build_object(
                       'clips', ARRAY(SELECT stretch FROM clips WHERE participant_id = ANY (ids)),
                       'windows', ARRAY(SELECT stretch FROM windows WHERE participant_id = ANY (ids))
                   )), '{}') FROM plans),
                   'attention_model', (SELECT id FROM study_models WHERE adopted AND kind = 'attention'),
                   'affect_model', (SELECT id FROM study_models WHERE adopted AND kind <> 'attention')
               ) AS "plans!: Json<StudyPlans>""#,
            &students.iter().map(|student| student.0).collect::<Vec<_>>(),
            MEASURABLE_FOR.as_secs_f64(),
        );
        Ok(row.fetch_one(&self.pool).await?.0)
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
