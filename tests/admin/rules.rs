//! Who may call these routes, and what an erasure does to these tables.

use crate::erasure::Rule;
use crate::routes::*;
use crate::support::*;

pub fn allowed(method: &str, route: &str) -> Option<&'static [Who]> {
    Some(match (method, route) {
        ("POST", "/api/welcome" | "/api/welcome/check") => ANYONE,
        ("GET", "/api/me/export" | "/api/me/invitation") => &[Who::Student],
        ("GET" | "POST", "/api/tokens") | ("GET", "/api/school/consent") => STAFF,
        ("GET" | "POST", "/api/classes/{id}/roster")
        | ("POST", "/api/classes/{id}/code" | "/api/classes/{id}/links" | "/api/students/{id}/merge")
        | ("PATCH", "/api/students/{id}") => &[Who::Owner],
        ("GET" | "POST", "/api/classes/{id}/teachers")
        | ("DELETE", "/api/classes/{id}/teachers/{account}")
        | ("PUT", "/api/classes/{id}/guardian-consent") => &[Who::Admin, Who::Owner],
        ("GET", "/api/school/audit" | "/api/school/classes" | "/api/school/staff" | "/api/school/students")
        | ("GET", "/api/school/students/{id}/export")
        | ("GET" | "POST", "/api/school/invitations")
        | ("PATCH", "/api/school/consent")
        | ("PATCH" | "DELETE", "/api/accounts/{id}")
        | ("POST", "/api/accounts/{id}/hand-over" | "/api/accounts/{id}/reset-link")
        | ("DELETE", "/api/tokens/{id}" | "/api/school/invitations/{id}" | "/api/school/students/{id}") => {
            &[Who::Admin]
        }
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

#[tokio::test]
async fn each_route_admits_only_those_it_is_for() {
    let callers = Callers::new().await;
    let admin = &callers.app.admin;
    let spare = super::id_of(&callers.app.add_teacher("spare@school.example").await).await.to_string();
    let token = super::post(admin, "/api/tokens", json!({ "name": "Script", "scope": "read" })).await;
    super::post(admin, "/api/school/invitations", json!({ "email": "new@school.example", "role": "teacher" })).await;
    let invitation: Value = admin.get("/api/school/invitations").await.unwrap();
    let complete = |path: String| {
        let id = match path.split('/').nth(2) {
            Some("tokens") => token["id"].as_str().unwrap(),
            Some("school") => invitation[0]["id"].as_str().unwrap(),
            _ => &spare,
        };
        path.replace("{id}", id).replace("{account}", &spare)
    };
    callers.walk(allowed, complete).await;
}
