//! Who may call these routes, and what an erasure does to these tables.

use crate::erasure::Rule;
use crate::routes::*;

pub fn allowed(method: &str, route: &str) -> Option<&'static [Who]> {
    Some(match (method, route) {
        ("GET", "/api/sign-on" | "/api/sign-on/lti/keys")
        | ("POST", "/api/sign-on/oidc/start" | "/api/sign-on/oidc/finish")
        | ("POST", "/api/sign-on/lti/start" | "/api/sign-on/lti/finish") => ANYONE,
        ("GET", "/api/school/sign-on")
        | ("POST", "/api/school/oidc-providers" | "/api/school/lti-platforms")
        | ("PUT" | "DELETE", "/api/school/oidc-providers/{id}" | "/api/school/lti-platforms/{id}") => &[Who::Admin],
        ("GET", "/api/classes/{id}/course") | ("POST", "/api/classes/{id}/course/sync") => &[Who::Owner],
        _ => return None,
    })
}

pub fn erasure(table: &str) -> Option<Rule> {
    let own = ["oidc_providers", "lti_platforms", "lti_key", "lti_teachers", "lti_courses", "lti_used_nonces"];
    own.contains(&table).then_some(Rule::NoStudents)
}
