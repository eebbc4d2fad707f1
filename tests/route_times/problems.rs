//! Problems, their outcomes and predictions.

use anyhow::{Context, Result};
use chrono::{TimeDelta, Utc};
use rapt_client::{Api, Method};
use rapt_protocol::Class;
use rapt_protocol::problems::{AddedWebhook, OwnQuestions, QuestionSet, TutorLesson};
use serde_json::{Value, json};

use super::Stopwatch;

pub(super) async fn time(watch: &mut Stopwatch, admin: &Api, class: &Class, round: usize) -> Result<()> {
    let (lesson, identity) = (admin.start_lesson(class, "Problems").await?, admin.join(class, "Solver").await?);
    let student = admin.as_student(&identity);
    let running = watch.time("GET /api/tutor/lessons", admin.get::<Vec<TutorLesson>>("/api/tutor/lessons")).await?;

    let now = Utc::now();
    let events = running.iter().flat_map(|lesson| &lesson.students).flat_map(|student| {
        (0..20).map(|step| {
            let (event, time) = (["started", "attempt"][step % 2], now + TimeDelta::milliseconds(step as i64));
            let problem = format!("{round}.{}", step / 2);
            json!({ "student": student.id, "problem": problem, "skill": "Sums", "time": time, "event": event, "correct": step % 3 == 0 })
        })
    });
    watch.call(admin, "POST /api/tutor/events", "", json!({ "events": events.collect::<Vec<_>>() })).await?;
    let log =
        format!("student,problem,skill,time,event,correct\n{},logged,,{},started,", identity.id, now.to_rfc3339());
    let importing = async {
        admin.raw(Method::POST, &format!("/api/classes/{}/problems", class.id), log.into()).await?.json::<Value>()
    };
    watch.time("POST /api/classes/{id}/problems", importing).await?;

    let xapi = admin.with_header("x-experience-api-version", "1.0.3");
    let statement = json!({
        "actor": { "account": { "homePage": "https://tutor.example", "name": identity.id } },
        "verb": { "id": "http://adlnet.gov/expapi/verbs/attempted" },
        "object": { "id": "https://tutor.example/1" },
    });
    watch.call(&xapi, "POST /api/xapi/statements", "", statement.clone()).await?;
    let path = format!("/api/xapi/statements?statementId={}", identity.id);
    watch.time("PUT /api/xapi/statements", xapi.send::<()>(Method::PUT, &path, statement)).await?;
    watch.time("GET /api/tutor/stream", crate::support::EventStream::open(admin, "/api/tutor/stream")).await?;

    let draft = json!({ "title": "Sums", "questions": [{ "prompt": "1 + 1", "answers": ["2"] }] });
    let set: QuestionSet =
        watch.time("POST /api/question-sets", admin.send(Method::POST, "/api/question-sets", &draft)).await?;
    watch.call(admin, "PUT /api/question-sets/{id}", set.id, draft).await?;
    watch.call(admin, "POST /api/lessons/{id}/questions", lesson.id, json!({ "questions": set.questions })).await?;
    let own: OwnQuestions = watch.time("GET /api/me/questions", student.get("/api/me/questions")).await?;
    let question = own.next.context("the question did not arrive")?;
    for action in [json!({ "type": "see" }), json!({ "type": "answer", "answer": "2" })] {
        watch.call(&student, "POST /api/me/questions/{id}", question, action).await?;
    }
    watch.get_each(&student, "", &["/api/me/problems"]).await?;
    watch.get_each(admin, lesson.id, &["/api/lessons/{id}/problems"]).await?;
    watch.get_each(admin, class.id, &["/api/classes/{id}/problems"]).await?;
    watch.call(admin, "DELETE /api/lessons/{id}/questions", lesson.id, Value::Null).await?;
    admin.end_lesson(&lesson).await?;
    student.delete("/api/me").await?;

    // No lesson is running, so it is never called.
    let adding = admin.send(Method::POST, "/api/webhooks", json!({ "url": admin.origin }));
    let webhook: AddedWebhook = watch.time("POST /api/webhooks", adding).await?;
    watch
        .get_each(admin, "", &["/api/webhooks", "/api/question-sets", "/api/outcome-models", "/api/xapi/about"])
        .await?;
    watch.call(admin, "DELETE /api/webhooks/{id}", webhook.id, Value::Null).await?;
    watch.call(admin, "DELETE /api/question-sets/{id}", set.id, Value::Null).await?;
    if round == 0 {
        watch.call(admin, "POST /api/outcome-models", "", Value::Null).await?;
    }
    Ok(())
}
