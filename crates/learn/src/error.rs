//! Why nothing could be fitted, in words for the person who asked.

use rapt_engagement::Attention;

#[derive(Debug, thiserror::Error)]
pub enum FitError {
    #[error("too few students to test a model on people it has not seen: there are {found}, and it takes {needed}")]
    TooFewStudents { found: usize, needed: usize },
    #[error("too few examples to fit a model: there are {found}, and it takes {needed}")]
    TooFewExamples { found: usize, needed: usize },
    #[error("every example has the same label, so there is nothing to learn")]
    NoVariation,
    #[error("there is no example of {0:?}")]
    MissingClass(Attention),
    #[error("example {0} has the wrong number of features, a value that is not a number, or an unknown label")]
    BadExample(usize),
    #[error("the classifier could not be fitted: {0}")]
    Solver(#[from] linfa_logistic::error::Error),
    #[error("the regression could not be fitted: {0}")]
    Regression(#[from] linfa_elasticnet::ElasticNetError),
}
