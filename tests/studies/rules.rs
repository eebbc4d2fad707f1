//! Who may call these routes, and what an erasure does to these tables.

use crate::erasure::Rule;
use crate::routes::*;

pub fn allowed(_method: &str, _route: &str) -> Option<&'static [Who]> {
    None
}

pub fn erasure(_table: &str) -> Option<Rule> {
    None
}
