//! Nobody learns what one student answered to a check-in.

use super::*;
use crate::classroom::{order, seated};
use crate::studies::{consent, open_study};

async fn ask(app: &TestApp, lesson: &Lesson) {
    assert_eq!(order(app, lesson, json!({ "type": "ask_check_in" })).await, 204);
}

/// Returns once the server has taken it in, which it shows by answering a later message.
async fn answer(student: &mut Student, feeling: &str) {
    student.socket.say(json!({ "type": "check_in", "feeling": feeling })).await.unwrap();
    student.socket.say(json!({ "type": "no such message" })).await.unwrap();
    hear(student, |message| matches!(message, ToStudent::Error { .. }).then_some(())).await;
}

/// The totals on the dashboard, at the last marker, and in the report.
async fn totals(app: &TestApp, lesson: &Lesson) -> [Value; 3] {
    let path = format!("/api/lessons/{}", lesson.id);
    let snapshot: Value = Socket::open(&app.admin, &format!("{path}/socket")).await.unwrap().hear().await.unwrap();
    let (markers, report) = (read(app, &format!("{path}/markers")).await, read(app, &format!("{path}/report")).await);
    let marker = markers.as_array().unwrap().last().unwrap();
    [&snapshot["pulse"]["check_ins"], &marker["answers"], &report["check_ins"]].map(Value::clone)
}

/// Waits until so many have answered, in each of the first `places` of [`totals`]. No other counts may show meanwhile.
async fn totals_become(app: &TestApp, lesson: &Lesson, places: usize, answered: u32, counts: [u32; 3]) {
    eventually(async || {
        totals(app, lesson).await[..places].iter().all(|totals| {
            let shown = FEELINGS.map(|feeling| totals[feeling].as_u64().unwrap() as u32);
            assert!(shown == [0; 3] || shown == counts, "{totals}, when {answered} have answered");
            totals["answered"] == answered && shown == counts
        })
    })
    .await;
}

async fn answers_show_only_from_three_students(totals_only: bool) {
    let app = TestApp::new().await;
    keep_to_totals(&app, &app.class, totals_only).await;
    let lesson = app.start_lesson().await;
    let ((_, mut ada), (_, mut bo), (_, mut cy)) =
        tokio::join!(seated(&app, "Ada"), seated(&app, "Bo"), seated(&app, "Cy"));
    ask(&app, &lesson).await;
    answer(&mut ada, "bored").await;
    totals_become(&app, &lesson, 3, 1, [0; 3]).await;
    answer(&mut bo, "confused").await;
    totals_become(&app, &lesson, 3, 2, [0; 3]).await;
    answer(&mut cy, "confused").await;
    totals_become(&app, &lesson, 3, 3, [0, 2, 1]).await;

    // A teacher who calls on one student learns nothing from the totals, however long they wait.
    answer(&mut seated(&app, "Eve").await.1, "satisfied").await;
    sleep(Duration::from_secs(8)).await;
    totals_become(&app, &lesson, 3, 4, [0, 2, 1]).await;

    // The earlier answers make no group of the next check-in's first.
    ask(&app, &lesson).await;
    eventually(async || totals(&app, &lesson).await[0]["answered"] == 0).await;
    answer(&mut seated(&app, "Di").await.1, "satisfied").await;
    totals_become(&app, &lesson, 2, 1, [0; 3]).await;
}

#[tokio::test]
async fn answers_show_only_from_three_students_where_tiles_show_readings() {
    answers_show_only_from_three_students(false).await;
}

#[tokio::test]
async fn answers_show_only_from_three_students_under_totals_only() {
    answers_show_only_from_three_students(true).await;
}

#[tokio::test]
async fn answering_again_from_a_new_connection_makes_no_group() {
    let app = TestApp::new().await;
    let (lesson, other) = (app.start_lesson().await, app.add_node().await);
    let ((ada, mut first), (_, mut bo)) = (seated(&app, "Ada").await, seated(&app, "Bo").await);
    ask(&app, &lesson).await;
    answer(&mut bo, "confused").await;
    answer(&mut first, "satisfied").await;
    // A reload, and then a page without the ticket, on another server.
    for (api, ticket, feeling) in [(&app.node.api, first.ticket.clone(), "confused"), (&other.api, None, "bored")] {
        let mut again = Student::connect(api, &ada, ticket).await.unwrap();
        welcome(&mut again).await;
        answer(&mut again, feeling).await;
    }
    eventually(async || app.db.count("check_ins WHERE feeling = 'bored'").await == 1).await;
    totals_become(&app, &lesson, 3, 2, [0; 3]).await;
    answer(&mut seated(&app, "Cy").await.1, "bored").await;
    totals_become(&app, &lesson, 3, 3, [0, 1, 2]).await;
}

#[tokio::test]
async fn only_a_study_that_they_have_joined_keeps_a_students_answer_as_theirs() {
    let app = TestApp::new().await;
    let (mut bus, study, lesson) = (BusTap::new(&app), open_study(&app, &["affect"]).await, app.start_lesson().await);
    let ((ada, mut outsider), (bo, mut participant)) = (seated(&app, "Ada").await, seated(&app, "Bo").await);
    consent(&app, &study, &bo, Default::default()).await.unwrap();
    answer(&mut outsider, "bored").await;
    // The study takes none until a window has passed, and Bo's server has heard that he takes part.
    eventually(async || {
        sleep(Duration::from_secs(study.window_seconds.into())).await;
        answer(&mut participant, "confused").await;
        app.db.count("study_items").await > 0
    })
    .await;

    for (student, kept_in) in [(&ada, &[][..]), (&bo, &["study_items"])] {
        let own: Value = app.admin.as_student(student).get("/api/me/export").await.unwrap();
        for export in [own, read(&app, &format!("/api/school/students/{}/export", student.id)).await] {
            let tables = export["tables"].as_object().unwrap().iter();
            let with_answers = tables.filter(|(_, rows)| FEELINGS.iter().any(|feeling| mentions(rows, feeling)));
            assert_eq!(Vec::from_iter(with_answers.map(|(table, _)| table.as_str())), kept_in, "{}", student.name);
        }
    }

    let (rows, events) = (rows(&app).await, bus.drain());
    assert!(events.iter().any(|event| mentions(event, "bored")), "other servers hear of the answer");
    let voters = rows.iter().filter(|(table, _)| table == "check_ins").filter_map(|(_, row)| row.get("voter"));
    let voters = voters.map(|voter| voter.to_string().trim_matches('"').to_owned());
    let telltales: Vec<_> = voters.chain(FEELINGS.map(String::from)).collect();
    for value in rows.iter().map(|(_, row)| row).chain(&events) {
        let is_named = mentions(value, ada.id) || mentions(value, bo.id);
        assert!(!is_named || !telltales.iter().any(|telltale| mentions(value, telltale)), "{value}");
    }

    // A voter who came back in each lesson could be told by the lessons that they missed.
    app.admin.end_lesson(&lesson).await.unwrap();
    app.start_lesson().await;
    let mut again = app.connect(&ada, outsider.ticket.clone()).await;
    welcome(&mut again).await;
    answer(&mut again, "bored").await;
    eventually(async || app.db.count("check_ins WHERE feeling = 'bored'").await == 2).await;
    assert_eq!(app.db.count("(SELECT DISTINCT voter FROM check_ins WHERE feeling = 'bored') voters").await, 2);
}
