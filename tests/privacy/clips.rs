//! A study keeps no picture of a second person, and measures nothing that nobody labelled.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::imageops::{self, FilterType};
use rapt_camera::{Actor, encode};

use super::*;
use crate::studies::{EVERYTHING, consent, detail, open_study, qualified_rater};

/// A second head's width, and its corner in the picture. The first is within the crop of the student's face.
const OVER_THE_SHOULDER: (u32, i64, i64) = (80, 285, 160);
const ACROSS_THE_ROOM: (u32, i64, i64) = (120, 10, 40);

fn watching(at: Duration, visitor: Option<(u32, i64, i64)>) -> RgbImage {
    let mut picture = Actor::new(0).picture(Act::Watching, at);
    if let Some((width, x, y)) = visitor {
        let head = imageops::crop_imm(Actor::new(1).photo(Act::Watching), 160, 70, 160, 200).to_image();
        imageops::overlay(&mut picture, &imageops::resize(&head, width, width * 5 / 4, FilterType::Triangle), x, y);
    }
    picture
}

/// The pictures of the next clip, once there is one.
async fn pictures_shown_to(rater: &Rater) -> Vec<Vec<u8>> {
    let next = async || rater.desk().await.unwrap().passes[0].next_clip;
    eventually(async || next().await.is_some()).await;
    let clip: studies::RaterClip = rater.api.get(&format!("/api/rater/clips/{}", next().await.unwrap())).await.unwrap();
    clip.frames.iter().map(|frame| STANDARD.decode(&frame.image).unwrap()).collect()
}

#[tokio::test]
async fn a_recorded_clip_leaves_out_each_frame_with_a_second_face() {
    let app = TestApp::new().await;
    let mut terms = crate::studies::terms(&app, &["attention"]);
    terms["clip_plan"]["seconds"] = 8.into();
    let study = app.admin.send(Method::POST, "/api/studies", terms).await.unwrap();
    let (_lesson, ada) = (app.start_lesson().await, app.join("Ada").await);
    let rater = qualified_rater(&app, &study, "Rae").await;
    consent(&app, &study, &ada, EVERYTHING).await.unwrap();
    let (mut shutter, opened) = (Shutter::open(&app, &ada).await, Instant::now());
    start_clip(&app, &study, &ada).await;

    let mut visited = Vec::new();
    while app.db.count("study_clips WHERE ends_at > now()").await > 0 {
        // In the second half the visitor comes and goes, and is never there for a whole picture.
        let is_late = app.db.count("study_clips WHERE ends_at < now() + interval '4 seconds'").await > 0;
        let (is_visited, at) = (is_late && shutter.view.region.is_some() && shutter.frames % 4 >= 2, opened.elapsed());
        let shot = shutter.shoot(&watching(at, is_visited.then_some(OVER_THE_SHOULDER)), at).await;
        visited.extend(is_visited.then_some(shot.image));
        sleep(Duration::from_secs_f32(shutter.student.fps.recip())).await;
    }
    let kept = pictures_shown_to(&rater).await;
    let with_two = kept.iter().filter(|picture| visited.contains(picture)).count();
    assert!(!kept.is_empty() && !visited.is_empty());
    assert_eq!(with_two, 0, "of {} pictures", kept.len());
}

#[tokio::test]
async fn an_uploaded_clip_leaves_out_each_frame_with_a_second_face() {
    let app = TestApp::new().await;
    let (study, ada) = (open_study(&app, &["attention"]).await, app.join("Ada").await);
    let rater = qualified_rater(&app, &study, "Rae").await;
    consent(&app, &study, &ada, EVERYTHING).await.unwrap();
    let visitor = |number| match number {
        2 => Some(OVER_THE_SHOULDER),
        9 => Some(ACROSS_THE_ROOM),
        _ => None,
    };
    let picture = |number: u32| encode(&watching(Duration::from_millis(500) * number, visitor(number)), 80);
    let pictures: Vec<_> = (0..16).map(picture).collect();
    let frame = |(image, number): (_, u32)| json!({ "at_ms": 500 * number, "image": STANDARD.encode(image) });
    let frames: Vec<_> = pictures.iter().zip(0..).map(frame).collect();
    let clip = json!({ "participant": detail(&app, &study).await.participants[0].id, "frames": frames });
    app.admin.send::<Value>(Method::POST, &format!("/api/studies/{}/clips", study.id), clip).await.unwrap();

    let kept = pictures_shown_to(&rater).await;
    let kept = Vec::from_iter((0..16).filter(|number| kept.contains(&pictures[*number])));
    // Nothing is kept for two seconds after a visit either, as half a face is found in some frames only.
    assert_eq!(kept, [0, 1, 6, 7, 8, 13, 14, 15]);
}

#[tokio::test]
async fn a_live_window_is_measured_only_once_it_is_labelled() {
    let app = TestApp::new().await;
    let (lesson, ada, mut observers) = (app.start_lesson().await, app.join("Ada").await, Vec::new());
    // Two studies, so that two windows pass at once.
    for name in ["Rae", "Sol"] {
        let study = open_study(&app, &["attention"]).await;
        consent(&app, &study, &ada, Default::default()).await.unwrap();
        observers.push(qualified_rater(&app, &study, name).await);
    }
    let _stream = keep_streaming(settle_in(&app.node.api, &ada).await);
    eventually(async || app.db.count("attendances").await == 1).await;
    let prompt = async |observer: &Rater| {
        let request = json!({ "lesson": lesson.id });
        observer.api.send::<studies::LivePrompt>(Method::POST, "/api/rater/prompts", request).await.unwrap().id
    };
    let label = async |observer: &Rater, item| {
        let answer = json!({ "scheme": "attention", "labels": ["screen"] });
        observer.api.send::<()>(Method::PUT, &format!("/api/rater/prompts/{item}"), answer).await.unwrap();
    };
    let is_measured =
        async |item| app.db.count(&format!("study_items WHERE id = '{item}' AND measures ? 'face'")).await > 0;

    let (earlier, later) = (prompt(&observers[0]).await, prompt(&observers[1]).await);
    label(&observers[1], later).await;
    eventually(async || is_measured(later).await).await;
    assert_eq!(app.db.count("study_items WHERE measures IS NOT NULL").await, 1);
    label(&observers[0], earlier).await;
    eventually(async || is_measured(earlier).await).await;
}
