//! One tile and one history for a student, however they come back.

use crate::support::*;

#[tokio::test]
async fn a_student_who_reconnects_keeps_their_tile_baseline_and_history() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let (ada, student) = app.attend("Ada").await;
    let ticket = student.ticket.clone();
    drop(student);
    shown(&mut dashboard, |shown| shown.tiles.iter().any(|tile| tile.status.presence == Presence::Disconnected)).await;
    assert_eq!(dashboard.shown.tiles[0].status.attention, Attention::Unknown);

    let mut student = app.connect(&ada, ticket.clone()).await;
    assert_eq!(welcome(&mut student).await, (true, true));
    act(&mut student, Act::Watching).await;
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;
    assert_eq!(dashboard.shown.tiles.len(), 1);

    app.admin.end_lesson(&lesson).await.unwrap();
    let report = app.report(&lesson).await;
    assert!(report.students.len() == 1 && report.line.iter().all(|point| point.covered <= 1));
    assert_eq!(app.db.count("(SELECT DISTINCT epoch FROM summaries) epochs").await, 2);
    app.db.assert_totals_are_exact().await;

    app.start_lesson().await;
    assert_eq!(welcome(&mut app.connect(&ada, ticket).await).await, (false, false), "consent is for one lesson");
}

#[tokio::test]
async fn a_second_tab_takes_over_and_the_first_is_told() {
    let app = TestApp::new().await;
    let mut dashboard = app.watch(&app.start_lesson().await).await;
    let (ada, mut first) = app.attend("Ada").await;
    let mut second = settle_in(&app.node.api, &ada).await;
    assert_eq!(closed(&mut first).await.0, CloseReason::Replaced);
    tile_becomes(&mut dashboard, &mut second, is_engaged).await;
    assert_eq!(dashboard.shown.tiles.len(), 1);
}

#[tokio::test]
async fn a_classmates_name_or_ticket_opens_nothing_and_displaces_nobody() {
    let app = TestApp::new().await;
    let mut dashboard = app.watch(&app.start_lesson().await).await;
    let (ada, mut student) = app.attend("Ada").await;

    let namesake = app.join("Ada").await;
    assert_ne!(namesake.id, ada.id);
    let own: OwnData = app.node.api.as_student(&namesake).get("/api/me").await.unwrap();
    assert!(own.lessons.is_empty());
    assert_eq!(welcome(&mut app.connect(&namesake, student.ticket.clone()).await).await, (false, false));
    let stranger = Identity { secret: "made up".into(), ..ada };
    assert_eq!(closed(&mut app.connect(&stranger, student.ticket.clone()).await).await.0, CloseReason::UnknownStudent);

    during(&mut student, shown(&mut dashboard, |shown| shown.tiles.len() == 2 && is_engaged(&shown.tiles[0].status)))
        .await;
}

#[tokio::test]
async fn a_stopping_server_saves_all_and_the_next_takes_the_lesson_up() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (ada, mut student) = app.attend("Ada").await;
    let TestApp { node, db, admin, .. } = app;
    let ((), (reason, _)) = tokio::join!(node.server.stop(), closed(&mut student));
    assert_eq!(reason, CloseReason::TryAgain);
    assert_eq!(db.count("attendances WHERE screen_ms > 1000").await, 1);

    let next = TestNode::start(&db, Default::default(), |_| {}).await;
    assert!(next.server.setup_link().is_none());
    let mut student = Student::connect(&next.api, &ada, student.ticket).await.unwrap();
    assert_eq!(welcome(&mut student).await, (true, true));
    let mut dashboard = Dashboard::open(&next.reached_by(&admin), lesson.id).await.unwrap();
    shown(&mut dashboard, |shown| shown.tiles.len() == 1 && shown.line.iter().any(|point| point.covered == 1)).await;
}
