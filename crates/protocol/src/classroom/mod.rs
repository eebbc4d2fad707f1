//! What teachers and students do in a lesson.

pub fn export(_config: &ts_rs::Config) {}
