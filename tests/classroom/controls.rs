//! Activities, the lock, and a lesson that is left open.

use rapt_engagement::Activity;

use super::*;

#[tokio::test]
async fn an_activity_loosens_the_classs_settings_within_the_schools_locks() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let path = format!("/api/lessons/{}/settings", lesson.id);
    let after = async |activity: &str| {
        change(&app, &lesson, json!({ "activity": activity })).await;
        let settings = app.admin.get::<SettingsLevel>(&path).await.unwrap().effective;
        (settings.threshold, settings.window_seconds)
    };
    app.put(&path, json!({ "threshold": 5, "auto_nudges": true })).await.unwrap();
    assert_eq!(
        [after("exercise").await, after("group_work").await, after("lecture").await],
        [(2.4, 8), (1.2, 16), (3.0, 4)]
    );
    assert!(app.admin.get::<SettingsLevel>(&path).await.unwrap().effective.auto_nudges);
    app.change_school(json!({ "locked": ["threshold"] })).await.unwrap();
    assert_eq!(after("group_work").await, (3.0, 16));
    assert_eq!(app.report(&lesson).await.markers.len(), 4);
    app.admin.end_lesson(&lesson).await.unwrap();
    assert_eq!(call(&app, &lesson, Method::PATCH, "", json!({ "activity": "break" })).await, 409);
}

#[tokio::test]
async fn group_work_is_not_held_against_a_student_and_a_break_scores_nobody() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (mut dashboard, (_, mut student)) = (app.watch(&lesson).await, app.attend("Ada").await);
    change(&app, &lesson, json!({ "activity": "group_work" })).await;
    act(&mut student, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut student, |status| status.on_task_share.is_some_and(|share| share < 0.3)).await;
    assert_eq!(dashboard.shown.tiles[0].status.flags, []);
    change(&app, &lesson, json!({ "activity": "lecture" })).await;
    // The lecture starts with an empty window.
    let first = hear(&mut student, |message| match message {
        ToStudent::Settings { settings } => Some(settings.activity),
        _ => None,
    });
    assert_eq!(first.await, Activity::Lecture);
    hear(&mut student, |message| matches!(message, ToStudent::Reading { frame: Some(_), .. }).then_some(())).await;
    assert_eq!(student.status.as_ref().map(|status| (status.on_task_share, status.flags.len())), Some((None, 0)));

    change(&app, &lesson, json!({ "activity": "break" })).await;
    tile_becomes(&mut dashboard, &mut student, |status| status.presence == Presence::CameraOff).await;
    student.socket.say(FromStudent::Camera { on: true }).await.unwrap();
    assert_eq!(complaint(&mut student).await, "the camera cannot go on in a break");
    let answered = |message| match message {
        ToStudent::Reading { frame: Some(_), .. } => Some("read"),
        ToStudent::Dropped { .. } => Some("dropped"),
        _ => None,
    };
    assert_eq!(hear(&mut student, answered).await, "dropped");
}

#[tokio::test]
async fn a_locked_lesson_lets_back_only_those_who_were_in_it() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (mut dashboard, (ada, _), late) = (app.watch(&lesson).await, seated(&app, "Ada").await, app.join("Late").await);
    change(&app, &lesson, json!({ "locked": true })).await;
    shown(&mut dashboard, |shown| shown.locked).await;
    assert_eq!(closed(&mut app.connect(&late, None).await).await.0, CloseReason::Locked);
    welcome(&mut app.connect(&ada, None).await).await;
    change(&app, &lesson, json!({ "locked": false })).await;
    welcome(&mut app.connect(&late, None).await).await;
    assert_eq!(app.report(&lesson).await.settings.len(), 1);
}

#[tokio::test]
async fn a_lesson_left_open_ends_by_itself_and_one_in_use_does_not() {
    let app = TestApp::new().await;
    let (used, other_class) = (app.start_lesson().await, app.admin.add_class("Forgotten").await.unwrap());
    let left = app.admin.start_lesson(&other_class, "Left open").await.unwrap();
    let (_watching, _student) = (app.watch(&used).await, seated(&app, "Ada").await);
    let mut forgotten = app.watch(&left).await;
    app.db.execute("UPDATE lessons SET used_at = used_at - interval '31 minutes', started_at = started_at - interval '32 minutes'").await;
    soon(async { while forgotten.update().await.unwrap() {} }).await;
    assert_eq!(app.db.count("lessons WHERE ended_at = used_at AND title = 'Left open'").await, 1);
    assert_eq!(app.db.count("lessons WHERE ended_at IS NULL").await, 1);
}

#[tokio::test]
async fn a_removed_student_stays_out_of_that_lesson_until_let_back() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (mut dashboard, (ada, mut student)) = (app.watch(&lesson).await, seated(&app, "Ada").await);
    let remove = async |removed: bool| {
        assert_eq!(
            call(&app, &lesson, Method::PUT, "/removal", json!({ "student": ada.id, "removed": removed })).await,
            204
        );
    };
    remove(true).await;
    assert_eq!(closed(&mut student).await.0, CloseReason::Removed);
    assert_eq!(closed(&mut app.connect(&ada, student.ticket.clone()).await).await.0, CloseReason::Removed);
    shown(&mut dashboard, |shown| shown.tiles.iter().any(|tile| tile.interactions.removed)).await;
    remove(false).await;
    welcome(&mut app.connect(&ada, None).await).await;
    remove(true).await;
    app.admin.end_lesson(&lesson).await.unwrap();
    app.start_lesson().await;
    welcome(&mut app.connect(&ada, None).await).await;
}

#[tokio::test]
async fn a_revoked_secret_closes_its_socket_and_no_other() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let ((ada, mut revoked), (_, mut other)) = (seated(&app, "Ada").await, seated(&app, "Bo").await);
    app.db.execute(&format!("DELETE FROM student_secrets WHERE student_id = '{}'", ada.id)).await;
    assert_eq!(closed(&mut revoked).await.0, CloseReason::UnknownStudent);
    order(&app, &lesson, json!({ "type": "ask_check_in" })).await;
    hear(&mut other, |message| matches!(message, ToStudent::CheckInAsked).then_some(())).await;
}
