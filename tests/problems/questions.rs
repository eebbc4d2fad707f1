//! Quick questions, from the teacher's sending to the class's standing.

use rapt_problems::{Readiness, Standing};
use rapt_protocol::classroom::Topic;
use rapt_protocol::problems::{OwnProblems, OwnQuestions, QuestionId, QuestionState};

use super::*;

async fn ask(app: &TestApp, lesson: &Lesson, questions: Value) -> rapt_client::Result<()> {
    app.admin
        .send(Method::POST, &format!("/api/lessons/{}/questions", lesson.id), json!({ "questions": questions }))
        .await
}

async fn own(student: &Api) -> OwnQuestions {
    student.get("/api/me/questions").await.unwrap()
}

async fn take(student: &Api, id: QuestionId, action: Value) -> rapt_client::Result<OwnQuestions> {
    student.send(Method::POST, &format!("/api/me/questions/{id}"), action).await
}

fn answer(text: &str) -> Value {
    json!({ "type": "answer", "answer": text })
}

#[tokio::test]
async fn a_student_gets_only_what_they_have_asked_for_and_each_action_counts_once() {
    let app = TestApp::new().await;
    let (lesson, ada) = (app.start_lesson().await, app.join("Ada").await);
    app.put(&format!("/api/lessons/{}/settings", lesson.id), json!({ "reading_seconds": 0 })).await.unwrap();
    let (mut socket, student) = (app.connect(&ada, None).await, app.node.api.as_student(&ada));
    welcome(&mut socket).await;
    let first =
        json!({ "prompt": "Half of 1.5", "answers": ["3/4"], "hints": ["Halve it", "Secret"], "skill": "Halves" });
    ask(&app, &lesson, json!([first, { "prompt": "Later", "answers": ["x"] }])).await.unwrap();
    hear(&mut socket, |message| matches!(message, ToStudent::Changed { topic: Topic::Questions }).then_some(())).await;

    let unseen = own(&student).await;
    let (id, later) = (unseen.next.unwrap(), in_lesson(&app, &lesson).await.questions[1].id);
    assert_eq!((unseen.open, &unseen.shown), (2, &None));
    assert_eq!(refusal(take(&student, id, answer("3/4")).await).0, 409);
    assert_eq!(take(&student, later, json!({ "type": "see" })).await.unwrap(), unseen);
    assert_eq!(app.db.count("problems").await, 0, "it starts when it is seen");

    let actions = [json!({ "type": "see" }), answer("0.7"), json!({ "type": "hint", "number": 1 }), answer("0,75")];
    for action in actions.iter().flat_map(|action| [action; 2]) {
        let sent = serde_json::to_string(&take(&student, id, action.clone()).await.unwrap()).unwrap();
        assert!(
            sent.contains("Half of") && !["3/4", "Secret", "Later"].iter().any(|held| sent.contains(held)),
            "{sent}"
        );
    }
    let shown = own(&student).await.shown.unwrap();
    assert_eq!(
        (shown.state, shown.hints, shown.tried),
        (QuestionState::Solved, vec!["Halve it".into()], vec!["0.7".into(), "0,75".into()])
    );
    assert_eq!(app.db.count("problems WHERE steps = '{started,wrong,hint,right}'").await, 1);

    take(&student, later, json!({ "type": "see" })).await.unwrap();
    let done = take(&student, later, json!({ "type": "skip" })).await.unwrap();
    assert_eq!((done.done, done.next, done.shown.unwrap().state), (2, None, QuestionState::Skipped));
    assert_eq!(in_lesson(&app, &lesson).await.outcomes.values(), [1, 0, 0, 0, 1, 0, 0]);
    assert_eq!(student.get::<OwnProblems>("/api/me/problems").await.unwrap().outcomes.total(), 2);

    student.delete("/api/me").await.unwrap();
    assert_eq!(app.db.count("problems").await + app.db.count("question_answers").await, 0);
}

#[tokio::test]
async fn the_teacher_sees_first_answers_and_closing_ends_what_was_seen() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    app.put(&format!("/api/lessons/{}/settings", lesson.id), json!({ "reading_seconds": 0 })).await.unwrap();
    ask(&app, &lesson, json!([{ "answers": ["3/4"] }])).await.unwrap();
    let mut students = Vec::new();
    for (name, answers) in
        [("Ada", &["0.75"][..]), ("Bo", &["6/8"]), ("Cy", &["1/2", "3/4"]), ("Di", &["0.5"]), ("Ed", &[])]
    {
        let student = app.node.api.as_student(&app.join(name).await);
        let id = own(&student).await.next.unwrap();
        for action in [json!({ "type": "see" })].into_iter().chain(answers.iter().map(|text| answer(text))) {
            take(&student, id, action).await.unwrap();
        }
        students.push((student, id));
    }
    app.join("Never saw it").await;
    let live = in_lesson(&app, &lesson).await;
    let counts = Vec::from_iter(live.questions[0].first_answers.iter().map(|count| (count.right, count.students)));
    assert_eq!((live.questions[0].seen, live.questions[0].solved, counts), (5, 3, vec![(false, 2), (true, 2)]));
    let standing = Standing { got_it: 2, not_yet: 2, working: 1, unseen: 0 };
    assert_eq!(
        (live.topics[0].question, live.topics[0].standing, live.topics[0].readiness),
        (Some(1), standing, Readiness::NotYet)
    );

    app.admin.delete(&format!("/api/lessons/{}/questions", lesson.id)).await.unwrap();
    let (late, id) = &students[4];
    assert_eq!(take(late, *id, answer("3/4")).await.unwrap().open, 0);
    let closed = in_lesson(&app, &lesson).await;
    assert_eq!((closed.outcomes.values(), closed.in_progress), ([1, 0, 1, 2, 0, 1, 0], 0));
    app.admin.end_lesson(&lesson).await.unwrap();
    assert_eq!(refusal(ask(&app, &lesson, json!([{ "answers": ["1"] }])).await).0, 409);
}

#[tokio::test]
async fn an_unsound_question_is_refused_by_its_field() {
    let app = TestApp::new().await;
    let lesson = app.start_lesson().await;
    for (question, field) in [
        (json!({ "answers": [] }), "answers"),
        (json!({ "answers": ["1,250"] }), "answers.0"),
        (json!({ "choices": ["", ""], "answers": ["C"] }), "answers.0"),
        (json!({ "choices": ["only"], "answers": ["A"] }), "choices"),
        (json!({ "answers": ["1"], "hints": [" "] }), "hints.0"),
        (json!({ "answers": ["1"], "prompt": "a\0" }), "prompt"),
        (json!({ "answers": ["1"], "skill": "s".repeat(501) }), "skill"),
    ] {
        let refused = refusal(ask(&app, &lesson, json!([{ "answers": ["1"] }, question])).await);
        assert_eq!(refused, (400, format!("questions.1.{field}")));
    }
    assert_eq!(app.db.count("asked_questions").await, 0);
}
