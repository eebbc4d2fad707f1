//! Consent, export, erasure by an admin, and retention.

use super::*;

#[tokio::test]
async fn an_export_holds_all_of_one_student_and_nothing_of_another() {
    let app = TestApp::new().await;
    for text in ["First words", "Our words\r\n", "Our words"] {
        refused_with(&app.admin, Method::PATCH, "/api/school/consent", json!({ "text": text })).await;
    }
    let invitation: Invitation = app.node.api.get(&format!("/api/join/{}", app.class.join_code)).await.unwrap();
    assert_eq!(invitation.consent, ConsentText { version: 2, text: "Our words".into() });
    let (lesson, ada, bo) = (app.start_lesson().await, app.join("Zoë Åberg (9b)").await, app.join("Bo").await);
    for student in [&ada, &bo] {
        let first = summary(&lesson, student, 1, 0);
        let consent = record(
            &lesson,
            student,
            Entry::Consented { at: lesson.started_at, version: (student.id == bo.id).then_some(1) },
        );
        app.store()
            .await
            .write(vec![first, consent, flag(&lesson, student, FlagKind::NotInView, None)[1].clone()])
            .await
            .unwrap();
    }
    app.db
        .execute(
            "CREATE TABLE notes (id serial PRIMARY KEY, student_id uuid REFERENCES students ON DELETE CASCADE);
             CREATE TABLE note_lines (note integer REFERENCES notes ON DELETE CASCADE, text text, key bytea);
             INSERT INTO notes (student_id) SELECT id FROM students; INSERT INTO note_lines SELECT id, student_id, 'k' FROM notes",
        )
        .await;

    let shown_earlier: StudentExport = app.node.api.as_student(&bo).get("/api/me/export").await.unwrap();
    assert_eq!(shown_earlier.tables["consent_texts"][0]["text"], "First words");
    let found: Vec<FoundStudent> = app.admin.get("/api/school/students?q=%C3%A5BERG+(9").await.unwrap();
    assert!(found.iter().map(|it| (it.id, it.lessons)).eq([(ada.id, 1)]));
    let own: StudentExport = app.node.api.as_student(&ada).get("/api/me/export").await.unwrap();
    app.audit("").await;
    let path = format!("/api/school/students/{}", ada.id);
    let export: StudentExport = app.admin.get(&format!("{path}/export")).await.unwrap();
    for (table, rows) in app.db.dump().await {
        assert!(!rows.contains(&ada.id.to_string()) || export.tables.contains_key(&table), "{table}");
    }
    assert_eq!(own.tables["summaries"], export.tables["summaries"]);
    assert_eq!(
        (&own.tables["lessons"][0]["consent_version"], &own.tables["consent_texts"][0]["text"]),
        (&json!(2), &json!("Our words"))
    );
    let text = serde_json::to_string(&export).unwrap();
    assert!(!text.contains(&bo.id.to_string()) && !text.contains("secret_hash") && !text.contains("\"key\""));

    app.admin.delete(&path).await.unwrap();
    app.audit("").await;
    for (table, rows) in app.db.dump().await {
        assert!(rows.contains(&ada.id.to_string()) == (table == "tombstones") && !rows.contains("Åberg"), "{table}");
    }
}

#[tokio::test]
async fn where_guardians_must_consent_only_a_recorded_consent_allows_the_camera() {
    let app = TestApp::new().await;
    let (store, ada, bo) = (app.store().await, app.join("Ada").await, app.join("Bo").await);
    let allowed = async || {
        let of = async |who: &Identity| !store.student_by_id(who.id).await.unwrap().unwrap().camera_barred;
        [of(&ada).await, of(&bo).await]
    };
    let record = async |students: Vec<StudentId>, given: bool| {
        let body = json!({ "students": students, "given": given });
        refused_with(&app.admin, Method::PUT, &app.class_path("guardian-consent"), body).await
    };
    assert_eq!(allowed().await, [true, true]);
    refused_with(&app.admin, Method::PATCH, "/api/school/consent", json!({ "requires_guardian": true })).await;
    let stranger = app.node.api.join(&app.admin.add_class("Other").await.unwrap(), "Cy").await.unwrap();
    assert_eq!((record(vec![ada.id, stranger.id], true).await, allowed().await), (400, [false, false]));
    assert_eq!((record(vec![ada.id, bo.id], true).await, allowed().await), (0, [true, true]));
    assert_eq!((record(vec![bo.id], false).await, allowed().await), (0, [true, false]));
}

#[tokio::test]
async fn retention_deletes_whoever_is_not_seen_again_and_at_last_the_roster_and_the_log() {
    let app = TestApp::new().await;
    let store = app.store().await;
    app.import("", "Enrolled").await.unwrap();
    let (lesson, gone, back) = (app.start_lesson().await, app.join("Gone").await, app.join("Back").await);
    let exempt = app.join("Exempt").await;
    refused_with(&app.admin, Method::PUT, &format!("/api/students/{}/exempt", exempt.id), json!({ "exempt": true }))
        .await;
    store.write(vec![summary(&lesson, &gone, 1, 0)]).await.unwrap();
    app.admin.end_lesson(&lesson).await.unwrap();
    app.audit("").await;
    let age = async |days: u32| {
        let ago = format!("now() - interval '{days} days'");
        let sql = format!(
            "UPDATE students SET seen_at = {ago}; UPDATE lessons SET started_at = {ago}; UPDATE audit_log SET at = {ago};
             UPDATE tombstones SET erased_at = {ago}"
        );
        app.db.execute(&sql).await;
    };
    let left = async || {
        store.apply_retention().await.unwrap();
        app.members().await.into_iter().map(|it| it.name).collect::<Vec<_>>()
    };

    age(29).await;
    assert_eq!(left().await.len(), 4);
    app.db.execute("UPDATE students SET seen_at = now() - interval '32 days' WHERE name = 'Gone'").await;
    assert_eq!(left().await.len(), 4, "a student stays for as long as their readings do");
    app.db.execute("UPDATE lessons SET started_at = now() - interval '32 days'; UPDATE audit_log SET at = now() - interval '32 days'").await;
    app.who_is(&back).await.unwrap();
    assert_eq!(left().await, ["Back", "Enrolled", "Exempt"]);
    assert_eq!(app.db.count("audit_log WHERE student_id IS NOT NULL").await, 0);
    age(100).await;
    assert_eq!(left().await, ["Enrolled", "Exempt"]);
    age(366).await;
    assert!(left().await.is_empty());
    assert_eq!(app.db.count("audit_log WHERE at < now() - interval '1 day'").await, 0);
    assert_eq!((app.db.count("student_secrets").await, app.db.count("tombstones").await), (0, 2));
}
