//! Erasing a student leaves nothing of them.

use crate::support::*;

#[derive(PartialEq)]
pub enum Rule {
    /// It never names a student.
    NoStudents,
    /// Their rows are deleted.
    Erased,
    /// It holds class totals, which are added up again without them.
    Recounted,
    /// It keeps their random id, and nothing else.
    Tombstone,
}

const AREAS: [fn(&str) -> Option<Rule>; 5] = [
    crate::admin::rules::erasure,
    crate::classroom::rules::erasure,
    crate::problems::rules::erasure,
    crate::sign_on::rules::erasure,
    crate::studies::rules::erasure,
];

/// A new table fails the test until it has a rule here, and the erasure to match.
fn rule(table: &str) -> Rule {
    match table {
        "installation" | "school" | "accounts" | "sessions" | "classes" | "class_teachers" => Rule::NoStudents,
        "overrides" | "lesson_settings" => Rule::NoStudents,
        "students" | "attendances" | "summaries" | "flags" => Rule::Erased,
        "lessons" => Rule::Recounted,
        "tombstones" => Rule::Tombstone,
        _ => AREAS.iter().find_map(|rule| rule(table)).unwrap_or_else(|| panic!("{table} has no erasure rule")),
    }
}

#[tokio::test]
async fn a_student_erases_themselves_from_every_table_and_server() {
    let app = TestApp::new().await;
    let other = app.add_node().await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let ((ada, mut student), bo) = (app.attend("Ada Lovelace").await, app.join("Bo").await);
    let store = app.store().await;
    store.write(vec![summary(&lesson, &bo, 1, 0)]).await.unwrap();
    act(&mut student, Act::LookingAway).await;
    during(&mut student, eventually(async || app.db.count("flags").await == 1 && app.db.count("summaries").await > 1))
        .await;
    let id = ada.id.to_string();
    for (table, rows) in app.db.dump().await {
        assert!(!rows.contains(&id) || rule(&table) == Rule::Erased, "{table}");
        assert!(rows.contains(&id) || !["students", "attendances", "summaries", "flags"].contains(&&*table), "{table}");
    }

    other.api.as_student(&ada).delete("/api/me").await.unwrap();
    assert_eq!(closed(&mut student).await.0, CloseReason::UnknownStudent);
    shown(&mut dashboard, |shown| !shown.tiles.is_empty()).await;
    shown(&mut dashboard, |shown| shown.tiles.is_empty()).await;
    // As from a server that had not heard.
    store.write(vec![summary(&lesson, &ada, 9, 9), summary(&lesson, &bo, 1, 1)]).await.unwrap();
    app.db.set_reachable(false);
    assert_eq!(closed(&mut app.connect(&ada, student.ticket.clone()).await).await.0, CloseReason::UnknownStudent);
    app.db.set_reachable(true);

    shown(&mut dashboard, |shown| !shown.line.is_empty() && shown.line.iter().all(|point| point.mes == Some(4.0)))
        .await;
    let ended = app.admin.end_lesson(&lesson).await.unwrap();
    assert_eq!((ended.students, ended.figures.screen_seconds, ended.figures.wandering_seconds), (1, 10.0, 0.0));
    for (table, rows) in app.db.dump().await {
        assert_eq!(rows.contains(&id), rule(&table) == Rule::Tombstone, "{table}");
        assert!(!rows.contains("Lovelace"), "{table}");
    }
    assert_eq!(refusal(app.node.api.as_student(&ada).get::<OwnData>("/api/me").await).0, 401);
}

#[tokio::test]
async fn erasing_a_class_takes_its_students_and_lessons() {
    let app = TestApp::new().await;
    let (lesson, ada) = (app.start_lesson().await, app.join("Ada").await);
    app.store().await.write(vec![summary(&lesson, &ada, 1, 0)]).await.unwrap();
    app.put(&format!("/api/lessons/{}/settings", lesson.id), json!({ "threshold": 2 })).await.unwrap();
    let path = format!("/api/classes/{}", app.class.id);
    assert_eq!(refusal(app.admin.delete(&path).await).0, 409);

    app.admin.end_lesson(&lesson).await.unwrap();
    let mut waiting = app.connect(&ada, None).await;
    hear(&mut waiting, |message| matches!(message, ToStudent::Waiting).then_some(())).await;
    app.admin.delete(&path).await.unwrap();
    assert_eq!(closed(&mut waiting).await.0, CloseReason::UnknownStudent);
    for (table, rows) in app.db.dump().await {
        assert!(!rows.contains(&lesson.id.to_string()) && !rows.contains(&app.class.id.to_string()), "{table}");
    }
}
