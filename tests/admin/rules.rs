//! Who may call these routes, and what an erasure does to these tables.

use crate::erasure::Rule;
use crate::routes::*;

pub fn allowed(method: &str, route: &str) -> Option<&'static [Who]> {
    Some(match (method, route) {
        ("GET" | "POST", "/api/tokens") => STAFF,
        ("DELETE", "/api/tokens/{id}") | ("GET", "/api/school/audit") => &[Who::Admin],
        _ => return None,
    })
}

pub fn erasure(table: &str) -> Option<Rule> {
    Some(match table {
        "consent_texts" | "account_links" | "api_tokens" | "api_token_classes" => Rule::NoStudents,
        // An entry of the audit log stays, without the student's id.
        "student_secrets" | "audit_log" => Rule::Erased,
        _ => return None,
    })
}
