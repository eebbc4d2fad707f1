//! What teachers and students do in a lesson.

pub mod rules;
