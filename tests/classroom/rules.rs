//! Who may call these routes, and what an erasure does to these tables.

use crate::erasure::Rule;
use crate::routes::*;

pub fn allowed(method: &str, route: &str) -> Option<&'static [Who]> {
    match (method, route) {
        ("PATCH", "/api/lessons/{id}")
        | ("POST", "/api/lessons/{id}/actions")
        | ("PUT", "/api/lessons/{id}/verdict" | "/api/lessons/{id}/removal" | "/api/students/{id}/exempt")
        | ("GET" | "POST" | "DELETE", "/api/lessons/{id}/markers")
        | ("GET", "/api/lessons/{id}/report.csv" | "/api/lessons/{id}/timeline")
        | ("GET", "/api/classes/{id}/trends" | "/api/classes/{id}/nudges") => Some(&[Who::Owner]),
        ("GET", "/api/school/wrong-flags") => Some(&[Who::Admin]),
        _ => None,
    }
}

pub fn erasure(table: &str) -> Option<Rule> {
    match table {
        "nudges" => Some(Rule::Erased),
        "check_ins" | "markers" | "pooled_periods" => Some(Rule::NoStudents),
        _ => None,
    }
}

#[tokio::test]
async fn each_route_admits_only_those_it_is_for() {
    Callers::new().await.walk(allowed, |path| path).await;
}
