//! How a student joins a class, and sees or erases what is kept of them.

use chrono::{DateTime, Utc};
use rapt_engagement::Mode;
use serde::{Deserialize, Serialize};

use crate::admin::ConsentText;
use crate::{Figures, LessonId, SavedFlag, StudentId};

/// What the join page says before it asks for anything.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Invitation {
    /// The code in its usual spelling: the key under which to keep the `Identity`.
    pub code: String,
    pub school_name: String,
    pub class_name: String,
    pub teacher_name: String,
    pub mode: Mode,
    /// For the class. A lesson that differs asks again.
    pub totals_only: bool,
    pub retention_days: u16,
    pub lesson_running: bool,
    pub consent: ConsentText,
    /// A student's camera is used only once the school has recorded their guardian's consent.
    pub requires_guardian_consent: bool,
    /// Codes that no longer work, under which a browser may still keep the `Identity`.
    pub former_codes: Vec<String>,
}

/// It always makes a new student: a name identifies nobody.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Join {
    pub name: String,
    /// A program, not a person. The teacher's pages say so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub simulated: Option<bool>,
}

/// A student of one class. The browser keeps it; the secret is never shown again.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Identity {
    pub id: StudentId,
    pub name: String,
    pub secret: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct OwnData {
    pub id: StudentId,
    pub name: String,
    pub class_name: String,
    /// Newest first.
    pub lessons: Vec<OwnLesson>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct OwnLesson {
    pub id: LessonId,
    pub title: Option<String>,
    pub started_at: DateTime<Utc>,
    pub consented_at: Option<DateTime<Utc>>,
    pub figures: Figures,
    pub flags: Vec<SavedFlag>,
}
