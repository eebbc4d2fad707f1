//! How well a fitted model did on students whom it had not seen.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HeldOutScore {
    pub examples: u32,
    pub students: u32,
    pub model: ModelMeasures,
    /// What it has to beat: the base rate, or the classifier now in use.
    pub reference: ModelMeasures,
    /// How much lower the model's log loss is.
    pub gain: f64,
    /// The ends of the gain's 95% bootstrap interval over students.
    pub gain_low: f64,
    pub gain_high: f64,
    pub calibration: Vec<CalibrationBin>,
    /// The interval is above zero, and stays so when it is widened for the number of models tried.
    pub wins: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ModelMeasures {
    pub accuracy: f64,
    /// Over the labels that occur.
    pub macro_f1: f64,
    /// In nats an example.
    pub log_loss: f64,
    /// The mean gap between confidence and accuracy, over ten bins.
    pub calibration_error: f64,
}

/// The examples whose likeliest label got about this probability, and how often that label was right.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CalibrationBin {
    pub predicted: f64,
    pub observed: f64,
    pub examples: u32,
}

/// What an outcome model reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FeatureSet {
    /// Counts of the hints and mistakes so far.
    Log,
    /// The log, its order in time, and the student's earlier outcomes.
    LogPersonal,
    Face,
    /// The log and the face.
    Both,
    /// Both, with the order of events and how the face has changed.
    Ordered,
    /// That, with the student's earlier outcomes and usual face.
    Personal,
    /// That, with the emotion network's embedding.
    Embedding,
}

impl FeatureSet {
    /// The simplest first.
    pub const ALL: [Self; 7] =
        [Self::Log, Self::LogPersonal, Self::Face, Self::Both, Self::Ordered, Self::Personal, Self::Embedding];

    pub fn uses_face(self) -> bool {
        !matches!(self, Self::Log | Self::LogPersonal)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OutcomeScore {
    pub features: FeatureSet,
    /// How long the problem had been seen. Only problems that were still open then count.
    pub seconds: u32,
    pub score: HeldOutScore,
    /// Whether predictions come from this model.
    pub used: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RegressionScore {
    pub examples: u32,
    pub students: u32,
    pub mae: f64,
    /// Of always answering the other students' mean.
    pub base_mae: f64,
    pub r2: f64,
    /// Each feature's share of the standardised weights. All zero where no feature helps.
    pub importance: Vec<f64>,
}
