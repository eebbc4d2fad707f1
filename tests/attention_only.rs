//! In attention-only mode nothing from expression is computed, stored or shown.

use base64::Engine;

use crate::support::*;

const FROM_EXPRESSION: [&str; 8] =
    ["\"mes\"", "expression", "emotion", "weights", "score_", "resting", "neutral", "happy"];

/// These need another caller, a header or the full mode.
const NEED_MORE: [&str; 3] = ["/api/tutor/stream", "/api/rater", "/api/studies"];

fn holds_expression(text: &str) -> bool {
    FROM_EXPRESSION.iter().any(|word| text.contains(word))
}

/// Every row, every answer about the lesson, and the student's ticket, each with a label.
async fn everything(app: &TestApp, lesson: &Lesson, identity: &Identity, student: &Student) -> Vec<(String, String)> {
    let mut texts = app.db.dump().await;
    let caller = app.admin.with_header("authorization", &format!("Bearer {}", identity.secret));
    for (method, route) in crate::routes::documented(app).await {
        let path = crate::routes::fill(&route, app, lesson, identity);
        let is_read = method == Method::GET && !route.ends_with("socket") && route != "/api/openapi.json";
        // A parameter that is left names a study or a question, of which there is none.
        if is_read && !path.contains('{') {
            let query = if route.ends_with("timeline") { format!("?student={}", identity.id) } else { String::new() };
            let answer = caller.raw(method, &(path + &query), Vec::new()).await.unwrap();
            assert!(answer.status == 200 || NEED_MORE.contains(&&*route), "{route} answered {}", answer.status);
            texts.push((route, String::from_utf8(answer.body.into()).unwrap()));
        }
    }
    let payload = student.ticket.as_ref().unwrap().split('.').next().unwrap();
    let payload = base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(payload).unwrap();
    texts.push(("ticket".into(), String::from_utf8(payload).unwrap()));
    texts.push(("snapshot".into(), json!(app.watch(lesson).await.shown).to_string()));
    texts.push(("student's socket".into(), student.socket.transcript.clone().unwrap()));
    texts
}

fn with_expression(texts: Vec<(String, String)>) -> Vec<String> {
    texts.into_iter().filter(|(_, text)| holds_expression(text)).map(|(label, _)| label).collect()
}

#[tokio::test]
async fn the_model_is_not_loaded_and_no_answer_message_or_row_holds_expression() {
    let app = TestApp::with(Mode::AttentionOnly, |_| {}).await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    dashboard.socket.transcript = Some(String::new());
    let (ada, mut student) = app.attend("Ada").await;
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;
    act(&mut student, Act::LookingAway).await;
    tile_becomes(&mut dashboard, &mut student, has_flag(FlagKind::LowEngagement)).await;
    during(&mut student, shown(&mut dashboard, |shown| !shown.line.is_empty())).await;

    assert_eq!(app.node.metric("rapt_emotion_models_loaded").await, 0.0);
    assert_eq!(app.node.metric("rapt_stage_seconds_count{stage=\"emotion\"}").await, 0.0);
    assert!(app.db.count("summaries").await > 0);
    assert_eq!(with_expression(everything(&app, &lesson, &ada, &student).await), [""; 0]);
    assert!(!holds_expression(&dashboard.socket.transcript.unwrap()));
    let weights = json!({ "weights": rapt_engagement::Settings::default().weights });
    assert_eq!(refusal(app.put("/api/school/settings", weights).await), (400, "weights".into()));
}

#[tokio::test]
async fn switching_to_it_erases_what_there_was() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    app.put(
        "/api/school/settings",
        json!({ "window_seconds": 4, "weights": rapt_engagement::Settings::default().weights }),
    )
    .await
    .unwrap();
    app.change_school(json!({ "locked": ["weights"] })).await.unwrap();
    let mut dashboard = app.watch(&lesson).await;
    let (ada, mut student) = app.attend("Ada").await;
    let store = app.store().await;
    let frown = flag(&lesson, &ada, FlagKind::Expression, None);
    store.write(frown.to_vec()).await.unwrap();
    during(&mut student, shown(&mut dashboard, |shown| shown.line.iter().any(|point| point.mes.is_some()))).await;
    let before = with_expression(everything(&app, &lesson, &ada, &student).await);
    for place in
        ["summaries", "attendances", "lessons", "flags", "overrides", "/api/me", "snapshot", "student's socket"]
    {
        assert!(before.iter().any(|label| label == place), "{place} is not among {before:?}");
    }
    assert_eq!(app.node.metric("rapt_emotion_models_loaded").await, 1.0);

    app.change_school(json!({ "mode": "attention_only" })).await.unwrap();
    hear(&mut student, |message| matches!(message, ToStudent::Settings { .. }).then_some(())).await;
    student.socket.transcript = Some(String::new());
    // As from the buffer of a server that had not heard.
    store.write(vec![frown[0].clone(), summary(&lesson, &ada, 1, 0)]).await.unwrap();
    let rows = app.db.count("summaries").await;
    during(&mut student, eventually(async || app.db.count("summaries").await > rows)).await;

    assert_eq!(with_expression(everything(&app, &lesson, &ada, &student).await), [""; 0]);
    assert_eq!(app.node.metric("rapt_emotion_models_loaded").await, 0.0);
    assert!(app.watch(&lesson).await.shown.trends[0].values.iter().flatten().all(|share| *share <= 1.0));
}

#[tokio::test]
async fn consent_to_attention_alone_does_not_cover_expression_even_after_a_reload() {
    let app = TestApp::with(Mode::AttentionOnly, |_| {}).await;
    let lesson = app.start_lesson().await;
    let mut dashboard = app.watch(&lesson).await;
    let (ada, mut student) = app.attend("Ada").await;
    tile_becomes(&mut dashboard, &mut student, is_engaged).await;

    app.change_school(json!({ "mode": "full" })).await.unwrap();
    tile_becomes(&mut dashboard, &mut student, |status| status.presence == Presence::CameraOff).await;
    assert_eq!(app.node.metric("rapt_stage_seconds_count{stage=\"emotion\"}").await, 0.0);
    let (consented, _) = welcome(&mut app.connect(&ada, student.ticket.clone()).await).await;
    assert!(!consented);
}

#[tokio::test]
async fn a_school_in_the_eu_cannot_leave_it() {
    let db = Database::new().await;
    let node = TestNode::start(&db, Default::default(), |_| {}).await;
    let token = node.server.setup_link().unwrap().fragment();
    let setup = |mode| {
        json!({ "token": token, "school_name": "Lycée", "location": "eu_eea", "mode": mode, "name": "Admin",
                "email": "admin@school.example", "password": PASSWORD })
    };
    assert_eq!(refusal(node.api.open_session("/api/setup", setup("full")).await), (400, "mode".into()));
    let admin = node.api.open_session("/api/setup", setup("attention_only")).await.unwrap();
    let change = admin.send::<School>(Method::PATCH, "/api/school", json!({ "mode": "full" })).await;
    assert_eq!(refusal(change), (400, "mode".into()));
}
