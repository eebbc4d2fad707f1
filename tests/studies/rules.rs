//! Who may call these routes, and what an erasure does to these tables.

use super::*;
use crate::erasure::Rule;
use crate::routes::*;

pub fn allowed(method: &str, route: &str) -> Option<&'static [Who]> {
    Some(match (method, route) {
        ("POST", "/api/rater") => ANYONE,
        // A rater is none of these callers.
        ("GET", "/api/rater")
        | ("POST", "/api/rater/practice" | "/api/rater/prompts")
        | ("GET" | "PUT", "/api/rater/clips/{id}")
        | ("PUT", "/api/rater/prompts/{id}") => &[],
        ("GET", "/api/me/studies")
        | ("PUT" | "DELETE", "/api/me/studies/{id}")
        | ("POST", "/api/me/studies/{id}/clips") => &[Who::Student],
        ("GET" | "POST", "/api/studies" | "/api/studies/{id}/labels")
        | ("GET" | "DELETE", "/api/studies/{id}")
        | ("POST", "/api/studies/{id}/end" | "/api/studies/{id}/raters" | "/api/studies/{id}/clips")
        | ("GET", "/api/studies/{id}/analysis" | "/api/studies/{id}/items" | "/api/studies/{id}/codebook")
        | ("GET", "/api/studies/{id}/marks")
        | ("POST", "/api/studies/{id}/models" | "/api/study-weights")
        | ("POST" | "DELETE", "/api/study-raters/{id}/access")
        | ("PUT" | "DELETE", "/api/study-models/{id}/adoption")
        | ("DELETE", "/api/study-weights/{id}")
        | ("POST", "/api/study-tools/evaluate" | "/api/study-tools/weights" | "/api/study-tools/agreement") => {
            &[Who::Admin]
        }
        _ => return None,
    })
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

#[tokio::test]
async fn each_route_admits_only_those_it_is_for() {
    let callers = Callers::new().await;
    let app = &callers.app;
    let (study, other) = (open_study(app, &["affect"]).await, open_study(app, &["affect"]).await);
    let rater = qualified_rater(app, &other, "Rae").await;
    let weights = json!({ "weights": rapt_engagement::Settings::default().weights });
    let change: WeightChange = app.admin.send(Method::POST, "/api/study-weights", weights).await.unwrap();
    run_sql(app, &format!("INSERT INTO study_models VALUES ('{0}', '{0}', 'affect', now(), 'null')", other.id)).await;

    for (method, route) in documented(app).await.into_iter().filter(|(_, route)| !route.starts_with("/api/rater")) {
        let path = fill(&route, app, &callers.lesson, &callers.ada).replace("{id}", &other.id.to_string());
        let status = async |api: &Api| api.raw(method.clone(), &path, b"{}".into()).await.unwrap().status;
        assert_eq!(status(&rater.api).await, status(&app.node.api).await, "a rater is no stranger to {method} {route}");
    }
    let complete = |path: String| {
        let path = path.replace("raters/{id}", &format!("raters/{}", rater.id));
        let path = path.replace("weights/{id}", &format!("weights/{}", change.id));
        path.replace("models/{id}", &format!("models/{}", other.id)).replace("{id}", &study.id.to_string())
    };
    callers.walk(allowed, complete).await;
}
