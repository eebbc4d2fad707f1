//! Reads across a student's lesson, a class's lessons, or the school's.

use rapt_engagement::{NudgeKind, SUMMARY_PERIOD};
use rapt_protocol::classroom::{Level, SavedNudge, StudentPeriod, StudentTimeline, StudentTrend, WrongFlags};
use rapt_protocol::{ClassId, LessonId, SavedFlag, StudentId, Sums};
use serde::Deserialize;
use sqlx::types::Json;

use crate::{Result, Store};

/// Of one arm's automatic draws that were followed to the end.
#[derive(Deserialize)]
pub struct NudgeCount {
    pub kind: Option<NudgeKind>,
    pub draws: u32,
    pub came_back: u32,
}

impl Store {
    /// None unless the student was in the lesson.
    pub async fn timeline(&self, lesson: LessonId, student: StudentId) -> Result<Option<StudentTimeline>> {
        let row = sqlx::query!(
            r#"SELECT (SELECT coalesce(jsonb_agg(f ORDER BY raised_ms), '[]') FROM flags f
                       WHERE (lesson_id, student_id) = ($1, $2)) AS "flags!: Json<Vec<SavedFlag>>",
                   (SELECT coalesce(jsonb_agg(n ORDER BY at_ms), '[]') FROM nudges n
                    WHERE (lesson_id, student_id) = ($1, $2) AND kind IS NOT NULL) AS "nudges!: Json<Vec<SavedNudge>>",
                   (SELECT coalesce(jsonb_agg(jsonb_build_array(period, p) ORDER BY period), '[]') FROM (
                        SELECT period, sum(screen_ms) AS screen_ms, sum(paper_ms) AS paper_ms,
                            sum(wandering_ms) AS wandering_ms, sum(eyes_closed_ms) AS eyes_closed_ms,
                            sum(absent_ms) AS absent_ms, sum(unknown_ms) AS unknown_ms, sum(score_ms) AS score_ms,
                            sum(score_sum) AS score_sum
                        FROM summaries
                        WHERE (lesson_id, student_id) = ($1, $2) AND day = (SELECT day FROM lessons WHERE id = $1)
                        GROUP BY period
                    ) p) AS "periods!: Json<Vec<(u32, Sums)>>"
               FROM attendances WHERE (lesson_id, student_id) = ($1, $2)"#,
            lesson.0,
            student.0,
        );
        let period = |(period, sums): (u32, Sums)| StudentPeriod {
            at_ms: period * SUMMARY_PERIOD.as_millis() as u32,
            figures: sums.figures(),
        };
        Ok(row.fetch_optional(&self.pool).await?.map(|row| StudentTimeline {
            periods: row.periods.0.into_iter().map(period).collect(),
            flags: row.flags.0,
            nudges: row.nudges.0,
        }))
    }

    /// Leaves out the lessons that ended in totals-only mode, and students with no scored time in the rest.
    pub async fn student_trends(&self, lessons: &[LessonId]) -> Result<Vec<StudentTrend>> {
        let rows = sqlx::query!(
            r#"SELECT s.id, name, jsonb_agg(jsonb_build_array(place - 1, a)) AS "lessons!: Json<Vec<(usize, Sums)>>"
               FROM unnest($1::uuid[]) WITH ORDINALITY l (lesson, place)
                   JOIN attendances a ON lesson_id = lesson JOIN students s ON s.id = student_id
               WHERE screen_ms + paper_ms + wandering_ms + eyes_closed_ms > 0 AND (
                   SELECT settings -> 'totals_only' FROM lesson_settings WHERE lesson_id = lesson
                   ORDER BY revision DESC LIMIT 1
               ) IS DISTINCT FROM 'true'
               GROUP BY s.id ORDER BY name, joined_at"#,
            &lessons.iter().map(|lesson| lesson.0).collect::<Vec<_>>()
        );
        let trends = rows.fetch_all(&self.pool).await?.into_iter().map(|row| {
            let mut levels = vec![None; lessons.len()];
            for (place, sums) in row.lessons.0 {
                let figures = sums.figures();
                levels[place] = figures.on_task_share.map(|on_task_share| Level { on_task_share, mes: figures.mes });
            }
            StudentTrend { id: row.id.into(), name: row.name, lessons: levels }
        });
        Ok(trends.collect())
    }

    /// Over one of the class's lessons, or all of them.
    pub async fn nudge_counts(&self, class: ClassId, lesson: Option<LessonId>) -> Result<Vec<NudgeCount>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(arms) AS "arm!: Json<NudgeCount>" FROM (
                   SELECT kind, count(*) AS draws, count(*) FILTER (WHERE came_back) AS came_back
                   FROM nudges JOIN lessons ON id = lesson_id
                   WHERE class_id = $1 AND id = coalesce($2, id) AND came_back IS NOT NULL GROUP BY kind
               ) arms"#,
            class.0,
            lesson.map(|lesson| lesson.0),
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|arm| arm.0).collect())
    }

    pub async fn wrong_flags(&self) -> Result<Vec<WrongFlags>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(kinds) AS "kind!: Json<WrongFlags>" FROM (
                   SELECT kind, cause, count(*) AS raised, count(*) FILTER (WHERE wrong) AS wrong FROM flags
                   GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2
               ) kinds"#
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|kind| kind.0).collect())
    }
}
