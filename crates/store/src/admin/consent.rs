//! The school's consent text, and guardians' consent.

use rapt_protocol::admin::{ConsentChange, ConsentPolicy};
use rapt_protocol::{ClassId, StudentId};
use sqlx::types::Json;

use crate::{Lock, Result, Store};

impl Store {
    pub async fn consent_policy(&self) -> Result<ConsentPolicy> {
        let policy = sqlx::query_scalar!(
            r#"SELECT jsonb_build_object('requires_guardian', requires_guardian_consent,
                   'versions', ARRAY(SELECT t FROM consent_texts t ORDER BY version DESC)) AS "p!: Json<ConsentPolicy>"
               FROM school"#
        );
        Ok(policy.fetch_one(&self.pool).await?.0)
    }

    /// A version is never edited, so the time of a consent tells which words it was given to.
    pub async fn change_consent_policy(&self, change: &ConsentChange) -> Result<()> {
        let mut transaction = self.begin_with(Lock::Settings).await?;
        let update = sqlx::query!(
            "WITH last AS (SELECT * FROM consent_texts ORDER BY version DESC LIMIT 1), new AS (
                 INSERT INTO consent_texts (version, text) SELECT coalesce((SELECT version FROM last), 0) + 1, $1
                 WHERE $1 <> coalesce((SELECT text FROM last), '')
             )
             UPDATE school SET requires_guardian_consent = coalesce($2, requires_guardian_consent)",
            change.text,
            change.requires_guardian,
        );
        update.execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// False, with nothing changed, if one of them is not in the class.
    pub async fn record_guardian_consent(&self, class: ClassId, students: &[StudentId], given: bool) -> Result<bool> {
        let all_found = sqlx::query_scalar!(
            r#"WITH checked AS (
                   SELECT NOT EXISTS (SELECT unnest($2::uuid[]) EXCEPT SELECT id FROM students WHERE class_id = $1) AS ok
               ), recorded AS (
                   UPDATE students SET guardian_consent_at = CASE WHEN $3 THEN coalesce(guardian_consent_at, now()) END
                   WHERE class_id = $1 AND coalesce(merged_into, id) = ANY ($2) AND (SELECT ok FROM checked)
               )
               SELECT ok AS "ok!" FROM checked"#,
            class.0,
            &students.iter().map(|student| student.0).collect::<Vec<_>>(),
            given,
        );
        Ok(all_found.fetch_one(&self.pool).await?)
    }
}
