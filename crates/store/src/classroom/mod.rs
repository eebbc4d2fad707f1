//! What teachers and students do in a lesson.

mod batch;
mod controls;
mod history;
mod housekeeping;
mod markers;
mod past;

pub(crate) use batch::write;
pub use history::{NoTimeline, NudgeCount};
pub use past::PastLesson;
