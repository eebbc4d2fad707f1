//! Problems, their outcomes and predictions.

pub mod rules;
