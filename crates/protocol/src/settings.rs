//! Settings as the API shows them.

use rapt_engagement::{Formula, Mode, Overrides, PerEmotion, Settings};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SettingName {
    Formula,
    Threshold,
    WindowSeconds,
    Weights,
}

impl SettingName {
    pub fn field(self) -> &'static str {
        ["formula", "threshold", "window_seconds", "weights"][self as usize]
    }

    /// `overrides` with this setting left to be inherited.
    pub fn without(self, overrides: Overrides) -> Overrides {
        match self {
            Self::Formula => Overrides { formula: None, ..overrides },
            Self::Threshold => Overrides { threshold: None, ..overrides },
            Self::WindowSeconds => Overrides { window_seconds: None, ..overrides },
            Self::Weights => Overrides { weights: None, ..overrides },
        }
    }
}

/// Settings with every value filled in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct ResolvedSettings {
    pub mode: Mode,
    pub formula: Formula,
    pub threshold: f64,
    /// The threshold as a share of time on task, which is what attention-only mode goes by.
    pub share_threshold: f64,
    pub window_seconds: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub weights: Option<PerEmotion>,
}

impl From<Settings> for ResolvedSettings {
    fn from(settings: Settings) -> Self {
        Self {
            mode: settings.mode,
            formula: settings.formula,
            threshold: settings.threshold,
            share_threshold: settings.share_threshold(),
            window_seconds: settings.window_seconds,
            weights: (settings.mode == Mode::Full).then_some(settings.weights),
        }
    }
}

impl From<ResolvedSettings> for Settings {
    fn from(ResolvedSettings { mode, formula, threshold, window_seconds, weights, .. }: ResolvedSettings) -> Self {
        Self { mode, formula, threshold, window_seconds, weights: weights.unwrap_or(Self::default().weights) }
    }
}

/// `GET` of `/api/school/settings`, `/api/classes/{id}/settings` or `/api/lessons/{id}/settings`.
/// A `PUT` of `Overrides` to the same path replaces `own`, and answers with this.
#[derive(Debug, Clone, Serialize, Deserialize, TS, ToSchema)]
pub struct SettingsLevel {
    /// What this level sets for itself.
    pub own: Overrides,
    /// What would hold if it set nothing.
    pub inherited: ResolvedSettings,
    pub effective: ResolvedSettings,
    pub locked: Vec<SettingName>,
}
