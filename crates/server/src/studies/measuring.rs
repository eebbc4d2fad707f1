//! What the product made of one window of a student's frames.

use std::ops::Range;
use std::time::Duration;

use rapt_engagement::{Attention, FaceSample, FaceStatistics, PerEmotion, Reading};
use rapt_learn::study::longest_held;
use rapt_protocol::studies::StudyModelId;
use rapt_store::studies::Measures;
use rapt_vision::Models;
use ring::digest::{SHA256, digest};

/// As in scoring, a reading counts for this long at most.
pub(super) const HOLD_MS: u32 = rapt_engagement::HOLD.as_millis() as u32;

const LOOKS_IN_A_WINDOW: u32 = 8;

/// The program's version, and the start of each network's SHA-256.
pub(super) fn fingerprint(models: &Models) -> String {
    let hashes = models.files().map(|(name, bytes)| {
        let hash = *digest(&SHA256, &bytes).as_ref().first_chunk().expect("a hash is longer");
        format!("{name} {:08x}", u32::from_be_bytes(hash))
    });
    format!("rapt {}; {}", env!("CARGO_PKG_VERSION"), hashes.join("; "))
}

pub(super) fn versions(fingerprint: &str, classifier: Option<StudyModelId>) -> String {
    format!("{fingerprint}; attention {}", classifier.map_or("built in".into(), |id| id.to_string()))
}

/// One analysed frame, without its picture.
#[derive(Clone, Copy)]
pub(super) struct FrameReading {
    pub at_ms: u32,
    attention: Attention,
    score: Option<f32>,
    emotions: Option<PerEmotion>,
    sample: Option<FaceSample>,
}

impl FrameReading {
    pub fn new(at: Duration, reading: &Reading, sample: Option<FaceSample>) -> Self {
        let (score, emotions) = reading.expression.map_or((None, None), |it| (it.score, it.emotions));
        Self { at_ms: at.as_millis() as u32, attention: reading.attention, score, emotions, sample }
    }
}

/// Each frame that counts within the window, from when and for how long.
fn spans(frames: &[FrameReading], window: Range<u32>) -> impl Iterator<Item = (&FrameReading, u32, u32)> + Clone {
    let frames = &frames[frames.partition_point(|frame| frame.at_ms + HOLD_MS <= window.start)..];
    let during = frames.iter().enumerate().take_while(move |(_, frame)| frame.at_ms < window.end);
    during.filter_map(move |(index, frame)| {
        let next = frames.get(index + 1).map_or(u32::MAX, |next| next.at_ms);
        let (from, until) = (frame.at_ms.max(window.start), next.min(frame.at_ms + HOLD_MS).min(window.end));
        (until > from).then(|| (frame, from, until - from))
    })
}

pub(super) fn statistics(frames: &[FrameReading], window: Range<u32>) -> FaceStatistics {
    let (mut statistics, time) = (FaceStatistics::default(), |ms: u32| Duration::from_millis(ms.into()));
    spans(frames, window.clone()).for_each(|(frame, from, _)| statistics.add(time(from), frame.sample.as_ref()));
    statistics.add(time(window.end), None);
    statistics
}

/// The classifier reads single frames, so it must be fitted and judged on them: a mean hides the glances that raise
/// flags. They are taken at even times, so that a fast camera counts for no more. Shut eyes are not refitted.
fn looks(frames: &[FrameReading], window: Range<u32>) -> Vec<Vec<f32>> {
    let step = window.len() as u32 / LOOKS_IN_A_WINDOW;
    let times = (0..LOOKS_IN_A_WINDOW).map(|place| window.start + place * step + step / 2);
    let samples = times.filter_map(|at| spans(frames, at..at + 1).next()?.0.sample);
    samples.filter(|sample| sample.attention != Attention::EyesClosed).map(|sample| sample.look.0.into()).collect()
}

/// None unless frames cover half of the window. `frames` are in order of time.
pub(super) fn measure(frames: &[FrameReading], window: Range<u32>, models: &str) -> Option<Measures> {
    let (spans, half) = (spans(frames, window.clone()), window.len() as f64 / 2.0);
    let mean = |value: &dyn Fn(&FrameReading) -> Option<f64>| {
        let weighted = spans.clone().filter_map(|(frame, _, length)| Some((value(frame)?, f64::from(length))));
        let (sum, time) =
            weighted.fold((0.0, 0.0), |(sum, time), (value, length)| (sum + value * length, time + length));
        (time >= half).then(|| sum / time)
    };
    mean(&|_| Some(0.0))?;
    let emotions: Option<Vec<_>> = (0..7).map(|index| mean(&|frame| Some(frame.emotions?.values()[index]))).collect();
    let attention: Vec<_> = spans.clone().map(|(frame, from, _)| (from, frame.attention)).collect();
    let statistics = statistics(frames, window.clone());
    Some(Measures {
        attention: longest_held(&attention, window.clone()).copied(),
        score: mean(&|frame| frame.score.map(f64::from)).map(|score| score as f32),
        emotion: emotions.and_then(|means| means.try_into().ok()).map(|means| PerEmotion::new(means).likeliest().0),
        face: statistics.features(),
        geometry: statistics.geometry_features(),
        looks: looks(frames, window),
        sound: None,
        models: models.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_weighted_by_time_and_needs_half_of_it() {
        let seen = |at_ms, attention, score| FrameReading {
            at_ms,
            attention,
            score: Some(score),
            emotions: None,
            sample: None,
        };
        let (screen, away) = (Attention::Screen, Attention::Wandering);
        let frames = [seen(500, screen, 5.0), seen(2500, away, 1.0), seen(2600, away, 1.0), seen(2700, away, 1.0)];
        let measures = measure(&frames, 1000..3000, "").unwrap();
        assert_eq!((measures.attention, measures.score, measures.emotion), (Some(screen), Some(4.0), None));
        assert!(measure(&frames, 3000..7000, "").is_none());
    }
}
