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
