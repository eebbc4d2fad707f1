//! A tutor program's events, as batches and as xAPI statements.

use base64::Engine;
use futures_util::future::join_all;
use uuid::Uuid;

use super::*;

const EACH_OUTCOME: [&str; 6] = [".", "-h.", "+", "h+", "-+.", "--+"];

#[tokio::test]
async fn events_in_any_order_and_any_number_of_times_leave_the_same_problems() {
    let app = TestApp::new().await;
    let (tutor, start, mut random) = (tutor(&app).await, ago(9000), fastrand::Rng::with_seed(1));
    for name in ["In order", "Shuffled", "At once"] {
        let student = app.join(name).await.id;
        // Each problem is met twice.
        let rounds =
            EACH_OUTCOME.iter().zip(0..).map(|(steps, n)| story(student, n % 3, start + TimeDelta::minutes(n), steps));
        let mut events = rounds.collect::<Vec<_>>().concat();
        let (count, mut receipts) = (events.len() as u32, Vec::new());
        if name != "In order" {
            events.extend_from_within(..);
            random.shuffle(&mut events);
        }
        if name == "At once" {
            receipts = join_all(events.chunks(8).map(|batch| report(&tutor, batch))).await;
        } else {
            for batch in events.chunks(3) {
                receipts.push(report(&tutor, batch).await);
            }
        }
        assert_eq!(receipts.iter().map(|receipt| receipt.stored).sum::<u32>(), count);
        let again = report(&tutor, &events).await;
        assert_eq!(again, EventReceipt { duplicates: events.len() as u32, ..Default::default() });
    }
    let students = in_class(&app).await.students;
    assert_eq!(Vec::from_iter(students.iter().map(|student| student.outcomes.values())), [[1, 0, 1, 1, 1, 1, 1]; 3]);
    assert_eq!(app.db.count("(SELECT DISTINCT problem, began_ms, at_ms, steps FROM problems) same").await, 6);
}

#[tokio::test]
async fn a_bad_event_is_refused_by_its_position_and_the_rest_are_kept() {
    let app = TestApp::new().await;
    let (tutor, ada) = (tutor(&app).await, app.join("Ada").await);
    let elsewhere = app.node.api.join(&app.admin.add_class("Not the tutor's").await.unwrap(), "Bo").await.unwrap();
    app.db.execute("UPDATE students SET external_id = 'S-1', email = 'ada@school.example' WHERE name = 'Ada'").await;
    let start = ago(60);
    let [started, solved] =
        [("S-1", 0), ("Ada@School.example", 1)].map(|(key, n)| story(key, "p", start, "+").remove(n));
    let faults = [
        ("student", json!("Ada"), "student \"Ada\" is unknown"),
        ("student", json!(elsewhere.id), "is unknown"),
        ("student", json!("a\0b"), "is unknown"),
        ("problem", json!(" "), "problem is empty"),
        ("problem", json!("a\0b"), "control characters"),
        ("problem", json!("p".repeat(501)), "limit of 500"),
        ("problem", json!("question:1"), "quick question"),
        ("time", json!("yesterday"), "not an RFC 3339 time"),
        ("time", json!(ago(-3600)), "in the future"),
        ("time", json!("1970-01-01T00:00:00Z"), "before 1990"),
        ("event", json!("sneezed"), "event: unknown variant"),
        ("correct", Value::Null, "needs correct"),
    ];
    let spoil = |(field, value, _): &(&str, Value, &str)| {
        let mut event = solved.clone();
        event[field] = value.clone();
        event
    };
    let batch: Vec<_> =
        [started].into_iter().chain(faults.iter().map(spoil)).chain([json!(7), solved.clone()]).collect();
    let receipt = report(&tutor, &batch).await;
    assert_eq!((receipt.stored, receipt.refused.len()), (2, faults.len() + 1));
    for ((refused, (.., cause)), position) in receipt.refused.iter().zip(&faults).zip(1..) {
        assert!(refused.position == position && refused.message.contains(cause), "{refused:?}");
    }
    assert_eq!(in_class(&app).await.outcomes.values(), [0, 0, 0, 1, 0, 0, 0]);

    let endless = report(&tutor, &story(ada.id, "endless", ago(9000), &"-".repeat(1000))).await;
    assert!(matches!(&endless.refused[..], [only] if only.position == 1000 && only.message.contains("limit of 1000")));
    let longest = "𝄞".repeat(250) + &(0..250).map(|_| fastrand::char('\u{10000}'..'\u{20000}')).collect::<String>();
    assert_eq!(report(&tutor, &story(ada.id, longest, start, "")).await.stored, 1);
}

#[tokio::test]
async fn a_student_on_two_rosters_is_found_by_the_lesson_or_the_class() {
    let app = TestApp::new().await;
    let other = app.admin.add_class("Maths").await.unwrap();
    app.join("Ada").await;
    app.node.api.join(&other, "Ada").await.unwrap();
    app.db.execute("UPDATE students SET external_id = 'S-1'").await;
    let events = story("S-1", "p", ago(60), "+");
    assert!(report(&app.admin, &events).await.refused[0].message.contains("fits 2 students"));
    let named = json!({ "class": other.id, "events": events });
    assert_eq!(app.admin.send::<EventReceipt>(Method::POST, "/api/tutor/events", &named).await.unwrap().stored, 2);
    assert_eq!(refusal(tutor(&app).await.send::<Value>(Method::POST, "/api/tutor/events", named).await).0, 404);
    assert_eq!(in_class(&app).await.outcomes.total(), 0);
    app.start_lesson().await;
    report(&app.admin, &events).await;
    assert_eq!(in_class(&app).await.outcomes.total(), 1);
}

#[tokio::test]
async fn a_merged_students_problems_follow_them_and_so_do_events_under_the_old_id() {
    let app = TestApp::new().await;
    let (tutor, old, kept) = (tutor(&app).await, app.join("ada").await, app.join("Ada").await);
    let events = story(old.id, "p", ago(60), "-+");
    report(&tutor, &events[..2]).await;
    let path = format!("/api/students/{}/merge", old.id);
    app.admin.send::<Value>(Method::POST, &path, json!({ "into": kept.id })).await.unwrap();
    assert_eq!(report(&tutor, &events).await.stored, 1);
    let students = in_class(&app).await.students;
    assert!(matches!(&students[..], [only] if only.student == kept.id && only.outcomes.att == 1), "{students:?}");
}

#[tokio::test]
async fn xapi_statements_become_events() {
    let app = TestApp::new().await;
    let (ada, token, path) = (app.join("Ada").await, tutor_token(&app).await, "/api/xapi/statements");
    let basic = base64::engine::general_purpose::STANDARD.encode(format!("any:{}", token.secret));
    let unversioned = app.node.api.with_header("authorization", &format!("Basic {basic}"));
    let client = unversioned.with_header("x-experience-api-version", "1.0.3");
    let statement = |verb: &str, seconds_ago, success: Option<bool>| {
        let objective = json!({ "type": "http://adlnet.gov/expapi/activities/objective", "name": { "en": "Sums" } });
        json!({
            "id": Uuid::new_v4(),
            "actor": { "account": { "homePage": "https://tutor.example", "name": ada.id } },
            "verb": { "id": format!("http://adlnet.gov/expapi/verbs/{verb}") },
            "object": { "id": "https://tutor.example/1" },
            "result": { "success": success },
            "context": { "contextActivities": { "parent": { "id": "https://tutor.example/sums", "definition": objective } } },
            "timestamp": ago(seconds_ago),
        })
    };
    let mut course = statement("launched", 9000, None);
    course["object"] =
        json!({ "id": "urn:course", "definition": { "type": "http://adlnet.gov/expapi/activities/course" } });
    let batch = [
        statement("attempted", 60, None),
        statement("answered", 50, Some(false)),
        statement("experienced", 45, None),
        course,
    ];

    assert_eq!(refusal(unversioned.send::<Value>(Method::POST, path, &batch).await).0, 400);
    let mut stranger = statement("asked", 40, None);
    stranger["actor"] = json!({ "mbox": "mailto:nobody@school.example" });
    for bad in [stranger, statement("answered", 40, None), batch[0].clone(), json!({ "verb": {} })] {
        assert_eq!(refusal(client.send::<Value>(Method::POST, path, [&batch[0], &bad]).await), (400, "1".into()));
    }
    assert_eq!(app.db.count("problems").await, 0);

    let answer = client.raw(Method::POST, path, serde_json::to_vec(&batch).unwrap()).await.unwrap();
    assert_eq!(answer.headers["x-experience-api-version"], "1.0.3");
    assert_eq!(answer.json::<Vec<Value>>().unwrap(), batch.each_ref().map(|statement| statement["id"].clone()));
    let mut known_id = statement("answered", 30, Some(false));
    known_id["id"] = batch[1]["id"].clone();
    client.send::<Value>(Method::POST, path, known_id).await.unwrap();
    let right = statement("answered", 20, Some(true));
    let put = async |id: &str| client.send::<()>(Method::PUT, &format!("{path}?statementId={id}"), &right).await;
    assert_eq!(refusal(put(&Uuid::nil().to_string()).await), (400, "statementId".into()));
    put(right["id"].as_str().unwrap()).await.unwrap();
    assert_eq!(in_class(&app).await.outcomes.values(), [0, 0, 0, 0, 0, 1, 0]);
    assert_eq!(app.db.count("problems WHERE skill = 'Sums'").await, 1);

    app.db.execute("UPDATE problems SET stored_at = now() - interval '29 days'").await;
    app.store().await.apply_retention().await.unwrap();
    assert_eq!(app.db.count("problems").await, 1);
    for table in ["problems", "xapi_statements"] {
        app.db.execute(&format!("UPDATE {table} SET stored_at = now() - interval '32 days'")).await;
        app.store().await.apply_retention().await.unwrap();
        assert_eq!(app.db.count(table).await, 0);
    }
}
