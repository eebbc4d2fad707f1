//! Problems, their outcomes and predictions. Here a time is a date, because problems also happen outside lessons.

mod insights;
mod models;
mod questions;
mod tutor;

pub use insights::*;
pub use models::*;
pub use questions::*;
pub use tutor::*;

crate::ids::ids!(QuestionId, QuestionSetId, WebhookId);

pub fn export(config: &ts_rs::Config) {
    crate::export!(config; LessonProblems, ClassProblems, LogImport, OutcomeEvaluation, OwnProblems);
    crate::export!(config; QuestionSet, QuestionSetDraft, AskQuestions, OwnQuestions, QuestionAction);
    crate::export!(config; Webhook, NewWebhook, AddedWebhook);
}
