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
