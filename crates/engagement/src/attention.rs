//! What a student is attending to, and how the frames before this one bear on that.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::classifier::{Classifier, Look};
use crate::{Baseline, Direction, Face, Lids};

/// Shut lids are a blink until they have lasted longer than this.
const BLINK: Duration = Duration::from_millis(1500);
/// Closed eyes that read as open for no longer than this have stayed closed.
const FLUTTER: Duration = Duration::from_millis(400);
/// Lids that were plainly shut need less to stay so, or a noisy picture would keep waking a sleeper. That lasts only so
/// long, or one slow blink would turn reading into sleep.
const STAYING_SHUT: f32 = 1.6;
const DOUBTFUL: Duration = Duration::from_millis(2200);
/// A sleeper's head drops and comes up again within this. Lids that stay down for longer may be reading.
pub(crate) const NOD: Duration = Duration::from_secs(8);
/// Degrees from the screen, beyond which a face that is then lost was turning or dropping.
const TURNING: f32 = 20.0;
const DROPPING: f32 = 15.0;
const PROFILE: f32 = 32.0;
/// In faces: a head that has sunk this far is bent over the desk, whatever pitch the mesh guesses.
const SUNK: f32 = 0.25;
/// Such a face is mostly hidden from when it is fainter than the first of these, until it is clearer than the second.
const FAINT: [f32; 2] = [0.35, 0.55];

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

/// Follows one student's looks from frame to frame, to tell blinks from shut eyes and a nod from a look at the desk.
#[derive(Debug)]
pub(crate) struct LookReader {
    pub classifier: Arc<Classifier>,
    shut_since: Option<Duration>,
    plainly_shut_at: Option<Duration>,
    open_since: Option<Duration>,
    /// When the eyes were last seen to be closed, unless they have since been open.
    closed_at: Option<Duration>,
    /// Where the head was going when it was last seen.
    going: Lost,
    is_bowed: bool,
}

impl LookReader {
    pub fn new() -> Self {
        Self {
            classifier: Classifier::built_in(),
            shut_since: None,
            plainly_shut_at: None,
            open_since: None,
            closed_at: None,
            going: Lost::Left,
            is_bowed: false,
        }
    }

    /// None for a head that has dropped too far to be read.
    pub fn see(&mut self, at: Duration, face: &Face, baseline: &Baseline) -> Option<Look> {
        let look = self.classify(at, face, baseline);
        let head = face.head.relative_to(baseline.main().head);
        self.follow_head(face, head, look.attention);
        if self.is_bowed {
            return None;
        }
        let is_dozing = self.closed_at.is_some_and(|closed_at| at - closed_at <= NOD);
        let open_since = self.open_since.take();
        if look.attention == Attention::EyesClosed {
            if at - *self.shut_since.get_or_insert(at) <= BLINK && !is_dozing {
                return Some(self.classifier.classify(&baseline.with_resting_eyes(face), baseline));
            }
            self.closed_at = Some(at);
            return Some(look);
        }
        self.shut_since = None;
        if is_dozing && -head.pitch > DROPPING && face.lids.shut >= 0.5 {
            return Some(Look { attention: Attention::EyesClosed, p_engaged: 1.0 - face.lids.shut });
        }
        if at - *self.open_since.insert(open_since.unwrap_or(at)) > FLUTTER {
            self.closed_at = None;
        }
        // Lids that only seem cast down, for one frame and under a level head, have not opened.
        let is_flutter =
            is_dozing && open_since.is_none() && look.attention == Attention::Paper && -head.pitch <= DROPPING;
        Some(if is_flutter {
            Look { attention: Attention::EyesClosed, p_engaged: 1.0 - face.lids.lowered() }
        } else {
            look
        })
    }

    fn classify(&mut self, at: Duration, face: &Face, baseline: &Baseline) -> Look {
        let look = self.classifier.classify(face, baseline);
        if look.attention == Attention::EyesClosed {
            self.plainly_shut_at = Some(at);
        } else if self.shut_since.is_some_and(|since| at - since >= BLINK / 2)
            && self.plainly_shut_at.is_some_and(|shut_at| at - shut_at <= DOUBTFUL)
        {
            let lids = Lids { shut: (face.lids.shut * STAYING_SHUT).min(1.0 - face.lids.down), ..face.lids };
            return self.classifier.classify(&Face { lids, ..*face }, baseline);
        }
        look
    }

    /// `head` is measured from the screen.
    fn follow_head(&mut self, face: &Face, head: Direction, attention: Attention) {
        let has_sunk = face.shift.down > SUNK && head.pitch < 0.0;
        // A face in profile is faint too.
        let could_be_bowed = has_sunk && (self.is_bowed || head.yaw.abs() < PROFILE);
        self.is_bowed = could_be_bowed && face.clarity < FAINT[usize::from(self.is_bowed)];
        self.going = match attention {
            _ if self.is_bowed => Lost::HeadDown,
            // Whoever stands up or steps aside looks down or turns as they go.
            _ if face.shift.aside > 0.8 || face.shift.down < -0.4 => Lost::Left,
            _ if could_be_bowed || -head.pitch > DROPPING.max(head.yaw.abs()) => Lost::HeadDown,
            Attention::EyesClosed => Lost::HeadDown,
            Attention::Wandering => Lost::TurnedAway,
            _ if head.yaw.abs() > TURNING => Lost::TurnedAway,
            _ => Lost::Left,
        };
    }

    /// Nothing is known of the lids while the face is out of sight.
    pub fn lose_sight(&mut self) -> Lost {
        (self.shut_since, self.is_bowed) = (None, self.going == Lost::HeadDown);
        self.going
    }
}
