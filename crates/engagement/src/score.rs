//! The engagement score of one reading.

use crate::{Formula, PerEmotion, Settings};

impl Settings {
    pub fn score(&self, on_task: bool, p_engaged: f32, emotions: PerEmotion) -> f32 {
        let terms = emotions.combine(self.weights, |probability, weight| probability * weight).values();
        let emotion_term = match self.formula {
            Formula::Standard if on_task => terms.iter().sum(),
            Formula::Standard => 0.0,
            Formula::Paper => terms[emotions.likeliest().0 as usize],
        };
        emotion_term as f32 + p_engaged
    }
}
