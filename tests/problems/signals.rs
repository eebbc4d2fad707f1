//! What a tutor program is told, on its stream and by webhook.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use rapt_protocol::problems::{AddedWebhook, HelpReason, TutorNews, TutorSignal, Webhook};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use super::predictions::fit;
use super::*;

const STREAM: &str = "/api/tutor/stream";

/// The far end of a webhook.
struct Receiver {
    listener: TcpListener,
    webhook: AddedWebhook,
}

impl Receiver {
    async fn register(app: &TestApp) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = json!({ "url": format!("http://{}/hook", listener.local_addr().unwrap()) });
        Self { listener, webhook: app.admin.send(Method::POST, "/api/webhooks", address).await.unwrap() }
    }

    /// Checks one call's signature, and answers it with `status`. Returns its id and its signals.
    async fn take(&self, status: &str) -> (String, Vec<TutorSignal>) {
        let mut lines = BufReader::new(soon(self.listener.accept()).await.unwrap().0).lines();
        assert_eq!(lines.next_line().await.unwrap().unwrap(), "POST /hook HTTP/1.1");
        let mut headers = std::collections::HashMap::new();
        while let Some((name, value)) = lines.next_line().await.unwrap().unwrap().split_once(": ") {
            headers.insert(name.to_owned(), value.to_owned());
        }
        let (mut link, mut body) = (lines.into_inner(), vec![0; headers["content-length"].parse().unwrap()]);
        link.read_exact(&mut body).await.unwrap();
        let answer = format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
        link.write_all(answer.as_bytes()).await.unwrap();

        let key = BASE64.decode(self.webhook.secret.strip_prefix("whsec_").unwrap()).unwrap();
        let signed = format!("{}.{}.", headers["webhook-id"], headers["webhook-timestamp"]);
        let mac = Hmac::<sha2::Sha256>::new_from_slice(&key).unwrap().chain_update(signed).chain_update(&body);
        mac.verify_slice(&BASE64.decode(headers["webhook-signature"].strip_prefix("v1,").unwrap()).unwrap()).unwrap();
        (headers["webhook-id"].clone(), serde_json::from_slice(&body).unwrap())
    }
}

async fn next(stream: &mut EventStream) -> TutorSignal {
    soon(stream.hear()).await.unwrap()
}

async fn exempt(app: &TestApp, student: &Identity) {
    let path = format!("/api/students/{}/exempt", student.id);
    app.admin.send::<Value>(Method::PUT, &path, json!({ "exempt": true })).await.unwrap();
}

#[tokio::test]
async fn likely_to_give_up_reaches_the_dashboard_the_stream_and_each_webhook_once() {
    let app = TestApp::new().await;
    let (tutor, other, receiver) = (tutor(&app).await, app.add_node().await, Receiver::register(&app).await);
    let (mut students, mut random) = (Vec::new(), fastrand::Rng::with_seed(1));
    for _ in 0..10 {
        let student = app.join("Student").await;
        // Here an early mistake leads to giving up, and an early hint to the solution.
        let mut past = |n: i64| story(student.id, n, ago(90_000 + 60 * n), if random.bool() { "-." } else { "h+" });
        report(&tutor, &(0..20).flat_map(&mut past).collect::<Vec<_>>()).await;
        students.push(student);
    }
    let lesson = lesson_an_hour_old(&app).await;
    let mut stream = EventStream::open(&other.reached_by(&tutor), STREAM).await.unwrap();
    assert!(fit(&app).await.scores.iter().any(|row| row.used && row.seconds == 5));
    exempt(&app, &students[0]).await;
    for (student, steps) in students.iter().zip(["-", "h", "-"]) {
        report(&tutor, &story(student.id, "now", ago(5), steps)).await;
    }

    let signal = next(&mut stream).await;
    assert_eq!((signal.student.id, signal.lesson), (students[2].id, lesson.id));
    assert!(matches!(&signal.news, TutorNews::LikelyToGiveUp { problem, probability: 0.5.., .. } if problem == "now"));
    let needs = in_lesson(&app, &lesson).await.needs_help;
    let is_predicted = |reason: &HelpReason| matches!(reason, HelpReason::LikelyToGiveUp { .. });
    let predicted = needs.iter().filter(|need| need.reasons.iter().any(is_predicted)).map(|need| need.student);
    assert_eq!(Vec::from_iter(predicted), [students[2].id]);

    // A redirect is a failure, and the same delivery is tried again where it was registered.
    let refused = receiver.take("307 Temporary Redirect\r\nlocation: /elsewhere").await;
    assert_eq!(refused.1, [signal]);
    assert_eq!(receiver.take("204 No Content").await, refused);
    let is_delivered = |hook: &Webhook| hook.tried_at.is_some() && hook.failure.is_none();
    eventually(async || is_delivered(&app.admin.get::<Vec<Webhook>>("/api/webhooks").await.unwrap()[0])).await;
    report(&tutor, &story(students[3].id, "now", ago(5), "-")).await;
    assert_eq!(next(&mut stream).await.student.id, students[3].id);
    assert_eq!(receiver.take("200 OK").await.1[0].student.id, students[3].id);
}

#[tokio::test]
async fn attention_is_told_of_the_tutors_own_classes_but_not_of_the_exempt_nor_in_totals_only_mode() {
    let app = TestApp::with(Mode::AttentionOnly, |_| {}).await;
    let (token, hidden) = (tutor_token(&app).await, app.admin.add_class("Totals only").await.unwrap());
    app.put(&format!("/api/classes/{}/settings", hidden.id), json!({ "totals_only": true })).await.unwrap();
    let foreign = app.admin.add_class("Another tutor's").await.unwrap();
    for class in [&app.class, &hidden, &foreign] {
        app.admin.start_lesson(class, "Now").await.unwrap();
    }
    let mut own = EventStream::open(&bearing(&app.node.api, &token), STREAM).await.unwrap();
    let mut all = EventStream::open(&app.admin, STREAM).await.unwrap();
    let (exempted, ada) = (app.join("Exempt").await, app.join("Ada").await);
    exempt(&app, &exempted).await;
    let stranger = app.node.api.join(&foreign, "Stranger").await.unwrap();
    let pooled = app.node.api.join(&hidden, "Pooled").await.unwrap();
    let mut others = tokio::task::JoinSet::new();
    for mut student in
        futures_util::future::join_all([&exempted, &pooled, &stranger].map(|it| settle_in(&app.node.api, it))).await
    {
        others.spawn(async move { during(&mut student, std::future::pending::<()>()).await });
    }

    let mut student = settle_in(&app.node.api, &ada).await;
    for (scene, wanted) in [
        (Some(Act::Watching), Attention::Screen),
        (Some(Act::LookingAway), Attention::Wandering),
        (None, Attention::Unknown),
    ] {
        match scene {
            Some(scene) => act(&mut student, scene).await,
            None => student.show(None).await.unwrap(),
        }
        let told = async {
            loop {
                let signal = next(&mut own).await;
                assert_eq!(signal.student.id, ada.id);
                if signal.news == (TutorNews::Attention { attention: wanted }) {
                    return signal;
                }
            }
        };
        let told = during(&mut student, told).await;
        loop {
            let signal = next(&mut all).await;
            assert!([ada.id, stranger.id].contains(&signal.student.id));
            if signal == told {
                break;
            }
        }
    }

    app.admin.delete(&format!("/api/tokens/{}", token.id)).await.unwrap();
    assert!(matches!(soon(own.hear::<Value>()).await, Err(Error::HungUp)));
}

#[tokio::test]
async fn a_head_that_stays_down_reaches_the_dashboard_the_tutor_and_the_csv() {
    let app = TestApp::with(Mode::AttentionOnly, |_| {}).await;
    let (lesson, ada) = (app.start_lesson().await, app.join("Ada").await);
    let mut stream = EventStream::open(&app.admin, STREAM).await.unwrap();
    let mut student = settle_in(&app.node.api, &ada).await;
    for (scene, seconds) in [(Act::Watching, 3), (Act::Writing, 2), (Act::Gone, 44)] {
        act(&mut student, scene).await;
        student.run_until(tokio::time::Instant::now() + std::time::Duration::from_secs(seconds)).await.unwrap();
    }
    let mut dashboard = app.watch(&lesson).await;
    let is_down = |status: &Status| status.flags.iter().map(|flag| flag.kind).eq([FlagKind::HeadDown]);
    tile_becomes(&mut dashboard, &mut student, is_down).await;
    student.show(None).await.unwrap();
    for down in [true, false] {
        while next(&mut stream).await.news != (TutorNews::HeadDown { down }) {}
    }
    let path = format!("/api/lessons/{}/report.csv", lesson.id);
    eventually(async || {
        let table =
            String::from_utf8(app.admin.raw(Method::GET, &path, Vec::new()).await.unwrap().body.into()).unwrap();
        table.contains("\"head_down_flags\"\r\n") && table.trim_end().ends_with(",0,0,1")
    })
    .await;
}
