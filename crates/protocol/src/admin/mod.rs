//! Rosters and the school's administration.

pub fn export(_config: &ts_rs::Config) {}
