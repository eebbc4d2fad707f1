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

routes! {
    Arc<App>;
    /// Changes a running lesson's activity, or locks it.
    patch "/api/lessons/{id}" actions::change_lesson, by session, body LessonChange => OK Lesson;
    /// Each student's totals and flags, the class's line with its markers and low points, and the lesson's settings.
    get "/api/lessons/{id}/report" report::get_report, by session => OK Report;
    /// Acknowledges, snoozes or nudges a student who is connected, or asks the class for a check-in.
    post "/api/lessons/{id}/actions" actions::act_in_lesson, by session, body Action => NO_CONTENT;
    /// Marks a flag as wrong, or takes that back. One that still stands is cleared, and the student snoozed.
    put "/api/lessons/{id}/verdict" actions::judge_flag, by session, body Verdict => NO_CONTENT;
    /// Exempts a student from flags and nudges, in this lesson and all later ones, or ends that.
    put "/api/students/{id}/exempt" students::exempt_student, by session, body Exemption => NO_CONTENT;
    /// Sends a student out of a running lesson, or lets them back in. Nothing of theirs is erased.
    put "/api/lessons/{id}/removal" students::remove_student, by session, body Removal => NO_CONTENT;
    /// A lesson's notes, changes of activity and check-ins, oldest first.
    get "/api/lessons/{id}/markers" markers::list_markers, by session => OK Vec<Marker>;
    /// Puts a note on a running lesson's timeline, at the present time.
    post "/api/lessons/{id}/markers" markers::add_marker, by session, body NewMarker => NO_CONTENT;
    /// Removes a note.
    delete "/api/lessons/{id}/markers" markers::remove_marker, by session, params(markers::Which) => NO_CONTENT;
    /// A row for each student, or in totals-only mode one for the class. Flags that were marked as wrong are not counted.
    get "/api/lessons/{id}/report.csv" report::get_report_csv, by session => OK String as "text/csv";
    /// One student's lesson, 5 s at a time, with their flags and nudges.
    get "/api/lessons/{id}/timeline" history::get_timeline, by session, params(history::Whose) => OK StudentTimeline;
    /// The class and each student, over the last 20 lessons that have ended.
    get "/api/classes/{id}/trends" history::get_trends, by session => OK Trends;
    /// How often each automatic nudge, and no nudge, brought a student back, over the class's lessons.
    get "/api/classes/{id}/nudges" history::get_nudge_effects, by session => OK Vec<NudgeEffect>;
    /// How many flags were raised, and how many of them teachers marked as wrong, for an admin.
    get "/api/school/wrong-flags" history::get_wrong_flags, by session => OK Vec<WrongFlags>;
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
