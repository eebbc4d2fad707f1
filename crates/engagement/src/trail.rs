//! What the product made of one window of a student's frames, to be set beside a rater's label.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Attention, Emotion, FaceSample, FaceStatistics, PerEmotion, Reading, tracker};

const HOLD_MS: u32 = tracker::HOLD.as_millis() as u32;
const LOOKS_IN_A_WINDOW: u32 = 8;

/// The product's readings of one window, and statistics from which no face can be rebuilt.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Measures {
    /// The one that held longest.
    pub attention: Option<Attention>,
    pub score: Option<f32>,
    pub emotion: Option<Emotion>,
    pub face: Option<Vec<f32>>,
    pub geometry: Option<Vec<f32>>,
    /// What the attention classifier read in single frames, spread evenly over the window.
    pub looks: Vec<Vec<f32>>,
    pub sound: Option<Vec<f32>>,
    /// What made them.
    pub models: String,
}

#[derive(Clone, Copy)]
struct FrameReading {
    at_ms: u32,
    attention: Attention,
    score: Option<f32>,
    emotions: Option<PerEmotion>,
    sample: Option<FaceSample>,
}

/// The readings of a student's latest frames, in order of time. Windows are in milliseconds.
#[derive(Default)]
pub struct Trail(Vec<FrameReading>);

impl Trail {
    pub fn add(&mut self, at: Duration, reading: &Reading, sample: Option<FaceSample>) {
        let (score, emotions) = reading.expression.map_or((None, None), |it| (it.score, it.emotions));
        self.0.push(FrameReading {
            at_ms: at.as_millis() as u32,
            attention: reading.attention,
            score,
            emotions,
            sample,
        });
    }

    pub fn forget_before(&mut self, time: Duration) {
        self.0.drain(..self.first_counting_at(time.as_millis() as u32));
    }

    fn first_counting_at(&self, at_ms: u32) -> usize {
        self.0.partition_point(|frame| frame.at_ms + HOLD_MS <= at_ms)
    }

    /// Each frame that counts within the window, from when and for how long.
    fn spans(&self, window: Range<u32>) -> impl Iterator<Item = (&FrameReading, u32, u32)> + Clone {
        let frames = &self.0[self.first_counting_at(window.start)..];
        let during = frames.iter().enumerate().take_while(move |(_, frame)| frame.at_ms < window.end);
        during.filter_map(move |(index, frame)| {
            let next = frames.get(index + 1).map_or(u32::MAX, |next| next.at_ms);
            let (from, until) = (frame.at_ms.max(window.start), next.min(frame.at_ms + HOLD_MS).min(window.end));
            (until > from).then(|| (frame, from, until - from))
        })
    }

    pub fn statistics(&self, window: Range<u32>) -> FaceStatistics {
        let (mut statistics, time) = (FaceStatistics::default(), |ms: u32| Duration::from_millis(ms.into()));
        self.spans(window.clone()).for_each(|(frame, from, _)| statistics.add(time(from), frame.sample.as_ref()));
        statistics.add(time(window.end), None);
        statistics
    }

    /// The classifier reads single frames, so it must be fitted and judged on them: a mean hides the glances that raise
    /// flags. They are taken at even times, so that a fast camera counts for no more. Shut eyes are not refitted.
    fn looks(&self, window: Range<u32>) -> Vec<Vec<f32>> {
        let step = window.len() as u32 / LOOKS_IN_A_WINDOW;
        let times = (0..LOOKS_IN_A_WINDOW).map(|place| window.start + place * step + step / 2);
        let samples = times.filter_map(|at| self.spans(at..at + 1).next()?.0.sample);
        samples.filter(|sample| sample.attention != Attention::EyesClosed).map(|sample| sample.look.0.into()).collect()
    }

    /// None unless frames cover half of the window.
    pub fn measure(&self, window: Range<u32>) -> Option<Measures> {
        let (spans, half) = (self.spans(window.clone()), window.len() as f64 / 2.0);
        let mean = |value: &dyn Fn(&FrameReading) -> Option<f64>| {
            let weighted = spans.clone().filter_map(|(frame, _, length)| Some((value(frame)?, f64::from(length))));
            let (sum, time) =
                weighted.fold((0.0, 0.0), |(sum, time), (value, length)| (sum + value * length, time + length));
            (time >= half).then(|| sum / time)
        };
        mean(&|_| Some(0.0))?;
        let emotions: Option<Vec<_>> =
            (0..7).map(|index| mean(&|frame| Some(frame.emotions?.values()[index]))).collect();
        let attention: Vec<_> = spans.clone().map(|(frame, from, _)| (from, frame.attention)).collect();
        let statistics = self.statistics(window.clone());
        Some(Measures {
            attention: longest_held(&attention, window.clone()).copied(),
            score: mean(&|frame| frame.score.map(f64::from)).map(|score| score as f32),
            emotion: emotions.and_then(|means| means.try_into().ok()).map(|means| PerEmotion::new(means).likeliest().0),
            face: statistics.features(),
            geometry: statistics.geometry_features(),
            looks: self.looks(window),
            ..Measures::default()
        })
    }
}

/// The label that holds for most of `window`, or the earliest of those that hold equally long.
/// Each mark holds from its time until the next. None if no mark reaches the window.
pub fn longest_held<L: PartialEq>(marks: &[(u32, L)], window: Range<u32>) -> Option<&L> {
    let marks = &marks[marks.partition_point(|mark| mark.0 <= window.start).saturating_sub(1)..];
    let mut held: Vec<(&L, u32)> = Vec::new();
    for (index, (from, label)) in marks.iter().take_while(|mark| mark.0 < window.end).enumerate() {
        let until = marks.get(index + 1).map_or(window.end, |next| next.0.min(window.end));
        let length = until - window.start.max(*from);
        match held.iter_mut().find(|(known, _)| *known == label) {
            Some((_, total)) => *total += length,
            None => held.push((label, length)),
        }
    }
    held.into_iter().rev().max_by_key(|(_, total)| *total).map(|(label, _)| label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_takes_the_label_that_holds_longest() {
        let marks = [(2, 'a'), (5, 'b'), (9, 'a'), (15, 'c')];
        let labels = [0..2, 0..8, 4..10, 3..12, 14..40].map(|window| longest_held(&marks, window).copied());
        assert_eq!(labels, [None, Some('a'), Some('b'), Some('a'), Some('c')]);
    }

    #[test]
    fn a_window_is_weighted_by_time_and_needs_half_of_it() {
        let read = |at_ms, attention, score| FrameReading {
            at_ms,
            attention,
            score: Some(score),
            emotions: None,
            sample: None,
        };
        let (screen, away) = (Attention::Screen, Attention::Wandering);
        let trail =
            Trail(vec![read(500, screen, 5.0), read(2500, away, 1.0), read(2600, away, 1.0), read(2700, away, 1.0)]);
        let measures = trail.measure(1000..3000).unwrap();
        assert_eq!((measures.attention, measures.score, measures.emotion), (Some(screen), Some(4.0), None));
        assert!(trail.measure(3000..7000).is_none());
    }
}
