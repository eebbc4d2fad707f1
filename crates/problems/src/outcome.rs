//! The seven ways in which a problem ends, after Joshi et al.'s labels for MathSpring.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The default for how soon a first action is too soon.
pub const READING_TIME: Duration = Duration::from_secs(4);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Outcome {
    /// No action.
    Skip,
    /// The first action came too fast for the problem to have been read.
    Notr,
    /// Never solved.
    Giveup,
    /// Solved at the first attempt, with no hint.
    Sof,
    /// Solved after a hint.
    Shint,
    /// Solved after exactly one mistake.
    Att,
    /// Solved after more than one.
    Guess,
}

impl Outcome {
    /// In the order in which the rules are tried.
    pub const ALL: [Self; 7] = [Self::Skip, Self::Notr, Self::Giveup, Self::Sof, Self::Shint, Self::Att, Self::Guess];

    pub fn name(self) -> &'static str {
        ["SKIP", "NOTR", "GIVEUP", "SOF", "SHINT", "ATT", "GUESS"][self as usize]
    }
}

/// What a student did on a problem, up to solving or leaving it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Effort {
    /// From the start. None without an action, or where the start is not known.
    pub first_action: Option<Duration>,
    pub hints: u32,
    pub mistakes: u32,
    pub solved: bool,
}

impl Effort {
    pub fn outcome(&self, reading_time: Duration) -> Outcome {
        match *self {
            Self { hints: 0, mistakes: 0, solved: false, .. } => Outcome::Skip,
            Self { first_action: Some(first), .. } if first <= reading_time => Outcome::Notr,
            Self { solved: false, .. } => Outcome::Giveup,
            Self { hints: 0, mistakes: 0, .. } => Outcome::Sof,
            Self { hints: 1.., .. } => Outcome::Shint,
            Self { mistakes: 1, .. } => Outcome::Att,
            _ => Outcome::Guess,
        }
    }

    /// Right at the first attempt with no hint, however fast.
    pub fn is_clean(&self) -> bool {
        self.solved && self.hints == 0 && self.mistakes == 0
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "UPPERCASE")]
pub struct OutcomeCounts {
    pub skip: u32,
    pub notr: u32,
    pub giveup: u32,
    pub sof: u32,
    pub shint: u32,
    pub att: u32,
    pub guess: u32,
}

impl OutcomeCounts {
    pub fn add(&mut self, outcome: Outcome) {
        let Self { skip, notr, giveup, sof, shint, att, guess } = self;
        *[skip, notr, giveup, sof, shint, att, guess][outcome as usize] += 1;
    }

    /// In the order of [`Outcome::ALL`].
    pub fn values(&self) -> [u32; 7] {
        [self.skip, self.notr, self.giveup, self.sof, self.shint, self.att, self.guess]
    }

    pub fn total(&self) -> u32 {
        self.values().iter().sum()
    }
}

impl FromIterator<Outcome> for OutcomeCounts {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut counts = Self::default();
        outcomes.into_iter().for_each(|outcome| counts.add(outcome));
        counts
    }
}
