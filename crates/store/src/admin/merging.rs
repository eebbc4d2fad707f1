//! Makes one student of two.
//!
//! The row that goes is not deleted at once. Open connections and servers' buffers still write under its id, and what
//! they write is moved over when its lesson has ended.

use rapt_protocol::StudentId;

use sqlx::{AssertSqlSafe, PgTransaction};
use uuid::Uuid;

use crate::{Lock, Result, Store, totals};

/// Gives a merged student's rows to the one who stands for them, unless a lesson of theirs is running.
async fn move_rows(transaction: &mut PgTransaction<'_>, gone: Uuid) -> Result<()> {
    let kept = sqlx::query_scalar!(
        "SELECT merged_into FROM students WHERE id = $1
             AND NOT EXISTS (SELECT FROM attendances JOIN lessons ON id = lesson_id WHERE student_id = $1 AND ended_at IS NULL)",
        gone
    );
    let Some(Some(kept)) = kept.fetch_optional(&mut **transaction).await? else { return Ok(()) };
    let add_up = sqlx::query_scalar(AssertSqlSafe(format!(
        "UPDATE attendances a SET consented_at = least(a.consented_at, b.consented_at), {} FROM attendances b
         WHERE (b.student_id, a.student_id, a.lesson_id) = ($1, $2, b.lesson_id) RETURNING a.lesson_id",
        totals::add("b")
    )));
    let shared = add_up.bind(gone).bind(kept).fetch_all(&mut **transaction).await?;
    sqlx::query!("SELECT FROM move_student_rows($1, $2)", gone, kept).execute(&mut **transaction).await?;
    totals::refresh_lessons(transaction, &shared).await
}

impl Store {
    /// Returns the id that the student now has, or None if these are not two students of one class.
    ///
    /// That is `into`, unless only `from` is in a running lesson: then their tile and connection carry on unbroken.
    pub async fn merge_students(&self, from: StudentId, into: StudentId) -> Result<Option<StudentId>> {
        let mut transaction = self.begin_with(Lock::Erasure).await?;
        let pair = sqlx::query!(
            r#"WITH present AS (SELECT student_id FROM attendances JOIN lessons ON id = lesson_id
                                WHERE ended_at IS NULL AND student_id IN ($1, $2))
               SELECT b.name, coalesce(b.email, a.email) AS email, coalesce(b.external_id, a.external_id) AS external_id,
                   array_remove(a.other_ids || b.other_ids || a.external_id, coalesce(b.external_id, a.external_id))
                       AS "other_ids!: Vec<Option<String>>",
                   a.left_roster OR b.left_roster AS "left_roster!", a.on_roster OR b.on_roster AS "on_roster!", ARRAY(SELECT * FROM present) = ARRAY[$1] AS "swap!"
               FROM students a JOIN students b USING (class_id)
               WHERE (a.id, b.id) = ($1, $2) AND a.id <> b.id AND a.merged_into IS NULL AND b.merged_into IS NULL
               FOR NO KEY UPDATE OF a, b"#,
            from.0,
            into.0,
        );
        let Some(pair) = pair.fetch_optional(&mut *transaction).await? else { return Ok(None) };
        let (gone, kept) = if pair.swap { (into, from) } else { (from, into) };
        let retire = sqlx::query!(
            "WITH secrets AS (UPDATE student_secrets SET student_id = $2 WHERE student_id = $1)
             UPDATE students SET merged_into = $2, email = NULL, external_id = NULL, on_roster = false
             WHERE $1 IN (id, merged_into)",
            gone.0,
            kept.0,
        );
        retire.execute(&mut *transaction).await?;
        // A connection reads the row that it was opened under, so the merged rows say the same as the one that is kept.
        let combine = sqlx::query!(
            "UPDATE students s SET name = $2, email = CASE WHEN id = $1 THEN $3 END,
                 external_id = CASE WHEN id = $1 THEN $4 END, on_roster = id = $1 AND $5, joined = f.joined,
                 joined_at = coalesce(f.joined_at, s.joined_at), seen_at = now(), guardian_consent_at = f.consent,
                 other_ids = CASE WHEN id = $1 THEN $6::text[] ELSE '{}' END, left_roster = $7, exempt = f.exempt, simulated = f.simulated
             FROM (
                 SELECT bool_or(joined) AS joined, min(joined_at) FILTER (WHERE joined) AS joined_at,
                     min(guardian_consent_at) AS consent, bool_or(exempt) AS exempt, bool_or(simulated) AS simulated
                 FROM students WHERE $1 IN (id, merged_into)
             ) f
             WHERE $1 IN (id, merged_into)",
            kept.0,
            pair.name,
            pair.email,
            pair.external_id,
            pair.on_roster,
            &pair.other_ids.into_iter().flatten().collect::<Vec<_>>(),
            pair.left_roster,
        );
        combine.execute(&mut *transaction).await?;
        move_rows(&mut transaction, gone.0).await?;
        transaction.commit().await?;
        Ok(Some(kept))
    }

    /// Moves over whatever has since been written under merged students' ids.
    pub async fn settle_merges(&self) -> Result<()> {
        let unsettled = sqlx::query_scalar!(
            r#"WITH merged AS (
                   SELECT id FROM students s WHERE merged_into IS NOT NULL AND NOT EXISTS (
                       SELECT FROM attendances JOIN lessons ON id = lesson_id WHERE student_id = s.id AND ended_at IS NULL
                   )
               )
               SELECT id AS "id!" FROM merged EXCEPT SELECT unnest(without_history(ARRAY(SELECT id FROM merged)))"#
        );
        for gone in unsettled.fetch_all(&self.pool).await? {
            let mut transaction = self.begin_with(Lock::Erasure).await?;
            move_rows(&mut transaction, gone).await?;
            transaction.commit().await?;
        }
        Ok(())
    }
}
