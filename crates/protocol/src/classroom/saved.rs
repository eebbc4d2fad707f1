//! What is read back of lessons, beyond their totals.

use crate::classroom::NudgeKind;
use rapt_engagement::{Activity, Cause, FlagKind};
use serde::{Deserialize, Serialize};

use super::CheckIns;
use crate::{Figures, Lesson, SavedFlag, StudentId};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Marker {
    pub at_ms: u32,
    #[serde(flatten)]
    pub what: Marked,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Marked {
    Note {
        text: String,
    },
    Activity {
        activity: Activity,
    },
    /// With the answers of the ten minutes that followed, or up to the next one.
    CheckIn {
        answers: CheckIns,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMarker {
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    pub student: StudentId,
    pub kind: FlagKind,
    pub raised_ms: u32,
    pub wrong: bool,
}

/// A minute in which the class was well under its own level for the lesson.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LowPoint {
    pub from_ms: u32,
    pub to_ms: u32,
    pub on_task_share: f32,
    pub covered: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudentTimeline {
    /// One for each 5 s with the camera on.
    pub periods: Vec<StudentPeriod>,
    pub flags: Vec<SavedFlag>,
    /// Those that the student saw.
    pub nudges: Vec<SavedNudge>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StudentPeriod {
    pub at_ms: u32,
    pub figures: Figures,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SavedNudge {
    pub at_ms: u32,
    pub kind: NudgeKind,
    pub automatic: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Trends {
    /// Oldest first.
    pub lessons: Vec<Lesson>,
    /// By name. Empty in totals-only mode.
    pub students: Vec<StudentTrend>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudentTrend {
    pub id: StudentId,
    pub name: String,
    /// One for each lesson; null where they had no scored time.
    pub lessons: Vec<Option<Level>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Level {
    pub on_task_share: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub mes: Option<f64>,
}

/// One arm of the automatic draw.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NudgeEffect {
    /// Null for the control, who got no nudge.
    pub kind: Option<NudgeKind>,
    /// How many students the draws of all arms fell on.
    pub students: u32,
    pub draws: u32,
    /// On task for 5 s together within the next 30 s.
    pub came_back: u32,
    pub share: Option<Estimate>,
    /// The share, less the control's.
    pub gain: Option<Estimate>,
}

/// With its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Of one kind and cause, over the lessons still kept.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WrongFlags {
    pub kind: FlagKind,
    pub cause: Option<Cause>,
    pub raised: u32,
    pub wrong: u32,
}
