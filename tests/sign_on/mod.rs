//! Signing in through the school's own systems.

pub mod rules;
