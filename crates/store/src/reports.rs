//! Reads back what was saved of lessons, for their teacher and for each student. All of it passes a policy here.

use rapt_engagement::Totals;
use rapt_policy::{ClassLine, HALF_A_PERIOD_MS, PeriodSums, Policy, Private, StudentProfile};
use rapt_protocol::{
    ClassId, ClassPoint, Figures, Lesson, LessonId, OwnData, OwnLesson, ResolvedSettings, SavedFlag, SettingsSince,
    StudentReport,
};
use sqlx::AssertSqlSafe;
use sqlx::types::Json;

use crate::{Result, Scope, Store, totals};

/// What a lesson's teachers may see of its readings.
pub struct Readings {
    /// Individuals' readings are hidden, or none was ever stored.
    pub totals_only: bool,
    pub has_expression: bool,
    /// By name. False beside those whose time went into the class's totals alone.
    pub students: Vec<(StudentReport, bool)>,
    /// Oldest first.
    pub settings: Vec<SettingsSince>,
}

/// The figures of one student in one lesson, unless the policy hides them.
fn show(policy: Policy, totals: Private<Totals>, flags: Private<Vec<SavedFlag>>) -> Option<(Figures, Vec<SavedFlag>)> {
    policy.show(totals, 1).map(Figures::from).zip(policy.show(flags, 1))
}

impl Scope {
    /// Whose settings say what may be read: a lesson's own while it runs, and then its class's.
    pub(crate) fn of(class: ClassId, lesson: Option<&Lesson>) -> Self {
        lesson.filter(|lesson| lesson.ended_at.is_none()).map_or(Self::Class(class), |it| Self::Lesson(class, it.id))
    }
}

impl Store {
    /// For what teachers read.
    pub(crate) async fn policy(&self, scope: Scope) -> Result<Policy> {
        Ok(Policy::for_class(&self.settings(scope).await?.effective))
    }

    pub(crate) async fn lesson_policy(&self, lesson: &Lesson) -> Result<Policy> {
        self.policy(Scope::of(lesson.class_id, Some(lesson))).await
    }

    pub(crate) async fn own_data_policy(&self) -> Result<Policy> {
        Ok(Policy::for_own_data(self.school().await?.ok_or(sqlx::Error::RowNotFound)?.mode))
    }

    pub async fn readings(&self, lesson: &Lesson) -> Result<Readings> {
        let rows = sqlx::query!(
            r#"SELECT id, name, simulated, to_jsonb(a) AS "totals!: Json<Private<Totals>>",
                   (SELECT coalesce(jsonb_agg(f ORDER BY raised_ms), '[]') FROM flags f
                    WHERE (f.lesson_id, f.student_id) = (a.lesson_id, a.student_id)) AS "flags!: Json<Private<Vec<SavedFlag>>>"
               FROM attendances a JOIN students ON id = student_id WHERE lesson_id = $1 ORDER BY name, joined_at"#,
            lesson.id.0
        );
        let rows = rows.fetch_all(&self.pool).await?.into_iter();
        let (policy, settings) = (self.lesson_policy(lesson).await?, self.settings_history(lesson.id).await?);
        let was_pooled = settings.iter().any(|step| !Policy::for_class(&step.settings).shows_individuals());
        let students = rows.filter_map(|row| {
            let (figures, flags) = show(policy, row.totals.0, row.flags.0)?;
            let is_by_name = !was_pooled || figures != Figures::default();
            Some((
                StudentReport { id: row.id.into(), name: row.name, simulated: row.simulated, figures, flags },
                is_by_name,
            ))
        });
        let mut students: Vec<_> = students.collect();
        let totals_only = !policy.shows_individuals()
            || was_pooled && lesson.ended_at.is_some() && students.iter().all(|(_, is_by_name)| !is_by_name);
        students.retain(|_| !totals_only);
        Ok(Readings { totals_only, has_expression: policy.reads_expression(), students, settings })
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

    pub async fn class_points(&self, lesson: &Lesson) -> Result<Vec<ClassPoint>> {
        let line = self.class_line(lesson.id).await?;
        Ok(self.lesson_policy(lesson).await?.line(&line, ..))
    }

    pub async fn class_line(&self, lesson: LessonId) -> Result<ClassLine> {
        let (columns, sums, scored_ms) = (totals::columns(), totals::sums(), totals::scored_ms());
        // A student who reconnected has two rows in a period, and counts once. Sorting for count(DISTINCT) is slow, so
        // the few such rows are found apart: each is the first of its epoch.
        let query = format!(
            "WITH saved AS NOT MATERIALIZED (
                 SELECT *, {scored_ms} AS scored_ms FROM summaries
                 WHERE lesson_id = $1 AND day = (SELECT day FROM lessons WHERE id = $1)
             ), named AS (
                 SELECT period, count(*) FILTER (WHERE scored_ms > 0) AS scored,
                     count(*) FILTER (WHERE scored_ms > {HALF_A_PERIOD_MS}) AS in_group, {sums}
                 FROM saved GROUP BY period
             ), repeats AS (
                 SELECT period, count(*) AS repeated FROM (
                     SELECT min(period) AS period, lag(max(period)) OVER (PARTITION BY student_id ORDER BY epoch)
                     FROM saved WHERE scored_ms > 0 GROUP BY student_id, epoch
                 ) epochs WHERE period = lag GROUP BY period
             )
             SELECT to_jsonb(periods) FROM (
                 SELECT period, false AS pooled, scored - coalesce(repeated, 0) AS covered, in_group, {columns}
                 FROM named LEFT JOIN repeats USING (period)
                 UNION ALL
                 SELECT period, true, covered, covered, {columns} FROM pooled_periods WHERE lesson_id = $1
             ) periods"
        );
        let rows = sqlx::query_scalar(AssertSqlSafe(query)).bind(lesson.0).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|sums: Json<PeriodSums>| sums.0).collect())
    }

    pub async fn own_data(&self, student: StudentProfile) -> Result<OwnData> {
        let class_name = sqlx::query_scalar!("SELECT name FROM classes WHERE id = $1", student.class.0);
        let (class_name, policy) = (class_name.fetch_one(&self.pool).await?, self.own_data_policy().await?);
        let lessons = sqlx::query!(
            r#"SELECT id, title, started_at, consented_at, to_jsonb(a) AS "totals!: Json<Private<Totals>>",
                   (SELECT coalesce(jsonb_agg(f ORDER BY raised_ms), '[]') FROM flags f
                    WHERE (f.lesson_id, f.student_id) = (a.lesson_id, a.student_id)) AS "flags!: Json<Private<Vec<SavedFlag>>>"
               FROM attendances a JOIN lessons ON id = lesson_id WHERE student_id = $1 ORDER BY started_at DESC"#,
            student.id.0
        );
        let lessons = lessons.fetch_all(&self.pool).await?.into_iter().filter_map(|row| {
            let (figures, flags) = show(policy, row.totals.0, row.flags.0)?;
            let (title, started_at, consented_at) = (row.title, row.started_at, row.consented_at);
            Some(OwnLesson { id: row.id.into(), title, started_at, consented_at, figures, flags })
        });
        Ok(OwnData { id: student.id, name: student.name, class_name, lessons: lessons.collect() })
    }
}
