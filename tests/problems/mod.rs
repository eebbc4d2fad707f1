//! Problems, their outcomes and predictions.

pub mod rules;

mod events;
mod insights;
mod logs;
mod predictions;
mod questions;
mod signals;

use chrono::{DateTime, TimeDelta, Utc};
use rapt_protocol::admin::IssuedApiToken;
use rapt_protocol::problems::{ClassProblems, EventReceipt, LessonProblems};

use crate::support::*;

async fn tutor_token(app: &TestApp) -> IssuedApiToken {
    let token = json!({ "name": "Tutor", "scope": "tutor", "classes": [app.class.id] });
    app.admin.send(Method::POST, "/api/tokens", token).await.unwrap()
}

fn bearing(api: &Api, token: &IssuedApiToken) -> Api {
    Api::new(&api.origin).with_header("authorization", &format!("Bearer {}", token.secret))
}

pub async fn tutor(app: &TestApp) -> Api {
    bearing(&app.node.api, &tutor_token(app).await)
}

/// A start, and then an event every 4.5 s: `h` a hint, `-` a mistake, `+` the right answer and `.` the end.
pub fn story(student: impl ToString, problem: impl ToString, start: DateTime<Utc>, steps: &str) -> Vec<Value> {
    let event = |(place, step): (usize, char)| {
        let (event, correct) = match step {
            's' => ("started", None),
            'h' => ("hint", None),
            '.' => ("ended", None),
            _ => ("attempt", Some(step == '+')),
        };
        let (student, problem) = (student.to_string(), problem.to_string());
        let time = start + TimeDelta::milliseconds(4500 * place as i64);
        json!({ "student": student, "problem": problem, "skill": "Sums", "time": time, "event": event, "correct": correct })
    };
    "s".chars().chain(steps.chars()).enumerate().map(event).collect()
}

pub fn ago(seconds: i64) -> DateTime<Utc> {
    Utc::now() - TimeDelta::seconds(seconds)
}

pub async fn report(tutor: &Api, events: &[Value]) -> EventReceipt {
    tutor.send(Method::POST, "/api/tutor/events", json!({ "events": events })).await.unwrap()
}

/// So that problems with times in the past fall within it.
pub async fn lesson_an_hour_old(app: &TestApp) -> Lesson {
    let lesson = app.start_lesson().await;
    app.db.execute("UPDATE lessons SET started_at = started_at - interval '1 hour'").await;
    lesson
}

async fn in_lesson(app: &TestApp, lesson: &Lesson) -> LessonProblems {
    app.admin.get(&format!("/api/lessons/{}/problems", lesson.id)).await.unwrap()
}

async fn in_class(app: &TestApp) -> ClassProblems {
    app.admin.get(&format!("/api/classes/{}/problems", app.class.id)).await.unwrap()
}
