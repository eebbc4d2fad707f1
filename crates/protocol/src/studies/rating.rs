//! What a rater sees and sends. Nothing here tells of another rater's labels or the product's readings.

use serde::{Deserialize, Serialize};

use super::{ClipId, LabelScheme, StudyItemId};
use crate::LessonId;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RaterDesk {
    pub name: String,
    pub study_name: String,
    pub purpose: String,
    pub window_seconds: u16,
    pub passes: Vec<RaterPass>,
    /// Running, with someone in them who takes part. Empty until the rater has qualified.
    pub lessons: Vec<ObservedLesson>,
}

/// The work under one scheme.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RaterPass {
    pub scheme: LabelScheme,
    /// The cases to label. Empty once the rater has qualified.
    pub practice: Vec<String>,
    pub clips_done: u32,
    pub clips_left: u32,
    pub next_clip: Option<ClipId>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ObservedLesson {
    pub id: LessonId,
    pub class_name: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PracticeAnswers {
    pub scheme: String,
    /// A label's key for each case.
    pub labels: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PracticeResult {
    /// With four in five right.
    pub passed: bool,
    pub right: Vec<bool>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct RaterClip {
    pub length_ms: u32,
    pub frames: Vec<ClipFrame>,
    /// As in `ClipUpload`.
    pub sound: Option<String>,
    pub events: Vec<ClipEvent>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipFrame {
    /// From the clip's start.
    pub at_ms: u32,
    /// Base64 of a JPEG or PNG.
    pub image: String,
}

/// A step that the student took in a problem.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ClipEvent {
    /// From the start of the clip or observation; negative before it.
    pub at_ms: i32,
    /// `started`, `hint`, `wrong`, `right` or `ended`.
    pub step: String,
    pub skill: Option<String>,
}

/// Replaces the rater's pass. Each question needs a mark at 0.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipMarks {
    pub scheme: String,
    pub marks: Vec<ClipMark>,
}

/// It holds until the question's next mark.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipMark {
    pub question: String,
    pub at_ms: u32,
    /// Null is "cannot tell".
    #[schema(required = true)]
    pub label: Option<String>,
}

/// Observers who ask at about the same time get the same prompt.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PromptRequest {
    pub lesson: LessonId,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LivePrompt {
    pub id: StudyItemId,
    pub student_name: String,
    pub starts_in_ms: u32,
    pub length_ms: u32,
    /// The minute before.
    pub events: Vec<ClipEvent>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PromptAnswer {
    pub scheme: String,
    /// For each of its questions a label's key, or null for "cannot tell".
    pub labels: Vec<Option<String>>,
}
