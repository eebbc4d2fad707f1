//! Fitting, and the statistics of evaluation. No I/O.

pub mod study;

mod attention;
mod error;
mod folds;
mod groups;
mod labels;
mod logistic;
mod mfcc;
mod outcomes;
mod proportions;
mod regression;
mod score;

pub use attention::{Example, fit_classifier};
pub use error::FitError;
pub use groups::homogeneity;
pub use labels::{Labelled, fit_labels, refit_attention};
pub use logistic::LabelModel;
pub use mfcc::{MFCC_FEATURES, mfcc_statistics};
pub use outcomes::{
    Action, HISTORY, OutcomeFit, OutcomeModels, Prediction, Problem, evaluate_log, evaluate_outcomes, fit_outcomes,
    simulated_problems,
};
pub use proportions::{estimate_difference, estimate_share};
pub use regression::{evaluate_regression, unit_importance};
