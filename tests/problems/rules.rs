//! Who may call these routes, and what an erasure does to these tables.

use rapt_protocol::problems::{AddedWebhook, QuestionSet};

use crate::erasure::Rule;
use crate::routes::*;
use crate::support::*;

pub fn allowed(method: &str, route: &str) -> Option<&'static [Who]> {
    Some(match (method, route) {
        ("GET", "/api/xapi/about") => ANYONE,
        ("GET", "/api/me/problems" | "/api/me/questions") | ("POST", "/api/me/questions/{id}") => &[Who::Student],
        ("GET" | "POST", "/api/question-sets")
        | ("GET", "/api/outcome-models" | "/api/tutor/lessons" | "/api/tutor/stream")
        | ("POST", "/api/tutor/events")
        | ("POST" | "PUT", "/api/xapi/statements") => STAFF,
        // The body is judged before the set is looked for.
        ("PUT", "/api/question-sets/{id}") => STAFF,
        ("GET" | "POST", "/api/webhooks") | ("DELETE", "/api/webhooks/{id}") | ("POST", "/api/outcome-models") => {
            &[Who::Admin]
        }
        ("GET", "/api/lessons/{id}/problems")
        | ("GET" | "POST", "/api/classes/{id}/problems")
        | ("POST" | "DELETE", "/api/lessons/{id}/questions")
        | ("DELETE", "/api/question-sets/{id}") => &[Who::Owner],
        _ => return None,
    })
}

pub fn erasure(table: &str) -> Option<Rule> {
    match table {
        "problems" | "problem_faces" | "xapi_statements" | "question_answers" => Some(Rule::Erased),
        "question_sets" | "asked_questions" | "outcome_models" | "webhooks" => Some(Rule::NoStudents),
        _ => None,
    }
}

#[tokio::test]
async fn each_route_admits_only_those_it_is_for() {
    let callers = Callers::new().await;
    let draft = json!({ "title": "Mine", "questions": [{ "answers": ["1"] }] });
    let set: QuestionSet = callers.owner.send(Method::POST, "/api/question-sets", &draft).await.unwrap();
    let stolen = callers.colleague.send::<Value>(Method::PUT, &format!("/api/question-sets/{}", set.id), draft).await;
    assert_eq!(refusal(stolen).0, 404);
    assert!(callers.colleague.get::<Vec<QuestionSet>>("/api/question-sets").await.unwrap().is_empty());

    let address = json!({ "url": callers.app.node.api.origin });
    let webhook: AddedWebhook = callers.app.admin.send(Method::POST, "/api/webhooks", address).await.unwrap();
    let complete = |path: String| {
        let id = if path.contains("webhooks") { webhook.id.to_string() } else { set.id.to_string() };
        path.replace("{id}", &id)
    };
    callers.walk(allowed, complete).await;
}
