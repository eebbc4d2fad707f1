//! Puts one student's events on one problem in order, whatever order they came in.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Effort;

/// A problem with no event for this long has been left, though its tutor never said so.
pub const ABANDONED_MS: i64 = 30 * 60_000;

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
    /// A start begins a new round once the problem was solved, ended or abandoned. Any other is a page reloaded.
    pub fn split(mut moments: Vec<Moment>) -> Vec<Self> {
        moments.sort_unstable();
        moments.dedup();
        let (mut rounds, mut closed, mut ended, mut last_ms) = (Vec::<Self>::new(), false, false, 0);
        for together in moments.chunk_by_mut(|a, b| a.at_ms == b.at_ms) {
            // "Try again" ends one round and starts the next at the same time.
            let restarts = together[0].step == Step::Started && together[together.len() - 1].step == Step::Ended;
            if restarts && !rounds.is_empty() && !ended {
                together.rotate_left(1);
            }
            for &moment in &*together {
                let is_fresh = moment.step == Step::Started && (closed || moment.at_ms - last_ms > ABANDONED_MS);
                match rounds.last_mut() {
                    Some(round) if !is_fresh => round.0.push(moment),
                    _ => {
                        rounds.push(Self(vec![moment]));
                        (closed, ended) = (false, false);
                    }
                }
                (closed, ended, last_ms) =
                    (closed || moment.closes(), ended || moment.step == Step::Ended, moment.at_ms);
            }
        }
        rounds
    }

    /// The skill of each round, from those named at various times. Where they disagree, any order gives the same one.
    pub fn skills<'a>(rounds: &[Self], named: impl IntoIterator<Item = (i64, &'a str)>) -> Vec<Option<&'a str>> {
        let mut skills = vec![None; rounds.len()];
        for (at_ms, name) in named {
            if let Some(place) = rounds.partition_point(|round| round.began_ms() <= at_ms).checked_sub(1) {
                skills[place] = skills[place].into_iter().chain([name]).min();
            }
        }
        skills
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
