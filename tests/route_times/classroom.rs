//! What teachers and students do in a lesson.

use anyhow::{Context, Result};
use rapt_client::{Api, Student};
use rapt_protocol::{Class, Lesson, Report};

use serde_json::{Value, json};

use super::{Stopwatch, WITH_SUMMARIES};

pub(super) async fn time(watch: &mut Stopwatch, admin: &Api, class: &Class, _round: usize) -> Result<()> {
    watch.get_each(admin, "", &["/api/school/wrong-flags"]).await?;
    watch.get_each(admin, class.id, &["/api/classes/{id}/trends", "/api/classes/{id}/nudges"]).await?;
    let lessons: Vec<Lesson> = admin.get(&format!("/api/classes/{}/lessons", class.id)).await?;
    if let Some(saved) = lessons.iter().find(|lesson| lesson.title.as_deref() == Some(WITH_SUMMARIES)) {
        look_back(watch, admin, saved).await?;
    }
    teach(watch, admin, class).await
}

async fn look_back(watch: &mut Stopwatch, teacher: &Api, lesson: &Lesson) -> Result<()> {
    watch.get_each(teacher, lesson.id, &["/api/lessons/{id}/report.csv", "/api/lessons/{id}/markers"]).await?;
    let report: Report = teacher.get(&format!("/api/lessons/{}/report", lesson.id)).await?;
    let student = report.students.first().context("the lesson has no students")?;
    let path = format!("/api/lessons/{}/timeline?student={}", lesson.id, student.id);
    watch.time("GET /api/lessons/{id}/timeline", teacher.get::<Value>(&path)).await?;
    let flag = student.flags.first().context("the student has no flag")?;
    let verdict = json!({ "student": student.id, "kind": flag.kind, "raised_ms": flag.raised_ms, "wrong": true });
    watch.call(teacher, "PUT /api/lessons/{id}/verdict", lesson.id, verdict).await
}

async fn teach(watch: &mut Stopwatch, teacher: &Api, class: &Class) -> Result<()> {
    let (lesson, identity) = (teacher.start_lesson(class, "Today").await?, teacher.join(class, "Nudged").await?);
    let mut student = Student::connect(teacher, &identity, None).await?;
    student.take_seat().await?;
    let nudge = json!({ "type": "nudge", "student": identity.id, "kind": "circle" });
    watch.call(teacher, "POST /api/lessons/{id}/actions", lesson.id, nudge).await?;
    watch.call(teacher, "PUT /api/students/{id}/exempt", identity.id, json!({ "exempt": true })).await?;
    watch.call(teacher, "POST /api/lessons/{id}/markers", lesson.id, json!({ "text": "Recap" })).await?;
    let markers = format!("/api/lessons/{}/markers", lesson.id);
    let at_ms = &teacher.get::<Value>(&markers).await?[0]["at_ms"];
    watch.time("DELETE /api/lessons/{id}/markers", teacher.delete(&format!("{markers}?at_ms={at_ms}"))).await?;
    watch.call(teacher, "PATCH /api/lessons/{id}", lesson.id, json!({ "activity": "exercise" })).await?;
    let removal = json!({ "student": identity.id, "removed": true });
    watch.call(teacher, "PUT /api/lessons/{id}/removal", lesson.id, removal).await?;
    teacher.end_lesson(&lesson).await?;
    Ok(teacher.as_student(&identity).delete("/api/me").await?)
}
