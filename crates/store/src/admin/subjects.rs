//! Finds a student anywhere in the school, and gathers all that is kept of them.

use std::collections::BTreeMap;

use chrono::Utc;
use rapt_protocol::admin::{FoundStudent, StudentExport};
use rapt_protocol::{ClassId, StudentId};
use serde_json::Value;
use sqlx::types::Json;

use crate::{Result, Store};

/// A search that finds more is too wide to read.
const MOST_FOUND: i64 = 100;

impl Store {
    /// Those whose name, address or external id holds each of the words. A class is listed whole.
    pub async fn find_students(&self, words: &str, class: Option<ClassId>) -> Result<Vec<FoundStudent>> {
        // The database may have been made with a locale that knows the case of ASCII letters only.
        let spellings = |word: &str| {
            let letter = |it: char| match it.to_uppercase().chain(it.to_lowercase()).collect::<String>() {
                both if it.is_alphabetic() => format!("[{it}{both}]"),
                _ if it.is_ascii_punctuation() => format!("\\{it}"),
                _ => it.to_string(),
            };
            word.chars().map(letter).collect::<String>()
        };
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(s) || jsonb_build_object('class_name', (SELECT name FROM classes WHERE id = class_id),
                   'lessons', (SELECT count(*) FROM attendances WHERE student_id = s.id),
                   'seen_at', CASE WHEN joined THEN seen_at END) AS "s!: Json<FoundStudent>"
               FROM (
                   SELECT * FROM students WHERE merged_into IS NULL AND class_id = coalesce($2, class_id)
                       AND concat_ws(' ', name, email, external_id) ~ ALL ($1)
                   ORDER BY name, id LIMIT $3
               ) s"#,
            &words.split_whitespace().map(spellings).collect::<Vec<_>>(),
            class.map(|class| class.0),
            class.is_none().then_some(MOST_FOUND),
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| row.0).collect())
    }

    pub async fn export_student(&self, student: StudentId) -> Result<Option<StudentExport>> {
        let names = sqlx::query!(
            r#"SELECT school.name AS school, c.name AS class, coalesce(merged_into, s.id) AS "id!"
               FROM students s JOIN classes c ON c.id = class_id, school WHERE s.id = $1"#,
            student.0
        );
        let Some(names) = names.fetch_optional(&self.pool).await? else { return Ok(None) };
        let parts = sqlx::query!(
            r#"WITH same AS (SELECT * FROM students WHERE $1 IN (id, merged_into)), attended AS (
                   SELECT l.id, title, started_at, ended_at,
                       (SELECT max(version) FROM consent_texts
                        WHERE since <= consented_at AND version <= coalesce(consent_version, version)) AS consent_version
                   FROM same JOIN attendances ON student_id = same.id JOIN lessons l ON l.id = lesson_id
               )
               SELECT table_name AS "name!", jsonb_strip_nulls(rows) AS "rows: Json<Vec<Value>>" FROM same, student_rows(id)
               UNION ALL SELECT 'students', jsonb_agg(same ORDER BY merged_into NULLS FIRST) FROM same
               UNION ALL SELECT 'lessons', jsonb_agg(attended ORDER BY started_at) FROM attended
               UNION ALL SELECT 'consent_texts', jsonb_agg(t) FROM consent_texts t
               WHERE version IN (SELECT consent_version FROM attended)"#,
            names.id
        );
        let mut tables = BTreeMap::<_, Vec<_>>::new();
        for part in parts.fetch_all(&self.pool).await? {
            if let Some(Json(rows)) = part.rows {
                tables.entry(part.name).or_default().extend(rows);
            }
        }
        Ok(Some(StudentExport { exported_at: Utc::now(), school_name: names.school, class_name: names.class, tables }))
    }
}
