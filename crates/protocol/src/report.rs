//! What was saved of a lesson.

use chrono::{DateTime, Utc};
use rapt_engagement::{Attention, Cause, FlagKind, Totals};
use serde::{Deserialize, Serialize};

use crate::classroom::{CheckIns, LowPoint, Marker, NudgeEffect};
use crate::{ClassPoint, Lesson, ResolvedSettings, StudentId};

/// How the time with the camera meant to be on was spent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Figures {
    pub screen_seconds: f64,
    pub paper_seconds: f64,
    pub wandering_seconds: f64,
    pub eyes_closed_seconds: f64,
    pub absent_seconds: f64,
    pub unknown_seconds: f64,
    /// Of the scored time; null without any.
    pub on_task_share: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub mes: Option<f64>,
}

impl From<Totals> for Figures {
    fn from(totals: Totals) -> Self {
        let seconds = |wanted| totals.ms(|attention| attention == wanted) as f64 / 1000.0;
        Self {
            screen_seconds: seconds(Attention::Screen),
            paper_seconds: seconds(Attention::Paper),
            wandering_seconds: seconds(Attention::Wandering),
            eyes_closed_seconds: seconds(Attention::EyesClosed),
            absent_seconds: seconds(Attention::Absent),
            unknown_seconds: seconds(Attention::Unknown),
            on_task_share: totals.on_task_share(),
            mes: totals.mes(),
        }
    }
}

/// Past the retention period `students` and `line` are empty.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub lesson: Lesson,
    /// Individuals' readings are left out, because totals-only mode holds, or held for all of the lesson.
    pub totals_only: bool,
    /// By name.
    pub students: Vec<StudentReport>,
    pub line: Vec<ClassPoint>,
    pub markers: Vec<Marker>,
    /// Up to three, in order of time.
    pub low_points: Vec<LowPoint>,
    /// Of the last check-in that has totals. Each one that the teacher asked for is also among the markers.
    pub check_ins: CheckIns,
    /// Of this lesson's automatic nudges; empty if there were none.
    pub nudges: Vec<NudgeEffect>,
    /// What the lesson ran with, oldest first.
    pub settings: Vec<SettingsSince>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudentReport {
    pub id: StudentId,
    pub name: String,
    pub simulated: bool,
    pub figures: Figures,
    pub flags: Vec<SavedFlag>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SavedFlag {
    pub kind: FlagKind,
    pub cause: Option<Cause>,
    pub raised_ms: u32,
    /// Null while it stands.
    pub cleared_ms: Option<u32>,
    /// The server stopped while it stood, so `cleared_ms` is only the last that was known.
    pub interrupted: bool,
    /// A teacher said that it was.
    pub wrong: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SettingsSince {
    pub since: DateTime<Utc>,
    pub settings: ResolvedSettings,
}
