//! The one gate for what is known of a student.
//!
//! The bus, the store and tutors take only a [`Released`] value, which nothing but a [`Policy`] can make:
//!
//! ```compile_fail,E0423
//! fn publish(tile: rapt_protocol::Tile) -> rapt_policy::Released<rapt_protocol::Tile> {
//!     rapt_policy::Released(tile)
//! }
//! ```
//!
//! What is read back is [`Private`], which nothing but a `Policy` can open:
//!
//! ```compile_fail,E0616
//! fn show(saved: rapt_policy::Private<rapt_engagement::Totals>) -> rapt_engagement::Totals {
//!     saved.0
//! }
//! ```

mod check_ins;
mod facts;
mod groups;
mod records;
mod redact;
mod release;

use rapt_engagement::Mode;
use rapt_protocol::ResolvedSettings;
use serde::{Deserialize, Serialize};

pub use check_ins::{CHANGE_OF_MIND_MS, CheckIn, CheckInRound};
pub use facts::{LessonState, Stretch, StudentProfile, StudyPlan};
pub use groups::{ClassLine, HALF_A_PERIOD_MS, PeriodSums, SMALLEST_GROUP, counts_toward_a_group};
pub use records::{Clip, Entry, Nudge, Record, Share};
pub use redact::Redact;

/// Something that a [`Policy`] has let out.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Released<T>(T);

impl<T> Released<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> std::ops::Deref for Released<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Something that came from a camera, as it was stored.
#[derive(Clone, Copy, Deserialize)]
pub struct Private<T>(T);

impl<T> std::fmt::Debug for Private<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Private")
    }
}

impl<T> From<T> for Private<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

/// What may be made, kept and shown, under the settings and consents in force.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Policy {
    mode: Mode,
    totals_only: bool,
    exempt: bool,
    in_a_study: bool,
    embedding: bool,
}

impl Policy {
    /// For a student who is in no study.
    pub fn for_student(settings: &ResolvedSettings, exempt: bool) -> Self {
        Self { mode: settings.mode, totals_only: settings.totals_only, exempt, in_a_study: false, embedding: false }
    }

    /// For what teachers read. It knows no student's exemption, so it allows nothing that one would forbid.
    pub fn for_class(settings: &ResolvedSettings) -> Self {
        Self::for_student(settings, true)
    }

    /// For a student who reads their own data, and for an admin, who may read it for them.
    pub fn for_own_data(mode: Mode) -> Self {
        Self { mode, totals_only: false, exempt: true, in_a_study: false, embedding: false }
    }

    pub fn with_studies(self, plan: &StudyPlan) -> Self {
        Self { in_a_study: plan.window_seconds.is_some(), embedding: plan.embedding, ..self }
    }

    /// For time that passed under totals-only mode, whatever holds now.
    pub fn pooled(self) -> Self {
        Self { totals_only: true, ..self }
    }

    pub fn reads_expression(&self) -> bool {
        self.mode == Mode::Full
    }

    pub fn shows_individuals(&self) -> bool {
        !self.totals_only
    }

    /// Whether the student may be singled out: by a flag, an automatic nudge, a prediction or a tutor's signal.
    pub fn singles_out(&self) -> bool {
        self.shows_individuals() && !self.exempt
    }

    /// Whether statistics of the face may be kept, and affect shown.
    pub fn measures_face(&self) -> bool {
        self.singles_out() && self.reads_expression()
    }

    pub fn gives_to_studies(&self) -> bool {
        self.measures_face() && self.in_a_study
    }

    pub fn keeps_embedding(&self) -> bool {
        self.measures_face() && self.embedding
    }

    pub fn allows_nudges(&self) -> bool {
        !self.exempt
    }

    /// Opens what was stored of so many students. Short of a group, it is as good as one student's.
    pub fn show<T: Redact>(&self, saved: Private<T>, students: u32) -> Option<T> {
        self.redact(saved.0).filter(|_| self.shows_individuals() || students >= SMALLEST_GROUP)
    }

    /// Opens the stored chance that the student gives up.
    pub fn prediction(&self, chance: Private<f32>) -> Option<f32> {
        self.singles_out().then_some(chance.0)
    }

    fn redact<T: Redact>(&self, value: T) -> Option<T> {
        if self.reads_expression() { Some(value) } else { value.without_expression() }
    }
}
