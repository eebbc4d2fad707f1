//! Who may watch the running lessons.

use chrono::{DateTime, Utc};
use rapt_protocol::{Account, LessonId};
use sqlx::types::Json;

use crate::{Result, Store};

pub struct TeacherSession {
    pub session: Vec<u8>,
    pub expires_at: DateTime<Utc>,
    pub account: Account,
    pub lessons: Vec<LessonId>,
}

impl Store {
    /// Each session of each teacher who has a lesson running.
    pub async fn teacher_sessions(&self) -> Result<Vec<TeacherSession>> {
        let query = sqlx::query!(
            r#"SELECT token_hash, expires_at, to_jsonb(a) AS "account!: Json<Account>", array_agg(l.id) AS "lessons!"
               FROM lessons l JOIN class_teachers USING (class_id) JOIN sessions USING (account_id)
                   JOIN accounts a ON a.id = account_id
               WHERE ended_at IS NULL AND expires_at > now() AND NOT disabled GROUP BY token_hash, a.id"#
        );
        let teacher_sessions = query.fetch_all(&self.pool).await?.into_iter().map(|row| TeacherSession {
            session: row.token_hash,
            expires_at: row.expires_at,
            account: row.account.0,
            lessons: row.lessons.into_iter().map(LessonId).collect(),
        });
        Ok(teacher_sessions.collect())
    }
}
