//! What teachers and students do in a lesson.

mod live;
mod saved;

pub use live::*;
pub use saved::*;
