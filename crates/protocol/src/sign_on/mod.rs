//! Signing in through the school's own systems.

pub fn export(_config: &ts_rs::Config) {}
