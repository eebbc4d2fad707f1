//! Problems, their outcomes and predictions.
