//! Studies and their labels.

pub fn export(_config: &ts_rs::Config) {}
