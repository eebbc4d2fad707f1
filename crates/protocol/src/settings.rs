//! Settings as the API shows them.

use rapt_engagement::{Activity, Formula, Mode, Overrides, PerEmotion, Settings};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SettingName {
    Formula,
    Threshold,
    WindowSeconds,
    Weights,
    TotalsOnly,
    AutoNudges,
    ReadingSeconds,
}

impl SettingName {
    pub fn field(self) -> &'static str {
        ["formula", "threshold", "window_seconds", "weights", "totals_only", "auto_nudges", "reading_seconds"]
            [self as usize]
    }

    /// `overrides` with this setting left to be inherited.
    pub fn without(self, overrides: Overrides) -> Overrides {
        match self {
            Self::Formula => Overrides { formula: None, ..overrides },
            Self::Threshold => Overrides { threshold: None, ..overrides },
            Self::WindowSeconds => Overrides { window_seconds: None, ..overrides },
            Self::Weights => Overrides { weights: None, ..overrides },
            Self::TotalsOnly => Overrides { totals_only: None, ..overrides },
            Self::AutoNudges => Overrides { auto_nudges: None, ..overrides },
            Self::ReadingSeconds => Overrides { reading_seconds: None, ..overrides },
        }
    }
}

/// Settings with every value filled in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ResolvedSettings {
    pub mode: Mode,
    pub formula: Formula,
    pub threshold: f64,
    /// The threshold as a share of time on task, which is what attention-only mode goes by.
    pub share_threshold: f64,
    pub window_seconds: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub weights: Option<PerEmotion>,
    /// No individual's readings are stored or shown.
    #[serde(default)]
    #[schema(required = true)]
    pub totals_only: bool,
    #[serde(default)]
    #[schema(required = true)]
    pub auto_nudges: bool,
    #[serde(default = "usual_reading_seconds")]
    #[schema(required = true)]
    pub reading_seconds: f64,
    /// `lecture` for a school or a class.
    #[serde(default)]
    #[schema(required = true)]
    pub activity: Activity,
}

fn usual_reading_seconds() -> f64 {
    Settings::default().reading_seconds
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
            totals_only: settings.totals_only,
            auto_nudges: settings.auto_nudges,
            reading_seconds: settings.reading_seconds,
            activity: Activity::default(),
        }
    }
}

impl From<ResolvedSettings> for Settings {
    fn from(resolved: ResolvedSettings) -> Self {
        let ResolvedSettings {
            mode,
            formula,
            threshold,
            window_seconds,
            totals_only,
            auto_nudges,
            reading_seconds,
            ..
        } = resolved;
        let weights = resolved.weights.unwrap_or(Self::default().weights);
        Self { mode, formula, threshold, window_seconds, weights, totals_only, auto_nudges, reading_seconds }
    }
}

/// A school's, a class's or a lesson's settings.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SettingsLevel {
    /// What this level sets for itself.
    pub own: Overrides,
    /// What would hold if it set nothing.
    pub inherited: ResolvedSettings,
    pub effective: ResolvedSettings,
    pub locked: Vec<SettingName>,
}
