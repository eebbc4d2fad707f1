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

macro_rules! totals {
    ($($attention:ident: $ms:ident),*) => {
        /// Time with the camera meant to be on. A pause adds to nothing. It is serialised as the database's columns.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
        pub struct Totals {
            $(pub $ms: u64,)*
            /// `P_engaged` × milliseconds, over the scored time.
            pub engaged_sum: f64,
            #[serde(flatten)]
            pub expression: Option<ScoreSum>,
        }

        impl Totals {
            /// Each duration, and its column.
            pub const DURATIONS: &[(Attention, &str)] = &[$((Attention::$attention, stringify!($ms))),*];

            fn during(&mut self, attention: Attention) -> &mut u64 {
                match attention {
                    $(Attention::$attention => &mut self.$ms,)*
                }
            }
        }
    };
}

totals!(
    Screen: screen_ms,
    Paper: paper_ms,
    Wandering: wandering_ms,
    EyesClosed: eyes_closed_ms,
    Absent: absent_ms,
    Unknown: unknown_ms
);

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreSum {
    #[serde(rename = "score_ms")]
    pub ms: u64,
    /// Score × milliseconds.
    #[serde(rename = "score_sum")]
    pub sum: f64,
}

impl Totals {
    /// The time in the kinds of attention that `counts`.
    pub fn ms(mut self, counts: impl Fn(Attention) -> bool) -> u64 {
        Self::DURATIONS.iter().filter(|(attention, _)| counts(*attention)).map(|(it, _)| *self.during(*it)).sum()
    }

    pub fn scored_ms(&self) -> u64 {
        self.ms(Attention::is_scored)
    }

    pub fn on_task_share(&self) -> Option<f64> {
        (self.scored_ms() > 0).then(|| self.ms(Attention::is_on_task) as f64 / self.scored_ms() as f64)
    }

    pub fn mes(&self) -> Option<f64> {
        self.expression.filter(|score| score.ms > 0).map(|score| score.sum / score.ms as f64)
    }

    fn of(state: &State, ms: u64) -> Self {
        let expression = state.score.map(|score| ScoreSum { ms, sum: f64::from(score) * ms as f64 });
        let mut totals = Self { engaged_sum: f64::from(state.p_engaged) * ms as f64, expression, ..Self::default() };
        *totals.during(state.attention) = ms;
        totals
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, mut other: Self) {
        for &(attention, _) in Self::DURATIONS {
            *self.during(attention) += *other.during(attention);
        }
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
                open.totals += Totals::of(state, (end.min(boundary) - from) as u64);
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

    pub fn finish(&mut self) -> Option<Summary> {
        self.open.take()
    }
}
