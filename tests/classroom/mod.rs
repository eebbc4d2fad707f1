//! What teachers and students do in a lesson.

mod controls;
mod interactions;
mod report;
pub mod rules;
mod totals_only;

use crate::support::*;

/// Calls a route of the lesson as its teacher, and returns the status.
async fn call(app: &TestApp, lesson: &Lesson, method: Method, route: &str, body: Value) -> u16 {
    let path = format!("/api/lessons/{}{route}", lesson.id);
    app.admin.raw(method, &path, body.to_string().into()).await.unwrap().status
}

pub async fn order(app: &TestApp, lesson: &Lesson, action: Value) -> u16 {
    call(app, lesson, Method::POST, "/actions", action).await
}

async fn change(app: &TestApp, lesson: &Lesson, change: Value) {
    assert_eq!(call(app, lesson, Method::PATCH, "", change).await, 200);
}

/// In the lesson, with the camera off.
pub async fn seated(app: &TestApp, name: &str) -> (Identity, Student) {
    let identity = app.join(name).await;
    let mut student = app.connect(&identity, None).await;
    student.take_seat().await.unwrap();
    (identity, student)
}

async fn complaint(student: &mut Student) -> String {
    hear(student, |message| match message {
        ToStudent::Error { message, .. } => Some(message),
        _ => None,
    })
    .await
}

/// Off task for a whole window, and long past the point at which that is flagged.
fn has_drifted_unflagged(status: &Status) -> bool {
    assert_eq!(status.flags, []);
    status.on_task_share == Some(0.0)
}
