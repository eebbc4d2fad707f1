//! What `rapt eval` and `rapt analyze` measure is what a lesson does.

use rapt_camera::{Actor, capture};
use rapt_pipeline::Playback;
use rapt_vision::{Engine, Frame, Models};
use tokio::time::sleep_until;

use super::*;

/// No multiple of it lies near a time at which the tracker or the engine decides something.
const SPACING: Duration = Duration::from_millis(700);
/// The server dates a frame at most a second before it arrives.
const MOST_DELAY: Duration = Duration::from_millis(900);
/// A status rounds by up to 0.05, and the server's dating may stretch the window by 2% of a score of 5.
const MES_TOLERANCE: f32 = 0.15;
const SCENES: [(Act, usize); 6] = [
    (Act::Watching, 6),
    (Act::LookingAway, 5),
    (Act::Watching, 5),
    (Act::Asleep, 9),
    (Act::Gone, 3),
    (Act::Watching, 2),
];

/// Each frame, and its status. None if this machine was too busy to send the clip at its pace.
async fn through_a_socket(app: &TestApp, clip: &[(Duration, RgbImage)]) -> Option<Vec<(Vec<u8>, Status)>> {
    let mut shutter = Shutter::open(app, &app.join("Ada").await).await;
    let (mut read, mut began) = (Vec::new(), None);
    for (at, picture) in clip {
        let due = began.map(|began| began + *at);
        sleep_until(due.unwrap_or_else(Instant::now)).await;
        let Shot { image, status } = shutter.shoot(picture, *at).await;
        read.push((image, status?));
        // From the first answer, so that no frame arrives sooner after the first than it was captured.
        began = began.or(Some(Instant::now()));
        if due.is_some_and(|due| due.elapsed() > MOST_DELAY) {
            return None;
        }
    }
    Some(read)
}

#[tokio::test]
async fn one_clip_gives_the_same_crops_and_readings_through_a_socket_and_a_playback() {
    let acts = SCENES.into_iter().flat_map(|(act, frames)| std::iter::repeat_n(act, frames));
    let times = (0..).map(|number| SPACING * number);
    let clip: Vec<_> = acts.zip(times).map(|(act, at)| (at, Actor::new(4).picture(act, at))).collect();
    let app = TestApp::new().await;
    let settings = app.watch(&app.start_lesson().await).await.shown.settings;
    let live = match through_a_socket(&app, &clip).await {
        Some(live) => live,
        None => through_a_socket(&app, &clip).await.expect("the machine is too busy to keep the clip's pace"),
    };

    let mut engine = Engine::new(&Models::load(None).unwrap()).unwrap();
    let (mut playback, mut crops) = (Playback::new(settings, &Default::default()), 0);
    for ((at, picture), (sent, status)) in clip.iter().zip(&live) {
        crops += usize::from(playback.view().region.is_some());
        let (region, camera, bytes) = capture(picture, playback.view());
        assert!(bytes == *sent, "at {at:?} the socket was asked for another crop");
        let frame = Frame { bytes: &bytes, at: *at, placement: Some((region, camera)) };
        let (_, reading) = playback.show(&mut engine, frame).unwrap();

        assert_eq!((status.attention, status.lost), (reading.attention, reading.lost), "at {at:?}");
        let flags = Vec::from_iter(playback.flags().map(|flag| (flag.kind, flag.cause)));
        assert_eq!(Vec::from_iter(status.flags.iter().map(|flag| (flag.kind, flag.cause))), flags, "at {at:?}");
        let mes = reading.expression.and_then(|expression| expression.mes);
        let is_close = status.mes.zip(mes).is_some_and(|(live, played)| (live - played).abs() <= MES_TOLERANCE);
        assert!(is_close || status.mes == mes, "at {at:?} the MES is {:?} and {mes:?}", status.mes);
    }

    let statuses = json!(Vec::from_iter(live.iter().map(|(_, status)| status)));
    let states = ["screen", "wandering", "eyes_closed", "absent"].map(|it| format!(r#""attention":"{it}""#));
    let causes = ["looking_away", "eyes_closed"].map(|it| format!(r#""cause":"{it}""#));
    for wanted in states.iter().chain(&causes) {
        assert!(mentions(&statuses, wanted), "the clip shows no {wanted}");
    }
    assert!(crops > clip.len() / 2 && find(&statuses, "mes").is_some());
}
