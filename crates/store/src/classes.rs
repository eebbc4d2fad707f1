//! Classes, and who teaches them.

use chrono::{DateTime, Utc};
use rapt_engagement::Mode;
use rapt_protocol::admin::ConsentText;
use rapt_protocol::{AccountId, ClassId, Invitation};
use sqlx::types::Json;
use uuid::Uuid;

use crate::{Result, Store};

pub struct ClassRow {
    pub id: ClassId,
    pub name: String,
    pub join_code: String,
    pub students: i64,
    pub running_lesson: Option<Uuid>,
    pub last_lesson_at: Option<DateTime<Utc>>,
}

impl Store {
    /// None if the code is taken.
    pub async fn add_class(&self, teacher: AccountId, name: &str, join_code: &str) -> Result<Option<ClassId>> {
        let id = sqlx::query_scalar!(
            "WITH class AS (INSERT INTO classes (name, join_code) VALUES ($2, $3) ON CONFLICT DO NOTHING RETURNING id)
             INSERT INTO class_teachers SELECT id, $1 FROM class RETURNING class_id",
            teacher.0,
            name,
            join_code,
        );
        Ok(id.fetch_optional(&self.pool).await?.map(ClassId))
    }

    /// All that this teacher teaches, or only the one named.
    pub async fn classes(&self, teacher: AccountId, only: Option<ClassId>) -> Result<Vec<ClassRow>> {
        let rows = sqlx::query_as!(
            ClassRow,
            r#"SELECT c.id, name, join_code,
                   (SELECT count(*) FROM students WHERE class_id = c.id AND merged_into IS NULL) AS "students!",
                   (SELECT id FROM lessons WHERE class_id = c.id AND ended_at IS NULL) AS running_lesson,
                   (SELECT max(started_at) FROM lessons WHERE class_id = c.id) AS last_lesson_at
               FROM class_teachers JOIN classes c ON c.id = class_id
               WHERE account_id = $1 AND c.id = coalesce($2, c.id) ORDER BY name, c.id"#,
            teacher.0,
            only.map(|class| class.0),
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    pub async fn class_ids(&self, teacher: AccountId) -> Result<Vec<ClassId>> {
        let ids = sqlx::query_scalar!("SELECT class_id FROM class_teachers WHERE account_id = $1", teacher.0);
        Ok(ids.fetch_all(&self.pool).await?.into_iter().map(ClassId).collect())
    }

    pub async fn rename_class(&self, class: ClassId, name: &str) -> Result<()> {
        sqlx::query!("UPDATE classes SET name = $2 WHERE id = $1", class.0, name).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn invitation(&self, join_code: &str) -> Result<Option<(ClassId, Invitation)>> {
        let row = sqlx::query!(
            r#"SELECT c.id, c.name, s.name AS school_name, to_jsonb(mode) AS "mode!: Json<Mode>", retention_days,
                   (SELECT string_agg(name, ', ' ORDER BY name) FROM class_teachers JOIN accounts ON id = account_id
                    WHERE class_id = c.id) AS "teachers!",
                   EXISTS (SELECT FROM lessons WHERE class_id = c.id AND ended_at IS NULL) AS "running!",
                   former_codes, requires_guardian_consent,
                   (SELECT to_jsonb(t) FROM consent_texts t ORDER BY version DESC LIMIT 1) AS "consent: Json<ConsentText>"
               FROM classes c, school s WHERE join_code = $1"#,
            join_code
        );
        let Some(row) = row.fetch_optional(&self.pool).await? else { return Ok(None) };
        let invitation = Invitation {
            code: join_code.to_owned(),
            school_name: row.school_name,
            class_name: row.name,
            teacher_name: row.teachers,
            mode: row.mode.0,
            totals_only: self.settings(crate::Scope::Class(row.id.into())).await?.effective.totals_only,
            retention_days: row.retention_days as u16,
            lesson_running: row.running,
            consent: row.consent.map(|consent| consent.0).unwrap_or_default(),
            requires_guardian_consent: row.requires_guardian_consent,
            former_codes: row.former_codes,
        };
        Ok(Some((row.id.into(), invitation)))
    }
}
