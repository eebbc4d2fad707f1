//! Postgres goes away in the middle of a lesson.

use rapt_store::Recorder;

use crate::support::*;

#[tokio::test]
async fn the_lesson_goes_on_without_postgres_and_is_saved_afterwards_once() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let (ada, mut student) = app.attend("Ada").await;
    let bo = app.join("Bo").await;

    app.db.set_reachable(false);
    act(&mut student, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut student, has_flag(FlagKind::LowEngagement)).await;
    during(&mut student, shown(&mut dashboard, |shown| shown.health.saving == Saving::Delayed)).await;
    assert_eq!(app.db.count("flags").await, 0);

    let mut student = app.connect(&ada, student.ticket.clone()).await;
    assert_eq!(welcome(&mut student).await, (true, true), "a ticket stands in for the database");
    act(&mut student, Act::Watching).await;
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;
    assert_eq!(closed(&mut app.connect(&bo, None).await).await.0, CloseReason::TryAgain);
    assert_eq!(refusal(app.node.api.get::<()>("/readyz").await).0, 503);
    assert_eq!(app.node.api.raw(Method::GET, "/readyz?ignore_database=true", Vec::new()).await.unwrap().status, 200);

    app.db.set_reachable(true);
    during(&mut student, shown(&mut dashboard, |shown| shown.health.saving == Saving::Ok)).await;
    app.admin.end_lesson(&lesson).await.unwrap();
    let report = app.report(&lesson).await;
    assert!(matches!(report.students[0].flags[..], [SavedFlag { cleared_ms: Some(_), interrupted: false, .. }]));
    assert!(!dashboard.shown.line.is_empty() && report.line.starts_with(&dashboard.shown.line));
    app.db.assert_totals_are_exact().await;
}

#[tokio::test]
async fn without_postgres_any_server_opens_a_running_lesson_to_its_own_teachers_alone() {
    let app = TestApp::new().await;
    let (lesson, colleague) = (app.start_lesson().await, app.add_teacher("colleague@school.example").await);
    colleague.start_lesson(&colleague.add_class("Art").await.unwrap(), "Colour").await.unwrap();
    let signed_out = app.node.api.sign_in("admin@school.example", PASSWORD).await.unwrap();
    signed_out.delete("/api/session").await.unwrap();
    let other = app.add_node().await;

    app.db.set_reachable(false);
    let open = async |caller: &Api| Dashboard::open(&other.reached_by(caller), lesson.id).await;
    let (own, colleagues, ended, nobodys) =
        tokio::join!(open(&app.admin), open(&colleague), open(&signed_out), open(&other.api));
    own.unwrap();
    assert_eq!([colleagues, ended, nobodys].map(|outcome| refusal(outcome).0), [503, 503, 401]);
}

#[tokio::test]
async fn a_full_buffer_loses_new_summaries_and_keeps_flags() {
    let app = TestApp::new().await;
    let (lesson, ada) = (app.start_lesson().await, app.join("Ada").await);
    let recorder = Recorder::new(app.store().await, 20);
    (0..100).for_each(|period| recorder.push(summary(&lesson, &ada, 1, period)));
    flag(&lesson, &ada, FlagKind::NotInView, None).into_iter().for_each(|record| recorder.push(record));
    assert_eq!((recorder.waiting(), recorder.saving()), (20, Saving::Losing));

    recorder.flush().await.unwrap();
    assert_eq!((recorder.waiting(), recorder.saving()), (0, Saving::Ok));
    let report = app.report(&lesson).await;
    assert_eq!((report.line.len(), report.students[0].flags[0].cleared_ms), (18, Some(3000)));
}
