//! Ways to label.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LabelLevel {
    #[default]
    Nominal,
    Ordinal,
    /// The labels' keys are numbers.
    Interval,
}

/// Every scheme also allows "cannot tell", which is a null label.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LabelScheme {
    pub key: String,
    pub title: String,
    pub level: LabelLevel,
    /// Each takes one of the labels. Only the emotion survey has more than one.
    pub questions: Vec<SchemeQuestion>,
    pub labels: Vec<SchemeLabel>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SchemeQuestion {
    pub key: String,
    pub title: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SchemeLabel {
    pub key: String,
    pub title: String,
    pub definition: String,
    /// The cases of the practice round. A rater is sent none here.
    pub examples: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnScheme {
    pub title: String,
    pub level: LabelLevel,
    /// From 2 to 9, in order.
    pub labels: Vec<OwnLabel>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnLabel {
    pub title: String,
    pub definition: String,
    /// A case that deserves this label, for the practice round.
    pub example: String,
}
