//! Screen, paper, wandering or shut eyes: a multinomial logistic model over head pose, irises and lids.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::baseline::Screen;
use crate::{Attention, Baseline, Face};

/// Within this many degrees of the camera, a student is looking at the class wherever their screen is.
const AT_THE_CAMERA: f32 = 15.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Look {
    pub attention: Attention,
    pub p_engaged: f32,
}

/// A face measured against a screen. Left and right count alike, so a mirrored picture reads the same.
#[derive(Debug, Clone, Copy)]
pub struct Features(pub [f32; Features::COUNT]);

impl Features {
    pub const COUNT: usize = 10;

    pub fn of(face: &Face, baseline: &Baseline) -> Self {
        Self::against(face, baseline.main())
    }

    fn against(face: &Face, screen: &Screen) -> Self {
        let (head, eyes) = (face.head.relative_to(screen.head), face.eyes.relative_to(screen.eyes));
        let tens_past = |degrees: f32, slack: f32| (degrees - slack).max(0.0) / 10.0;
        let openness = screen.openness_of(face);
        // In a turned head the irises are hard to see, so they can take back only a little of the turn.
        let sideways = (head.yaw + eyes.yaw).abs().max(head.yaw.abs() - 5.0);
        let lowered_lids = 5.0 * (0.9 - openness).clamp(0.0, 0.3);
        Self([
            tens_past(head.yaw.abs(), 15.0),
            tens_past(sideways, 10.0),
            tens_past(eyes.yaw.abs().min(sideways), 12.0).min(1.5),
            tens_past(head.pitch + eyes.pitch.max(0.0), 15.0),
            tens_past(-head.pitch, 2.0),
            tens_past(-head.pitch, 15.0),
            // Turned and looking down at once: notes beside the laptop.
            tens_past(head.yaw.abs(), 10.0).min(1.5) * lowered_lids,
            lowered_lids,
            5.0 * (0.55 - openness).clamp(0.0, 0.35),
            1.0,
        ])
    }
}

/// A row for each of `Weights::CLASSES`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weights(pub [[f32; Features::COUNT]; 4]);

impl Weights {
    pub const CLASSES: [Attention; 4] =
        [Attention::Screen, Attention::Paper, Attention::Wandering, Attention::EyesClosed];

    fn look(&self, features: Features) -> Look {
        Look::of(odds(&self.0, features))
    }
}

/// The probability of each row, up to a common factor.
fn odds<const N: usize>(rows: &[[f32; Features::COUNT]; N], features: Features) -> [f32; N] {
    let logits = rows.map(|row| row.iter().zip(features.0).map(|(weight, feature)| weight * feature).sum::<f32>());
    let highest = logits.into_iter().fold(f32::MIN, f32::max);
    logits.map(|logit| (logit - highest).exp())
}

impl Look {
    fn of([screen, paper, wandering, shut]: [f32; 4]) -> Self {
        let p_engaged = (screen + paper) / (screen + paper + wandering + shut);
        // On task or not comes first: a face halfway between screen and paper is on task either way.
        let attention = match p_engaged >= 0.5 {
            true if paper > screen => Attention::Paper,
            true => Attention::Screen,
            false if shut > wandering => Attention::EyesClosed,
            false => Attention::Wandering,
        };
        Self { attention, p_engaged }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
    pub stream: Weights,
    /// Screen, paper and wandering, refitted on a school's labels. Raters label no shut eyes, so those stay with `stream`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refitted: Option<[[f32; Features::COUNT]; 3]>,
}

impl Classifier {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Classifier>> = LazyLock::new(|| {
            Arc::new(serde_json::from_str(include_str!("../classifier.json")).expect("the file is valid"))
        });
        BUILT_IN.clone()
    }

    /// The probabilities of screen, paper and wandering, given that the eyes are not shut.
    pub fn with_eyes_open(&self, features: Features) -> [f32; 3] {
        let [screen, paper, wandering, _] = self.stream.0;
        let odds = odds(&self.refitted.unwrap_or([screen, paper, wandering]), features);
        odds.map(|own| own / odds.iter().sum::<f32>())
    }

    fn look(&self, features: Features) -> Look {
        if self.refitted.is_none() {
            return self.stream.look(features);
        }
        let [open @ .., shut] = odds(&self.stream.0, features);
        let [screen, paper, wandering] = self.with_eyes_open(features).map(|share| share * open.iter().sum::<f32>());
        Look::of([screen, paper, wandering, shut])
    }

    /// Against whichever screen makes the most of the face.
    pub(crate) fn classify(&self, face: &Face, baseline: &Baseline) -> Look {
        let against = |screen: &Screen| self.look(Features::against(face, screen));
        let camera = baseline.camera();
        let at_camera = face.gaze().angle_to(camera.head) <= AT_THE_CAMERA;
        let others = baseline.second().into_iter().chain(at_camera.then_some(&camera));
        others.fold(against(baseline.main()), |best, screen| match (best.attention, against(screen)) {
            (Attention::Wandering, other)
                if other.p_engaged > best.p_engaged || other.attention == Attention::EyesClosed =>
            {
                other
            }
            (Attention::Paper, other) if other.attention == Attention::Screen && baseline.second() == Some(screen) => {
                other
            }
            _ => best,
        })
    }
}
