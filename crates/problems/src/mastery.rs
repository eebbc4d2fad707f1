//! Whether a student is getting anywhere with a skill, and whether a class has got it.

use serde::{Deserialize, Serialize};

/// This many in a row, right at the first attempt with no hint, show that a skill is mastered.
pub const MASTERY_RUN: usize = 3;
/// A student is wheel-spinning after this many problems without such a run.
pub const SPINNING_AFTER: usize = 10;
pub const READY_SHARE: f64 = 0.8;

/// How many problems there are, or 0 if they show the skill mastered. `clean` has one value for each, in order.
pub fn problems_without_mastery(clean: impl IntoIterator<Item = bool>) -> usize {
    let (mut run, mut problems) = (0, 0);
    for clean in clean {
        (run, problems) = (if clean { run + 1 } else { 0 }, problems + 1);
        if run == MASTERY_RUN {
            return 0;
        }
    }
    problems
}

/// Where a class stands on a topic, by each student's latest problem on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Standing {
    /// Right at the first attempt, with no hint.
    pub got_it: u32,
    /// Needed a hint or another attempt, or left it.
    pub not_yet: u32,
    /// On their first problem, with no hint or mistake so far.
    pub working: u32,
    /// In the lesson, but have not seen a problem on it.
    pub unseen: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Readiness {
    Ready,
    NotYet,
    /// Too few have answered to tell.
    Waiting,
}

impl Standing {
    /// It says nothing until half of the class has seen the topic, nor while those still working could turn the answer.
    pub fn readiness(&self) -> Readiness {
        let seen = self.got_it + self.not_yet + self.working;
        let is_enough = |students: u32| f64::from(students) / f64::from(seen) >= READY_SHARE;
        match seen > 0 && seen >= self.unseen {
            true if is_enough(self.got_it) => Readiness::Ready,
            true if !is_enough(self.got_it + self.working) => Readiness::NotYet,
            _ => Readiness::Waiting,
        }
    }
}
