//! Statistics of the face, for each problem.

use rapt_engagement::FaceTrace;
use rapt_protocol::StudentId;

use super::ProblemRow;
use super::reading::{Stored, in_order, uuids};
use crate::{Result, Store};

pub struct FaceRow {
    pub student: StudentId,
    pub problem: String,
    pub began_ms: i64,
    pub trace: FaceTrace,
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

    /// Those of `students` whose embedding may be kept.
    pub async fn embedding_consents(&self, students: &[StudentId]) -> Result<Vec<StudentId>> {
        let ids = sqlx::query_scalar!(
            r#"SELECT student_id AS "id!" FROM embedding_consents WHERE student_id = ANY ($1)"#,
            &uuids(students)
        );
        Ok(ids.fetch_all(&self.pool).await?.into_iter().map(StudentId).collect())
    }

    /// The mode, the student and their consent are checked again, since any of them may have changed meanwhile.
    pub async fn add_faces(&self, faces: &[FaceRow]) -> Result<()> {
        let mut transaction = self.begin_beside_erasure().await?;
        let (students, problems, times): (Vec<_>, Vec<_>, Vec<_>) =
            faces.iter().map(|face| (face.student.0, &*face.problem, face.began_ms)).collect();
        // Postgres has no ragged arrays, so the numbers go in one, with where each part ends.
        let (mut numbers, mut ends) = (Vec::new(), vec![0]);
        for part in faces.iter().flat_map(|face| [&face.trace.early, &face.trace.whole, &face.trace.embedding]) {
            numbers.extend_from_slice(part);
            ends.push(numbers.len() as i32);
        }
        let insert = sqlx::query!(
            "INSERT INTO problem_faces (student_id, problem, began_ms, early, whole, embedding)
             SELECT id, problem, began, ($4::real[])[at[1] + 1:at[2]], $4[at[2] + 1:at[3]],
                 CASE WHEN id IN (SELECT student_id FROM embedding_consents) THEN $4[at[3] + 1:at[4]] ELSE '{}' END
             FROM unnest($1::uuid[], $2::text[], $3::bigint[]) WITH ORDINALITY new (student, problem, began, place)
                 JOIN students ON id = student, school,
                 LATERAL (SELECT ($5::integer[])[3 * place - 2:3 * place + 1] AS at) parts
             WHERE mode = 'full' ON CONFLICT DO NOTHING",
            &students,
            &problems as _,
            &times,
            &numbers,
            &ends,
        );
        insert.execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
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
