//! Starting, ending and listing lessons.

use chrono::{DateTime, Utc};
use rapt_engagement::Totals;
use rapt_policy::{LessonState, Private};
use rapt_protocol::{AccountId, ClassId, Figures, Lesson, LessonId, ResolvedSettings};
use sqlx::PgExecutor;
use sqlx::types::Json;
use uuid::Uuid;

use crate::{Lock, Result, Scope, Store, settings};

const PAGE: i64 = 50;

struct LessonRow {
    id: LessonId,
    class_id: ClassId,
    class_name: String,
    title: Option<String>,
    started_at: DateTime<Utc>,
    ended_at: Option<DateTime<Utc>>,
    students: i32,
    covered: i32,
    in_group: i32,
    totals: Json<Private<Totals>>,
}

pub(crate) async fn states(executor: impl PgExecutor<'_>, ids: &[Uuid], and_running: bool) -> Result<Vec<LessonState>> {
    let rows = sqlx::query!(
        r#"SELECT id, class_id, started_at, ended_at, locked, greatest(revision, lock_revision) AS "revision!",
               settings AS "settings: Json<ResolvedSettings>"
           FROM lessons,
               LATERAL (SELECT * FROM lesson_settings WHERE lesson_id = id ORDER BY revision DESC LIMIT 1) latest
           WHERE id = ANY ($1) OR ($2 AND ended_at IS NULL)"#,
        ids,
        and_running,
    );
    let rows = rows.fetch_all(executor).await?.into_iter();
    let states = rows.map(|row| LessonState {
        id: row.id.into(),
        class: row.class_id.into(),
        started_at: row.started_at,
        ended: row.ended_at.is_some(),
        locked: row.locked,
        revision: row.revision,
        settings: row.settings.0,
    });
    Ok(states.collect())
}

impl Store {
    /// None while another lesson of the class is running.
    pub async fn start_lesson(&self, class: ClassId, title: Option<&str>) -> Result<Option<LessonState>> {
        let mut transaction = self.begin_with(Lock::Settings).await?;
        let insert = sqlx::query!(
            "INSERT INTO lessons (class_id, title) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING day",
            class.0,
            title,
        );
        let Some(lesson) = insert.fetch_optional(&mut *transaction).await? else { return Ok(None) };
        sqlx::query!("SELECT FROM add_summary_partition($1)", lesson.day).execute(&mut *transaction).await?;
        let started = settings::apply_to_running(&mut transaction, Scope::Class(class)).await?.pop();
        transaction.commit().await?;
        Ok(started)
    }

    /// Ending it again changes nothing.
    pub async fn end_lesson(&self, lesson: LessonId) -> Result<Option<LessonState>> {
        let update = sqlx::query!("UPDATE lessons SET ended_at = now() WHERE id = $1 AND ended_at IS NULL", lesson.0);
        update.execute(&self.pool).await?;
        Ok(states(&self.pool, &[lesson.0], false).await?.pop())
    }

    /// Every running lesson, and those named whether running or not.
    pub async fn lesson_states(&self, named: &[LessonId]) -> Result<Vec<LessonState>> {
        states(&self.pool, &named.iter().map(|lesson| lesson.0).collect::<Vec<_>>(), true).await
    }

    /// None unless this teacher teaches its class.
    pub async fn lesson(&self, teacher: AccountId, lesson: LessonId) -> Result<Option<Lesson>> {
        let row = sqlx::query_as!(
            LessonRow,
            r#"SELECT l.id, class_id, name AS class_name, title, started_at, ended_at, students, covered, in_group,
                   to_jsonb(l) AS "totals!: Json<Private<Totals>>"
               FROM lessons l JOIN class_teachers USING (class_id) JOIN classes c ON c.id = class_id
               WHERE account_id = $1 AND l.id = $2"#,
            teacher.0,
            lesson.0,
        );
        Ok(self.show_lessons(row.fetch_all(&self.pool).await?).await?.pop())
    }

    /// One page, newest first.
    pub async fn lessons(&self, class: ClassId, before: Option<DateTime<Utc>>) -> Result<Vec<Lesson>> {
        let rows = sqlx::query_as!(
            LessonRow,
            r#"SELECT l.id, class_id, name AS class_name, title, started_at, ended_at, students, covered, in_group,
                   to_jsonb(l) AS "totals!: Json<Private<Totals>>"
               FROM lessons l JOIN classes c ON c.id = class_id
               WHERE class_id = $1 AND started_at < coalesce($2::timestamptz, 'infinity')
               ORDER BY started_at DESC LIMIT $3"#,
            class.0,
            before,
            PAGE,
        );
        self.show_lessons(rows.fetch_all(&self.pool).await?).await
    }

    /// Of one class, whose ended lessons share a policy.
    async fn show_lessons(&self, rows: Vec<LessonRow>) -> Result<Vec<Lesson>> {
        let (mut lessons, mut known) = (Vec::new(), [None; 2]);
        for LessonRow { id, class_id, class_name, title, started_at, ended_at, students, covered, in_group, totals } in
            rows
        {
            let (students, covered, figures) = (students as u32, covered as u32, Figures::default());
            let lesson = Lesson { id, class_id, class_name, title, started_at, ended_at, students, covered, figures };
            let policy = match &mut known[usize::from(ended_at.is_some())] {
                Some(policy) => policy,
                unknown => unknown.insert(self.lesson_policy(&lesson).await?),
            };
            lessons.push(Lesson {
                figures: policy.show(totals.0, in_group as u32).map_or(figures, Figures::from),
                ..lesson
            });
        }
        Ok(lessons)
    }
}
