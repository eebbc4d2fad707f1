//! A lesson dated in the past, for the demo.

use rapt_engagement::{Activity, Settings};
use rapt_protocol::{ClassId, LessonId, ResolvedSettings};
use sqlx::types::Json;

use crate::{Result, Scope, Store};

/// Times are in minutes from its start.
pub struct PastLesson<'a> {
    pub title: &'a str,
    pub days_ago: i32,
    pub minutes: u32,
    pub activities: &'a [(u32, Activity)],
    pub markers: &'a [(u32, Option<&'a str>)],
}

impl Store {
    pub async fn add_past_lesson(&self, class: ClassId, past: &PastLesson<'_>) -> Result<LessonId> {
        let usual = Settings::from(self.settings(Scope::Class(class)).await?.effective);
        let step = |&(minute, activity): &(u32, Activity)| {
            (minute, ResolvedSettings { activity, ..usual.with(&activity.preset(&usual)).into() })
        };
        let insert = sqlx::query!(
            "WITH lesson AS (
                 INSERT INTO lessons (class_id, title, started_at, ended_at)
                 SELECT $1, $2, start, start + make_interval(mins => $4)
                 FROM date_trunc('hour', now() - make_interval(days => $3)) start RETURNING id, day, started_at
             ), settings AS (
                 INSERT INTO lesson_settings (lesson_id, since, settings)
                 SELECT id, started_at + make_interval(mins => (step -> 0)::integer), step -> 1
                 FROM lesson, jsonb_array_elements($5) step
             ), markers AS (
                 INSERT INTO markers SELECT id, 60000 * (marker -> 0)::integer, marker ->> 1
                 FROM lesson, jsonb_array_elements($6) marker
             )
             SELECT id FROM lesson, add_summary_partition(day)",
            class.0,
            past.title,
            past.days_ago,
            past.minutes as i32,
            Json(past.activities.iter().map(step).collect::<Vec<_>>()) as _,
            Json(past.markers) as _,
        );
        Ok(insert.fetch_one(&self.pool).await?.id.into())
    }
}
