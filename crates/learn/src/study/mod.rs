//! The statistics of a study: agreement between raters, their consensus, and the MES paper's weights and evaluation.

mod alpha;
mod confusion;
mod consensus;
mod resampling;
mod thresholds;
mod weights;

pub use alpha::{Alpha, Level, Rating, alpha};
pub use confusion::{Confusion, Scores, mappings, pairwise_confusion};
pub use consensus::{Vote, majority};
pub use thresholds::{Counts, Scored};
pub use weights::{SurveyRow, WeightsFit, fit_weights};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum StudyError {
    #[error("there are no labels")]
    NoLabels,
    #[error("there is only a single rater, and agreement needs at least two")]
    SingleRater,
    #[error("no item has labels from two raters, so there is nothing to compare")]
    NoOverlap,
    #[error("there is no variation: the labels are all the same, so the result is undefined")]
    NoVariation,
    #[error("there is no rating of {0}, so its weight cannot be fitted")]
    NeverRated(&'static str),
    #[error("no chain of rows rates both {0} and {1}, so their weights cannot be compared")]
    Unconnected(&'static str, &'static str),
}
