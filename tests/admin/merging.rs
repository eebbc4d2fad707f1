//! Renaming and merging students.

use super::*;

async fn merge(app: &TestApp, from: StudentId, into: StudentId) -> rapt_client::Result<ClassMember> {
    app.admin.send(Method::POST, &format!("/api/students/{from}/merge"), json!({ "into": into })).await
}

#[tokio::test]
async fn history_secrets_and_totals_follow_a_merge() {
    let app = TestApp::new().await;
    // As a later table might be: its rows refer to each other by the student.
    app.db
        .execute(
            "CREATE TABLE badges (student_id uuid REFERENCES students ON DELETE CASCADE, name text, UNIQUE (name, student_id));
             CREATE TABLE stars (student_id uuid, name text, FOREIGN KEY (name, student_id) REFERENCES badges (name, student_id) ON DELETE CASCADE)",
        )
        .await;
    let (store, phone, laptop) = (app.store().await, app.join("ada's phone").await, app.join("Ada").await);
    let (a, b) = (phone.id, laptop.id);
    let rows =
        format!("INSERT INTO badges VALUES ('{a}', 'x'), ('{a}', 'y'), ('{b}', 'y'); INSERT INTO stars TABLE badges");
    app.db.execute(&rows).await;
    let mut lessons = Vec::new();
    for present in [vec![&phone], vec![&phone, &laptop]] {
        let lesson = app.start_lesson().await;
        for student in present {
            let cleared = flag(&lesson, student, FlagKind::NotInView, None)[1].clone();
            store.write(vec![summary(&lesson, student, 1, 0), cleared]).await.unwrap();
        }
        lessons.push(app.admin.end_lesson(&lesson).await.unwrap());
    }
    let other = app.node.api.join(&app.admin.add_class("Other").await.unwrap(), "Ada").await.unwrap();
    for into in [a, other.id] {
        assert_eq!(refusal(merge(&app, a, into).await), (400, "into".into()));
    }

    assert_eq!(merge(&app, a, b).await.unwrap().id, b);
    let own = app.who_is(&phone).await.unwrap();
    assert_eq!((own.id, &*own.name, app.members().await.len()), (b, "Ada", 1));
    assert!(own.lessons.iter().map(|it| (it.figures.screen_seconds, it.flags.len())).eq([(10.0, 2), (5.0, 1)]));
    assert_eq!(app.report(&lessons[1]).await.lesson.students, 1);
    for (table, rows) in [("badges", 2), ("stars", 3)] {
        assert_eq!(
            (app.db.count(table).await, app.db.count(&format!("{table} WHERE student_id = '{b}'")).await),
            (rows, rows)
        );
    }
    app.db.assert_totals_are_exact().await;

    // As from the buffer of a server that was cut off.
    store.write(vec![summary(&lessons[0], &phone, 1, 1)]).await.unwrap();
    eventually(async || app.who_is(&laptop).await.unwrap().lessons[1].figures.screen_seconds == 10.0).await;
    app.db.assert_totals_are_exact().await;

    store.write(vec![summary(&lessons[0], &phone, 1, 2)]).await.unwrap();
    app.node.api.as_student(&phone).delete("/api/me").await.unwrap();
    for (table, rows) in app.db.dump().await {
        assert_eq!([a, b].map(|id| rows.contains(&id.to_string())), [table == "tombstones"; 2], "{table}");
    }
}

#[tokio::test]
async fn a_joiner_is_renamed_and_linked_to_the_roster_in_the_middle_of_a_lesson() {
    let app = TestApp::new().await;
    app.import("", "Name,Student ID\nAda Lovelace,s1").await.unwrap();
    let link = app.link_for(app.members().await[0].id).await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let (joiner, second) = (app.join("xx").await, app.join("phone").await);
    let mut seats = [app.connect(&joiner, None).await, app.connect(&second, None).await];
    for seat in &mut seats {
        seat.take_seat().await.unwrap();
    }
    let named = |name: &'static str, tiles| {
        move |shown: &Snapshot| shown.tiles.iter().filter(|it| it.name == name).count() == tiles
    };

    app.admin
        .send::<Value>(Method::PATCH, &format!("/api/students/{}", joiner.id), json!({ "name": "Ada" }))
        .await
        .unwrap();
    shown(&mut dashboard, named("Ada", 1)).await;
    let kept = merge(&app, joiner.id, link.id).await.unwrap();
    assert_eq!((kept.id, kept.on_roster, kept.external_id.as_deref()), (joiner.id, true, Some("s1")));
    assert_eq!(app.who_is(&link).await.unwrap().id, joiner.id);
    shown(&mut dashboard, named("Ada Lovelace", 1)).await;

    merge(&app, second.id, kept.id).await.unwrap();
    // From the tile that is about to go.
    refused_with(&app.admin, Method::PUT, &format!("/api/students/{}/exempt", second.id), json!({ "exempt": true }))
        .await;
    assert!(app.members().await[0].exempt);
    app.store().await.write(vec![summary(&lesson, &joiner, 1, 0), summary(&lesson, &second, 2, 1)]).await.unwrap();
    app.admin.end_lesson(&lesson).await.unwrap();
    eventually(async || app.report(&lesson).await.students.len() == 1).await;
    let report = app.report(&lesson).await;
    assert_eq!((&*report.students[0].name, report.students[0].figures.screen_seconds), ("Ada Lovelace", 10.0));
    assert_eq!(app.import("", "Name,Student ID\nAda Lovelace,s1").await.unwrap().unchanged, 1);
}

#[tokio::test]
async fn a_student_who_is_merged_while_they_wait_comes_in_as_the_one_that_was_kept() {
    let app = TestApp::new().await;
    app.import("", "Ada Lovelace").await.unwrap();
    let (listed, joiner) = (app.members().await[0].id, app.join("ada").await);
    let mut waiting = app.connect(&joiner, None).await;
    hear(&mut waiting, |message| matches!(message, ToStudent::Waiting).then_some(())).await;
    merge(&app, joiner.id, listed).await.unwrap();
    let mut dashboard = app.watch(&app.start_lesson().await).await;
    shown(&mut dashboard, |shown| shown.tiles.iter().map(|tile| tile.id).eq([listed])).await;
}
