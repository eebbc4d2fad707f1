//! Studies and their labels.

mod analysis;
mod models;
mod rating;
mod schemes;
mod study;

pub use analysis::*;
pub use models::*;
pub use rating::*;
pub use schemes::*;
pub use study::*;

crate::ids::ids!(StudyId, RaterId, ParticipantId, ClipId, StudyItemId, StudyModelId, WeightChangeId);

/// How long after a window its readings are held, for its label or its item to come.
pub const MEASURABLE_FOR: std::time::Duration = std::time::Duration::from_secs(60);
