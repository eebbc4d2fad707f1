//! What is known of a problem at one horizon. Nothing here may read its outcome, its end, or a later event.

use rapt_engagement::{FaceStatistics, HORIZONS};
use rapt_problems::Step;
use rapt_protocol::FeatureSet;

use super::{Action, HISTORY, OUTCOMES, Problem};

/// A first action within one of these may be too fast for the problem to have been read, as the school counts it.
const HASTY_MS: [u32; 3] = [2000, 4000, 8000];
/// A student's rates start from nothing known, as if after this many problems.
const PRIOR_PROBLEMS: f32 = 2.0;
/// How much each problem counts against the one after it, in the recent rates.
const FADING: f32 = 0.6;

#[derive(Debug, PartialEq)]
pub(super) struct History {
    outcomes: Vec<f32>,
    /// The mean of each action unit and angle over the earlier problems. Without any, the baseline is the usual face.
    usual_face: Option<Vec<f32>>,
}

impl History {
    /// `earlier` is oldest first.
    pub fn of<'a>(problem: &Problem, earlier: impl DoubleEndedIterator<Item = &'a Problem>) -> Self {
        let earlier = Vec::from_iter(earlier.rev().take(HISTORY).filter(|other| other.outcome < OUTCOMES));
        let is_same_skill = |other: &Problem| problem.skill.is_some() && other.skill == problem.skill;
        let rates = |weight: &dyn Fn(usize, &Problem) -> f32| {
            let mut counts = [0.0; OUTCOMES];
            earlier.iter().enumerate().for_each(|(age, other)| counts[other.outcome] += weight(age, other));
            let total: f32 = counts.iter().sum();
            counts.map(|count| count / (total + PRIOR_PROBLEMS)).into_iter().chain([total.ln_1p()])
        };
        let outcomes = rates(&|_, _| 1.0)
            .chain(rates(&|age, _| FADING.powi(age as i32)))
            .chain(rates(&|_, other| is_same_skill(other).into()));
        let faces =
            earlier.iter().map(|other| &other.face.whole).filter(|face| FaceStatistics::unit_means(face).is_some());
        let faces = Vec::from_iter(faces);
        let usual = |position: usize| faces.iter().map(|face| face[position]).sum::<f32>() / faces.len() as f32;
        let usual_face = (!faces.is_empty()).then(|| FaceStatistics::mean_positions().map(usual).collect());
        Self { outcomes: outcomes.collect(), usual_face }
    }
}

pub(super) struct Known<'a> {
    ms: u32,
    /// In order.
    actions: Vec<Action>,
    face: Option<&'a [f32]>,
    face_before: Option<&'a [f32]>,
    embedding: Option<&'a [f32]>,
    history: &'a History,
}

impl<'a> Known<'a> {
    pub fn at(horizon: usize, problem: &'a Problem, history: &'a History) -> Self {
        let ms = HORIZONS[horizon] * 1000;
        let mut actions = Vec::from_iter(problem.actions.iter().copied().filter(|action| action.after_ms < ms));
        actions.sort_by_key(|action| (action.after_ms, action.kind));
        Self {
            ms,
            actions,
            face: problem.face.face_at(horizon),
            face_before: problem.face.face_at(horizon.saturating_sub(1)),
            embedding: problem.face.embedding_at(horizon),
            history,
        }
    }

    /// None where the set reads something that is not there.
    pub fn features(&self, set: FeatureSet) -> Option<Vec<f32>> {
        use FeatureSet::*;
        let face = if set.uses_face() { self.face? } else { &[] };
        let mut row = face.to_vec();
        if set == Log && self.ms == 0 {
            return None;
        }
        if set != Face {
            row.extend(self.counts());
        }
        if matches!(set, LogPersonal | Ordered | Personal | Embedding) {
            row.extend(self.order());
        }
        if matches!(set, LogPersonal | Personal | Embedding) {
            row.extend(&self.history.outcomes);
        }
        if matches!(set, Ordered | Personal | Embedding) {
            let before = self.face_before.unwrap_or(face);
            row.extend(FaceStatistics::mean_positions().map(|position| face[position] - before[position]));
        }
        if matches!(set, Personal | Embedding) {
            let unusual = |(index, position): (usize, usize)| {
                face[position] - self.history.usual_face.as_ref().map_or(0.0, |usual| usual[index])
            };
            row.extend(FaceStatistics::mean_positions().enumerate().map(unusual));
        }
        if set == Embedding {
            row.extend(self.embedding?);
        }
        Some(row)
    }

    fn counts(&self) -> impl Iterator<Item = f32> {
        let count = |kind| self.actions.iter().filter(|action| action.kind == kind).count() as f32;
        let (hints, mistakes) = (count(Step::Hint), count(Step::Wrong));
        let hasty = HASTY_MS.map(|ms| self.actions.first().is_some_and(|first| first.after_ms <= ms));
        let facts = [self.actions.is_empty(), hints > 0.0, mistakes > 0.0, mistakes > 1.0].into_iter().chain(hasty);
        facts.map(f32::from).chain([hints.ln_1p(), mistakes.ln_1p()])
    }

    /// What came first and last, when, and what followed what.
    fn order(&self) -> [f32; 11] {
        use Step::{Hint, Wrong};
        let (first, last) = (self.actions.first(), self.actions.last());
        let is = |action: Option<&Action>, kind| f32::from(action.is_some_and(|action| action.kind == kind));
        let pairs = || self.actions.windows(2);
        let follows = |a, b| (pairs().filter(|pair| (pair[0].kind, pair[1].kind) == (a, b)).count() as f32).ln_1p();
        let log_seconds = |ms: u32| (ms as f32 / 1000.0).ln_1p();
        [
            is(first, Hint),
            is(first, Wrong),
            is(last, Hint),
            is(last, Wrong),
            follows(Hint, Hint),
            follows(Hint, Wrong),
            follows(Wrong, Hint),
            follows(Wrong, Wrong),
            log_seconds(first.map_or(self.ms, |first| first.after_ms)),
            log_seconds(self.ms - last.map_or(0, |last| last.after_ms)),
            log_seconds(pairs().map(|pair| pair[1].after_ms - pair[0].after_ms).min().unwrap_or(self.ms)),
        ]
    }
}
