//! What a class is doing, and how far that loosens its settings.

use serde::{Deserialize, Serialize};

use crate::settings::LONGEST_WINDOW;
use crate::{Overrides, Settings};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    #[default]
    Lecture,
    Exercise,
    GroupWork,
    /// Cameras are off, and nobody is scored.
    Break,
}

impl Activity {
    /// Relative to the class's own settings, so that no activity is stricter than those.
    pub fn preset(self, class: &Settings) -> Overrides {
        let (threshold, windows) = match self {
            Self::Lecture | Self::Break => return Overrides::default(),
            Self::Exercise => (0.8, 2),
            Self::GroupWork => (0.4, 4),
        };
        Overrides {
            threshold: Some((class.threshold * threshold * 10.0).floor() / 10.0),
            window_seconds: Some((class.window_seconds * windows).min(LONGEST_WINDOW)),
            ..Overrides::default()
        }
    }
}
