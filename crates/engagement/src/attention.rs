//! What a student is attending to, and how the frames before this one bear on that.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::classifier::{Classifier, Look};
use crate::{Baseline, Face};

/// Shut lids are a blink until they have lasted longer than this.
const BLINK: Duration = Duration::from_millis(1500);
/// Closed eyes that read as open for no longer than this have stayed closed.
const FLUTTER: Duration = Duration::from_millis(600);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Attention {
    Screen,
    Paper,
    Wandering,
    EyesClosed,
    Absent,
    Unknown,
}

impl Attention {
    pub fn is_on_task(self) -> bool {
        matches!(self, Self::Screen | Self::Paper)
    }

    pub fn is_scored(self) -> bool {
        !matches!(self, Self::Absent | Self::Unknown)
    }
}

/// How an absent student's face went out of sight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lost {
    TurnedAway,
    HeadDown,
    Left,
}

/// Follows one student's looks from frame to frame, to tell blinks from shut eyes.
#[derive(Debug)]
pub(crate) struct LookReader {
    pub classifier: Arc<Classifier>,
    shut_since: Option<Duration>,
    /// When the eyes last read as closed.
    closed_at: Option<Duration>,
    last: Option<Look>,
}

impl LookReader {
    pub fn new() -> Self {
        Self { classifier: Classifier::built_in(), shut_since: None, closed_at: None, last: None }
    }

    pub fn see(&mut self, at: Duration, face: &Face, baseline: &Baseline) -> Look {
        let mut look = self.classifier.classify(face, baseline);
        let only_fluttered = self.closed_at.is_some_and(|closed_at| at - closed_at <= FLUTTER);
        if look.attention != Attention::EyesClosed {
            self.shut_since = None;
        } else if at - *self.shut_since.get_or_insert(at) > BLINK || only_fluttered {
            self.closed_at = Some(at);
        } else {
            look = self.classifier.classify(&baseline.with_resting_eyes(face), baseline);
        }
        self.last = Some(look);
        look
    }

    /// Nothing is known of the lids while the face is out of sight.
    pub fn lose_sight(&mut self) -> Lost {
        self.shut_since = None;
        match self.last.map(|look| look.attention) {
            Some(Attention::Paper) => Lost::HeadDown,
            Some(Attention::Wandering) => Lost::TurnedAway,
            _ => Lost::Left,
        }
    }
}
