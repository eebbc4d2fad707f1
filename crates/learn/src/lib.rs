//! Fitting, and the statistics of evaluation. No I/O.

mod attention;
mod groups;

pub use attention::{Example, FitError, fit_classifier};
pub use groups::homogeneity;
