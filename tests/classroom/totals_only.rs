//! Totals-only mode stores and shows no individual's readings.

use super::*;

#[tokio::test]
async fn no_reading_of_a_student_is_shown_or_stored_and_leaving_the_mode_asks_again() {
    let app = TestApp::new().await;
    app.put("/api/school/settings", json!({ "window_seconds": 4, "totals_only": true })).await.unwrap();
    app.change_school(json!({ "locked": ["totals_only"] })).await.unwrap();
    let lesson = app.start_lesson().await;
    let settings = format!("/api/lessons/{}/settings", lesson.id);
    assert_eq!(refusal(app.put(&settings, json!({ "totals_only": false })).await), (403, "totals_only".into()));
    let mut dashboard = app.watch(&lesson).await;
    dashboard.socket.transcript = Some(String::new());
    let ((ada, mut a), (_, mut b), (_, mut c)) = tokio::join!(app.attend("Ada"), app.attend("Bo"), app.attend("Cy"));
    act(&mut a, Act::LookingAway).await;
    let dips = shown(&mut dashboard, |shown| shown.line.iter().any(|point| point.on_task_share < Some(0.7)));
    during(&mut a, during(&mut b, during(&mut c, dips))).await;
    assert!(dashboard.shown.line.iter().all(|point| point.covered == 3));
    let told = dashboard.socket.transcript.take().unwrap();
    assert!(!told.contains("wandering") && !told.contains("\"screen\"") && !told.contains("low_engagement"));

    eventually(async || app.db.count("pooled_periods WHERE covered = 3 AND wandering_ms > 0").await > 0).await;
    let report = app.report(&lesson).await;
    assert!(report.totals_only && report.students.is_empty() && report.lesson.figures.wandering_seconds > 0.0);
    assert_eq!((report.lesson.students, report.lesson.covered), (3, 3));
    assert_eq!(call(&app, &lesson, Method::GET, &format!("/timeline?student={}", ada.id), json!({})).await, 409);

    app.change_school(json!({ "locked": [] })).await.unwrap();
    app.put(&settings, json!({ "totals_only": false })).await.unwrap();
    assert_eq!(complaint(&mut a).await, "no frame is accepted before consent");
    app.admin.end_lesson(&lesson).await.unwrap();
    for rows in ["summaries", "flags", "attendances WHERE screen_ms + wandering_ms + unknown_ms > 0"] {
        assert_eq!(app.db.count(rows).await, 0, "{rows}");
    }
}

#[tokio::test]
async fn pooled_summaries_count_once_and_only_in_a_group() {
    let app = TestApp::new().await;
    let (lesson, ada, store) = (app.start_lesson().await, app.join("Ada").await, app.store().await);
    let pooled = |period, part| {
        let Entry::Summary(summary) = summary(&lesson, &ada, 1, period).entry else { unreachable!() };
        record(&lesson, &ada, Entry::Pooled { summary, part })
    };
    for batch in [vec![pooled(0, 1), pooled(0, 2), pooled(1, 4)], vec![pooled(0, 2), pooled(0, 3), pooled(1, 4)]] {
        store.write(batch).await.unwrap();
    }
    let report = app.report(&lesson).await;
    assert_eq!(report.line, [ClassPoint { at_ms: 0, covered: 3, on_task_share: Some(1.0), mes: Some(4.0) }]);
    assert_eq!(report.lesson.figures.screen_seconds, 15.0);

    app.change_school(json!({ "mode": "attention_only" })).await.unwrap();
    app.db.execute("UPDATE lessons SET ended_at = now() - interval '1 hour'").await;
    store.clear_out_lessons().await.unwrap();
    assert_eq!((app.db.count("pooled_periods").await, app.db.count("pooled_periods WHERE score_ms > 0").await), (1, 0));
}

#[tokio::test]
async fn a_class_that_goes_over_to_totals_hides_its_earlier_lessons_students() {
    let app = TestApp::new().await;
    let (lesson, ada) = (app.start_lesson().await, app.join("Ada").await);
    let mut records = vec![summary(&lesson, &ada, 1, 0)];
    for passing in [app.join("Bo").await, app.join("Cy").await] {
        let totals = rapt_engagement::Totals { screen_ms: 1000, ..Default::default() };
        records.push(record(&lesson, &passing, Entry::Summary(rapt_engagement::Summary { period: 0, totals })));
    }
    app.store().await.write(records).await.unwrap();
    app.admin.end_lesson(&lesson).await.unwrap();
    let paths = [
        format!("lessons/{}/report", lesson.id),
        format!("lessons/{}/report.csv", lesson.id),
        format!("classes/{}/trends", app.class.id),
    ];
    for totals_only in [true, false] {
        app.put(&format!("/api/classes/{}/settings", app.class.id), json!({ "totals_only": totals_only }))
            .await
            .unwrap();
        for path in &paths {
            let body = app.admin.raw(Method::GET, &format!("/api/{path}"), Vec::new()).await.unwrap().body;
            assert_eq!(str::from_utf8(&body).unwrap().contains("Ada"), !totals_only, "{path}");
        }
        // A class of one and two passing faces is that student.
        let others = [format!("lessons/{}", lesson.id), format!("classes/{}/lessons", app.class.id)];
        for path in others.iter().chain([&paths[0], &paths[2]]) {
            let body = app.admin.get::<Value>(&format!("/api/{path}")).await.unwrap().to_string();
            assert_eq!(body.contains("\"mes\""), !totals_only, "{path}");
        }
    }
}
