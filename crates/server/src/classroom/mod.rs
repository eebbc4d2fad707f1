//! What teachers and students do in a lesson.

mod actions;
mod history;
mod low_points;
mod markers;
mod open_secrets;
mod report;
mod students;

use std::sync::Arc;
use std::time::Duration;

use rapt_protocol::{ErrorCode, Lesson};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub(crate) use self::open_secrets::OpenSecrets;
pub(crate) use self::report::hide_small_group;
pub(crate) use self::students::entrant;
use crate::app::App;
use crate::error::{Failure, Result};
use crate::jobs;

const FOLLOW_INTERVAL: Duration = Duration::from_secs(5);
const CLEAR_OUT_INTERVAL: Duration = Duration::from_secs(600);
/// Longer than the wait for a summary and for the next check together.
const LATELY: Duration = Duration::from_secs(15);

pub(crate) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(actions::change_lesson))
        .routes(routes!(report::get_report))
        .routes(routes!(actions::act_in_lesson))
        .routes(routes!(actions::judge_flag))
        .routes(routes!(students::exempt_student))
        .routes(routes!(students::remove_student))
        .routes(routes!(markers::list_markers, markers::add_marker, markers::remove_marker))
        .routes(routes!(report::get_report_csv))
        .routes(routes!(history::get_timeline))
        .routes(routes!(history::get_trends))
        .routes(routes!(history::get_nudge_effects))
        .routes(routes!(history::get_wrong_flags))
}

pub(crate) fn start_jobs(app: &Arc<App>) {
    jobs::repeat(app, "following students", FOLLOW_INTERVAL, |app| async move { students::follow(&app).await });
    jobs::repeat(app, "ending idle lessons", FOLLOW_INTERVAL, |app| async move {
        let mut in_use = app.live.running();
        in_use.retain(|id| app.live.lesson(*id).is_some_and(|lesson| lesson.is_in_use(LATELY)));
        app.store.end_idle_lessons(&in_use, Duration::from_secs(app.config.limits.idle_lesson_seconds)).await
    });
    jobs::repeat_on_one_node(app, "clearing out lessons", CLEAR_OUT_INTERVAL, |app| async move {
        app.store.clear_out_lessons().await
    });
}

fn ended() -> Failure {
    Failure::new(ErrorCode::Conflict, "The lesson has ended.")
}

fn still_running(lesson: &Lesson) -> Result<()> {
    lesson.ended_at.map_or(Ok(()), |_| Err(ended()))
}
