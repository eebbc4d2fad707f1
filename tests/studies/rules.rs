//! Who may call these routes, and what an erasure does to these tables.

use crate::erasure::Rule;
use crate::routes::*;

pub fn allowed(_method: &str, _route: &str) -> Option<&'static [Who]> {
    None
}

pub fn erasure(table: &str) -> Option<Rule> {
    Some(match table {
        "studies" | "study_classes" | "study_raters" | "study_shreds" => Rule::NoStudents,
        "study_models" | "study_weight_changes" => Rule::NoStudents,
        "study_participants" | "study_clips" | "study_keys" | "study_media" => Rule::Erased,
        "study_items" | "study_labels" | "study_passes" => Rule::Erased,
        _ => return None,
    })
}
