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

pub fn export(config: &ts_rs::Config) {
    crate::export!(config; StudyOverview, NewStudy, StudyDetail, NewRater, RaterInvitation, NewWeights, ClipUpload);
    crate::export!(config; OwnStudy, RaterToken, RaterDesk, PracticeAnswers, PracticeResult, RaterClip, ClipMarks);
    crate::export!(config; PromptRequest, LivePrompt, PromptAnswer, StudyAnalysis, LabelImport, NewStudyModel);
}
