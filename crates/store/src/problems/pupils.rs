//! Students as a tutor program or a log names them, and the nudges that they were drawn for.

use rapt_policy::Redact;
use rapt_protocol::{ClassId, Lesson, StudentId};
use uuid::Uuid;

use super::reading::uuids;
use crate::{Result, Scope, Store};

pub struct Pupil {
    pub id: StudentId,
    pub class_id: ClassId,
    pub name: String,
    pub external_id: Option<String>,
    pub email: Option<String>,
    pub exempt: bool,
    pub on_roster: bool,
    /// The student who now stands for them.
    pub merged_into: Option<Uuid>,
}

/// An automatic nudge, given or held back.
pub struct NudgeDraw {
    pub student: StudentId,
    /// Since the Unix epoch.
    pub at_ms: i64,
    pub given: bool,
}

impl Redact for NudgeDraw {
    fn without_expression(self) -> Option<Self> {
        Some(self)
    }
}

impl Store {
    /// By name.
    pub async fn pupils_of_class(&self, class: ClassId) -> Result<Vec<Pupil>> {
        let rows = sqlx::query_as!(
            Pupil,
            "SELECT id, class_id, name, external_id, email, exempt, on_roster, merged_into FROM students
             WHERE class_id = $1 ORDER BY name, id",
            class.0
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    pub async fn pupils_by_id(&self, ids: &[StudentId]) -> Result<Vec<Pupil>> {
        let rows = sqlx::query_as!(
            Pupil,
            "SELECT id, class_id, name, external_id, email, exempt, on_roster, merged_into FROM students WHERE id = ANY ($1)",
            &uuids(ids)
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    /// Those in `classes` whose id, external id or email address is one of `keys`.
    pub async fn pupils_known_as(&self, classes: &[ClassId], keys: &[&str]) -> Result<Vec<Pupil>> {
        let rows = sqlx::query_as!(
            Pupil,
            "SELECT id, class_id, name, external_id, email, exempt, on_roster, merged_into FROM students
             WHERE class_id = ANY ($1) AND (id = ANY ($2) OR external_id = ANY ($3) OR email = ANY ($4))",
            &classes.iter().map(|class| class.0).collect::<Vec<_>>(),
            &keys.iter().filter_map(|key| key.parse().ok()).collect::<Vec<Uuid>>(),
            keys as _,
            &keys.iter().map(|key| key.to_lowercase()).collect::<Vec<_>>(),
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    /// Always as new roster rows, because a name must not pick out somebody who merely typed it.
    pub async fn add_pupils(&self, class: ClassId, names: &[String]) -> Result<()> {
        let insert = sqlx::query!(
            "INSERT INTO students (class_id, name, simulated, on_roster, joined)
             SELECT $1, name, false, true, false FROM unnest($2::text[]) name",
            class.0,
            names,
        );
        insert.execute(&self.pool).await?;
        Ok(())
    }

    pub async fn class_name(&self, class: ClassId) -> Result<Option<String>> {
        Ok(sqlx::query_scalar!("SELECT name FROM classes WHERE id = $1", class.0).fetch_optional(&self.pool).await?)
    }

    /// In one lesson of the class, or in all. Oldest first.
    pub async fn nudge_draws(&self, class: ClassId, lesson: Option<&Lesson>) -> Result<Vec<NudgeDraw>> {
        let rows = sqlx::query_as!(
            NudgeDraw,
            r#"SELECT student_id AS student, (1000 * extract(epoch FROM started_at))::bigint + at_ms AS "at_ms!",
                   kind IS NOT NULL AS "given!"
               FROM lessons JOIN nudges ON lesson_id = id
               WHERE class_id = $1 AND id = coalesce($2, id) AND automatic ORDER BY 2"#,
            class.0,
            lesson.map(|lesson| lesson.id.0),
        );
        let draws = rows.fetch_all(&self.pool).await?.into();
        Ok(self.policy(Scope::of(class, lesson)).await?.show(draws, 1).unwrap_or_default())
    }
}
