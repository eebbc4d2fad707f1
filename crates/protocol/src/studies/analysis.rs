//! What labels show. A figure that would divide by zero is null.

use rapt_engagement::PerEmotion;
use serde::{Deserialize, Serialize};

use super::LabelLevel;

/// Engaged is the positive class.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AtThreshold {
    pub threshold: f64,
    pub tp: u32,
    pub r#fn: u32,
    pub fp: u32,
    pub tn: u32,
    pub accuracy: Option<f64>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
}

/// Also what `rapt study evaluate` prints.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ScoreEvaluation {
    #[serde(flatten)]
    pub chosen: AtThreshold,
    pub geometric_mean: f64,
    /// The most accurate on these same rows.
    pub best: Option<AtThreshold>,
    /// From 0 to 6, in tenths.
    pub sweep: Vec<AtThreshold>,
    pub notes: Vec<String>,
}

/// Also what `rapt study weights` prints.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FittedWeights {
    pub weights: PerEmotion,
    /// The ends of the 95% intervals.
    pub low: Option<PerEmotion>,
    pub high: Option<PerEmotion>,
    /// Over the observed cells.
    pub rmse: f64,
    pub students: u32,
    pub cells: u32,
    pub scale: String,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "schema", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct AgreementOptions {
    #[cfg_attr(feature = "schema", param(required = false))]
    pub level: LabelLevel,
    /// The scheme's labels in order, with commas between them. Any other label is refused.
    pub labels: Option<String>,
    /// Which one, if the file's `question` column has several.
    pub question: Option<String>,
}

/// Also what `rapt study agreement` prints.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RaterAgreement {
    pub alpha: f64,
    /// The ends of its 95% interval.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub level: LabelLevel,
    pub raters: u32,
    /// Those with labels from two raters or more, and their labels.
    pub items: u32,
    pub labels: u32,
    /// Items on which no label had the most votes.
    pub ties: u32,
    /// Empty where there are more than 12 different labels.
    pub by_label: Vec<LabelAgreement>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LabelAgreement {
    pub label: String,
    /// Items whose consensus it is.
    pub consensus: u32,
    /// Its row of the mean pairwise confusion matrix.
    pub confusion: Vec<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudyAnalysis {
    /// Those with any label.
    pub questions: Vec<QuestionAnalysis>,
    /// Those of the three between affect and valence-arousal that have items.
    pub mappings: Vec<LabelComparison>,
    /// The product's attention and likeliest emotion against the consensus.
    pub readings: Vec<LabelComparison>,
    /// The product's score against the consensus on being engaged.
    pub score: Option<ScoreEvaluation>,
    /// From the emotion survey.
    pub weights: Option<FittedWeights>,
    pub why_no_weights: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct QuestionAnalysis {
    /// `arousal_merged` is arousal with low and medium as one.
    pub key: String,
    pub title: String,
    pub cannot_tell: u32,
    pub agreement: Option<RaterAgreement>,
    pub why_no_agreement: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LabelComparison {
    pub kind: ComparisonKind,
    pub items: u32,
    pub accuracy: Option<f64>,
    /// Each label weighted by how often it is the consensus.
    pub overall: LabelScores,
    pub rows: Vec<ComparedLabel>,
}

/// The truth is the consensus on what is named first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ComparisonKind {
    ValenceFromAffect,
    ArousalFromAffect,
    AffectFromValenceArousal,
    AttentionFromCamera,
    EmotionFromCamera,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ComparedLabel {
    pub label: String,
    /// How often each label was predicted where this one is the truth.
    pub counts: Vec<u32>,
    pub scores: LabelScores,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LabelScores {
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LabelImport {
    pub imported: u32,
    /// Rows left out because the rater had labelled that item here. A file never replaces such a label.
    pub skipped: u32,
}
