//! The seven emotions, and the corrections that make the model's probabilities hold in a classroom.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Emotion {
    Angry,
    Disgust,
    Fear,
    Happy,
    Sad,
    Surprise,
    Neutral,
}

impl Emotion {
    /// In the order of the model's outputs.
    pub const ALL: [Self; 7] =
        [Self::Angry, Self::Disgust, Self::Fear, Self::Happy, Self::Sad, Self::Surprise, Self::Neutral];

    pub fn name(self) -> &'static str {
        ["angry", "disgust", "fear", "happy", "sad", "surprise", "neutral"][self as usize]
    }
}

/// A number for each emotion: probabilities or weights.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PerEmotion {
    pub angry: f64,
    pub disgust: f64,
    pub fear: f64,
    pub happy: f64,
    pub sad: f64,
    pub surprise: f64,
    pub neutral: f64,
}

/// How much likelier each emotion is in a lesson than among the training faces, which are mostly posed.
/// The training labels call many sad faces fearful, so sad keeps more of its odds and fear less.
const CLASSROOM_ODDS: [f64; 7] = [0.4, 0.4, 0.25, 1.0, 0.75, 0.4, 1.0];
/// The training faces grin. A faint smile is one to which the model gives a sixteenth of what it gives neutral.
const FAINT_SMILE: f64 = 16.0;

impl PerEmotion {
    pub const NEUTRAL: Self = Self::new([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);

    pub const fn new([angry, disgust, fear, happy, sad, surprise, neutral]: [f64; 7]) -> Self {
        Self { angry, disgust, fear, happy, sad, surprise, neutral }
    }

    pub fn values(self) -> [f64; 7] {
        [self.angry, self.disgust, self.fear, self.happy, self.sad, self.surprise, self.neutral]
    }

    pub fn likeliest(self) -> (Emotion, f64) {
        let candidates = Emotion::ALL.into_iter().zip(self.values());
        candidates.reduce(|best, next| if next.1 > best.1 { next } else { best }).expect("there are seven")
    }

    pub(crate) fn combine(self, other: Self, with: impl Fn(f64, f64) -> f64) -> Self {
        let (ours, theirs) = (self.values(), other.values());
        Self::new(std::array::from_fn(|index| with(ours[index], theirs[index])))
    }

    pub(crate) fn toward(self, target: Self, share: f32) -> Self {
        self.combine(target, |from, to| from + (to - from) * f64::from(share))
    }

    pub(crate) fn in_classroom(self) -> Self {
        let corrected = self.reweighted(Self::new(CLASSROOM_ODDS));
        // This only divides the calm share anew, so it cannot make a sad face pass.
        let (calm, for_smile, against) =
            (corrected.happy + corrected.neutral, (FAINT_SMILE * self.happy).powi(2), self.neutral.powi(2));
        let happy = calm * for_smile / (for_smile + against).max(f64::MIN_POSITIVE);
        Self { happy, neutral: calm - happy, ..corrected }
    }

    /// Discounts what this student's face shows even at rest, such as a mouth that turns down.
    pub(crate) fn against(self, resting: Self) -> Self {
        let discount = Self::new(resting.values().map(|at_rest| 1.0 / (1.0 + 6.0 * at_rest)));
        self.reweighted(Self { happy: 1.0, neutral: 1.0, ..discount })
    }

    /// Only a calm face can be a resting face. Otherwise a student who arrives upset would never read so.
    pub(crate) fn is_calm(self) -> bool {
        self.neutral + self.happy >= 0.4
    }

    fn reweighted(self, odds: Self) -> Self {
        let scaled = self.combine(odds, |probability, factor| probability * factor).values();
        let total: f64 = scaled.iter().sum();
        Self::new(scaled.map(|value| value / total))
    }
}
