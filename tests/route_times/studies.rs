//! Studies and their labels.

use anyhow::{Context, Result};
use rapt_camera::Act;
use rapt_client::{Api, Method, Student};
use rapt_protocol::Class;
use rapt_protocol::studies::{LivePrompt, RaterInvitation, Study, StudyDetail, StudyModel, WeightChange};
use serde_json::{Value, json};

use super::Stopwatch;
use crate::support::{Rater, acted_frames};

/// The fewest on which a model can be judged.
const STUDENTS: usize = 8;
const SCENES: [(Act, &str); 2] = [(Act::Watching, "satisfied"), (Act::Asleep, "bored")];
const WINDOWS: usize = 10;

async fn post_file(watch: &mut Stopwatch, admin: &Api, route: &str, id: impl ToString, file: String) -> Result<()> {
    let path = route.replace("{id}", &id.to_string());
    let posting = async { admin.raw(Method::POST, &path, file.into()).await?.json::<Value>() };
    watch.time(&format!("POST {route}"), posting).await.map(drop)
}

fn table(header: &str, row: impl Fn(usize) -> String) -> String {
    [header.to_owned()].into_iter().chain((0..1000).map(row)).collect::<Vec<_>>().join("\n")
}

fn labels() -> String {
    table("item,rater,label", |row| format!("{},{},{}", row / 2, row % 2, SCENES[row / 7 % 2].1))
}

async fn files(watch: &mut Stopwatch, admin: &Api, class: &Class) -> Result<()> {
    let scores = table("emotion,p_emotion,p_engaged,truth", |row| format!("happy,0.{},0.5,{}", row % 10, row % 2));
    let ratings = |row: usize| (2..9).map(|emotion| (row / emotion % 6).to_string()).collect::<Vec<_>>().join(",");
    let survey = table("angry,disgust,fear,happy,sad,surprise,neutral", ratings);
    post_file(watch, admin, "/api/study-tools/evaluate", "", scores).await?;
    post_file(watch, admin, "/api/study-tools/weights", "", survey).await?;
    post_file(watch, admin, "/api/study-tools/agreement", "", labels()).await?;
    let weights = json!({ "class_id": class.id, "weights": rapt_engagement::Settings::default().weights });
    let applying = admin.send::<WeightChange>(Method::POST, "/api/study-weights", weights);
    let change = watch.time("POST /api/study-weights", applying).await?;
    watch.call(admin, "DELETE /api/study-weights/{id}", change.id, Value::Null).await
}

/// Uploads clips, labels them, and fits and adopts a model.
async fn learn(watch: &mut Stopwatch, admin: &Api, study: &Study, rater: &Rater) -> Result<()> {
    // The first window, in which the baseline is measured, is spent watching.
    let scenes: Vec<_> = (0..WINDOWS).map(|window| SCENES[window / 2 % 2]).collect();
    let frames = acted_frames(&scenes.iter().map(|scene| scene.0).collect::<Vec<_>>());
    let mark = |(scene, window): (&(Act, &str), u32)| json!({ "question": "affect", "at_ms": window * 2000, "label": scene.1 });
    let pass = json!({ "scheme": "affect", "marks": scenes.iter().zip(0..).map(mark).collect::<Vec<_>>() });
    let second = Rater::join(admin, study, "Second rater").await?;
    second.qualify(study).await?;
    for participant in admin.get::<StudyDetail>(&format!("/api/studies/{}", study.id)).await?.participants {
        let clip = json!({ "participant": participant.id, "frames": frames });
        watch.call(admin, "POST /api/studies/{id}/clips", study.id, clip).await?;
        let clip = rater.desk().await?.passes[0].next_clip.context("the clip is not offered")?;
        watch.call(&rater.api, "GET /api/rater/clips/{id}", clip, Value::Null).await?;
        for rater in [rater, &second] {
            watch.call(&rater.api, "PUT /api/rater/clips/{id}", clip, pass.clone()).await?;
        }
    }
    let path = format!("/api/studies/{}/models", study.id);
    let fitting = admin.send::<StudyModel>(Method::POST, &path, json!({ "kind": "affect" }));
    let model = watch.time("POST /api/studies/{id}/models", fitting).await?;
    watch.call(admin, "PUT /api/study-models/{id}/adoption", model.id, Value::Null).await?;
    watch.call(admin, "DELETE /api/study-models/{id}/adoption", model.id, Value::Null).await
}

/// A student has come to a lesson only once that is saved, a second later.
async fn observe(watch: &mut Stopwatch, admin: &Api, class: &Class, study: &Study, rater: &Rater) -> Result<()> {
    let (lesson, identity) = (admin.start_lesson(class, "Observed").await?, admin.join(class, "Observed").await?);
    let (student, consent) =
        (admin.as_student(&identity), json!({ "clips": true, "uploads": false, "embedding": false }));
    watch.call(&student, "PUT /api/me/studies/{id}", study.id, consent).await?;
    let mut seated = Student::connect(admin, &identity, None).await?;
    seated.take_seat().await?;
    while rater.desk().await?.lessons.is_empty() {
        seated.run_until(tokio::time::Instant::now() + std::time::Duration::from_millis(200)).await?;
    }
    watch.call(&student, "POST /api/me/studies/{id}/clips", study.id, Value::Null).await?;
    let asking = rater.api.send::<LivePrompt>(Method::POST, "/api/rater/prompts", json!({ "lesson": lesson.id }));
    let prompt = watch.time("POST /api/rater/prompts", asking).await?;
    watch
        .call(&rater.api, "PUT /api/rater/prompts/{id}", prompt.id, json!({ "scheme": "affect", "labels": ["bored"] }))
        .await?;
    admin.end_lesson(&lesson).await?;
    Ok(student.delete("/api/me").await?)
}

/// What takes seconds to set up is timed in the first round alone.
pub(super) async fn time(watch: &mut Stopwatch, admin: &Api, class: &Class, round: usize) -> Result<()> {
    files(watch, admin, class).await?;
    let study = json!({
        "name": "Timed", "purpose": "Timing", "classes": [class.id], "schemes": ["affect"], "window_seconds": 2,
        "retention_days": 1, "clip_plan": { "seconds": 2, "every_minutes": 1 }, "uploads": true,
    });
    let study = watch.time("POST /api/studies", admin.send::<Study>(Method::POST, "/api/studies", study)).await?;
    let mut students = Vec::new();
    for _ in 0..if round == 0 { STUDENTS } else { 1 } {
        let student = admin.as_student(&admin.join(class, "Participant").await?);
        let consent = json!({ "clips": true, "uploads": true, "embedding": false });
        watch.call(&student, "PUT /api/me/studies/{id}", study.id, consent).await?;
        watch.call(&student, "GET /api/me/studies", "", Value::Null).await?;
        students.push(student);
    }

    let rater = Rater::join(admin, &study, "Rater").await?;
    watch.call(&rater.api, "GET /api/rater", "", Value::Null).await?;
    watch
        .call(&rater.api, "POST /api/rater/practice", "", json!({ "scheme": "affect", "labels": vec!["bored"; 5] }))
        .await?;
    rater.qualify(&study).await?;
    if round == 0 {
        learn(watch, admin, &study, &rater).await?;
        observe(watch, admin, class, &study, &rater).await?;
    }
    watch.call(admin, "POST /api/studies/{id}/raters", study.id, json!({ "name": "Another" })).await?;
    let path = format!("/api/study-raters/{}/access", rater.id);
    let inviting = admin.send::<RaterInvitation>(Method::POST, &path, ());
    let link = watch.time("POST /api/study-raters/{id}/access", inviting).await?.link;
    watch.call(&rater.api, "POST /api/rater", "", json!({ "token": link.rsplit('#').next() })).await?;
    watch.call(admin, "DELETE /api/study-raters/{id}/access", rater.id, Value::Null).await?;

    post_file(watch, admin, "/api/studies/{id}/labels", study.id, labels()).await?;
    watch.get_each(admin, study.id, &["/api/studies", "/api/studies/{id}", "/api/studies/{id}/analysis"]).await?;
    watch.get_each(admin, study.id, &["/api/studies/{id}/labels", "/api/studies/{id}/items"]).await?;
    watch.get_each(admin, study.id, &["/api/studies/{id}/marks", "/api/studies/{id}/codebook"]).await?;
    for student in students {
        watch.call(&student, "DELETE /api/me/studies/{id}", study.id, Value::Null).await?;
        student.delete("/api/me").await?;
    }
    watch.call(admin, "POST /api/studies/{id}/end", study.id, Value::Null).await?;
    watch.call(admin, "DELETE /api/studies/{id}", study.id, Value::Null).await
}
