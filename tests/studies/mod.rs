//! Studies and their labels.

mod clips;
mod files;
mod labels;
mod learning;
pub mod rules;

use rapt_protocol::studies::*;

use crate::support::*;

/// Of the app's class, with windows of two seconds, and asking for everything.
pub async fn open_study(app: &TestApp, schemes: &[&str]) -> Study {
    app.admin.send(Method::POST, "/api/studies", terms(app, schemes)).await.unwrap()
}

pub fn terms(app: &TestApp, schemes: &[&str]) -> Value {
    json!({
        "name": "Pilot", "purpose": "To check the score.", "classes": [app.class.id], "schemes": schemes,
        "window_seconds": 2, "retention_days": 10, "clip_plan": { "seconds": 4, "every_minutes": 60 },
        "uploads": true, "embedding": true,
    })
}

pub const EVERYTHING: StudyConsent = StudyConsent { clips: true, uploads: true, embedding: true };

pub async fn consent(
    app: &TestApp,
    study: &Study,
    student: &Identity,
    to: StudyConsent,
) -> rapt_client::Result<OwnStudy> {
    app.admin.as_student(student).send(Method::PUT, &format!("/api/me/studies/{}", study.id), to).await
}

pub async fn qualified_rater(app: &TestApp, study: &Study, name: &str) -> Rater {
    let rater = Rater::join(&app.admin, study, name).await.unwrap();
    rater.qualify(study).await.unwrap();
    rater
}

pub async fn detail(app: &TestApp, study: &Study) -> StudyDetail {
    app.admin.get(&format!("/api/studies/{}", study.id)).await.unwrap()
}

async fn analysis(app: &TestApp, study: &Study) -> StudyAnalysis {
    app.admin.get(&format!("/api/studies/{}/analysis", study.id)).await.unwrap()
}

async fn export(app: &TestApp, study: &Study, file: &str) -> String {
    let answer = app.admin.raw(Method::GET, &format!("/api/studies/{}/{file}", study.id), Vec::new()).await.unwrap();
    assert_eq!(answer.status, 200);
    String::from_utf8(answer.body.into()).unwrap()
}

async fn import(app: &TestApp, study: &Study, file: &str) -> rapt_client::Result<LabelImport> {
    app.admin.raw(Method::POST, &format!("/api/studies/{}/labels", study.id), file.into()).await?.json()
}

async fn run_sql(app: &TestApp, statement: &str) {
    sqlx::raw_sql(sqlx::AssertSqlSafe(statement.to_owned())).execute(&app.db.pool).await.unwrap();
}

fn message<T>(outcome: rapt_client::Result<T>) -> String {
    match outcome {
        Err(Error::Refused { error, .. }) => error.message,
        _ => panic!("it was not refused"),
    }
}
