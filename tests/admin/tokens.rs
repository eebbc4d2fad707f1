//! API tokens.

use super::*;

async fn token(app: &TestApp, maker: &Api, body: Value) -> Api {
    let issued: IssuedApiToken = maker.send(Method::POST, "/api/tokens", body).await.unwrap();
    assert!(app.db.dump().await.iter().all(|(_, rows)| !rows.contains(&issued.secret)));
    app.node.api.with_header("authorization", &format!("Bearer {}", issued.secret))
}

#[tokio::test]
async fn a_token_does_what_its_scope_allows_and_no_more() {
    let app = TestApp::new().await;
    let roster = app.class_path("roster");
    for (scope, expected) in
        [("admin", [0, 0, 0, 403]), ("teacher", [0, 0, 403, 403]), ("read", [0, 403, 403, 403]), ("tutor", [403; 4])]
    {
        let classes = (scope == "tutor").then_some([app.class.id]);
        let script = token(&app, &app.admin, json!({ "name": scope, "scope": scope, "classes": classes })).await;
        let outcomes = [
            refused_with(&script, Method::GET, &roster, Value::Null).await,
            refused_with(&script, Method::POST, "/api/classes", json!({ "name": "New" })).await,
            refused_with(&script, Method::GET, "/api/school/staff", Value::Null).await,
            refused_with(&script, Method::POST, "/api/tokens", json!({ "name": "More", "scope": "read" })).await,
        ];
        assert_eq!(outcomes, expected, "{scope}");
    }
    let listed: Vec<ApiToken> = app.admin.get("/api/tokens").await.unwrap();
    assert!(listed.len() == 4 && listed.iter().all(|token| token.used_at.is_some()));
    assert_eq!(listed[0].classes[0].name, "Physics");
}

#[tokio::test]
async fn a_token_is_never_worth_more_than_its_account() {
    let app = TestApp::new().await;
    let tom = app.add_teacher("tom@school.example").await;
    for (body, status) in [
        (json!({ "name": "T", "scope": "admin" }), 403),
        (json!({ "name": "T", "scope": "tutor", "classes": [app.class.id] }), 404),
        (json!({ "name": "T", "scope": "tutor" }), 400),
        (json!({ "name": "T", "scope": "read", "days": 0 }), 400),
    ] {
        assert_eq!(refused_with(&tom, Method::POST, "/api/tokens", body).await, status);
    }
    let brief = token(&app, &app.admin, json!({ "name": "Brief", "scope": "read", "days": 1 })).await;
    let toms = token(&app, &tom, json!({ "name": "Tom's", "scope": "teacher" })).await;
    assert_eq!(tom.get::<Vec<ApiToken>>("/api/tokens").await.unwrap().len(), 1);
    assert_eq!(refused_with(&toms, Method::GET, &app.class_path("roster"), Value::Null).await, 404);

    app.db.execute("UPDATE api_tokens SET expires_at = expires_at - interval '1 day'").await;
    refused_with(
        &app.admin,
        Method::PATCH,
        &format!("/api/accounts/{}", id_of(&tom).await),
        json!({ "disabled": true }),
    )
    .await;
    for script in [brief, toms] {
        assert_eq!(refused_with(&script, Method::GET, "/api/classes", Value::Null).await, 401);
    }
}
