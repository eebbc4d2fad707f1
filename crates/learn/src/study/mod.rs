//! The statistics of a study: agreement between raters, their consensus, and the MES paper's weights and evaluation.

mod alpha;
mod analysis;
mod confusion;
mod consensus;
mod data;
mod models;
mod reports;
mod resampling;
mod thresholds;
mod weights;

use alpha::{Rating, alpha};
use confusion::{Confusion, mappings, pairwise_confusion};
use consensus::majority;
use thresholds::Scored;
use weights::{SurveyRow, fit_weights};

pub use analysis::analyse;
pub use consensus::Vote;
pub use data::{ItemRow, LabelRow, StudyData};
pub use models::fit_model;
pub use reports::{ReportError, agreement_in_file, evaluate_file, weights_of_file};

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
