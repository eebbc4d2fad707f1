//! Who sees what, and what an error may cost. These tests stay outside the product: they know its sockets, its routes,
//! its tables, and its bus as JSON.

mod check_ins;
mod clips;
mod combinations;
mod consent;
mod errors;
mod same_readings;
mod totals;

use std::time::Duration;

use chrono::Utc;
use image::RgbImage;
use rapt_live::{Bus, Event};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::TryRecvError;
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

use crate::support::*;

const PERIOD_MS: u32 = 5000;
const FEELINGS: [&str; 3] = ["satisfied", "confused", "bored"];

/// Hears the bus as another server would.
struct BusTap(Receiver<Event>);

impl BusTap {
    fn new(app: &TestApp) -> Self {
        Self(app.bus.subscribe())
    }

    /// The events since it was last asked.
    fn drain(&mut self) -> Vec<Value> {
        let next = || match self.0.try_recv() {
            Ok(event) => Some(json!(event)),
            Err(TryRecvError::Empty) => None,
            Err(error) => panic!("the test missed some of the bus: {error}"),
        };
        std::iter::from_fn(next).collect()
    }
}

/// A student's page whose frames the test sends one at a time.
struct Shutter {
    student: Student,
    view: View,
    frames: u32,
}

/// A frame that was sent, and its reading unless it was dropped.
struct Shot {
    image: Vec<u8>,
    status: Option<Status>,
}

impl Shutter {
    async fn open(app: &TestApp, identity: &Identity) -> Self {
        let mut student = app.connect(identity, None).await;
        student.take_seat().await.unwrap();
        student.socket.say(json!({ "type": "camera", "on": true })).await.unwrap();
        Self { student, view: View::WHOLE, frames: 0 }
    }

    /// Cuts the picture as the server last asked, and waits for the answer.
    async fn shoot(&mut self, picture: &RgbImage, captured: Duration) -> Shot {
        let (region, camera, image) = rapt_camera::capture(picture, self.view);
        self.frames += 1;
        let header = FrameHeader { number: self.frames, captured_ms: captured.as_secs_f64() * 1000.0, region, camera };
        self.student.socket.send_bytes(header.encode(&image)).await.unwrap();
        loop {
            match soon(self.student.hear()).await.unwrap() {
                ToStudent::Pace { view, .. } => self.view = view,
                ToStudent::Reading { frame: Some(_), status } => return Shot { image, status: Some(status) },
                ToStudent::Dropped { .. } => return Shot { image, status: None },
                ToStudent::Error { message, .. } => panic!("{message}"),
                _ => {}
            }
        }
    }
}

/// The student streams frames for as long as the result is held.
fn keep_streaming(mut student: Student) -> AbortOnDropHandle<()> {
    AbortOnDropHandle::new(tokio::spawn(async move { while student.hear().await.is_ok() {} }))
}

fn lesson_ms(lesson: &Lesson) -> u32 {
    (Utc::now() - lesson.started_at).num_milliseconds() as u32
}

async fn sleep_until_ms(lesson: &Lesson, at_ms: u32) {
    sleep(Duration::from_millis(at_ms.saturating_sub(lesson_ms(lesson)).into())).await;
}

async fn read(app: &TestApp, path: &str) -> Value {
    app.admin.get(path).await.unwrap()
}

async fn keep_to_totals(app: &TestApp, class: &Class, totals_only: bool) {
    app.put(&format!("/api/classes/{}/settings", class.id), json!({ "totals_only": totals_only })).await.unwrap();
}

async fn set_exempt(app: &TestApp, student: &Identity, exempt: bool) {
    let path = format!("/api/students/{}/exempt", student.id);
    app.admin.send::<()>(Method::PUT, &path, json!({ "exempt": exempt })).await.unwrap();
}

async fn require_guardians(app: &TestApp) {
    app.admin.send::<Value>(Method::PATCH, "/api/school/consent", json!({ "requires_guardian": true })).await.unwrap();
}

async fn set_guardians_consent(app: &TestApp, class: &Class, student: &Identity, given: bool) {
    let path = format!("/api/classes/{}/guardian-consent", class.id);
    app.admin.send::<()>(Method::PUT, &path, json!({ "students": [student.id], "given": given })).await.unwrap();
}

/// Waits until the student is saved as being in the lesson, without which no clip of them is due.
async fn start_clip(app: &TestApp, study: &studies::Study, student: &Identity) {
    let (own, path) = (app.admin.as_student(student), format!("/api/me/studies/{}/clips", study.id));
    eventually(async || own.send::<Value>(Method::POST, &path, ()).await.is_ok()).await;
}

/// Every row of the database, with its table.
async fn rows(app: &TestApp) -> Vec<(String, Value)> {
    let of_table = |(table, rows): (String, String)| {
        serde_json::from_str::<Vec<Value>>(&rows).unwrap().into_iter().map(move |row| (table.clone(), row))
    };
    app.db.dump().await.into_iter().flat_map(of_table).collect()
}

/// An object for each row. No cell may hold a comma, and an empty one is null.
fn csv_rows(text: &str) -> Vec<Value> {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(|line| line.split(','));
    let header: Vec<_> = lines.next().into_iter().flatten().map(|name| name.trim_matches('"')).collect();
    let cell = |text: &str| serde_json::from_str(text).ok().filter(|value| value != "").unwrap_or(Value::Null);
    lines.map(|cells| header.iter().copied().zip(cells.map(cell)).collect()).collect()
}

/// The value of the first field of this name, at any depth.
fn find<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    match value {
        Value::Object(fields) => fields.get(name).or_else(|| fields.values().find_map(|field| find(field, name))),
        Value::Array(items) => items.iter().find_map(|item| find(item, name)),
        _ => None,
    }
}

fn mentions(value: &Value, text: impl ToString) -> bool {
    value.to_string().contains(&text.to_string())
}
