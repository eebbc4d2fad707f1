//! What is learnt from labels.

use crate::{HeldOutScore, RegressionScore};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::StudyModelId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StudyModelKind {
    /// Satisfied, confused or bored, from the raters' consensus.
    Affect,
    /// The same, from students' own check-ins.
    CheckIns,
    /// Screen, paper or wandering.
    Attention,
    Expressivity,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewStudyModel {
    pub kind: StudyModelKind,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct StudyModel {
    pub id: StudyModelId,
    pub kind: StudyModelKind,
    pub fitted_at: DateTime<Utc>,
    /// In use in every lesson of the school.
    pub adopted: bool,
    pub result: StudyModelResult,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum StudyModelResult {
    /// Against the base rate, or for attention the built-in classifier. Only one that wins can be adopted.
    Classifier {
        score: HeldOutScore,
    },
    Regression {
        fits: Vec<ExpressivityFit>,
        units: Vec<UnitImportance>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ExpressivityFit {
    pub features: ExpressivityFeatures,
    pub score: RegressionScore,
}

/// The last three are fitted on the same items: those with both a face and sound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExpressivityFeatures {
    ActionUnits,
    Geometry,
    Face,
    Sound,
    FaceAndSound,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct UnitImportance {
    /// Such as `AU12`.
    pub code: String,
    pub name: String,
    pub importance: f64,
}
