//! Predicts how a problem will end, from what is known some seconds into it.

mod evaluation;
mod features;
mod selection;
mod simulation;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

pub use evaluation::{evaluate_log, evaluate_outcomes};
use rapt_engagement::{FaceTrace, HORIZONS};
use rapt_problems::{ABANDONED_MS, Moment, Outcome, Round, Step};
use rapt_protocol::{FeatureSet, OutcomeScore};
use serde::{Deserialize, Serialize};
pub use simulation::simulated_problems;

use self::features::{History, Known};
use crate::FitError;
use crate::folds::Folds;
use crate::logistic::LabelModel;

const OUTCOMES: usize = Outcome::ALL.len();
const GIVEUP: usize = Outcome::Giveup as usize;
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
    /// An `Outcome`, as a number.
    pub outcome: usize,
    pub face: FaceTrace,
}

#[derive(Debug, Clone, Copy)]
pub struct Action {
    pub after_ms: u32,
    /// A hint or an attempt.
    pub kind: Step,
}

/// The models need only to tell skills apart.
fn skill_number(skill: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    skill.hash(&mut hasher);
    hasher.finish() as u32
}

impl Problem {
    /// Of student 0, with no face. `moments` is empty for a log with no clock times.
    pub fn new(
        skill: Option<&str>,
        began_ms: i64,
        closed_ms: Option<i64>,
        moments: &[Moment],
        outcome: Outcome,
    ) -> Self {
        let action = |(after, kind): (Duration, Step)| Action {
            after_ms: after.as_millis().try_into().unwrap_or(u32::MAX),
            kind,
        };
        Self {
            skill: skill.map(skill_number),
            started_ms: began_ms,
            // Until then it is open: it must be predicted, and must not be another problem's history.
            ended_ms: closed_ms.unwrap_or_else(|| moments.last().map_or(began_ms, |last| last.at_ms) + ABANDONED_MS),
            actions: Round::split(moments.into()).iter().flat_map(Round::actions).map(action).collect(),
            outcome: outcome as usize,
            ..Self::default()
        }
    }

    /// Once it is solved or left, there is nothing to predict.
    fn was_open_at(&self, horizon: usize) -> bool {
        let ms = HORIZONS[horizon] * 1000;
        let is_solved = self.actions.iter().any(|action| action.kind == Step::Right && action.after_ms <= ms);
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
    let mut candidates = Vec::new();
    for horizon in 0..HORIZONS.len() {
        candidates.extend(selection::try_each_set(&cases, horizon)?);
    }
    (!candidates.is_empty()).then(|| selection::choose(candidates)).ok_or(FitError::NoVariation)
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
