//! Help, check-ins, acknowledging, snoozing, wrong flags, exemptions and nudges.

use rapt_protocol::classroom::NudgeKind;
use rapt_protocol::classroom::*;

use super::*;

#[tokio::test]
async fn a_hand_and_a_check_in_reach_a_teacher_on_another_server() {
    let app = TestApp::new().await;
    let (other, lesson) = (app.add_node().await, app.start_lesson().await);
    let mut dashboard = Dashboard::open(&other.reached_by(&app.admin), lesson.id).await.unwrap();
    let ((ada, mut first), (_, mut second)) = (seated(&app, "Ada").await, seated(&app, "Bo").await);

    first.socket.say(FromStudent::Help { wanted: true }).await.unwrap();
    shown(&mut dashboard, |shown| shown.tiles.iter().any(|tile| tile.interactions.help_since_ms.is_some())).await;
    let mut first = app.connect(&ada, None).await;
    let is_raised = |wanted| {
        move |message| matches!(message, ToStudent::Standing { help_wanted, .. } if help_wanted == wanted).then_some(())
    };
    hear(&mut first, is_raised(true)).await;
    assert_eq!(order(&app, &lesson, json!({ "type": "acknowledge", "student": ada.id })).await, 204);
    hear(&mut first, is_raised(false)).await;

    let mut third = app.connect(&app.join("Cy").await, None).await;
    welcome(&mut third).await;
    assert_eq!(order(&app, &lesson, json!({ "type": "ask_check_in" })).await, 204);
    for (student, feelings) in [
        (&mut first, &[Feeling::Bored, Feeling::Confused][..]),
        (&mut second, &[Feeling::Confused]),
        (&mut third, &[Feeling::Confused]),
    ] {
        hear(student, |message| matches!(message, ToStudent::CheckInAsked).then_some(())).await;
        for &feeling in feelings {
            student.socket.say(FromStudent::CheckIn { feeling }).await.unwrap();
        }
    }
    shown(&mut dashboard, |shown| (shown.pulse.check_ins.confused, shown.pulse.check_ins.bored) == (3, 0)).await;
    app.admin.end_lesson(&lesson).await.unwrap();
    let report = app.report(&lesson).await;
    let [Marker { what: Marked::CheckIn { answers }, .. }] = report.markers[..] else { panic!("{:?}", report.markers) };
    assert_eq!((answers.confused, answers.bored, report.check_ins.confused), (3, 0, 3));
    assert!(!json!(report.students).to_string().contains("confused"), "only totals are shown");
}

#[tokio::test]
async fn a_nudge_is_private_and_comes_at_most_once_a_minute() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let ((ada, mut nudged), (_, mut classmate)) = (seated(&app, "Ada").await, seated(&app, "Bo").await);
    let nudge = |kind: &str, text: &str| json!({ "type": "nudge", "student": ada.id, "kind": kind, "text": text });
    assert_eq!(order(&app, &lesson, nudge("circle", "Words")).await, 400);
    assert_eq!(order(&app, &lesson, nudge("message", &"x".repeat(201))).await, 400);
    assert_eq!(order(&app, &lesson, nudge("message", "<b>Page 4</b>")).await, 204);
    shown(&mut dashboard, |shown| shown.tiles.iter().any(|tile| tile.interactions.nudged_ms.is_some())).await;
    assert_eq!(order(&app, &lesson, nudge("message", "Again")).await, 429);

    order(&app, &lesson, json!({ "type": "ask_check_in" })).await;
    let next = |message| match message {
        ToStudent::Nudge { kind, text } => Some(Some((kind, text.unwrap()))),
        ToStudent::CheckInAsked => Some(None),
        _ => None,
    };
    assert_eq!(hear(&mut nudged, next).await, Some((NudgeKind::Message, "<b>Page 4</b>".into())));
    assert_eq!((hear(&mut nudged, next).await, hear(&mut classmate, next).await), (None, None));
}

#[tokio::test]
async fn a_wrong_flag_clears_and_is_counted_and_nudges_wait_to_be_turned_on() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    let (mut dashboard, (ada, mut student)) = (app.watch(&lesson).await, app.attend("Ada").await);
    act(&mut student, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut student, has_flag(FlagKind::LowEngagement)).await;
    let raised_ms = dashboard.shown.tiles[0].status.flags[0].raised_ms;
    during(&mut student, shown(&mut dashboard, |shown| shown.now_ms > raised_ms + 2000)).await;
    let verdict =
        |raised_ms| json!({ "student": ada.id, "kind": "low_engagement", "raised_ms": raised_ms, "wrong": true });
    assert_eq!(during(&mut student, call(&app, &lesson, Method::PUT, "/verdict", verdict(raised_ms + 1))).await, 404);
    assert_eq!(call(&app, &lesson, Method::PUT, "/verdict", verdict(raised_ms)).await, 204);
    hear(&mut student, |message| matches!(message, ToStudent::CheckBaseline).then_some(())).await;
    tile_becomes(&mut dashboard, &mut student, |status| status.flags.is_empty()).await;
    assert!(dashboard.shown.tiles[0].interactions.snoozed_until_ms > Some(500_000));
    let counts: Vec<WrongFlags> = app.admin.get("/api/school/wrong-flags").await.unwrap();
    assert_eq!(
        counts,
        [WrongFlags { kind: FlagKind::LowEngagement, cause: Some(Cause::LookingAway), raised: 1, wrong: 1 }]
    );
    assert_eq!(app.db.count("nudges").await, 0);

    app.put(&format!("/api/lessons/{}/settings", lesson.id), json!({ "auto_nudges": true })).await.unwrap();
    assert_eq!(order(&app, &lesson, json!({ "type": "snooze", "student": ada.id, "minutes": 121 })).await, 400);
    assert_eq!(order(&app, &lesson, json!({ "type": "snooze", "student": ada.id, "minutes": 0 })).await, 204);
    during(&mut student, eventually(async || app.db.count("nudges WHERE automatic").await == 1)).await;
    assert_eq!(app.db.count("flags WHERE NOT wrong").await, 1);
}

#[tokio::test]
async fn an_exempt_student_is_scored_but_never_flagged_or_nudged() {
    let app = TestApp::new().await;
    app.put(&format!("/api/classes/{}/settings", app.class.id), json!({ "auto_nudges": true })).await.unwrap();
    let lesson = app.start_lesson().await;
    let (mut dashboard, (ada, mut student)) = (app.watch(&lesson).await, app.attend("Ada").await);
    // As if the bus had lost the news.
    app.db.execute("UPDATE students SET exempt = true").await;
    during(&mut student, shown(&mut dashboard, |shown| shown.tiles.iter().any(|tile| tile.interactions.exempt))).await;
    act(&mut student, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut student, has_drifted_unflagged).await;
    assert_eq!(order(&app, &lesson, json!({ "type": "nudge", "student": ada.id, "kind": "circle" })).await, 409);
    assert_eq!((app.db.count("flags").await, app.db.count("nudges").await), (0, 0));

    let path = format!("/api/students/{}/exempt", ada.id);
    app.admin.raw(Method::PUT, &path, json!({ "exempt": false }).to_string().into()).await.unwrap();
    tile_becomes(&mut dashboard, &mut student, has_flag(FlagKind::LowEngagement)).await;
}
