//! Problems, their outcomes and predictions.

pub fn export(_config: &ts_rs::Config) {}
