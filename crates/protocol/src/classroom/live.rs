//! What a teacher and the students do while a lesson runs.

use std::time::Duration;

use rapt_engagement::Activity;
use serde::{Deserialize, Serialize};

use crate::StudentId;

/// The least time between any two nudges that a student sees.
pub const NUDGE_GAP: Duration = Duration::from_secs(60);
/// How long an answer counts for.
pub const CHECK_IN_LIFE: Duration = Duration::from_secs(600);

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// The teacher has seen the student's flags, and lowers their hand.
    Acknowledge { student: StudentId },
    /// No flag and no automatic nudge for up to 120 minutes. Zero ends it.
    Snooze { student: StudentId, minutes: u8 },
    /// `text` goes with a `message`, in place of the usual words.
    Nudge {
        student: StudentId,
        kind: NudgeKind,
        #[schema(nullable = false)]
        text: Option<String>,
    },
    /// Asks every student how it is going.
    AskCheckIn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NudgeKind {
    Circle,
    Character,
    Message,
}

impl NudgeKind {
    /// What is drawn from, with equal chances. None is the control.
    pub const ARMS: [Option<Self>; 4] = [Some(Self::Circle), Some(Self::Character), Some(Self::Message), None];
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LessonChange {
    /// Replaces the lesson's own threshold and window with the activity's.
    pub activity: Option<Activity>,
    /// Nobody new is let in.
    pub locked: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Exemption {
    pub exempt: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Removal {
    pub student: StudentId,
    pub removed: bool,
}

/// What has passed between a student and their teachers in this lesson.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Interactions {
    /// From flags and nudges.
    pub exempt: bool,
    /// From this lesson.
    pub removed: bool,
    pub help_since_ms: Option<u32>,
    /// Flags raised up to this time have been seen.
    pub acknowledged_ms: Option<u32>,
    pub snoozed_until_ms: Option<u32>,
    pub nudged_ms: Option<u32>,
}

impl Interactions {
    pub fn was_just_nudged(&self, now: Duration) -> bool {
        self.nudged_ms.is_some_and(|last| now < Duration::from_millis(last.into()) + NUDGE_GAP)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Feeling {
    Satisfied,
    Confused,
    Bored,
}

/// Each student counts once, with their last answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CheckIns {
    /// When the teacher asked, if these answer that.
    pub asked_ms: Option<u32>,
    /// The other counts may add up to less: they move only by three or more students' answers, some 7 s after them.
    pub answered: u32,
    pub satisfied: u32,
    pub confused: u32,
    pub bored: u32,
}

/// So much of the class has drifted that the cause is unlikely to lie with any one student.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Dip {
    pub since_ms: u32,
    /// Null in totals-only mode.
    pub flagged: Option<u32>,
    pub covered: u32,
}

/// What is said of the class as a whole.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pulse {
    pub dip: Option<Dip>,
    /// Of the last ten minutes.
    pub check_ins: CheckIns,
}

/// Something that a page reads over REST.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Markers,
    Problems,
    Questions,
    Study,
}

impl Topic {
    pub fn concerns_students(self) -> bool {
        matches!(self, Self::Questions | Self::Study)
    }
}
