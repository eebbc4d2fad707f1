//! The recent past of one student, as stretches of time, so that nothing depends on the frame rate.

use std::collections::VecDeque;
use std::time::Duration;

use crate::{Attention, Lost, Mode, PerEmotion, Settings, Unusable};

/// What holds for a stretch of time with the camera meant to be on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct State {
    pub attention: Attention,
    pub lost: Option<Lost>,
    pub unusable: Option<Unusable>,
    pub p_engaged: f32,
    /// Kept beside the score, so that new weights apply to the window at once.
    emotions: Option<[f32; 7]>,
    pub score: Option<f32>,
    pub frowns: bool,
}

impl State {
    pub fn absent(lost: Option<Lost>) -> Self {
        Self { attention: Attention::Absent, lost, ..Self::unknown(None) }
    }

    pub fn unknown(unusable: Option<Unusable>) -> Self {
        Self {
            attention: Attention::Unknown,
            lost: None,
            unusable,
            p_engaged: 0.0,
            emotions: None,
            score: None,
            frowns: false,
        }
    }

    pub fn scored(attention: Attention, p_engaged: f32, emotions: Option<PerEmotion>, settings: &Settings) -> Self {
        let emotions = emotions.map(|emotions| emotions.values().map(|probability| probability as f32));
        Self { attention, p_engaged, emotions, ..Self::unknown(None) }.under_settings(settings)
    }

    pub fn under_settings(self, settings: &Settings) -> Self {
        let emotions = self.emotions.filter(|_| settings.mode == Mode::Full);
        let score = |emotions: [f32; 7]| {
            settings.score(self.attention.is_on_task(), self.p_engaged, PerEmotion::new(emotions.map(f64::from)))
        };
        Self { emotions, score: emotions.map(score), frowns: self.frowns && emotions.is_some(), ..self }
    }

    pub fn is_bowed(&self) -> bool {
        self.lost == Some(Lost::HeadDown)
    }

    pub fn is_low(&self, settings: &Settings) -> bool {
        match self.score {
            Some(score) => f64::from(score) < settings.threshold,
            None => self.attention.is_scored() && !self.attention.is_on_task(),
        }
    }
}

#[derive(Debug)]
struct Span {
    start: f64,
    end: f64,
    state: State,
}

/// Seconds within a stretch of the recent past.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Tally {
    pub scored: f64,
    /// With the head dropped out of sight, and with the face not seen for any other reason.
    pub bowed: f64,
    pub unseen: f64,
    pub on_task: f64,
    pub low_away: f64,
    pub low_shut: f64,
    pub low_on_task: f64,
    pub frowning: f64,
    pub with_score: f64,
    pub score_sum: f64,
}

impl Tally {
    pub fn low_off_task(&self) -> f64 {
        self.low_away + self.low_shut
    }

    pub fn low(&self) -> f64 {
        self.low_off_task() + self.low_on_task
    }
}

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    spans: VecDeque<Span>,
}

impl Timeline {
    pub fn push(&mut self, start: Duration, end: Duration, state: State, keep: Duration) {
        let (start, end) = (start.as_secs_f64(), end.as_secs_f64());
        match self.spans.back_mut() {
            Some(last) if last.end == start && last.state == state => last.end = end,
            _ => self.spans.push_back(Span { start, end, state }),
        }
        while self.spans.front().is_some_and(|span| span.end < end - keep.as_secs_f64()) {
            self.spans.pop_front();
        }
    }

    pub fn rescore(&mut self, settings: &Settings) {
        for span in &mut self.spans {
            span.state = span.state.under_settings(settings);
        }
    }

    pub fn tally(&self, now: Duration, length: Duration, settings: &Settings) -> Tally {
        let since = now.as_secs_f64() - length.as_secs_f64();
        let mut tally = Tally::default();
        for Span { start, end, state } in self.spans.iter().rev().take_while(|span| span.end > since) {
            let seconds = end - start.max(since);
            if !state.attention.is_scored() {
                if state.is_bowed() {
                    tally.bowed += seconds;
                } else {
                    tally.unseen += seconds;
                }
                continue;
            }
            tally.scored += seconds;
            if state.attention.is_on_task() {
                tally.on_task += seconds;
            }
            if state.frowns {
                tally.frowning += seconds;
            }
            if let Some(score) = state.score {
                tally.with_score += seconds;
                tally.score_sum += f64::from(score) * seconds;
            }
            if state.is_low(settings) {
                match state.attention {
                    Attention::Wandering => tally.low_away += seconds,
                    Attention::EyesClosed => tally.low_shut += seconds,
                    _ => tally.low_on_task += seconds,
                }
            }
        }
        tally
    }

    /// The MES and the share of time on task. Neither exists until half of the window is scored.
    pub fn means(&self, now: Duration, settings: &Settings) -> (Option<f32>, Option<f32>) {
        let tally = self.tally(now, settings.window(), settings);
        let mean =
            |sum: f64, seconds: f64| (seconds >= settings.window().as_secs_f64() / 2.0).then(|| (sum / seconds) as f32);
        (mean(tally.score_sum, tally.with_score), mean(tally.on_task, tally.scored))
    }
}
