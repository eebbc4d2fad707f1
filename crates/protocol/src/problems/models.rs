//! How well outcomes can be predicted at this school.

use crate::OutcomeScore;
use chrono::{DateTime, Utc};
use rapt_engagement::ActionUnit;
use rapt_problems::{Outcome, OutcomeCounts};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct OutcomeEvaluation {
    pub fitted_at: DateTime<Utc>,
    pub students: u32,
    pub outcomes: OutcomeCounts,
    /// Why nothing could be fitted.
    pub shortfall: Option<String>,
    /// By feature set and by time seen.
    pub scores: Vec<OutcomeScore>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub action_units: Option<UnitsByOutcome>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct UnitsByOutcome {
    pub units: Vec<NamedUnit>,
    /// An outcome that fewer than five students had is left out.
    pub outcomes: Vec<UnitMeans>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct NamedUnit {
    pub unit: ActionUnit,
    pub name: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct UnitMeans {
    pub outcome: Outcome,
    pub problems: u32,
    pub students: u32,
    /// The mean intensity, from 0 to 5, of each of `units`.
    pub means: Vec<f32>,
}
