//! The features of a stretch of time, which the outcome models and the label models share.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::running::Signals;
use crate::{ActionUnit, ActionUnits, Attention, Features, Shape};

const SCORED: [Attention; 4] = [Attention::Screen, Attention::Paper, Attention::Wandering, Attention::EyesClosed];

const POSE: [&str; 5] = ["yaw", "pitch", "roll", "gaze_yaw", "gaze_pitch"];
const ATTENTION: [&str; 4] = ["screen", "paper", "wandering", "eyes_closed"];
/// Four statistics of a signal, and four of its derivative.
const PER_SIGNAL: usize = 8;
const LEAST_SECONDS: f32 = 1.0;

/// The emotion network's last hidden layer, projected down.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Embedding(pub [f32; Embedding::COUNT]);

impl Embedding {
    pub const COUNT: usize = 16;
}

/// One frame, measured against the student's baseline.
#[derive(Debug, Clone, Copy)]
pub struct FaceSample {
    pub attention: Attention,
    /// Degrees: yaw, pitch, roll, and the gaze's yaw and pitch.
    pub pose: [f32; 5],
    /// What the attention classifier reads.
    pub look: Features,
    pub action_units: Option<ActionUnits>,
    pub embedding: Option<Embedding>,
}

impl FaceSample {
    pub fn with_embedding(self, embedding: Option<Embedding>) -> Self {
        Self { embedding, ..self }
    }
}

/// Its size does not grow with time, and a finished one holds no frame's values.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FaceStatistics {
    span: Option<(Duration, Duration)>,
    /// Intensities, then presences.
    units: Signals,
    geometry: Signals,
    pose: Signals,
    attention: Signals,
    embedding: Signals,
}

impl FaceStatistics {
    /// The statistics of a unit's intensity, and the share of the time that it is present.
    pub const PER_UNIT: usize = PER_SIGNAL + 1;
    pub const UNIT_FEATURES: usize = ActionUnit::COUNT * Self::PER_UNIT;
    pub const COUNT: usize = Self::UNIT_FEATURES + POSE.len() * PER_SIGNAL + ATTENTION.len() + 2;
    pub const EMBEDDING_FEATURES: usize = 2 * Embedding::COUNT;

    /// Takes a frame, or with `None` a moment from which no face is seen. A time earlier than the last counts as the last.
    pub fn add(&mut self, at: Duration, sample: Option<&FaceSample>) {
        let (start, last) = self.span.unwrap_or((at, at));
        let at = at.max(last);
        self.span = Some((start, at));
        let units = sample.and_then(|sample| sample.action_units);
        let activity = |units: ActionUnits| {
            let present = ActionUnit::ALL.map(|unit| f32::from(units.is_present(unit)));
            [ActionUnit::ALL.map(|unit| units.intensity(unit)), present].concat()
        };
        let attention = |sample: &FaceSample| SCORED.map(|class| f32::from(sample.attention == class)).into();
        self.units.add(at, units.map(activity));
        self.geometry.add(at, units.map(|units| units.moved.values().into()));
        self.pose.add(at, sample.map(|sample| sample.pose.into()));
        self.attention.add(at, sample.map(attention));
        self.embedding.add(at, sample.and_then(|sample| sample.embedding).map(|embedding| embedding.0.into()));
    }

    /// In the order of `names`. None until a face has been seen for a second.
    pub fn features(&self) -> Option<Vec<f32>> {
        let (start, end) = self.span.filter(|_| self.pose.seconds() >= LEAST_SECONDS)?;
        let units = (0..ActionUnit::COUNT)
            .flat_map(|unit| self.units.summary(unit).chain([self.units.level(ActionUnit::COUNT + unit).mean()]));
        let pose = (0..POSE.len()).flat_map(|angle| self.pose.summary(angle));
        let attention = self.attention.levels.iter().map(|share| share.mean());
        let seen = [&self.pose, &self.units].map(|signals| signals.seconds() / (end - start).as_secs_f32());
        Some(units.chain(pose).chain(attention).chain(seen).collect())
    }

    pub fn names() -> Vec<String> {
        let units = ActionUnit::ALL
            .into_iter()
            .flat_map(|unit| Signals::summary_names(unit.code()).chain([format!("{}_present", unit.code())]));
        let shares = ATTENTION.into_iter().chain(["seen", "units"]).map(|name| format!("{name}_share"));
        units.chain(POSE.into_iter().flat_map(Signals::summary_names)).chain(shares).collect()
    }

    /// Where `features` holds the mean of each action unit and of each angle.
    pub fn mean_positions() -> impl Iterator<Item = usize> {
        let pose = (0..POSE.len()).map(|angle| Self::UNIT_FEATURES + angle * PER_SIGNAL);
        (0..Self::UNIT_FEATURES).step_by(Self::PER_UNIT).chain(pose)
    }

    /// Each unit's mean intensity, out of `features`. None if the units could never be read, and are zero for that reason.
    pub fn unit_means(features: &[f32]) -> Option<[f32; ActionUnit::COUNT]> {
        let units_share = features.get(Self::COUNT - 1)?;
        (*units_share != 0.0).then(|| std::array::from_fn(|unit| features[unit * Self::PER_UNIT]))
    }

    /// Of the plain lengths that the units are made from, each against its resting length.
    pub fn geometry_features(&self) -> Option<Vec<f32>> {
        let lengths = (0..Shape::NAMES.len()).flat_map(|length| self.geometry.summary(length));
        (self.geometry.seconds() >= LEAST_SECONDS).then(|| lengths.collect())
    }

    pub fn geometry_names() -> Vec<String> {
        Shape::NAMES.into_iter().flat_map(Signals::summary_names).collect()
    }

    /// The mean and the deviation of each of the embedding's numbers.
    pub fn embedding_features(&self) -> Option<Vec<f32>> {
        let numbers = self.embedding.levels.iter().flat_map(|level| level.summary().into_iter().take(2));
        (self.embedding.seconds() >= LEAST_SECONDS).then(|| numbers.collect())
    }
}
