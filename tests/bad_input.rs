//! Bad frames, messages and bodies get a clear answer, and harm nobody else.

use std::io::Cursor;
use std::time::Duration;

use rapt_camera::{Actor, capture};
use rapt_protocol::{Region, Size, View};

use crate::support::*;

const CAMERA: Size = Size { width: 640, height: 480 };

fn frame(number: u32, image: &[u8]) -> Vec<u8> {
    FrameHeader { number, captured_ms: f64::from(number) * 250.0, region: Region::whole(CAMERA), camera: CAMERA }
        .encode(image)
}

fn jpeg() -> Vec<u8> {
    capture(Actor::new(0).photo(Act::Watching), View::WHOLE).2
}

fn png(picture: &image::RgbImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

async fn next_error(student: &mut Student) -> (Option<u32>, String) {
    hear(student, |message| match message {
        ToStudent::Error { frame, message } => Some((frame, message)),
        ToStudent::Reading { frame: Some(_), .. } => panic!("a bad frame was read"),
        _ => None,
    })
    .await
}

/// In the lesson with the camera on, and sending only what the test does.
async fn by_hand(app: &TestApp) -> Student {
    let mut student = app.connect(&app.join("Bo").await, None).await;
    student.take_seat().await.unwrap();
    student.socket.say(FromStudent::Camera { on: true }).await.unwrap();
    student
}

#[tokio::test]
async fn a_bad_frame_gets_an_error_on_its_own_socket_only() {
    let app = TestApp::new().await;
    let mut dashboard = app.watch(&app.start_lesson().await).await;
    let (_, mut classmate) = app.attend("Ada").await;
    let (mut student, jpeg) = (by_hand(&app).await, jpeg());
    let outside = FrameHeader {
        region: Region { x: 600, ..Region::whole(CAMERA) },
        ..FrameHeader::decode(&frame(6, &[])).unwrap()
    };
    let cases = [
        (frame(1, b"not an image at all"), Some(1), "not a JPEG or PNG"),
        (frame(2, &jpeg[..jpeg.len() / 2]), Some(2), "cut short"),
        (frame(3, &[&jpeg[..20], &[0xff; 99], &jpeg[jpeg.len() - 2..]].concat()), Some(3), "corrupt"),
        (frame(4, &vec![0; (1 << 20) + 1]), Some(4), "limit of 1048576"),
        (frame(5, &png(&image::RgbImage::new(1921, 8))), Some(5), "limit of 1920"),
        (outside.encode(&jpeg), Some(6), "region"),
        (frame(7, &[]), Some(7), "not a JPEG or PNG"),
        (vec![1, 2], None, "header"),
    ];
    during(&mut classmate, async {
        for (message, number, words) in cases {
            student.socket.send_bytes(message).await.unwrap();
            let (frame, error) = next_error(&mut student).await;
            assert!(frame == number && error.contains(words), "{frame:?}: {error}");
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        student.socket.say(json!({ "type": "shout" })).await.unwrap();
        assert!(next_error(&mut student).await.1.contains("not understood"));

        student.socket.send_bytes(frame(8, &png(Actor::new(0).photo(Act::Watching)))).await.unwrap();
        hear(&mut student, |message| matches!(message, ToStudent::Reading { frame: Some(8), .. }).then_some(())).await;
        assert_eq!(student.status.as_ref().unwrap().attention, Attention::Screen);
    })
    .await;
    tile_becomes(&mut dashboard, &mut classmate, is_engaged).await;
    assert_eq!(classmate.tally.errors, 0);
}

#[tokio::test]
async fn a_message_far_over_the_limit_ends_the_connection_and_names_the_limit() {
    let app = TestApp::with(Mode::Full, |config| config.limits.frame.max_frame_bytes = 5000).await;
    app.start_lesson().await;
    let mut student = by_hand(&app).await;
    student.socket.send_bytes(frame(1, &[0; 21_000])).await.unwrap();
    let (reason, message) = closed(&mut student).await;
    assert!(reason == CloseReason::BadMessage && message.contains("5000 bytes"), "{message}");
}

#[tokio::test]
async fn no_frame_is_accepted_before_hello_and_consent() {
    let app = TestApp::new().await;
    app.start_lesson().await;
    let mut stranger = Socket::open(&app.node.api, "/api/student/socket").await.unwrap();
    stranger.send_bytes(frame(1, &jpeg())).await.unwrap();
    assert!(matches!(stranger.hear().await, Ok(ToStudent::Closed { reason: CloseReason::BadMessage, .. })));

    let mut student = app.connect(&app.join("Ada").await, None).await;
    act(&mut student, Act::Watching).await;
    for _camera_then_frame in 0..2 {
        assert!(next_error(&mut student).await.1.contains("consent"));
    }
    assert_eq!(app.node.metric("rapt_stage_seconds_count{stage=\"queue\"}").await, 0.0);
}

#[tokio::test]
async fn each_frame_of_a_flood_is_answered_and_few_are_analysed() {
    let app = TestApp::new().await;
    app.start_lesson().await;
    let (mut student, jpeg) = (by_hand(&app).await, jpeg());
    for number in 0..200 {
        student.socket.send_bytes(frame(number, &jpeg)).await.unwrap();
    }
    let mut answered = Vec::new();
    while answered.len() < 200 {
        let answer = hear(&mut student, |message| match message {
            ToStudent::Reading { frame, .. } => frame,
            ToStudent::Dropped { frame } => Some(frame),
            _ => None,
        });
        answered.push(answer.await);
    }
    answered.sort_unstable();
    assert!(answered.into_iter().eq(0..200));
    assert!((1.0..30.0).contains(&app.node.metric("rapt_frames_total{outcome=\"analysed\"}").await));
}

#[tokio::test]
async fn a_bad_body_or_address_gets_the_one_error_shape() {
    let app = TestApp::new().await;
    let post = async |body: &[u8]| {
        refusal(app.admin.raw(Method::POST, "/api/classes", body.into()).await.unwrap().json::<()>())
    };
    assert_eq!(post(b"{\"name\":").await, (400, "".into()));
    assert_eq!(post(b"[\"Physics\"]").await, (400, "".into()));
    assert_eq!(post(b"{}").await, (400, "name".into()));
    assert_eq!(post(&vec![b' '; (1 << 20) + 1]).await, (413, "".into()));
    for name in ["  ", &"é".repeat(201), "nul\0", "two\nlines"] {
        assert_eq!(refusal(app.admin.add_class(name).await), (400, "name".into()));
        assert_eq!(refusal(app.node.api.join(&app.class, name).await), (400, "name".into()));
    }
    for path in ["/api/nothing", "/api/classes/7", "/api/join/%00", "/api/join/%ff", "/assets/gone.js", "/metrics"] {
        assert_eq!(refusal(app.admin.get::<()>(path).await).0, 404, "{path}");
    }
    assert_eq!(refusal(app.admin.delete("/api/classes").await).0, 405);
    assert_eq!(refusal(app.admin.get::<()>("/api/student/socket").await).0, 400);
}

#[tokio::test]
async fn names_stay_text() {
    let app = TestApp::new().await;
    for name in ["<script>alert(1)</script>", "'); DROP TABLE students; --", "=1+1", "李 明 مريم", &"é".repeat(200)]
    {
        let identity = app.join(name).await;
        assert_eq!(app.node.api.as_student(&identity).get::<OwnData>("/api/me").await.unwrap().name, name);
    }
}
