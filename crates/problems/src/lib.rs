//! How a student's work on a problem went, and what a run of problems says. No I/O and no clock.

#[cfg_attr(not(feature = "schema"), macro_use)]
extern crate rapt_no_schema as _;
#[cfg(feature = "schema")]
#[macro_use(ToSchema)]
extern crate utoipa;

mod answer;
mod mastery;
mod outcome;
mod round;

pub use answer::{answers_match, is_ambiguous_number};
pub use mastery::{MASTERY_RUN, READY_SHARE, Readiness, SPINNING_AFTER, Standing, problems_without_mastery};
pub use outcome::{Effort, Outcome, OutcomeCounts, READING_TIME};
pub use round::{ABANDONED_MS, Moment, Round, Step};
