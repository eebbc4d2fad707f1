//! Reads across a student's lesson, a class's lessons, or the school's. All of it passes a policy here.

use rapt_engagement::{SUMMARY_PERIOD, Totals};
use rapt_policy::{Private, Redact};
use rapt_protocol::classroom::{
    Level, NudgeKind, SavedNudge, StudentPeriod, StudentTimeline, StudentTrend, WrongFlags,
};
use rapt_protocol::{ClassId, Lesson, LessonId, SavedFlag, StudentId};
use serde::Deserialize;
use sqlx::AssertSqlSafe;
use sqlx::types::Json;

use crate::{Result, Scope, Store, totals};

/// Of one arm's automatic draws that were followed to the end.
#[derive(Deserialize)]
pub struct NudgeCount {
    pub kind: Option<NudgeKind>,
    pub draws: u32,
    pub came_back: u32,
}

impl Redact for NudgeCount {
    fn without_expression(self) -> Option<Self> {
        Some(self)
    }
}

pub enum NoTimeline {
    NotInLesson,
    Hidden,
}

impl Store {
    pub async fn timeline(&self, lesson: &Lesson, student: StudentId) -> Result<Result<StudentTimeline, NoTimeline>> {
        let query = format!(
            "SELECT (SELECT coalesce(jsonb_agg(f ORDER BY raised_ms), '[]') FROM flags f
                     WHERE (lesson_id, student_id) = ($1, $2)),
                 (SELECT coalesce(jsonb_agg(n ORDER BY at_ms), '[]') FROM nudges n
                  WHERE (lesson_id, student_id) = ($1, $2) AND kind IS NOT NULL),
                 (SELECT coalesce(jsonb_agg(jsonb_build_array(period, p) ORDER BY period), '[]') FROM (
                      SELECT period, {} FROM summaries
                      WHERE (lesson_id, student_id) = ($1, $2) AND day = (SELECT day FROM lessons WHERE id = $1)
                      GROUP BY period
                  ) p)
             FROM attendances WHERE (lesson_id, student_id) = ($1, $2)",
            totals::sums()
        );
        type Row = (Json<Private<Vec<SavedFlag>>>, Json<Private<Vec<SavedNudge>>>, Json<Vec<(u32, Private<Totals>)>>);
        let row = sqlx::query_as::<_, Row>(AssertSqlSafe(query)).bind(lesson.id.0).bind(student.0);
        let Some((flags, nudges, periods)) = row.fetch_optional(&self.pool).await? else {
            return Ok(Err(NoTimeline::NotInLesson));
        };
        let policy = self.lesson_policy(lesson).await?;
        let period = |(period, totals): (u32, _)| {
            let at_ms = period * SUMMARY_PERIOD.as_millis() as u32;
            Some(StudentPeriod { at_ms, figures: policy.show::<Totals>(totals, 1)?.into() })
        };
        let periods = periods.0.into_iter().filter_map(period).collect();
        let shown = policy.show(flags.0, 1).zip(policy.show(nudges.0, 1));
        Ok(shown.map(|(flags, nudges)| StudentTimeline { periods, flags, nudges }).ok_or(NoTimeline::Hidden))
    }

    /// Over lessons of the class that have ended. Leaves out students with no scored time in them.
    pub async fn student_trends(&self, class: ClassId, lessons: &[LessonId]) -> Result<Vec<StudentTrend>> {
        let rows = sqlx::query!(
            r#"SELECT s.id, name, jsonb_agg(jsonb_build_array(place - 1, a)) AS "lessons!: Json<Vec<(usize, Private<Totals>)>>"
               FROM unnest($1::uuid[]) WITH ORDINALITY l (lesson, place)
                   JOIN attendances a ON lesson_id = lesson JOIN students s ON s.id = student_id
               GROUP BY s.id ORDER BY name, joined_at"#,
            &lessons.iter().map(|lesson| lesson.0).collect::<Vec<_>>()
        );
        let policy = self.policy(Scope::Class(class)).await?;
        let level = |totals: Totals| Some(Level { on_task_share: totals.on_task_share()?, mes: totals.mes() });
        let trends = rows.fetch_all(&self.pool).await?.into_iter().map(|row| {
            let mut levels = vec![None; lessons.len()];
            row.lessons
                .0
                .into_iter()
                .for_each(|(place, totals)| levels[place] = policy.show(totals, 1).and_then(level));
            StudentTrend { id: row.id.into(), name: row.name, lessons: levels }
        });
        Ok(trends.filter(|trend| trend.lessons.iter().any(Option::is_some)).collect())
    }

    /// Over one of the class's lessons, or all of them, with how many students they cover.
    pub async fn nudge_counts(&self, class: ClassId, lesson: Option<&Lesson>) -> Result<(Vec<NudgeCount>, u32)> {
        let row = sqlx::query!(
            r#"WITH draws AS (
                   SELECT n.* FROM nudges n JOIN lessons ON id = lesson_id
                   WHERE class_id = $1 AND id = coalesce($2, id) AND came_back IS NOT NULL
               ), arms AS (
                   SELECT kind, count(*) AS draws, count(*) FILTER (WHERE came_back) AS came_back FROM draws GROUP BY kind
               )
               SELECT (SELECT count(DISTINCT student_id) FROM draws) AS "students!",
                   to_jsonb(ARRAY(SELECT arms FROM arms)) AS "arms!: Json<Private<Vec<NudgeCount>>>""#,
            class.0,
            lesson.map(|lesson| lesson.id.0),
        );
        let row = row.fetch_one(&self.pool).await?;
        let (policy, students) = (self.policy(Scope::of(class, lesson)).await?, row.students as u32);
        Ok((policy.show(row.arms.0, students).unwrap_or_default(), students))
    }

    pub async fn wrong_flags(&self) -> Result<Vec<WrongFlags>> {
        let kinds = sqlx::query_scalar!(
            r#"SELECT to_jsonb(ARRAY(SELECT kinds FROM (
                   SELECT kind, cause, count(*) AS raised, count(*) FILTER (WHERE wrong) AS wrong
                   FROM flags GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2
               ) kinds)) AS "kinds!: Json<Private<Vec<WrongFlags>>>""#
        );
        let kinds = kinds.fetch_one(&self.pool).await?.0;
        Ok(self.own_data_policy().await?.show(kinds, 1).unwrap_or_default())
    }
}
