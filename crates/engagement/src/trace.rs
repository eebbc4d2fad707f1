//! A face during one problem, as it was known at each of a few times into it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{FaceSample, FaceStatistics};

/// The seconds into a problem at which its outcome is predicted.
pub const HORIZONS: [u32; 6] = [0, 5, 10, 20, 40, 80];

/// All empty for a student without a camera. A row is all zero where no face had been seen yet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FaceTrace {
    /// A row of `FaceStatistics::features` for each horizon after the first that has passed.
    pub early: Vec<f32>,
    /// The features of the whole problem.
    pub whole: Vec<f32>,
    /// A row of `FaceStatistics::embedding_features` for each row of `early`. Empty without that consent.
    pub embedding: Vec<f32>,
}

impl FaceTrace {
    /// `horizon` is an index into `HORIZONS`.
    pub fn face_at(&self, horizon: usize) -> Option<&[f32]> {
        row(&self.early, FaceStatistics::COUNT, horizon)
    }

    pub fn embedding_at(&self, horizon: usize) -> Option<&[f32]> {
        row(&self.embedding, FaceStatistics::EMBEDDING_FEATURES, horizon)
    }
}

fn row(rows: &[f32], width: usize, horizon: usize) -> Option<&[f32]> {
    rows.chunks_exact(width).nth(horizon.checked_sub(1)?).filter(|row| row.iter().any(|&value| value != 0.0))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FaceRecorder {
    started: Duration,
    statistics: FaceStatistics,
    passed: FaceTrace,
}

impl FaceRecorder {
    pub fn new(started: Duration) -> Self {
        let mut statistics = FaceStatistics::default();
        statistics.add(started, None);
        Self { started, statistics, passed: FaceTrace::default() }
    }

    /// The last frame from before the start stands for the time until the first one after it.
    pub fn add(&mut self, at: Duration, sample: Option<&FaceSample>) {
        if at + crate::tracker::HOLD < self.started {
            return;
        }
        for &seconds in &HORIZONS[1 + self.passed.early.len() / FaceStatistics::COUNT..] {
            let horizon = self.started + Duration::from_secs(seconds.into());
            if horizon > at {
                break;
            }
            let mut then = self.statistics.clone();
            then.add(horizon, None);
            self.passed.early.extend(then.features().unwrap_or(vec![0.0; FaceStatistics::COUNT]));
            let embedding = then.embedding_features().unwrap_or(vec![0.0; FaceStatistics::EMBEDDING_FEATURES]);
            self.passed.embedding.extend(embedding);
        }
        self.statistics.add(at, sample);
    }

    pub fn trace(&self, now: Duration) -> FaceTrace {
        let mut closed = self.clone();
        closed.add(now, None);
        let Some(whole) = closed.statistics.features() else { return FaceTrace::default() };
        if closed.statistics.embedding_features().is_none() {
            closed.passed.embedding.clear();
        }
        FaceTrace { whole, ..closed.passed }
    }
}
