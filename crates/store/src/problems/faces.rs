//! Statistics of the face, for each problem.

use rapt_engagement::FaceTrace;
use rapt_policy::{Entry, Record, Released};
use rapt_protocol::StudentId;
use serde_json::json;
use sqlx::PgTransaction;

use super::ProblemRow;
use super::reading::{Stored, in_order};
use crate::batch::rows;
use crate::{Result, Store};

/// The student's consent to the embedding is checked again, since it may have been withdrawn meanwhile.
pub(crate) async fn write(transaction: &mut PgTransaction<'_>, records: &[Released<Record>]) -> Result<()> {
    let rows = rows(records, |entry| {
        let Entry::Face { problem, began_ms, trace } = entry else { return None };
        let mut columns = json!(trace);
        (columns["problem"], columns["began_ms"]) = (json!(problem), json!(began_ms));
        Some(columns)
    });
    let Some(rows) = rows else { return Ok(()) };
    // Of a student who reconnected during a problem, the connection that saw more of it stands.
    let insert = sqlx::query!(
        "INSERT INTO problem_faces AS f (student_id, problem, began_ms, early, whole, embedding)
         SELECT DISTINCT ON (1, 2, 3) student_id, problem, began_ms, early, whole,
             CASE WHEN student_id IN (SELECT student_id FROM embedding_consents) THEN embedding ELSE '{}' END
         FROM jsonb_populate_recordset(NULL::problem_faces, $1) ORDER BY 1, 2, 3, cardinality(early) DESC
         ON CONFLICT (student_id, problem, began_ms) DO UPDATE
         SET early = excluded.early, whole = excluded.whole, embedding = excluded.embedding
         WHERE cardinality(excluded.early) > cardinality(f.early)",
        rows as _
    );
    insert.execute(&mut **transaction).await?;
    Ok(())
}

impl Store {
    /// For each student, those that began from that student's time.
    pub async fn problems_since(&self, of: &[(StudentId, i64)]) -> Result<Vec<ProblemRow>> {
        let (students, times): (Vec<_>, Vec<_>) = of.iter().map(|&(student, since)| (student.0, since)).unzip();
        let rows = sqlx::query_as!(
            Stored,
            "SELECT found.* FROM unnest($1::uuid[], $2::bigint[]) wanted (student, since),
                 LATERAL (SELECT * FROM problems WHERE student_id = student AND began_ms >= since OFFSET 0) found",
            &students,
            &times,
        );
        Ok(in_order(rows.fetch_all(&self.pool).await?))
    }

    /// One for each problem, in order; an empty one where no face was seen. Unless `in_full`, only `whole` is read.
    pub async fn faces(&self, problems: &[ProblemRow], in_full: bool) -> Result<Vec<FaceTrace>> {
        let mut traces = Vec::with_capacity(problems.len());
        for chunk in problems.chunks(2000) {
            let (students, names, times): (Vec<_>, Vec<_>, Vec<_>) =
                chunk.iter().map(|row| (row.student.0, &*row.problem, row.began_ms)).collect();
            let rows = sqlx::query_as!(
                FaceTrace,
                r#"SELECT coalesce(CASE WHEN $4 THEN early END, '{}') AS "early!", coalesce(whole, '{}') AS "whole!",
                       coalesce(CASE WHEN $4 AND student IN (SELECT student_id FROM embedding_consents) THEN embedding END, '{}')
                           AS "embedding!"
                   FROM unnest($1::uuid[], $2::text[], $3::bigint[]) WITH ORDINALITY wanted (student, name, began, place)
                   LEFT JOIN LATERAL (
                       SELECT * FROM problem_faces WHERE (student_id, problem, began_ms) = (student, name, began) OFFSET 0
                   ) found ON true ORDER BY place"#,
                &students,
                &names as _,
                &times,
                in_full,
            );
            traces.extend(rows.fetch_all(&self.pool).await?);
        }
        Ok(traces)
    }
}
