//! What retention deletes besides the readings of lessons.

use sqlx::PgTransaction;

use crate::Result;

/// Longer than any holiday. A class without a lesson for this long is over, and its roster goes.
const IDLE_CLASS_DAYS: i32 = 180;
const AUDIT_DAYS: i32 = 365;
/// Longer than any server holds unsaved rows, or any page stays connected.
const TOMBSTONE_DAYS: i32 = 30;
const MERGED_ROW_DAYS: i32 = 7;

/// Under the erasure lock, and after the readings have gone.
pub(crate) async fn apply(transaction: &mut PgTransaction<'_>) -> Result<()> {
    // An exemption or a guardian's consent must not lapse unnoticed, so those students last as a roster does.
    let students = sqlx::query!(
        "WITH unseen AS (
             SELECT id FROM students s, school WHERE CASE
                 WHEN merged_into IS NOT NULL THEN seen_at < now() - make_interval(days => $2)
                 WHEN on_roster OR exempt OR guardian_consent_at IS NOT NULL
                     THEN greatest(seen_at, (SELECT max(started_at) FROM lessons WHERE class_id = s.class_id))
                         < now() - make_interval(days => greatest(retention_days, $1))
                 ELSE seen_at < now() - make_interval(days => retention_days) END
                 AND NOT EXISTS (SELECT FROM students WHERE merged_into = s.id)
         ), erased AS (
             DELETE FROM students WHERE id = ANY ((SELECT without_history(ARRAY(SELECT id FROM unseen)))::uuid[]) RETURNING id
         )
         INSERT INTO tombstones SELECT id FROM erased",
        IDLE_CLASS_DAYS,
        MERGED_ROW_DAYS,
    );
    students.execute(&mut **transaction).await?;
    let entries = sqlx::query!(
        "DELETE FROM audit_log WHERE at < (SELECT now() - make_interval(days => greatest(retention_days, $1)) FROM school)",
        AUDIT_DAYS
    );
    entries.execute(&mut **transaction).await?;
    let rest = sqlx::query!(
        "WITH links AS (DELETE FROM account_links WHERE expires_at < now()),
              tokens AS (DELETE FROM api_tokens WHERE expires_at < now()),
              tombstones AS (DELETE FROM tombstones WHERE erased_at < now() - make_interval(days => $1))
         UPDATE audit_log SET student_id = NULL
         WHERE student_id IS NOT NULL AND at < (SELECT now() - make_interval(days => retention_days) FROM school)",
        TOMBSTONE_DAYS
    );
    rest.execute(&mut **transaction).await?;
    Ok(())
}
