//! What the database tells running lessons, from which each student's policy follows.

use std::ops::Range;

use chrono::{DateTime, Utc};
use rapt_protocol::studies::{ClipId, StudyItemId};
use rapt_protocol::{ClassId, LessonId, ResolvedSettings, StudentId};
use serde::{Deserialize, Serialize};

/// All that a server needs to run a lesson.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LessonState {
    pub id: LessonId,
    pub class: ClassId,
    pub started_at: DateTime<Utc>,
    pub ended: bool,
    pub locked: bool,
    /// Rises with each change of settings.
    pub revision: i64,
    pub settings: ResolvedSettings,
}

/// It is part of the ticket that browsers keep.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StudentProfile {
    pub id: StudentId,
    pub class: ClassId,
    pub name: String,
    pub simulated: bool,
    pub exempt: bool,
    /// The school requires a guardian's consent to the camera, and has none.
    pub camera_barred: bool,
    pub removed_from: Option<LessonId>,
    /// By the database's clock, so that a slow answer cannot undo a later one.
    pub read_at: DateTime<Utc>,
}

/// What studies want of one student just now.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct StudyPlan {
    /// The longest window of the open studies that they have joined.
    pub window_seconds: Option<u16>,
    /// They have agreed to statistics of the emotion network's embedding.
    pub embedding: bool,
    pub clips: Vec<Stretch<ClipId>>,
    /// Over or nearly over, and not yet measured.
    pub windows: Vec<Stretch<StudyItemId>>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Stretch<Id> {
    pub id: Id,
    pub lesson: LessonId,
    pub ms: Range<u32>,
}
