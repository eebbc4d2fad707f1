//! The audit log.

use rapt_store::admin::AuditRecord;

use super::*;

#[tokio::test]
async fn it_says_who_changed_or_read_what_and_forgets_the_erased() {
    let app = TestApp::new().await;
    let (tom, ada, lesson) =
        (app.add_teacher("tom@school.example").await, app.join("Ada").await, app.start_lesson().await);
    app.store().await.write(vec![summary(&lesson, &ada, 1, 0)]).await.unwrap();
    let path = format!("/api/students/{}", ada.id);
    refused_with(&app.admin, Method::PATCH, &path, json!({ "name": "Ada Lovelace" })).await;
    for _ in 0..3 {
        app.report(&lesson).await;
        app.audit("").await;
    }
    refused_with(&tom, Method::GET, "/api/school/audit", Value::Null).await;
    app.who_is(&ada).await.unwrap();

    let about_ada = app.audit(&format!("?student={}", ada.id)).await.entries;
    let lines: Vec<_> = about_ada.iter().map(|it| (&*it.route, it.times, it.student_name.as_deref())).collect();
    assert_eq!(lines, [("/api/lessons/{id}/report", 3, None), ("/api/students/{id}", 1, Some("Ada Lovelace"))]);
    assert!(
        about_ada.iter().all(|it| it.actor_name.as_deref() == Some("Alex Rivera") && it.class_id == Some(app.class.id))
    );
    let by_tom = app.audit(&format!("?account={}", id_of(&tom).await)).await.entries;
    assert!(by_tom.iter().map(|it| (&*it.route, it.status)).eq([("/api/school/audit", 403), ("/api/session", 200)]));
    let timeline = format!("/api/lessons/{}/timeline?student={}", lesson.id, ada.id);
    app.admin.get::<Value>(&timeline).await.unwrap();
    assert_eq!(
        app.audit("").await.entries.iter().find(|it| it.route.ends_with("timeline")).unwrap().student_id,
        Some(ada.id)
    );
    assert_eq!(app.audit("?kind=refused").await.entries.len(), 1);
    refused_with(&tom, Method::GET, &app.class_path("roster"), Value::Null).await;
    let nosy = app.audit("?kind=refused").await.entries.remove(0);
    assert_eq!((nosy.status, nosy.class_id), (404, Some(app.class.id)));
    assert!(app.audit("?until=2000-01-01T00:00:00Z").await.entries.is_empty());
    assert_eq!(refused_with(&app.admin, Method::GET, "/api/school/audit?kind=x", Value::Null).await, 400);

    app.admin.get::<Value>("/api/school/students?q=Lovelace").await.unwrap();
    app.admin.delete(&path).await.unwrap();
    let last = app.audit("?kind=change").await.entries.remove(0);
    assert_eq!((&*last.method, &*last.route, last.student_id), ("DELETE", "/api/students/{id}", None));
    let (_, rows) = app.db.dump().await.into_iter().find(|(table, _)| table == "audit_log").unwrap();
    assert!(!rows.contains(&ada.id.to_string()) && !rows.contains("Lovelace"));
}

#[tokio::test]
async fn entries_wait_for_the_database_and_hold_nothing_up() {
    let app = TestApp::new().await;
    let mut blocker = app.db.pool.begin().await.unwrap();
    sqlx::raw_sql("LOCK audit_log").execute(&mut *blocker).await.unwrap();
    soon(app.start_lesson()).await;
    app.db.set_reachable(false);
    eventually(async || app.node.api.raw(Method::GET, "/readyz", Vec::new()).await.unwrap().status == 503).await;
    blocker.rollback().await.unwrap();
    app.db.set_reachable(true);
    eventually(async || app.db.count("audit_log WHERE route = '/api/classes/{id}/lessons'").await == 1).await;
}

#[tokio::test]
async fn it_is_read_a_page_at_a_time() {
    let app = TestApp::new().await;
    app.audit("").await;
    let records: Vec<_> = (0..70).map(|number| AuditRecord::of_system("test", Some(number.to_string()))).collect();
    app.store().await.write_audit(&records).await.unwrap();
    let first = app.audit("").await;
    let second = app.audit(&format!("?before={}", first.next.unwrap())).await;
    assert_eq!((first.entries.len(), second.next), (50, None));
    assert_eq!(first.entries.iter().chain(&second.entries).filter(|it| it.route == "test").count(), 70);
}
