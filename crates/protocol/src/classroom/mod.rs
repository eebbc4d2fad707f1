//! What teachers and students do in a lesson.

mod live;
mod saved;

pub use live::*;
pub use saved::*;

pub fn export(config: &ts_rs::Config) {
    crate::export!(config; Action, LessonChange, Marker, NewMarker, Verdict, Exemption, Removal);
    crate::export!(config; StudentTimeline, Trends, NudgeEffect, WrongFlags);
}
