//! A live lesson, from the first frame to the report.

use rapt_engagement::{Calibration, Unusable};

use crate::support::*;

#[tokio::test]
async fn a_student_is_engaged_then_flagged_then_cleared_and_it_is_saved() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let (ada, mut student) = app.attend("Ada").await;
    tile_becomes(&mut dashboard, &mut student, |status| is_engaged(status) && status.mes > Some(3.0)).await;

    for (lapse, cause) in [(Act::Asleep, Cause::EyesClosed), (Act::LookingAway, Cause::LookingAway)] {
        act(&mut student, lapse).await;
        tile_becomes(&mut dashboard, &mut student, has_flag(FlagKind::LowEngagement)).await;
        assert_eq!(dashboard.shown.tiles[0].status.flags[0].cause, Some(cause));
        act(&mut student, Act::Watching).await;
        tile_becomes(&mut dashboard, &mut student, is_engaged).await;
    }
    assert!(dashboard.shown.trends[0].values.iter().flatten().count() >= 2);
    assert_eq!(student.tally.errors, 0);
    assert!(app.node.metric("rapt_stage_seconds_count{stage=\"mesh\"}").await > 20.0);

    let ended = app.admin.end_lesson(&lesson).await.unwrap();
    assert_eq!(closed(&mut student).await.0, CloseReason::LessonEnded);
    while soon(dashboard.update()).await.unwrap() {}
    assert_eq!((ended.students, ended.covered), (1, 1));

    let report = app.report(&lesson).await;
    let saved = &report.students[0];
    assert!(saved.figures.screen_seconds > 4.0 && saved.figures.eyes_closed_seconds > 2.0, "{saved:?}");
    assert!(saved.flags.iter().map(|flag| flag.cause).eq([Some(Cause::EyesClosed), Some(Cause::LookingAway)]));
    assert!(saved.flags.iter().all(|flag| flag.cleared_ms > Some(flag.raised_ms) && !flag.interrupted));
    assert!(!dashboard.shown.line.is_empty() && report.line.starts_with(&dashboard.shown.line));
    app.db.assert_totals_are_exact().await;

    let own: OwnData = app.node.api.as_student(&ada).get("/api/me").await.unwrap();
    assert_eq!((own.lessons[0].figures, &own.lessons[0].flags), (saved.figures, &saved.flags));
    assert!(own.lessons[0].consented_at.is_some());
}

#[tokio::test]
async fn two_servers_show_each_others_students_even_to_a_late_dashboard() {
    let app = TestApp::new().await;
    let other = app.add_node().await;
    let lesson = app.start_lesson().await;
    let (ada, mut student) = app.attend("Ada").await;
    let teacher = other.reached_by(&app.admin);
    let mut dashboard = Dashboard::open(&teacher, lesson.id).await.unwrap();
    assert_eq!(dashboard.shown.tiles[0].name, "Ada");
    act(&mut student, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut student, has_flag(FlagKind::LowEngagement)).await;
    during(&mut student, shown(&mut dashboard, |shown| shown.line.iter().any(|point| point.covered == 1))).await;

    let latecomer = app.add_node().await;
    let mut late = Dashboard::open(&latecomer.reached_by(&app.admin), lesson.id).await.unwrap();
    tile_becomes(&mut late, &mut student, has_flag(FlagKind::LowEngagement)).await;
    during(&mut student, shown(&mut late, |shown| shown.line.first() == dashboard.shown.line.first())).await;

    let mut moved = Student::connect(&other.api, &ada, student.ticket.clone()).await.unwrap();
    assert_eq!(welcome(&mut moved).await, (true, true));
    assert_eq!(closed(&mut student).await.0, CloseReason::Replaced);
    app.admin.end_lesson(&lesson).await.unwrap();
    assert_eq!(closed(&mut moved).await.0, CloseReason::LessonEnded);
}

#[tokio::test]
async fn an_early_student_waits_with_heartbeats_and_is_let_in() {
    let app = TestApp::new().await;
    let mut student = app.connect(&app.join("Ada").await, None).await;
    assert!(matches!(soon(student.hear()).await, Ok(ToStudent::Waiting)));
    assert!(matches!(soon(student.hear()).await, Ok(ToStudent::Heartbeat)));
    let lesson = app.start_lesson().await;
    assert_eq!(welcome(&mut student).await, (false, false));
    assert_eq!(refusal(app.admin.start_lesson(&app.class, "Another").await).0, 409);

    let mut dashboard = app.watch(&lesson).await;
    for _ in 0..3 {
        assert!(soon(dashboard.update()).await.unwrap(), "a quiet dashboard still hears from the server");
    }
}

#[tokio::test]
async fn a_pause_looks_the_same_as_no_camera_and_ends_a_flag() {
    let app = TestApp::new().await;
    let mut dashboard = app.watch(&app.start_lesson().await).await;
    let (_, mut pausing) = app.attend("Ada").await;
    let _without_camera = app.connect(&app.join("Bo").await, None).await;
    act(&mut pausing, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut pausing, has_flag(FlagKind::LowEngagement)).await;

    pausing.show(None).await.unwrap();
    tile_becomes(&mut dashboard, &mut pausing, |status| status.presence == Presence::CameraOff).await;
    let [paused, without] = [0, 1].map(|place| Status { since_ms: 0, ..dashboard.shown.tiles[place].status.clone() });
    assert_eq!(paused, without);
}

#[tokio::test]
async fn a_second_screen_can_be_added() {
    let app = TestApp::new().await;
    let mut dashboard = app.watch(&app.start_lesson().await).await;
    let (_, mut student) = app.attend("Ada").await;
    act(&mut student, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut student, |status| status.attention == Attention::Wandering).await;
    student.socket.say(FromStudent::Calibrate { step: Calibration::SecondScreen }).await.unwrap();
    hear(&mut student, |message| matches!(message, ToStudent::Calibrated).then_some(())).await;
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;
}

#[tokio::test]
async fn a_clock_step_or_a_gap_in_frames_makes_no_flag() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let (_, mut student) = app.attend("Ada").await;
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;

    act(&mut student, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut student, |status| status.attention == Attention::Wandering).await;
    student.offset += std::time::Duration::from_secs(3600);
    act(&mut student, Act::Watching).await;
    tile_becomes(&mut dashboard, &mut student, |status| status.attention == Attention::Screen).await;
    student.offset = std::time::Duration::ZERO;
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;
    shown(&mut dashboard, |shown| shown.tiles[0].status.unusable == Some(Unusable::NoFrames)).await;

    app.admin.end_lesson(&lesson).await.unwrap();
    let saved = app.report(&lesson).await.students.remove(0);
    assert!(saved.flags.is_empty() && saved.figures.wandering_seconds < 2.4, "{saved:?}");
}

#[tokio::test]
async fn a_full_server_or_lesson_refuses_newcomers_but_not_those_who_come_back() {
    let limits: [(fn(&mut rapt_server::Config), _); 2] = [
        (|config| config.limits.max_students = Some(1), "server is full"),
        (|config| config.limits.max_lesson_students = 1, "limit of 1 students"),
    ];
    for (limit, words) in limits {
        let app = TestApp::with(Mode::Full, limit).await;
        app.start_lesson().await;
        let ada = app.join("Ada").await;
        let mut seated = app.connect(&ada, None).await;
        welcome(&mut seated).await;
        let (reason, message) = closed(&mut app.connect(&app.join("Bo").await, None).await).await;
        assert!(reason == CloseReason::Full && message.contains(words), "{message}");
        welcome(&mut app.connect(&ada, None).await).await;
    }
}

#[tokio::test]
async fn a_lesson_ends_by_itself_at_its_limit() {
    let app = TestApp::with(Mode::Full, |config| config.limits.max_lesson_seconds = 2).await;
    let mut student = app.connect(&app.join("Ada").await, None).await;
    let lesson = app.start_lesson().await;
    assert_eq!(closed(&mut student).await.0, CloseReason::LessonEnded);
    let limit = lesson.started_at + chrono::Duration::seconds(2);
    eventually(async || app.report(&lesson).await.lesson.ended_at == Some(limit)).await;
}
