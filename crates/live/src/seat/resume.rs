//! What a student carries from one connection to the next.

use rapt_engagement::{Baseline, Mode, NudgeBudget};
use rapt_protocol::classroom::Care;
use rapt_protocol::{LessonId, ResolvedSettings};
use serde::{Deserialize, Serialize};

/// What lets a student carry on in a lesson, on any server and without the database.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Resume {
    pub lesson: LessonId,
    pub epoch: i64,
    #[serde(flatten)]
    pub consent: Consent,
    pub baseline: Option<Baseline>,
    #[serde(default)]
    pub care: Care,
    #[serde(default)]
    pub nudges: NudgeBudget,
}

/// What the student agreed to.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Consent {
    #[serde(rename = "consent")]
    mode: Option<Mode>,
    #[serde(default)]
    totals_only: bool,
}

impl Consent {
    pub(super) fn to(settings: &ResolvedSettings) -> Self {
        Self { mode: Some(settings.mode), totals_only: settings.totals_only }
    }

    /// Agreeing to attention alone is not agreeing to expression, nor totals to being shown by name.
    pub(super) fn covers(self, settings: &ResolvedSettings) -> bool {
        (self.mode == Some(settings.mode) || self.mode == Some(Mode::Full))
            && (settings.totals_only || !self.totals_only)
    }
}
