//! Accounts, their links, and co-teachers.

use super::*;

fn token_of(link: &Value) -> &str {
    link["url"].as_str().unwrap().split_once("/welcome#").unwrap().1
}

#[tokio::test]
async fn an_invitation_and_a_reset_link_work_once_and_expire() {
    let app = TestApp::new().await;
    let (api, invite) = (&app.node.api, json!({ "email": "Tom@school.example", "role": "teacher" }));
    let using = |link: &Value, password: &str| json!({ "token": token_of(link), "name": "Tom", "password": password });
    let replaced = post(&app.admin, "/api/school/invitations", invite.clone()).await;
    let link = post(&app.admin, "/api/school/invitations", invite.clone()).await;
    assert_eq!(refusal(api.open_session("/api/welcome", using(&replaced, PASSWORD)).await), (400, "token".into()));
    assert_eq!(refusal(api.open_session("/api/welcome", using(&link, "short")).await), (400, "password".into()));
    let tom = api.open_session("/api/welcome", using(&link, PASSWORD)).await.unwrap();
    assert_eq!(refused_with(&tom, Method::GET, "/api/school/staff", Value::Null).await, 403);
    assert_eq!(refusal(api.open_session("/api/welcome", using(&link, PASSWORD)).await).0, 400);
    assert_eq!(refused_with(&app.admin, Method::POST, "/api/school/invitations", invite).await, 409);

    let path = format!("/api/accounts/{}/reset-link", id_of(&tom).await);
    let expired = post(&app.admin, &path, Value::Null).await;
    app.db.execute("UPDATE account_links SET expires_at = now()").await;
    assert_eq!(refusal(api.open_session("/api/welcome", using(&expired, PASSWORD)).await).0, 400);
    let link = post(&app.admin, &path, Value::Null).await;
    assert!(app.db.dump().await.iter().all(|(_, rows)| !rows.contains(token_of(&link))));
    api.open_session("/api/welcome", using(&link, "a new password")).await.unwrap();
    assert_eq!(refused_with(&tom, Method::GET, "/api/classes", Value::Null).await, 401);
    assert_eq!(refusal(api.sign_in("tom@school.example", PASSWORD).await).0, 401);
    api.sign_in("tom@school.example", "a new password").await.unwrap();
}

#[tokio::test]
async fn the_command_line_resets_a_password() {
    let app = TestApp::new().await;
    let url = sqlx::ConnectOptions::to_url_lossy(&app.db.through_link).to_string();
    let run = async |email: &str| {
        let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_rapt"));
        command.args(["reset-password", email, "--public-url", "https://rapt.example"]).env("DATABASE_URL", &url);
        command.output().await.unwrap()
    };
    assert!(!run("nobody@school.example").await.status.success());
    let printed = String::from_utf8(run("Admin@school.example").await.stdout).unwrap();
    let token = printed.trim().strip_prefix("https://rapt.example/welcome#").unwrap();
    app.node.api.open_session("/api/welcome", json!({ "token": token, "password": "a new password" })).await.unwrap();
    app.node.api.sign_in("admin@school.example", "a new password").await.unwrap();
}

#[tokio::test]
async fn the_school_keeps_an_admin_and_each_class_a_teacher() {
    let app = TestApp::new().await;
    let tom = app.add_teacher("tom@school.example").await;
    let (admin_id, tom_id) = (id_of(&app.admin).await, id_of(&tom).await);
    let [own, toms] = [admin_id, tom_id].map(|id| format!("/api/accounts/{id}"));
    for change in [json!({ "role": "teacher" }), json!({ "disabled": true }), json!({ "email": "tom@school.example" })]
    {
        assert_eq!(refused_with(&app.admin, Method::PATCH, &own, change).await, 409);
    }
    post(&app.admin, &app.class_path("teachers"), json!({ "email": "tom@school.example" })).await;
    refused_with(&app.admin, Method::PATCH, &toms, json!({ "disabled": true })).await;
    assert_eq!(refusal(app.admin.delete(&app.class_path(&format!("teachers/{admin_id}"))).await).0, 409);
    refused_with(&app.admin, Method::PATCH, &toms, json!({ "disabled": false })).await;
    let tom = app.node.api.sign_in("tom@school.example", PASSWORD).await.unwrap();
    post(&app.admin, &format!("{own}/hand-over"), json!({ "to": tom_id })).await;
    assert_eq!(tom.get::<Vec<Class>>("/api/classes").await.unwrap().len(), 1);
    assert!(app.admin.get::<Vec<Class>>("/api/classes").await.unwrap().is_empty());
    for path in [&own, &toms] {
        assert_eq!(refusal(app.admin.delete(path).await).0, 409);
    }

    assert_eq!(refused_with(&app.admin, Method::PATCH, &toms, json!({ "role": "admin" })).await, 0);
    let demote = json!({ "role": "teacher" });
    tokio::join!(
        refused_with(&app.admin, Method::PATCH, &toms, demote.clone()),
        refused_with(&tom, Method::PATCH, &own, demote)
    );
    assert_eq!(app.db.count("accounts WHERE role = 'admin'").await, 1);
}

#[tokio::test]
async fn whoever_loses_access_loses_their_open_dashboard() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (mut teachers, mut dashboards) = (Vec::new(), Vec::new());
    for email in ["left@school.example", "disabled@school.example", "removed@school.example"] {
        let teacher = app.add_teacher(email).await;
        assert!(Dashboard::open(&teacher, lesson.id).await.is_err());
        post(&app.admin, &app.class_path("teachers"), json!({ "email": email })).await;
        dashboards.push(Dashboard::open(&teacher, lesson.id).await.unwrap());
        teachers.push(id_of(&teacher).await);
    }
    let token = post(&app.admin, "/api/tokens", json!({ "name": "Wall", "scope": "read" })).await;
    let script = app.node.api.with_header("authorization", &format!("Bearer {}", token["secret"].as_str().unwrap()));
    dashboards.push(Dashboard::open(&script, lesson.id).await.unwrap());

    app.admin.delete(&app.class_path(&format!("teachers/{}", teachers[0]))).await.unwrap();
    let disabled = format!("/api/accounts/{}", teachers[1]);
    assert_eq!(refused_with(&app.admin, Method::PATCH, &disabled, json!({ "disabled": true })).await, 0);
    app.admin.delete(&format!("/api/accounts/{}", teachers[2])).await.unwrap();
    app.admin.delete(&format!("/api/tokens/{}", token["id"].as_str().unwrap())).await.unwrap();
    for dashboard in &mut dashboards {
        is_shut_out(dashboard).await;
    }
    assert_eq!(refusal(app.node.api.sign_in("disabled@school.example", PASSWORD).await).0, 403);
    assert_eq!(refused_with(&app.admin, Method::PATCH, &disabled, json!({ "disabled": false })).await, 0);
    app.node.api.sign_in("disabled@school.example", PASSWORD).await.unwrap();
}
