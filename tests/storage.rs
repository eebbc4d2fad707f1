//! What is written, and what time does to it.

use crate::support::*;

#[tokio::test]
async fn writing_twice_changes_nothing_and_two_epochs_share_a_period() {
    let app = TestApp::new().await;
    let (lesson, ada, bo) = (app.start_lesson().await, app.join("Ada").await, app.join("Bo").await);
    let store = app.store().await;
    let [raised, cleared] = flag(&lesson, &ada, FlagKind::LowEngagement, Some(Cause::LookingAway));
    let mut batch = vec![raised.clone(), cleared, summary(&lesson, &bo, 1, 1)];
    batch.extend([(1, 0), (1, 1), (2, 1), (3, 1), (3, 2)].map(|(epoch, period)| summary(&lesson, &ada, epoch, period)));

    let (first, second) = tokio::join!(store.write(batch.clone()), store.write(batch));
    first.and(second).unwrap();
    store.write(vec![raised]).await.unwrap();

    let report = app.report(&lesson).await;
    assert!(report.line.iter().map(|point| (point.at_ms, point.covered)).eq([(0, 1), (5000, 2), (10_000, 1)]));
    let saved = &report.students[0];
    assert_eq!((saved.figures.screen_seconds, saved.figures.mes), (25.0, Some(4.0)));
    assert!(matches!(saved.flags[..], [SavedFlag { raised_ms: 1000, cleared_ms: Some(3000), .. }]));
    assert_eq!((report.lesson.covered, report.lesson.figures.screen_seconds), (2, 30.0));
    app.db.assert_totals_are_exact().await;
}

#[tokio::test]
async fn a_flag_whose_server_died_closes_as_interrupted() {
    let app = TestApp::new().await;
    let (lesson, ada, bo) = (app.start_lesson().await, app.join("Ada").await, app.join("Bo").await);
    let store = app.store().await;
    let [[ada_raised, ada_cleared], [bo_raised, _]] =
        [&ada, &bo].map(|who| flag(&lesson, who, FlagKind::NotInView, None));
    // Bo's summaries run on past the present, as they do while a server is alive.
    store.write(vec![ada_raised, summary(&lesson, &ada, 1, 0), bo_raised, summary(&lesson, &bo, 1, 99)]).await.unwrap();

    let flags = async || app.report(&lesson).await.students.iter().map(|student| student.flags[0]).collect::<Vec<_>>();
    eventually(async || flags().await[0].interrupted).await;
    assert!(flags().await.iter().map(|flag| flag.cleared_ms).eq([Some(5000), None]));
    store.write(vec![ada_cleared]).await.unwrap();
    assert!(matches!(flags().await[0], SavedFlag { cleared_ms: Some(3000), interrupted: false, .. }));
}

#[tokio::test]
async fn past_retention_a_lesson_keeps_only_its_class_totals() {
    let mut app = TestApp::new().await;
    let (store, ada) = (app.store().await, app.join("Ada").await);
    let mut lessons = Vec::new();
    for days in [31, 29] {
        let lesson = app.admin.end_lesson(&app.start_lesson().await).await.unwrap();
        let age = format!("UPDATE lessons SET started_at = now() - interval '{days} days' WHERE id = '{}'", lesson.id);
        app.db.execute(&format!("{age}; SELECT add_summary_partition(day) FROM lessons")).await;
        store
            .write(vec![summary(&lesson, &ada, 1, 0), flag(&lesson, &ada, FlagKind::NotInView, None)[1].clone()])
            .await
            .unwrap();
        lessons.push(lesson);
    }
    let partitions = app.db.count("pg_inherits WHERE inhparent = 'summaries'::regclass").await;

    // A server applies retention when it starts, and now and then afterwards.
    let restarted = app.add_node().await;
    let stopped = std::mem::replace(&mut app.node, restarted);
    app.admin = app.node.reached_by(&app.admin);
    stopped.server.stop().await;
    eventually(async || app.db.count("summaries").await == 1).await;
    store.write(vec![summary(&lessons[0], &ada, 1, 1)]).await.unwrap();

    let [old, recent] = [app.report(&lessons[0]).await, app.report(&lessons[1]).await];
    assert!(old.students.is_empty() && old.line.is_empty());
    assert_eq!((old.lesson.covered, old.lesson.figures), (1, recent.lesson.figures));
    assert_eq!((recent.students.len(), recent.line.len(), app.db.count("flags").await), (1, 1, 1));
    assert_eq!(app.db.count("pg_inherits WHERE inhparent = 'summaries'::regclass").await, partitions - 1);
}

#[tokio::test]
async fn lessons_are_listed_a_page_at_a_time() {
    let app = TestApp::new().await;
    let past = "SELECT id, now() - n * interval '1 hour', now() FROM classes, generate_series(1, 60) n";
    app.db.execute(&format!("INSERT INTO lessons (class_id, started_at, ended_at) {past}")).await;
    let path = format!("/api/classes/{}/lessons", app.class.id);
    let first: Vec<Lesson> = app.admin.get(&path).await.unwrap();
    let before = json!(first[49].started_at);
    let second: Vec<Lesson> = app.admin.get(&format!("{path}?before={}", before.as_str().unwrap())).await.unwrap();
    assert_eq!((first.len(), second.len()), (50, 10));
    assert!([first, second].concat().is_sorted_by(|newer, older| newer.started_at > older.started_at));
    assert_eq!(refusal(app.admin.get::<()>(&format!("{path}?before=yesterday")).await), (400, "before".into()));
}
