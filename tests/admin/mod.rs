//! Rosters and the school's administration.

pub mod rules;
