//! Predicts how a problem will end, from what is known some seconds into it.

mod features;
mod simulation;

use std::time::Duration;

use ndarray::Array2;
use rapt_engagement::{FaceTrace, FeatureSet, HORIZONS, OutcomeScore};
use serde::{Deserialize, Serialize};
pub use simulation::simulated_problems;

use self::features::{History, Known};
use crate::FitError;
use crate::folds::Folds;
use crate::labels::against_base_rate;
use crate::logistic::LabelModel;

const OUTCOMES: usize = 7;
/// How many of a student's earlier problems are read.
pub const HISTORY: usize = 30;

#[derive(Debug, Clone, Default)]
pub struct Problem {
    pub student: u32,
    pub skill: Option<u32>,
    /// In a log without clock times, both are the problem's position.
    pub started_ms: i64,
    pub ended_ms: i64,
    pub actions: Vec<Action>,
    /// From 0 to 6.
    pub outcome: usize,
    pub face: FaceTrace,
}

#[derive(Debug, Clone, Copy)]
pub struct Action {
    pub after_ms: u32,
    pub kind: ActionKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ActionKind {
    Hint,
    Wrong,
    Right,
}

impl Problem {
    /// Once it is solved or left, there is nothing to predict.
    fn was_open_at(&self, horizon: usize) -> bool {
        let ms = HORIZONS[horizon] * 1000;
        let is_solved = self.actions.iter().any(|action| action.kind == ActionKind::Right && action.after_ms <= ms);
        horizon == 0 || (!is_solved && self.ended_ms.saturating_sub(self.started_ms) > ms.into())
    }
}

#[derive(Debug, Clone)]
pub struct OutcomeFit {
    pub models: OutcomeModels,
    /// Of every feature set at every time for which there was enough data.
    pub scores: Vec<OutcomeScore>,
}

/// Only models that beat the base rate. Within each horizon, the best comes first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OutcomeModels(Vec<Winner>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Winner {
    seconds: u32,
    features: FeatureSet,
    model: LabelModel,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    /// How much of the problem it is based on.
    pub seconds: u32,
    pub features: FeatureSet,
    pub probabilities: Vec<f32>,
}

impl OutcomeModels {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn uses_face(&self) -> bool {
        self.0.iter().any(|winner| winner.features.uses_face())
    }

    pub fn uses_embedding(&self) -> bool {
        self.0.iter().any(|winner| winner.features == FeatureSet::Embedding)
    }

    pub fn without_face(mut self) -> Self {
        self.0.retain(|winner| !winner.features.uses_face());
        self
    }

    pub fn without_embedding(mut self) -> Self {
        self.0.retain(|winner| winner.features != FeatureSet::Embedding);
        self
    }

    /// By the best model of the latest horizon that has one for this student. `earlier` is their ended problems, oldest first.
    pub fn predict(&self, problem: &Problem, earlier: &[Problem], elapsed: Duration) -> Option<Prediction> {
        let history = History::of(problem, earlier.iter());
        let passed = HORIZONS.into_iter().enumerate().filter(|&(_, seconds)| u64::from(seconds) <= elapsed.as_secs());
        passed.rev().find_map(|(horizon, seconds)| {
            let known = Known::at(horizon, problem, &history);
            self.0.iter().filter(|winner| winner.seconds == seconds).find_map(|winner| {
                let probabilities = winner.model.predict(&known.features(winner.features)?)?;
                Some(Prediction { seconds, features: winner.features, probabilities })
            })
        })
    }
}

/// Evaluates each feature set at each horizon, and keeps the winners. The problems may be in any order.
pub fn fit_outcomes(problems: &[Problem]) -> Result<OutcomeFit, FitError> {
    let is_sound = |problem: &Problem| {
        let FaceTrace { early, whole, embedding } = &problem.face;
        problem.outcome < OUTCOMES && early.iter().chain(whole).chain(embedding).all(|value| value.is_finite())
    };
    if let Some(index) = problems.iter().position(|problem| !is_sound(problem)) {
        return Err(FitError::BadExample(index + 1));
    }
    Folds::by_student(problems.iter().map(|problem| problem.student))?;
    let cases = with_histories(problems);
    let mut tried = Vec::new();
    for (horizon, seconds) in HORIZONS.into_iter().enumerate() {
        let open = cases.iter().filter(|(problem, _)| problem.was_open_at(horizon));
        let open = Vec::from_iter(open.map(|(problem, history)| (*problem, Known::at(horizon, problem, history))));
        for set in FeatureSet::ALL {
            let (mut students, mut labels, mut values) = (Vec::new(), Vec::new(), Vec::new());
            for (problem, row) in open.iter().filter_map(|(problem, known)| Some((problem, known.features(set)?))) {
                students.push(problem.student);
                labels.push(problem.outcome);
                values.extend(row);
            }
            let Ok(folds) = Folds::by_student(students.into_iter()) else { continue };
            let shape = (labels.len(), values.len() / labels.len());
            let features = Array2::from_shape_vec(shape, values).expect("a set has one width at each horizon");
            let trial = match against_base_rate(&folds, features.view(), &labels, OUTCOMES) {
                Err(FitError::NoVariation) => continue,
                trial => trial?,
            };
            let model = LabelModel::fit(features.view(), &labels, OUTCOMES, &Vec::from_iter(0..labels.len()))?;
            tried.push((trial, Winner { seconds, features: set, model }));
        }
    }
    let count = tried.len();
    let judged = tried.into_iter().map(|(trial, Winner { seconds, features, model })| {
        (OutcomeScore { features, seconds, score: trial.judged_among(count), used: false }, model)
    });
    (count > 0).then(|| choose(judged.collect())).ok_or(FitError::NoVariation)
}

/// At each horizon, a winner is kept if it is the best for some students: those without a camera, those with one, or
/// those who also agreed to the embedding.
fn choose(judged: Vec<(OutcomeScore, LabelModel)>) -> OutcomeFit {
    let needs = |set: FeatureSet| u8::from(set.uses_face()) + u8::from(set == FeatureSet::Embedding);
    let (mut scores, models): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
    let mut best_first = Vec::from_iter((0..scores.len()).filter(|&index| scores[index].score.wins));
    best_first.sort_by(|&a, &b| scores[b].score.gain.total_cmp(&scores[a].score.gain));
    let mut winners: Vec<Winner> = Vec::new();
    for index in best_first {
        let OutcomeScore { features, seconds, .. } = scores[index];
        if !winners.iter().any(|better| better.seconds == seconds && needs(better.features) <= needs(features)) {
            scores[index].used = true;
            winners.push(Winner { seconds, features, model: models[index].clone() });
        }
    }
    OutcomeFit { models: OutcomeModels(winners), scores }
}

/// A problem's history is the student's problems that had ended when it started.
fn with_histories(problems: &[Problem]) -> Vec<(&Problem, History)> {
    let mut sorted = Vec::from_iter(problems);
    sorted.sort_by_key(|problem| (problem.student, problem.ended_ms, problem.started_ms));
    let mut cases = Vec::with_capacity(problems.len());
    for own in sorted.chunk_by(|a, b| a.student == b.student) {
        for &problem in own {
            let start = problem.started_ms.min(problem.ended_ms);
            let is_earlier = |other: &&Problem| (other.ended_ms, other.started_ms) < (start, start);
            cases.push((problem, History::of(problem, own[..own.partition_point(is_earlier)].iter().copied())));
        }
    }
    cases
}

#[cfg(test)]
mod tests;
