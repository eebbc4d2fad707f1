//! Problems, their outcomes and predictions.

mod insights;
mod learning;
mod question_sets;
mod questions;
mod signals;
mod tutor;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use rapt_live::Event;
use rapt_policy::LessonState;
use rapt_problems::ABANDONED_MS;
use rapt_protocol::ClassId;
use rapt_protocol::classroom::Topic;
use rapt_store::problems::ProblemRow;
use rapt_store::{Scope, Store};

use crate::shared::auth::Auth;
use crate::shared::jobs::Jobs;
use crate::shared::live::Live;
use crate::shared::outbound::Outbound;
use crate::shared::site::Site;

pub use learning::{FitFailure, fit_outcome_models};
pub(crate) use tutor::xapi;

/// How the names of the problems that are a teacher's quick questions begin.
const QUICK_QUESTION: &str = "question:";
/// Well within the time after which a problem counts as abandoned.
const CUT_SHORT_INTERVAL: Duration = Duration::from_secs(60);
/// From this chance on, a student is called likely to give up.
const LIKELY: f32 = 0.5;

#[derive(Clone)]
pub(crate) struct Problems {
    store: Store,
    site: Site,
    live: Live,
    auth: Auth,
    jobs: Jobs,
    outbound: Arc<Outbound>,

    predictor: Arc<tokio::sync::Mutex<learning::Predictor>>,
    /// Held during a fit.
    fitting: Arc<tokio::sync::Mutex<()>>,
    webhook_queues: Arc<parking_lot::Mutex<signals::WebhookQueues>>,
}

state_parts!(Problems { store: Store, site: Site, live: Live, auth: Auth });

impl Problems {
    pub fn new(store: Store, site: Site, live: Live, auth: Auth, jobs: Jobs, outbound: Arc<Outbound>) -> Self {
        let (predictor, fitting, webhook_queues) = Default::default();
        Self { store, site, live, auth, jobs, outbound, predictor, fitting, webhook_queues }
    }
}

pub(crate) fn start_jobs(area: &Problems) {
    learning::start(area);
    signals::start(area);
    area.jobs.repeat_on_one_node(area, "noting problems cut short", CUT_SHORT_INTERVAL, |area| async move {
        area.store.note_problems_cut_short().await
    });
}

routes! {
    Problems;
    /// Who needs help, who is wheel-spinning, whether the class is ready to move on, and how each student's problems ended.
    get "/api/lessons/{id}/problems" insights::get_lesson_problems, by session => OK LessonProblems;
    /// How each student's problems ended and who is wheel-spinning, over all that is kept of a class.
    get "/api/classes/{id}/problems" insights::get_class_problems, by session => OK ClassProblems;
    /// Imports a tutor's log, ours or ASSISTments', as CSV or XLSX. Importing it again changes nothing.
    post "/api/classes/{id}/problems" tutor::import::import_log, by session,
        params(tutor::import::ImportQuery), body String as "text/csv" => OK LogImport;
    /// How the calling student's problems ended.
    get "/api/me/problems" insights::get_own_problems, by student => OK OwnProblems;
    /// The caller's own question sets, by title.
    get "/api/question-sets" question_sets::list_question_sets, by session => OK Vec<QuestionSet>;
    /// Saves a set, for use in any of the caller's lessons.
    post "/api/question-sets" question_sets::add_question_set, by session, body QuestionSetDraft => CREATED QuestionSet;
    /// Replaces a set. Lessons keep the questions that they were sent.
    put "/api/question-sets/{id}" question_sets::replace_question_set, by session,
        body QuestionSetDraft => OK QuestionSet;
    /// Deletes a set.
    delete "/api/question-sets/{id}" question_sets::delete_question_set, by session => NO_CONTENT;
    /// Sends questions to the students' pages, in place of any that are open.
    post "/api/lessons/{id}/questions" questions::ask_questions, by session, body AskQuestions => NO_CONTENT;
    /// Takes the open questions off the students' pages. For whoever is on one, it ends there.
    delete "/api/lessons/{id}/questions" questions::close_questions, by session => NO_CONTENT;
    /// Where the calling student stands with the open questions.
    get "/api/me/questions" questions::get_own_questions, by student => OK OwnQuestions;
    /// Sees, answers or skips the student's next question, or takes a hint. On any other question it changes nothing.
    post "/api/me/questions/{id}" questions::act_on_question, by student, body QuestionAction => OK OwnQuestions;
    /// How well outcomes can be predicted here, by feature set and by time seen. Null before the first fit.
    get "/api/outcome-models" learning::get_outcome_evaluation, by session => OK Option<OutcomeEvaluation>;
    /// Fits and evaluates the outcome models now, and answers when that is done.
    post "/api/outcome-models" learning::fit_outcomes_now, by session => OK OutcomeEvaluation;
    /// The running lessons of the caller's classes, with the ids of each class's students.
    get "/api/tutor/lessons" tutor::list_tutor_lessons, by token => OK Vec<TutorLesson>;
    /// Takes problem events, in any order. A bad one is refused by its position, and a repeated one changes nothing.
    post "/api/tutor/events" tutor::add_problem_events, by token, body EventBatch<ProblemEvent> => OK EventReceipt;
    /// Server-sent events for the caller's classes: a student is likely to give up, or their attention has changed.
    get "/api/tutor/stream" signals::stream::stream_signals, by token => OK TutorSignal as "text/event-stream";
    /// The school's webhooks, and how the last delivery to each went.
    get "/api/webhooks" signals::webhooks::list_webhooks, by session => OK Vec<Webhook>;
    /// Has the signals of every class sent to an address.
    post "/api/webhooks" signals::webhooks::add_webhook, by session, body NewWebhook => CREATED AddedWebhook;
    /// Removes a webhook.
    delete "/api/webhooks/{id}" signals::webhooks::delete_webhook, by session => NO_CONTENT;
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

fn running_lessons(live: &Live) -> HashMap<ClassId, LessonState> {
    let states = live.lessons().into_iter().map(|lesson| lesson.state());
    states.map(|state| (state.class, state)).collect()
}

fn tell_dashboard(live: &Live, lesson: rapt_protocol::LessonId) {
    live.publish(Event::Changed { lesson, topic: Topic::Problems });
}

async fn reading_time(store: &Store, scope: Scope) -> rapt_store::Result<Duration> {
    Ok(Duration::from_secs_f64(store.settings(scope).await?.effective.reading_seconds))
}
