//! Reads back what was saved of lessons, for their teacher and for each student.

use rapt_protocol::{
    LessonId, OwnData, OwnLesson, PeriodSums, ResolvedSettings, SavedFlag, SettingsSince, StudentReport, Sums,
};
use sqlx::types::Json;

use crate::{Result, Store, StudentRow};

impl Store {
    /// By name.
    pub async fn student_reports(&self, lesson: LessonId) -> Result<Vec<StudentReport>> {
        let students = sqlx::query!(
            r#"SELECT id, name, simulated, to_jsonb(a) AS "sums!: Json<Sums>",
                   (SELECT coalesce(jsonb_agg(f ORDER BY raised_ms), '[]') FROM flags f
                    WHERE (f.lesson_id, f.student_id) = (a.lesson_id, a.student_id)) AS "flags!: Json<Vec<SavedFlag>>"
               FROM attendances a JOIN students ON id = student_id WHERE lesson_id = $1 ORDER BY name, joined_at"#,
            lesson.0
        );
        let students = students.fetch_all(&self.pool).await?.into_iter().map(|row| StudentReport {
            id: row.id.into(),
            name: row.name,
            simulated: row.simulated,
            figures: row.sums.figures(),
            flags: row.flags.0,
        });
        Ok(students.collect())
    }

    /// Oldest first.
    pub async fn settings_history(&self, lesson: LessonId) -> Result<Vec<SettingsSince>> {
        let settings = sqlx::query!(
            r#"SELECT since, settings AS "settings: Json<ResolvedSettings>" FROM lesson_settings
               WHERE lesson_id = $1 ORDER BY revision"#,
            lesson.0
        );
        let settings = settings.fetch_all(&self.pool).await?.into_iter();
        Ok(settings.map(|row| SettingsSince { since: row.since, settings: row.settings.0 }).collect())
    }

    pub async fn class_line(&self, lesson: LessonId) -> Result<Vec<PeriodSums>> {
        // A student who reconnected has two rows in a period, and counts once. Sorting for count(DISTINCT) is slow, so
        // the few such rows are found apart: each is the first of its epoch.
        let rows = sqlx::query!(
            r#"WITH saved AS NOT MATERIALIZED (
                   SELECT *, screen_ms + paper_ms + wandering_ms + eyes_closed_ms > 0 AS scored FROM summaries
                   WHERE lesson_id = $1 AND day = (SELECT day FROM lessons WHERE id = $1)
               ), periods AS (
                   SELECT period, count(*) FILTER (WHERE scored) AS scored, sum(screen_ms) AS screen_ms,
                       sum(paper_ms) AS paper_ms, sum(wandering_ms) AS wandering_ms,
                       sum(eyes_closed_ms) AS eyes_closed_ms, sum(absent_ms) AS absent_ms,
                       sum(unknown_ms) AS unknown_ms, sum(score_ms) AS score_ms, sum(score_sum) AS score_sum
                   FROM saved GROUP BY period
                   UNION ALL
                   SELECT period, covered, screen_ms, paper_ms, wandering_ms, eyes_closed_ms, absent_ms, unknown_ms,
                       score_ms, score_sum
                   FROM pooled_periods WHERE lesson_id = $1 AND is_group
               ), repeats AS (
                   SELECT period, count(*) AS repeated FROM (
                       SELECT min(period) AS period, lag(max(period)) OVER (PARTITION BY student_id ORDER BY epoch)
                       FROM saved WHERE scored GROUP BY student_id, epoch
                   ) epochs WHERE period = lag GROUP BY period
               )
               SELECT period AS "period!", scored - coalesce(repeated, 0) AS "covered!", to_jsonb(p) AS "sums!: Json<Sums>"
               FROM periods p LEFT JOIN repeats USING (period) ORDER BY period"#,
            lesson.0
        );
        let mut line: Vec<PeriodSums> = Vec::new();
        for row in rows.fetch_all(&self.pool).await? {
            let point = PeriodSums { period: row.period as u32, covered: row.covered as u32, sums: row.sums.0 };
            // The period in which totals-only mode began or ended may be in both tables.
            match line.last_mut().filter(|last| last.period == point.period) {
                Some(last) if last.covered < point.covered => *last = point,
                Some(_) => {}
                None => line.push(point),
            }
        }
        Ok(line)
    }

    pub async fn own_data(&self, student: StudentRow) -> Result<OwnData> {
        let class_name = sqlx::query_scalar!("SELECT name FROM classes WHERE id = $1", student.class_id.0);
        let class_name = class_name.fetch_one(&self.pool).await?;
        let lessons = sqlx::query!(
            r#"SELECT id, title, started_at, consented_at, to_jsonb(a) AS "sums!: Json<Sums>",
                   (SELECT coalesce(jsonb_agg(f ORDER BY raised_ms), '[]') FROM flags f
                    WHERE (f.lesson_id, f.student_id) = (a.lesson_id, a.student_id)) AS "flags!: Json<Vec<SavedFlag>>"
               FROM attendances a JOIN lessons ON id = lesson_id WHERE student_id = $1 ORDER BY started_at DESC"#,
            student.id.0
        );
        let lessons = lessons.fetch_all(&self.pool).await?.into_iter().map(|row| OwnLesson {
            id: row.id.into(),
            title: row.title,
            started_at: row.started_at,
            consented_at: row.consented_at,
            figures: row.sums.figures(),
            flags: row.flags.0,
        });
        Ok(OwnData { id: student.id, name: student.name, class_name, lessons: lessons.collect() })
    }
}
