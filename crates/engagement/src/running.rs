//! Running statistics of signals, weighted by time so that the frame rate does not matter.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::tracker::HOLD;

/// A change is measured over about a second. From one frame to the next, noise would grow with the frame rate.
const SLOPE_SPAN: Duration = Duration::from_millis(900);

/// Mean, deviation, minimum and maximum, by West's weighted update.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Running {
    weight: f32,
    mean: f32,
    squares: f32,
    least: f32,
    most: f32,
}

impl Running {
    pub const NAMES: [&str; 4] = ["mean", "deviation", "minimum", "maximum"];

    pub fn add(&mut self, value: f32, weight: f32) {
        if weight <= 0.0 {
            return;
        }
        (self.least, self.most) =
            if self.weight == 0.0 { (value, value) } else { (self.least.min(value), self.most.max(value)) };
        self.weight += weight;
        let gap = value - self.mean;
        self.mean += gap * (weight / self.weight);
        self.squares += weight * gap * (value - self.mean);
    }

    pub fn mean(&self) -> f32 {
        self.mean
    }

    /// In the order of `NAMES`. All zero until something is added.
    pub fn summary(&self) -> [f32; 4] {
        [self.mean, (self.squares.max(0.0) / self.weight.max(f32::MIN_POSITIVE)).sqrt(), self.least, self.most]
    }
}

/// Some signals that are seen, or not seen, together. Each value holds until the next, for at most 2 s.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signals {
    pub levels: Vec<Running>,
    /// Of the change in a second.
    slopes: Vec<Running>,
    held: Option<(Duration, Vec<f32>)>,
    slope_from: Option<(Duration, Vec<f32>)>,
}

impl Signals {
    /// `at` is never earlier than the last.
    pub fn add(&mut self, at: Duration, values: Option<Vec<f32>>) {
        if let Some((since, held)) = self.held.take() {
            let seconds = (at - since).min(HOLD).as_secs_f32();
            self.levels.resize(held.len(), Running::default());
            self.levels.iter_mut().zip(held).for_each(|(level, value)| level.add(value, seconds));
        }
        let Some(values) = values else { return };
        if self.slope_from.as_ref().is_none_or(|(since, _)| at - *since >= SLOPE_SPAN)
            && let Some((since, before)) = self.slope_from.replace((at, values.clone()))
            && at - since <= HOLD
        {
            let seconds = (at - since).as_secs_f32();
            self.slopes.resize(values.len(), Running::default());
            for (slope, (now, before)) in self.slopes.iter_mut().zip(values.iter().zip(before)) {
                slope.add((now - before) / seconds, seconds);
            }
        }
        self.held = Some((at, values));
    }

    pub fn seconds(&self) -> f32 {
        self.levels.first().map_or(0.0, |level| level.weight)
    }

    pub fn level(&self, signal: usize) -> Running {
        self.levels.get(signal).copied().unwrap_or_default()
    }

    /// The statistics of one signal, then those of its derivative.
    pub fn summary(&self, signal: usize) -> impl Iterator<Item = f32> + use<> {
        let slope = self.slopes.get(signal).copied().unwrap_or_default();
        self.level(signal).summary().into_iter().chain(slope.summary())
    }

    pub fn summary_names(signal: &str) -> impl Iterator<Item = String> {
        ["", "change_"].into_iter().flat_map(move |of| Running::NAMES.map(|name| format!("{signal}_{of}{name}")))
    }
}
