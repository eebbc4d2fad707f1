//! Problems, their outcomes and predictions.

mod insights;
mod learning;
mod question_sets;
mod questions;
mod signals;
mod tutor;

use std::collections::HashMap;
use std::sync::Arc;

use rapt_engagement::problems::ABANDONED_MS;
use rapt_live::{Event, Seat, Seen};
use rapt_protocol::classroom::Topic;
use rapt_protocol::{ClassId, LessonState};
use rapt_store::problems::ProblemRow;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use learning::{FitFailure, evaluate_log, fit_outcome_models, store_sample_problems};

use crate::app::App;

/// How the names of the problems that are a teacher's quick questions begin.
const QUICK_QUESTION: &str = "question:";
/// Well within the time after which a problem counts as abandoned.
const NOTING: std::time::Duration = std::time::Duration::from_secs(60);
/// From this chance on, a student is called likely to give up.
const LIKELY: f32 = 0.5;

#[derive(Default)]
pub(crate) struct Problems {
    faces: learning::Faces,
    predictor: tokio::sync::Mutex<learning::Predictor>,
    /// Held during a fit.
    fitting: tokio::sync::Mutex<()>,
    signals: signals::Signals,
}

impl Problems {
    /// It is called for every frame, so it only takes note.
    pub fn see(&self, seat: &mut Seat, seen: &Seen) {
        let student = seat.student().id;
        self.signals.note_attention(student, seen);
        let wants_embedding = self.faces.note(student, seen);
        seat.want_embedding(wants_embedding);
    }
}

pub(crate) fn start(app: &Arc<App>) {
    learning::start(app);
    signals::start(app);
    crate::jobs::repeat_on_one_node(app, "noting problems cut short", NOTING, |app| async move {
        app.store.note_problems_cut_short().await
    });
}

pub(crate) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(insights::get_lesson_problems))
        .routes(routes!(insights::get_class_problems, tutor::import::import_log))
        .routes(routes!(insights::get_own_problems))
        .routes(routes!(question_sets::list_question_sets, question_sets::add_question_set))
        .routes(routes!(question_sets::replace_question_set, question_sets::delete_question_set))
        .routes(routes!(questions::ask_questions, questions::close_questions))
        .routes(routes!(questions::get_own_questions))
        .routes(routes!(questions::act_on_question))
        .routes(routes!(learning::get_outcome_evaluation, learning::fit_outcomes_now))
        .routes(routes!(tutor::list_tutor_lessons))
        .routes(routes!(tutor::add_problem_events))
        .routes(routes!(signals::stream::stream_signals))
        .routes(routes!(signals::webhooks::list_webhooks, signals::webhooks::add_webhook))
        .routes(routes!(signals::webhooks::delete_webhook))
        .merge(tutor::xapi::routes())
}

fn now_ms() -> i64 {
    chrono::Utc::now().timestamp_millis()
}

fn last_event_ms(problem: &ProblemRow) -> i64 {
    problem.moments.last().map_or(problem.began_ms, |moment| moment.at_ms)
}

/// Whether it has an outcome by then.
fn is_over(problem: &ProblemRow, now_ms: i64) -> bool {
    problem.closed_ms.is_some() || (!problem.cut_short && now_ms - last_event_ms(problem) > ABANDONED_MS)
}

fn running_lessons(app: &App) -> HashMap<ClassId, LessonState> {
    let states = app.live.running().into_iter().filter_map(|id| Some(app.live.lesson(id)?.state()));
    states.map(|state| (state.class, state)).collect()
}

fn tell_dashboard(app: &App, lesson: rapt_protocol::LessonId) {
    app.live.publish(Event::Changed { lesson, topic: Topic::Problems });
}
