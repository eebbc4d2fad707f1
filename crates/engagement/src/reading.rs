//! What is known of a student now.

use crate::timeline::State;
use crate::{
    ActionUnits, Attention, Baseline, Classifier, FaceSample, Lost, Mode, Observation, PerEmotion, Settings, Unusable,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reading {
    pub attention: Attention,
    /// With `Absent`.
    pub lost: Option<Lost>,
    /// With `Unknown`, unless the student has paused.
    pub unusable: Option<Unusable>,
    pub p_engaged: Option<f32>,
    /// Of the scored time in the window; none until half of the window is scored.
    pub on_task_share: Option<f32>,
    /// None in attention-only mode.
    pub expression: Option<Expression>,
}

/// Everything that comes from facial expression.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Expression {
    /// Smoothed, and corrected for the classroom and the student's resting face.
    pub emotions: Option<PerEmotion>,
    pub score: Option<f32>,
    /// None until half of the window is scored.
    pub mes: Option<f32>,
    /// None until the resting shape is known, and while the head is down or turned.
    pub action_units: Option<ActionUnits>,
}

impl Reading {
    /// Reads one picture alone: no history and no waiting time, and an average face for a baseline.
    pub fn of_still(observation: &Observation, classifier: &Classifier, settings: &Settings) -> Self {
        let seen = match observation {
            Observation::Face(face) => {
                let look = classifier.classify(face, &Baseline::guessed_for(face));
                let emotions = face.emotions.map(PerEmotion::in_classroom);
                let counted =
                    emotions.map(|own| if look.attention == Attention::Paper { PerEmotion::NEUTRAL } else { own });
                FrameState::face(State::scored(look.attention, look.p_engaged, counted, settings), emotions)
            }
            Observation::NoFace => State::absent(None).into(),
            Observation::Unusable(reason) => State::unknown(Some(*reason)).into(),
        };
        seen.reading(settings, (None, None))
    }
}

/// One frame's verdict.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameState {
    pub state: State,
    pub emotions: Option<PerEmotion>,
    pub sample: Option<FaceSample>,
}

impl From<State> for FrameState {
    fn from(state: State) -> Self {
        Self::face(state, None)
    }
}

impl FrameState {
    pub fn face(state: State, emotions: Option<PerEmotion>) -> Self {
        Self { state, emotions, sample: None }
    }

    pub fn reading(&self, settings: &Settings, (mes, on_task_share): (Option<f32>, Option<f32>)) -> Reading {
        let action_units = self.sample.and_then(|sample| sample.action_units);
        let expression = Expression { emotions: self.emotions, score: self.state.score, mes, action_units };
        Reading {
            attention: self.state.attention,
            lost: self.state.lost,
            unusable: self.state.unusable,
            p_engaged: self.state.attention.is_scored().then_some(self.state.p_engaged),
            on_task_share,
            expression: (settings.mode == Mode::Full).then_some(expression),
        }
    }
}
