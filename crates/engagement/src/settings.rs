//! The settings that scoring depends on, their defaults and their valid ranges.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Emotion, PerEmotion};

pub(crate) const LONGEST_WINDOW: u32 = 300;

/// Whether anything may be read from facial expression. It holds for a whole school.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Full,
    AttentionOnly,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Formula {
    /// `on_task × Σ P(emotion) × weight + P_engaged`, with flags that wait for a lasting change.
    Standard,
    /// Bhardwaj et al.'s rule: the likeliest emotion alone, and red whenever the MES is under the threshold.
    Paper,
}

/// The settings in force for a lesson.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub mode: Mode,
    pub formula: Formula,
    pub threshold: f64,
    pub window_seconds: u32,
    pub weights: PerEmotion,
    pub totals_only: bool,
    pub auto_nudges: bool,
    pub reading_seconds: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::Full,
            formula: Formula::Standard,
            threshold: 3.0,
            window_seconds: 30,
            // Table 2 of Bhardwaj et al. 2021.
            weights: PerEmotion {
                angry: 2.533708926,
                disgust: 2.721086553,
                fear: 3.059092323,
                happy: 4.307270648,
                sad: 0.799157178,
                surprise: 3.482136208,
                neutral: 4.121795065,
            },
            totals_only: false,
            auto_nudges: false,
            reading_seconds: 4.0,
        }
    }
}

impl Settings {
    pub fn window(&self) -> Duration {
        Duration::from_secs(self.window_seconds.into())
    }

    /// Lays one level over these: the school's first, then the class's, then the lesson's.
    pub fn with(self, overrides: &Overrides) -> Self {
        Self {
            mode: self.mode,
            formula: overrides.formula.unwrap_or(self.formula),
            threshold: overrides.threshold.unwrap_or(self.threshold),
            window_seconds: overrides.window_seconds.unwrap_or(self.window_seconds),
            weights: overrides.weights.unwrap_or(self.weights),
            totals_only: overrides.totals_only.unwrap_or(self.totals_only),
            auto_nudges: overrides.auto_nudges.unwrap_or(self.auto_nudges),
            reading_seconds: overrides.reading_seconds.unwrap_or(self.reading_seconds),
        }
    }

    /// The threshold as a share of time on task: what a calm student needs to reach it under the default weights.
    pub fn share_threshold(&self) -> f64 {
        (self.threshold / (Self::default().weights.neutral + 1.0)).min(1.0)
    }
}

/// What a school, class or lesson sets for itself. The rest is inherited.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Overrides {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<Formula>,
    /// From 0 to 6.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// From 4 to 300.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub window_seconds: Option<u32>,
    /// Each from 0 to 5.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<PerEmotion>,
    /// No individual's readings are stored or shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub totals_only: Option<bool>,
    /// A student who is flagged for looking away gets a nudge, or none, drawn at random.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auto_nudges: Option<bool>,
    /// A first action on a problem within this time is too fast to have read it. From 0 to 60.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading_seconds: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{field} must be from {} to {}", allowed.start(), allowed.end())]
pub struct InvalidSetting {
    pub field: String,
    pub allowed: RangeInclusive<f64>,
}

impl Overrides {
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let check = |field: &str, value: Option<f64>, allowed: RangeInclusive<f64>| match value {
            Some(value) if !allowed.contains(&value) => Err(InvalidSetting { field: field.to_owned(), allowed }),
            _ => Ok(()),
        };
        check("threshold", self.threshold, 0.0..=6.0)?;
        check("window_seconds", self.window_seconds.map(f64::from), 4.0..=LONGEST_WINDOW.into())?;
        check("reading_seconds", self.reading_seconds, 0.0..=60.0)?;
        Emotion::ALL.into_iter().try_for_each(|emotion| {
            let weight = self.weights.map(|weights| weights.values()[emotion as usize]);
            check(&format!("weights.{}", emotion.name()), weight, 0.0..=5.0)
        })
    }
}
