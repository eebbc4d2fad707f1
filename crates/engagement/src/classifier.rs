//! What one frame shows. The eye network says whether the eyes are shut; for open ones, a multinomial logistic model
//! over head pose, irises and lids says screen, paper or wandering.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::baseline::Screen;
use crate::{Attention, Baseline, Direction, Face, Lids};

/// Within this many degrees of the camera, a student is looking at the class wherever their screen is.
const AT_THE_CAMERA: f32 = 15.0;
/// The network's chance of lowered lids, from what glare or a squint gives to what a look at the desk does.
const LOWERED: [f32; 2] = [0.15, 0.75];
/// Degrees of roll or of pitch, from a head that only leans to one that is tipped onto the shoulder or back.
const ON_THE_SHOULDER: [f32; 2] = [10.0, 20.0];
const TIPPED_BACK: [f32; 2] = [16.0, 24.0];
/// Degrees by which the gaze of such a head is aside or up, from still on the screen to off it.
const OFF_THE_SCREEN: [f32; 2] = [17.0, 27.0];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Look {
    pub attention: Attention,
    pub p_engaged: f32,
}

/// A face measured against a screen. Left and right count alike, so a mirrored picture reads the same.
/// Schools' refitted classifiers and their studies' rows hold these, so each keeps its place, meaning and scale.
#[derive(Debug, Clone, Copy)]
pub struct Features(pub [f32; Features::COUNT]);

impl Features {
    pub const COUNT: usize = 10;

    pub fn of(face: &Face, baseline: &Baseline) -> Self {
        Self::from_measures(baseline.main().measure(face))
    }

    fn from_measures((head, eyes, lids): (Direction, Direction, Lids)) -> Self {
        let tens_past = |degrees: f32, slack: f32| (degrees - slack).max(0.0) / 10.0;
        // In a turned head the irises are hard to see, so they can take back only a little of the turn.
        let sideways =
            (head.yaw + eyes.yaw).abs().max(head.yaw.abs() - 5.0 * (1.0 - ramp(head.yaw.abs(), [24.0, 34.0])));
        // A raised head lowers its eyes to stay on the screen.
        let lowered_lids = 1.5 * ramp(lids.lowered(), LOWERED) * (1.0 - ramp(head.pitch, [4.0, 12.0]));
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
            lids.shut * lowered_lids,
            1.0,
        ])
    }
}

/// 0 up to `from`, and 1 from `to` on.
pub(crate) fn ramp(value: f32, [from, to]: [f32; 2]) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
    /// A row for each of `CLASSES`.
    #[serde(alias = "refitted")]
    pub weights: [[f32; Features::COUNT]; 3],
}

impl Classifier {
    pub const CLASSES: [Attention; 3] = [Attention::Screen, Attention::Paper, Attention::Wandering];

    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Classifier>> = LazyLock::new(|| {
            Arc::new(serde_json::from_str(include_str!("../classifier.json")).expect("the file is valid"))
        });
        BUILT_IN.clone()
    }

    /// The probabilities of screen, paper and wandering, given that the eyes are not shut.
    pub fn with_eyes_open(&self, features: Features) -> [f32; 3] {
        let logit = |row: [f32; _]| row.iter().zip(features.0).map(|(weight, feature)| weight * feature).sum::<f32>();
        let logits = self.weights.map(logit);
        let highest = logits.into_iter().fold(f32::MIN, f32::max);
        let odds = logits.map(|logit| (logit - highest).exp());
        odds.map(|own| own / odds.iter().sum::<f32>())
    }

    fn look(&self, face: &Face, screen: &Screen) -> Look {
        let measures @ (head, eyes, lids) = screen.measure(face);
        let [at_screen, paper, _] = self.with_eyes_open(Features::from_measures(measures));
        let astray = (head.yaw + eyes.yaw).hypot((head.pitch + eyes.pitch).max(0.0));
        let tipped = ramp((face.roll - screen.roll).abs(), ON_THE_SHOULDER).max(ramp(head.pitch, TIPPED_BACK));
        let facing = (at_screen + paper) * (1.0 - tipped * ramp(astray, OFF_THE_SCREEN) * (1.0 - lids.lowered()));
        // On task or not comes first: a face halfway between screen and paper is on task either way.
        let attention = match (facing >= 0.5, lids.shut >= 0.5) {
            (false, _) => Attention::Wandering,
            (true, true) => Attention::EyesClosed,
            (true, false) if paper > at_screen => Attention::Paper,
            (true, false) => Attention::Screen,
        };
        Look { attention, p_engaged: facing * (1.0 - lids.shut) }
    }

    /// Against whichever screen makes the most of the face.
    pub(crate) fn classify(&self, face: &Face, baseline: &Baseline) -> Look {
        let camera = baseline.camera();
        let at_camera = face.gaze().angle_to(camera.head) <= AT_THE_CAMERA;
        let others = baseline.second().into_iter().chain(at_camera.then_some(&camera));
        others.fold(self.look(face, baseline.main()), |best, screen| {
            let (other, is_second) = (self.look(face, screen), baseline.second() == Some(screen));
            let is_nearer = face.head.angle_to(screen.head) < face.head.angle_to(baseline.main().head);
            let is_better = match best.attention {
                Attention::Wandering => other.p_engaged > best.p_engaged || other.attention == Attention::EyesClosed,
                Attention::Paper => is_second && other.attention == Attention::Screen,
                Attention::EyesClosed => is_second && is_nearer,
                _ => false,
            };
            if is_better { other } else { best }
        })
    }
}
