//! Studies and their labels.

pub mod rules;
