//! Damaged frames and messages, in any order, on real sockets.

use futures_util::future::join_all;
use rapt_camera::{Actor, capture};
use rapt_protocol::{Region, Size, View};

use super::is_full_size;
use crate::support::*;

/// Sound enough to get past the header, and odd in every way that it may be.
fn damaged_frame(random: &mut fastrand::Rng, number: u32, jpeg: &[u8]) -> Vec<u8> {
    let mut side = || *random.choice(&[1, 2, 48, 480, 640, 1920]).unwrap();
    let (camera, wanted) = (Size { width: side(), height: side() }, [side(), side()]);
    let (width, height) = (wanted[0].min(camera.width), wanted[1].min(camera.height));
    let region =
        Region { x: random.u16(..=camera.width - width), y: random.u16(..=camera.height - height), width, height };
    let mut image = jpeg.to_vec();
    for _ in 0..random.usize(..4) {
        let reach = if random.bool() { 700 } else { image.len() };
        image[random.usize(..reach)] = random.u8(..);
    }
    let captured_ms = *random.choice(&[0.0, -1e300, 1e300, 250.0]).unwrap();
    FrameHeader { number, captured_ms, region, camera }.encode(&image)
}

#[tokio::test]
async fn each_damaged_frame_is_answered_and_none_makes_the_server_fail() {
    let app = TestApp::new().await;
    app.start_lesson().await;
    let jpeg = capture(Actor::new(0).photo(Act::Watching), View::WHOLE).2;
    let texts = [
        json!({ "type": "calibrate", "step": "main_screen" }),
        json!({ "type": "help", "wanted": true }),
        json!([null]),
    ];
    let visit = async |seed| {
        let (mut random, mut student) =
            (fastrand::Rng::with_seed(seed), app.connect(&app.join("Bo").await, None).await);
        student.take_seat().await.unwrap();
        student.socket.say(FromStudent::Camera { on: true }).await.unwrap();
        // As many as may come at once.
        for number in 0..4 {
            student.socket.say(random.choice(&texts)).await.unwrap();
            student.socket.send_bytes(damaged_frame(&mut random, number, &jpeg)).await.unwrap();
            let is_answer = |message| match message {
                ToStudent::Reading { frame, .. } | ToStudent::Error { frame, .. } => frame,
                ToStudent::Dropped { frame } => Some(frame),
                _ => None,
            };
            assert_eq!(hear(&mut student, is_answer).await, number);
        }
    };
    for round in 0..if is_full_size() { 100 } else { 5 } {
        join_all((0..10).map(|student| visit(10 * round + student))).await;
    }
    let count = async |outcome| app.node.metric(&format!("rapt_frames_total{{outcome=\"{outcome}\"}}")).await;
    let (read, refused) = (count("analysed").await, count("refused").await);
    assert!(read > 0.0 && refused > 0.0 && count("failed").await == 0.0);
    println!("Damaged frames: {read} were read and {refused} refused, and none made the server fail");
}
