//! Five-second summaries. They hold sums and durations, so any number of them add up exactly.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Attention;
use crate::timeline::State;

pub const SUMMARY_PERIOD: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The period's number, counted from the lesson's start.
    pub period: u32,
    pub totals: Totals,
}

/// Time with the camera meant to be on. A pause adds to nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Totals {
    pub screen_ms: u32,
    pub paper_ms: u32,
    pub wandering_ms: u32,
    pub eyes_closed_ms: u32,
    pub absent_ms: u32,
    pub unknown_ms: u32,
    /// `P_engaged` × milliseconds, over the scored time.
    pub engaged_sum: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(nullable = false))]
    pub expression: Option<ScoreSum>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ScoreSum {
    pub ms: u32,
    /// Score × milliseconds.
    pub sum: f64,
}

impl Totals {
    pub fn scored_ms(&self) -> u32 {
        self.screen_ms + self.paper_ms + self.wandering_ms + self.eyes_closed_ms
    }

    pub fn on_task_share(&self) -> Option<f64> {
        (self.scored_ms() > 0).then(|| f64::from(self.screen_ms + self.paper_ms) / f64::from(self.scored_ms()))
    }

    pub fn mes(&self) -> Option<f64> {
        self.expression.filter(|score| score.ms > 0).map(|score| score.sum / f64::from(score.ms))
    }

    fn of(state: &State, ms: u32) -> Self {
        let during = |attention| if state.attention == attention { ms } else { 0 };
        Self {
            screen_ms: during(Attention::Screen),
            paper_ms: during(Attention::Paper),
            wandering_ms: during(Attention::Wandering),
            eyes_closed_ms: during(Attention::EyesClosed),
            absent_ms: during(Attention::Absent),
            unknown_ms: during(Attention::Unknown),
            engaged_sum: f64::from(state.p_engaged) * f64::from(ms),
            expression: state.score.map(|score| ScoreSum { ms, sum: f64::from(score) * f64::from(ms) }),
        }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.screen_ms += other.screen_ms;
        self.paper_ms += other.paper_ms;
        self.wandering_ms += other.wandering_ms;
        self.eyes_closed_ms += other.eyes_closed_ms;
        self.absent_ms += other.absent_ms;
        self.unknown_ms += other.unknown_ms;
        self.engaged_sum += other.engaged_sum;
        if let Some(more) = other.expression {
            let score = self.expression.get_or_insert_default();
            score.ms += more.ms;
            score.sum += more.sum;
        }
    }
}

/// Cuts time into periods, and hands over each one when it is complete.
#[derive(Debug, Default)]
pub(crate) struct Summariser {
    open: Option<Summary>,
}

impl Summariser {
    /// Accounts for the time from `start` to `end`; `state` is none during a pause.
    pub fn add(&mut self, start: Duration, end: Duration, state: Option<&State>, mut complete: impl FnMut(Summary)) {
        let length = SUMMARY_PERIOD.as_millis();
        let (mut from, end) = (start.as_millis(), end.as_millis());
        while from < end {
            let period = from / length;
            let boundary = (period + 1) * length;
            if let Some(state) = state {
                let open = self.open.get_or_insert(Summary { period: period as u32, totals: Totals::default() });
                open.totals += Totals::of(state, (end.min(boundary) - from) as u32);
            }
            if let Some(summary) = self.open.take_if(|_| end >= boundary) {
                complete(summary);
            }
            from = boundary;
        }
    }

    pub fn forget_expression(&mut self) {
        if let Some(open) = &mut self.open {
            open.totals.expression = None;
        }
    }

    pub fn finish(self) -> Option<Summary> {
        self.open
    }
}
