//! What a tutor program sends and is told.

use chrono::{DateTime, Utc};
use rapt_engagement::Attention;
use rapt_problems::OutcomeCounts;
use serde::{Deserialize, Serialize};

use super::WebhookId;
use crate::{ClassId, LessonId, StudentId};

/// Each event is judged alone, so the server reads them as `EventBatch<serde_json::Value>`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EventBatch<E> {
    /// Needed only for a student who is on several rosters, outside a lesson.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<ClassId>,
    pub events: Vec<E>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemEvent {
    /// Their id here, or their id or email address on the roster.
    pub student: String,
    pub problem: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    pub time: DateTime<Utc>,
    pub event: ProblemEventKind,
    /// With `attempt`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correct: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProblemEventKind {
    Started,
    Hint,
    Attempt,
    Ended,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EventReceipt {
    pub stored: u32,
    pub duplicates: u32,
    pub refused: Vec<RefusedEvent>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RefusedEvent {
    /// In a batch, the index from 0. In a file, the line from 1.
    pub position: u32,
    pub message: String,
}

/// The counts are of what was kept, new or not.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LogImport {
    pub problems: u32,
    pub students: u32,
    pub outcomes: OutcomeCounts,
    pub students_added: u32,
    pub refusals: u32,
    /// The first 100.
    pub refused: Vec<RefusedEvent>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct TutorLesson {
    pub id: LessonId,
    pub class: ClassId,
    pub class_name: String,
    pub students: Vec<TutorStudent>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TutorStudent {
    pub id: StudentId,
    /// From the roster.
    pub external_id: Option<String>,
}

/// One event of a tutor's stream. A webhook's body is a list of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TutorSignal {
    pub time: DateTime<Utc>,
    pub class: ClassId,
    pub lesson: LessonId,
    pub student: TutorStudent,
    #[serde(flatten)]
    pub news: TutorNews,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TutorNews {
    /// The chance has risen to a half or more, after `seconds` of the problem were seen.
    LikelyToGiveUp { problem: String, probability: f32, seconds: u32 },
    /// It has held for two seconds.
    Attention { attention: Attention },
    /// The `head_down` flag was raised, or has cleared.
    HeadDown { down: bool },
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Webhook {
    pub id: WebhookId,
    pub url: String,
    pub tried_at: Option<DateTime<Utc>>,
    /// Why the last delivery failed, if it did.
    pub failure: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    pub url: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AddedWebhook {
    pub id: WebhookId,
    /// Shown only now.
    pub secret: String,
}
