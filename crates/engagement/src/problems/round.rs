//! Puts one student's events on one problem in order, whatever order they came in.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Effort;

/// Events with the same time are taken in this order, which is the only one that makes sense of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Started,
    Hint,
    Wrong,
    Right,
    Ended,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Moment {
    /// Since the Unix epoch.
    pub at_ms: i64,
    pub step: Step,
}

impl Moment {
    fn closes(&self) -> bool {
        matches!(self.step, Step::Right | Step::Ended)
    }
}

/// One go at a problem. It holds at least one event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Round(Vec<Moment>);

impl Round {
    /// A start after the problem was solved or ended begins a new round. Any other repeated start is a page reloaded.
    pub fn split(mut moments: Vec<Moment>) -> Vec<Self> {
        moments.sort_unstable();
        moments.dedup();
        let (mut rounds, mut closed) = (Vec::<Self>::new(), false);
        for moment in moments {
            match rounds.last_mut() {
                Some(round) if !(closed && moment.step == Step::Started) => round.0.push(moment),
                _ => {
                    rounds.push(Self(vec![moment]));
                    closed = false;
                }
            }
            closed |= moment.closes();
        }
        rounds
    }

    /// In order, with those that came after it closed.
    pub fn moments(&self) -> &[Moment] {
        &self.0
    }

    pub fn began_ms(&self) -> i64 {
        self.0[0].at_ms
    }

    /// Whether it begins with its start, so that times within it are known.
    pub fn is_timed(&self) -> bool {
        self.0[0].step == Step::Started
    }

    /// When it was solved or ended.
    pub fn closed_ms(&self) -> Option<i64> {
        self.0.iter().find(|moment| moment.closes()).map(|moment| moment.at_ms)
    }

    /// Hints and attempts until it closed, each with its time from the beginning.
    pub fn actions(&self) -> impl Iterator<Item = (Duration, Step)> {
        let counted = self.0.iter().position(Moment::closes).map_or(self.0.len(), |last| last + 1);
        let actions = self.0[..counted].iter().filter(|moment| !matches!(moment.step, Step::Started | Step::Ended));
        actions.map(|moment| (Duration::from_millis(moment.at_ms.abs_diff(self.began_ms())), moment.step))
    }

    pub fn effort(&self) -> Effort {
        let count = |wanted| self.actions().filter(|&(_, step)| step == wanted).count() as u32;
        Effort {
            first_action: self.actions().next().filter(|_| self.is_timed()).map(|(after, _)| after),
            hints: count(Step::Hint),
            mistakes: count(Step::Wrong),
            solved: count(Step::Right) > 0,
        }
    }
}
