//! Consent is to the terms that the student was shown, whatever has changed since.

use super::*;

/// The mode, and whether it is totals-only.
type Terms = (&'static str, bool);

async fn set_terms(app: &TestApp, (mode, totals_only): Terms) {
    app.change_school(json!({ "mode": mode })).await.unwrap();
    keep_to_totals(app, &app.class, totals_only).await;
}

fn consent_to((mode, totals_only): Terms) -> Value {
    json!({ "type": "consent", "mode": mode, "totals_only": totals_only })
}

/// Ada is welcomed on the first terms, and the second come into force while she reads them.
async fn overtaken(shown: Terms, in_force: Terms) -> (TestApp, Identity, Student) {
    let app = TestApp::new().await;
    set_terms(&app, shown).await;
    app.start_lesson().await;
    let ada = app.join("Ada").await;
    let mut student = app.connect(&ada, None).await;
    welcome(&mut student).await;
    set_terms(&app, in_force).await;
    hear(&mut student, |message| match message {
        ToStudent::Settings { settings } => {
            (json!([settings.mode, settings.totals_only]) == json!(in_force)).then_some(())
        }
        _ => None,
    })
    .await;
    (app, ada, student)
}

/// Whether the camera then goes on, and whether the server sent the settings again first.
async fn outcome(student: &mut Student, consent: &Value) -> (bool, bool) {
    student.socket.say(consent).await.unwrap();
    student.socket.say(json!({ "type": "camera", "on": true })).await.unwrap();
    let mut told_again = false;
    loop {
        match soon(student.hear()).await.unwrap() {
            ToStudent::Settings { .. } => told_again = true,
            ToStudent::Reading { status, .. } if status.presence == Presence::CameraOn => return (true, told_again),
            ToStudent::Error { .. } => return (false, told_again),
            _ => {}
        }
    }
}

async fn is_no_consent(shown: Terms, in_force: Terms, consent: Value) {
    let (app, ada, mut student) = overtaken(shown, in_force).await;
    assert_eq!(outcome(&mut student, &consent).await, (false, true), "{consent} under {in_force:?}");
    let mut student = app.connect(&ada, student.ticket.clone()).await;
    assert!(!welcome(&mut student).await.0, "the ticket holds a consent");

    // The earliest time of consent is the one that is kept.
    let renewed = Utc::now().to_rfc3339();
    assert_eq!(outcome(&mut student, &consent_to(in_force)).await, (true, false));
    eventually(async || app.db.count("attendances WHERE consented_at IS NOT NULL").await == 1).await;
    assert_eq!(app.db.count(&format!("attendances WHERE consented_at >= '{renewed}'")).await, 1);
}

#[tokio::test]
async fn agreeing_to_attention_alone_is_no_consent_once_expression_is_read() {
    let shown = ("attention_only", false);
    is_no_consent(shown, ("full", false), consent_to(shown)).await;
}

#[tokio::test]
async fn agreeing_to_totals_is_no_consent_once_students_are_shown_by_name() {
    let shown = ("full", true);
    is_no_consent(shown, ("full", false), consent_to(shown)).await;
}

#[tokio::test]
async fn a_consent_that_names_no_terms_is_to_those_of_the_welcome() {
    is_no_consent(("attention_only", true), ("full", false), json!({ "type": "consent" })).await;
}

#[tokio::test]
async fn a_consent_stands_when_the_terms_have_come_to_ask_for_less() {
    let shown = ("full", false);
    let (_app, _, mut student) = overtaken(shown, ("attention_only", true)).await;
    assert_eq!(outcome(&mut student, &consent_to(shown)).await, (true, false));
}
