//! Rosters and the school's administration.
