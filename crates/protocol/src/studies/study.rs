//! A study as its admin and its students see it.

use chrono::{DateTime, Utc};
use rapt_engagement::PerEmotion;
use serde::{Deserialize, Serialize};

use super::{ClipFrame, LabelScheme, OwnScheme, ParticipantId, RaterId, StudyId, StudyModel, WeightChangeId};
use crate::{ClassId, NamedClass};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudyOverview {
    /// Newest first.
    pub studies: Vec<Study>,
    /// Every class of the school.
    pub classes: Vec<NamedClass>,
    /// The built-in ones.
    pub schemes: Vec<LabelScheme>,
    /// Newest first.
    pub weight_changes: Vec<WeightChange>,
}

/// Students consent to these terms, so they never change.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewStudy {
    pub name: String,
    /// Shown to students when they are asked.
    pub purpose: String,
    pub classes: Vec<ClassId>,
    /// Keys of built-in schemes.
    pub schemes: Vec<String>,
    pub own_scheme: Option<OwnScheme>,
    /// The length of an item, from 2 to 30.
    pub window_seconds: u16,
    /// From 1 to 730.
    pub retention_days: u16,
    /// Without it, nothing is recorded in lessons.
    pub clip_plan: Option<ClipPlan>,
    /// Asks students whether recordings made outside lessons, with sound, may be uploaded.
    #[serde(default)]
    pub uploads: bool,
    /// Asks students whether statistics of the emotion network's embedding may be kept.
    #[serde(default)]
    pub embedding: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipPlan {
    /// From one window to 300.
    pub seconds: u16,
    /// The pause between a student's clips, from 1 to 1440.
    pub every_minutes: u16,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Study {
    pub id: StudyId,
    pub name: String,
    pub purpose: String,
    pub schemes: Vec<LabelScheme>,
    pub window_seconds: u16,
    pub retention_days: u16,
    pub clip_plan: Option<ClipPlan>,
    pub uploads: bool,
    pub embedding: bool,
    pub opened_at: DateTime<Utc>,
    pub ended_at: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudyDetail {
    pub study: Study,
    pub classes: Vec<NamedClass>,
    pub raters: Vec<StudyRater>,
    pub participants: Vec<StudyParticipant>,
    /// Those that raters can watch.
    pub clips: u32,
    pub items: u32,
    pub models: Vec<StudyModel>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudyRater {
    pub id: RaterId,
    /// Exports call them `rater-NUMBER`.
    pub number: u32,
    pub name: String,
    pub access: RaterAccess,
    /// The schemes whose practice round they passed.
    pub qualified: Vec<String>,
    pub failed_rounds: u32,
    pub labels: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RaterAccess {
    Invited,
    Joined,
    None,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudyParticipant {
    pub id: ParticipantId,
    pub name: String,
    pub consent: StudyConsent,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRater {
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct RaterInvitation {
    pub rater: RaterId,
    /// `/rate#TOKEN`. It works once, within 7 days, and is never shown again.
    pub link: String,
}

/// A recording made outside lessons, of at most 300 s.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipUpload {
    pub participant: ParticipantId,
    /// Whole pictures, in order of time.
    pub frames: Vec<ClipFrame>,
    /// Base64 of 16-bit little-endian mono samples, 16,000 a second.
    pub sound: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewWeights {
    /// Without it they become the school's.
    pub class_id: Option<ClassId>,
    pub weights: PerEmotion,
}

/// Undoing it puts `previous` back.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct WeightChange {
    pub id: WeightChangeId,
    pub class_id: Option<ClassId>,
    pub weights: PerEmotion,
    /// Null if they were inherited.
    pub previous: Option<PerEmotion>,
    pub applied_at: DateTime<Utc>,
}

/// What a student who takes part agrees to besides. Taking one back erases what it allowed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StudyConsent {
    pub clips: bool,
    pub uploads: bool,
    pub embedding: bool,
}

/// One that is open to the student, or has ended and still holds something of them.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct OwnStudy {
    pub id: StudyId,
    pub name: String,
    pub purpose: String,
    pub retention_days: u16,
    pub clip_plan: Option<ClipPlan>,
    pub ended: bool,
    /// What the study asks for.
    pub asks: StudyConsent,
    /// Null while the student does not take part.
    pub consent: Option<StudyConsent>,
    pub clips_kept: u32,
    pub items_kept: u32,
    /// A page that shows the recording sign may now `POST /api/me/studies/{id}/clips`. Nothing else starts a clip.
    pub clip_due: bool,
    /// How much longer a clip is being recorded.
    pub recording_ms: u32,
}
