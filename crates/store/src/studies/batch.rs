//! A batch's share for studies. Writing it twice changes nothing.

use std::collections::HashMap;

use rapt_policy::{Entry, Record, Released};
use serde_json::json;
use sqlx::PgTransaction;

use super::clips::add_media;
use crate::Result;

pub(crate) async fn write(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    let (mut pictures, mut measured, mut answers) = (HashMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
    for record in records {
        match &record.entry {
            Entry::Picture { clip, at_ms, image } => {
                pictures.entry(*clip).or_default().push((*at_ms as i32, &image[..]))
            }
            Entry::Measures(item, measures) => measured.push(json!({ "id": item, "measures": measures })),
            Entry::StudyCheckIn { at_ms, feeling } => answers.push(
                json!({ "lesson_id": record.lesson, "student_id": record.student, "at_ms": at_ms, "feeling": feeling }),
            ),
            _ => {}
        }
    }
    for (clip, media) in pictures {
        add_media(transaction, clip, media).await?;
    }
    if !measured.is_empty() {
        let update = sqlx::query!(
            "UPDATE study_items i SET measures = new.measures FROM jsonb_to_recordset($1) new (id uuid, measures jsonb)
             WHERE i.id = new.id AND i.measures IS NULL",
            json!(measured)
        );
        update.execute(&mut **transaction).await?;
    }
    if answers.is_empty() {
        return Ok(());
    }
    // A check-in makes an item of the window before it, in each open study that the student has joined.
    let insert = sqlx::query!(
        "INSERT INTO study_items (study_id, source, participant_id, lesson_id, start_ms, end_ms, ends_at, check_in)
         SELECT DISTINCT ON (3, 4, 6) study_id, 'check_in', p.id, l.id, at_ms - window_seconds * 1000, at_ms,
             started_at + at_ms * interval '1 millisecond', feeling
         FROM ROWS FROM (jsonb_to_recordset($1) AS (lesson_id uuid, student_id uuid, at_ms integer, feeling text)) WITH ORDINALITY new
             JOIN valid_participants p USING (student_id) JOIN studies s ON s.id = study_id JOIN lessons l ON l.id = lesson_id
         WHERE s.ended_at IS NULL AND at_ms >= window_seconds * 1000 ORDER BY 3, 4, 6, ordinality DESC
         ON CONFLICT (participant_id, lesson_id, end_ms) WHERE source = 'check_in' DO UPDATE SET check_in = excluded.check_in",
        json!(answers),
);
    insert.execute(&mut **transaction).await?;
    Ok(())
}
