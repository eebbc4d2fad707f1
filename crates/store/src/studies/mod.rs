//! Studies and their labels.
