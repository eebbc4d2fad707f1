//! What attention-only mode leaves of each thing that passes the gate.

use rapt_engagement::{FlagChange, Totals};
use rapt_protocol::classroom::{SavedNudge, WrongFlags};
use rapt_protocol::{SavedFlag, Status};

use crate::{Entry, Record};

pub trait Redact: Sized {
    /// None if all of it came from expression.
    fn without_expression(self) -> Option<Self>;
}

impl<T: Redact> Redact for Vec<T> {
    fn without_expression(self) -> Option<Self> {
        Some(self.into_iter().filter_map(T::without_expression).collect())
    }
}

impl Redact for Totals {
    fn without_expression(self) -> Option<Self> {
        Some(Self { expression: None, ..self })
    }
}

impl Redact for Status {
    fn without_expression(mut self) -> Option<Self> {
        self.flags.retain(|flag| !flag.kind.is_from_expression(flag.cause));
        Some(Self { mes: None, affect: None, ..self })
    }
}

impl Redact for SavedFlag {
    fn without_expression(self) -> Option<Self> {
        (!self.kind.is_from_expression(self.cause)).then_some(self)
    }
}

impl Redact for WrongFlags {
    fn without_expression(self) -> Option<Self> {
        (!self.kind.is_from_expression(self.cause)).then_some(self)
    }
}

impl Redact for SavedNudge {
    fn without_expression(self) -> Option<Self> {
        Some(self)
    }
}

impl Redact for Record {
    fn without_expression(mut self) -> Option<Self> {
        match &mut self.entry {
            Entry::Summary(summary) | Entry::Pooled { summary, .. } => {
                summary.totals = summary.totals.without_expression()?;
            }
            Entry::Flag(FlagChange::Raised(flag) | FlagChange::Cleared { flag, .. })
                if flag.kind.is_from_expression(flag.cause) =>
            {
                return None;
            }
            // There are no studies in attention-only mode.
            Entry::Face { .. } | Entry::StudyCheckIn { .. } | Entry::Picture { .. } | Entry::Measures(..) => {
                return None;
            }
            Entry::Joined | Entry::Consented { .. } | Entry::Flag(_) | Entry::Nudge(_) | Entry::CheckIn(_) => {}
        }
        Some(self)
    }
}
