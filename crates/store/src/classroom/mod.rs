//! What teachers and students do in a lesson.

mod batch;
mod controls;
mod history;
mod housekeeping;
mod markers;

pub(crate) use batch::write;
pub use history::NudgeCount;
pub use markers::CheckIn;
