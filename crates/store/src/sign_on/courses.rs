//! The classes that were made from a platform's courses.

use chrono::{DateTime, Utc};
use rapt_protocol::sign_on::{LtiPlatformId, LtiSettings};
use rapt_protocol::{AccountId, ClassId};
use sqlx::types::Json;

use crate::{Result, Store};

#[derive(Clone, Copy)]
pub struct CourseKey<'a> {
    pub platform: LtiPlatformId,
    pub deployment: &'a str,
    pub context: &'a str,
}

pub struct CourseRow {
    pub platform: Json<LtiSettings>,
    pub roster_url: Option<String>,
    pub synced_at: Option<DateTime<Utc>>,
    pub sync_fault: Option<String>,
}

impl Store {
    /// The class and its join code.
    pub async fn class_of_course(&self, course: CourseKey<'_>) -> Result<Option<(ClassId, String)>> {
        let row = sqlx::query!(
            "SELECT id, join_code FROM lti_courses JOIN classes ON id = class_id
             WHERE (platform_id, deployment, context) = ($1, $2, $3)",
            course.platform.0,
            course.deployment,
            course.context,
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|row| (row.id.into(), row.join_code)))
    }

    /// Makes the teacher one of the course's class, which is made if there is none. None if the code is taken.
    pub async fn teach_course(
        &self,
        course: CourseKey<'_>,
        teacher: AccountId,
        (name, join_code): (&str, &str),
        roster_url: Option<&str>,
    ) -> Result<Option<ClassId>> {
        let mut transaction = self.pool.begin().await?;
        // So that two instructors who launch at once make one class.
        let hold = sqlx::query!("SELECT FROM lti_platforms WHERE id = $1 FOR NO KEY UPDATE", course.platform.0);
        hold.execute(&mut *transaction).await?;
        let class = sqlx::query_scalar!(
            r#"WITH known AS (
                   UPDATE lti_courses SET roster_url = $4 WHERE (platform_id, deployment, context) = ($1, $2, $3)
                   RETURNING class_id
               ), made AS (
                   INSERT INTO classes (name, join_code) SELECT $5, $6 WHERE NOT EXISTS (SELECT FROM known)
                   ON CONFLICT DO NOTHING RETURNING id
               ), linked AS (INSERT INTO lti_courses SELECT id, $1, $2, $3, $4 FROM made RETURNING class_id),
               class AS (SELECT class_id FROM known UNION ALL SELECT class_id FROM linked),
               taught AS (INSERT INTO class_teachers (class_id, account_id) SELECT class_id, $7 FROM class ON CONFLICT DO NOTHING)
               SELECT class_id AS "id!" FROM class"#,
            course.platform.0,
            course.deployment,
            course.context,
            roster_url,
            name,
            join_code,
            teacher.0,
        );
        let class = class.fetch_optional(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(class.map(ClassId))
    }

    pub async fn course(&self, class: ClassId) -> Result<Option<CourseRow>> {
        let row = sqlx::query_as!(
            CourseRow,
            r#"SELECT settings AS "platform: Json<LtiSettings>", roster_url, synced_at, sync_fault
               FROM lti_courses JOIN lti_platforms ON id = platform_id WHERE class_id = $1"#,
            class.0
        );
        Ok(row.fetch_optional(&self.pool).await?)
    }

    pub async fn note_roster_sync(&self, class: ClassId, fault: Option<&str>) -> Result<()> {
        let note = sqlx::query!(
            "UPDATE lti_courses SET sync_fault = $2, synced_at = CASE WHEN $2::text IS NULL THEN now() ELSE synced_at END
             WHERE class_id = $1",
            class.0,
            fault,
        );
        note.execute(&self.pool).await?;
        Ok(())
    }
}
