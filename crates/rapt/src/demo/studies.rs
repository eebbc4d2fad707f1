//! The demo's study: simulated students consent and are recorded, beside labels that are made up.

use std::time::Duration;

use anyhow::Result;
use rapt_client::{Api, Method};
use rapt_protocol::studies::Study;
use rapt_protocol::{Class, Identity};
use serde_json::{Value, json};
use tokio::time::sleep;

const PARTICIPANTS: usize = 8;
const RATERS: [&str; 3] = ["Simulated rater A", "Simulated rater B", "Simulated rater C"];
/// Each question, with the label that goes with satisfied, confused and bored.
const MADE_UP: [(&str, [&str; 3]); 3] = [
    ("affect", ["satisfied", "confused", "bored"]),
    ("valence", ["positive", "negative", "negative"]),
    ("arousal", ["medium", "high", "low"]),
];

/// Opens it, and returns what then records the clips.
pub async fn start(admin: &Api, class: &Class, students: &[Identity]) -> Result<impl Future<Output = ()> + use<>> {
    let study = json!({
        "name": "Do observers agree?",
        "purpose": "A demonstration. Its raters are simulated and its labels made up. Invite yourself to label the clips.",
        "classes": [class.id],
        "schemes": ["attention", "affect", "valence", "arousal"],
        "window_seconds": 4,
        "retention_days": 1,
        "clip_plan": { "seconds": 20, "every_minutes": 1440 },
    });
    let study: Study = admin.send(Method::POST, "/api/studies", study).await?;
    let labels = admin.raw(Method::POST, &format!("/api/studies/{}/labels", study.id), made_up_labels().into()).await?;
    labels.json::<Value>()?;
    let path = format!("/api/me/studies/{}", study.id);
    let students: Vec<_> = students.iter().take(PARTICIPANTS).map(|student| admin.as_student(student)).collect();
    for student in &students {
        student
            .send::<Value>(Method::PUT, &path, json!({ "clips": true, "uploads": false, "embedding": false }))
            .await?;
    }
    Ok(async move {
        // By then they have their cameras on.
        sleep(Duration::from_secs(8)).await;
        for student in students {
            let _ = student.raw(Method::POST, &format!("{path}/clips"), Vec::new()).await;
        }
    })
}

/// Raters who each see the truth nine times in ten, and otherwise guess.
fn made_up_labels() -> String {
    let (mut random, mut table) = (fastrand::Rng::with_seed(1), "item,rater,question,label\n".to_owned());
    for item in 1..=120 {
        let truth = [0, 0, 0, 1, 2][random.usize(..5)];
        for (rater, (question, labels)) in RATERS.iter().flat_map(|rater| MADE_UP.map(|made_up| (rater, made_up))) {
            let label = labels[if random.u8(..10) > 0 { truth } else { random.usize(..3) }];
            table += &format!("made-up-{item},{rater},{question},{label}\n");
        }
    }
    table
}
