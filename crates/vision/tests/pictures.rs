//! The real models on what classroom webcams send, through to attention and flags.

use std::io::Cursor;
use std::time::Duration;

use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgb, RgbImage};
use rapt_camera::{Act, Actor, Covering, Webcam, capture, encode};
use rapt_engagement::Attention::*;
use rapt_engagement::*;
use rapt_protocol::{Region, Size, View};
use rapt_vision::{Engine, Error, Frame, Limits, Models, Sight, Track};

/// The second wears glasses.
const SITTERS: [u64; 2] = [0, 1];

fn engine() -> Engine {
    Engine::new(&Models::load(None).unwrap()).unwrap()
}

fn still(engine: &mut Engine, bytes: &[u8]) -> Result<Sight, Error> {
    engine.analyse(&mut Track::default(), Frame { bytes, at: Duration::ZERO, placement: None }, Mode::Full)
}

fn face_in(engine: &mut Engine, picture: &RgbImage) -> Face {
    *still(engine, &encode(picture, 90)).unwrap().observation.face().expect("a face")
}

fn photo(sitter: u64, act: Act) -> RgbImage {
    Actor::new(sitter).photo(act).clone()
}

struct Student {
    engine: Engine,
    track: Track,
    tracker: Tracker,
    view: View,
    now: Duration,
    sights: Vec<Sight>,
    uploaded: usize,
}

impl Student {
    fn new() -> Self {
        let settings = Settings { window_seconds: 6, ..Settings::default() };
        let tracker = Tracker::new(settings, None, Duration::ZERO);
        Self {
            engine: engine(),
            track: Track::default(),
            tracker,
            view: View::WHOLE,
            now: Duration::ZERO,
            sights: Vec::new(),
            uploaded: 0,
        }
    }

    fn send(&mut self, picture: &RgbImage) -> Reading {
        let (region, camera, bytes) = capture(picture, self.view);
        let frame = Frame { bytes: &bytes, at: self.now, placement: Some((region, camera)) };
        let sight = self.engine.analyse(&mut self.track, frame, Mode::Full).unwrap();
        (self.view, self.uploaded) = (sight.next_view, self.uploaded + bytes.len());
        self.sights.push(sight);
        self.now += Duration::from_millis(250);
        if sight.camera_moved {
            self.tracker.lose_baseline();
        }
        self.tracker.observe(frame.at, &sight.observation)
    }

    fn film(&mut self, photo: &RgbImage, seconds: f32) -> Vec<Attention> {
        (0..(4.0 * seconds) as u32).map(|_| self.send(&Webcam::new(7).film(photo, self.now)).attention).collect()
    }

    /// The attention in which a pose ends.
    fn hold(&mut self, photo: &RgbImage, seconds: f32) -> Attention {
        self.film(photo, seconds).pop().unwrap()
    }

    fn flag(&self) -> Option<(FlagKind, Option<Cause>)> {
        self.tracker.flags().next().map(|flag| (flag.kind, flag.cause))
    }
}

#[test]
fn landmarks_and_pose_match_mediapipes() {
    // From MediaPipe 0.10.21 on the same file: an eye's outer corner, nose, chin, brow and both irises.
    let expected: [(usize, [f32; 2]); 6] = [
        (33, [200.52, 134.3]),
        (1, [237.24, 173.7]),
        (152, [235.45, 236.9]),
        (10, [241.0, 92.82]),
        (468, [211.53, 134.61]),
        (469, [268.89, 137.93]),
    ];
    let mut engine = engine();
    let sight = still(&mut engine, include_bytes!("../../camera/portraits/collins.jpg")).unwrap();
    let landmarks: Vec<_> = engine.landmarks().collect();
    let distance = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    for (index, point) in expected {
        // The irises are our own network's, and not a conversion of theirs.
        let margin = if index < 468 { 0.02 } else { 0.03 };
        assert!(
            distance(landmarks[index], point) < margin * distance(expected[4].1, expected[5].1),
            "landmark {index}"
        );
    }
    let face = sight.observation.face().unwrap();
    assert!(face.head.angle_to(Direction { yaw: 1.5, pitch: -8.0 }) < 3.0, "{face:?}");
    assert!((face.roll - 3.0).abs() < 2.0 && (face.openness - 0.31).abs() < 0.03, "{face:?}");
    assert_eq!(face.emotions.unwrap().likeliest().0, Emotion::Happy);
}

#[test]
fn yaw_is_toward_the_pictures_left_and_pitch_is_up() {
    let mut engine = engine();
    let [ahead, aside, down] =
        [Act::Watching, Act::LookingAway, Act::Writing].map(|act| face_in(&mut engine, &photo(0, act)));
    assert!(aside.head.yaw > ahead.head.yaw + 10.0 && aside.eyes.yaw > ahead.eyes.yaw + 10.0);
    assert!(down.head.pitch < ahead.head.pitch - 15.0);
}

#[test]
fn each_act_reads_as_itself_and_only_drifting_off_is_flagged() {
    for sitter in SITTERS {
        let mut student = Student::new();
        for (act, attention, cause) in [
            (Act::Watching, Screen, None),
            (Act::LookingAway, Wandering, Some(Cause::LookingAway)),
            (Act::Writing, Paper, None),
            (Act::Asleep, EyesClosed, Some(Cause::EyesClosed)),
            (Act::Watching, Screen, None),
            (Act::Gone, Absent, None),
            (Act::Covered, Unknown, None),
        ] {
            assert_eq!(student.hold(&photo(sitter, act), 6.5), attention, "{sitter} {act:?}");
            assert_eq!(student.flag(), cause.map(|cause| (FlagKind::LowEngagement, Some(cause))), "{sitter} {act:?}");
        }
    }
}

#[test]
fn a_mirrored_portrait_sideways_or_upside_down_picture_reads_the_same() {
    let changes: [fn(&RgbImage) -> RgbImage; 5] = [
        imageops::flip_horizontal,
        |photo| imageops::crop_imm(photo, 130, 0, 220, 360).to_image(),
        imageops::rotate90,
        imageops::rotate180,
        imageops::rotate270,
    ];
    for sitter in SITTERS {
        let upright = face_in(&mut engine(), &photo(sitter, Act::Watching));
        for (index, change) in changes.into_iter().enumerate() {
            let mut student = Student::new();
            let face = face_in(&mut student.engine, &change(&photo(sitter, Act::Watching)));
            let yaw = if index == 0 { -upright.head.yaw } else { upright.head.yaw };
            assert!(
                face.head.angle_to(Direction { yaw, ..upright.head }) < 4.0 && face.roll.abs() < 8.0,
                "{sitter} {index} {face:?}"
            );
            for (act, attention) in [
                (Act::Watching, Screen),
                (Act::LookingAway, Wandering),
                (Act::Writing, Paper),
                (Act::Asleep, EyesClosed),
            ] {
                assert_eq!(student.hold(&change(&photo(sitter, act)), 2.25), attention, "{sitter} {index}");
            }
        }
    }
}

#[test]
fn png_reads_as_jpeg_does() {
    let (mut engine, mut png) = (engine(), Cursor::new(Vec::new()));
    photo(0, Act::Watching).write_to(&mut png, ImageFormat::Png).unwrap();
    let face = *still(&mut engine, png.get_ref()).unwrap().observation.face().unwrap();
    assert!(face.gaze().angle_to(face_in(&mut engine, &photo(0, Act::Watching)).gaze()) < 2.0);
}

#[test]
fn black_frames_and_noise_are_unknown_with_the_reason() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = || RgbImage::from_fn(480, 360, |_, _| Rgb([random.u8(..), random.u8(..), random.u8(..)]));
    let cases: [(&mut dyn FnMut() -> RgbImage, _); 3] = [
        (&mut || RgbImage::new(480, 360), Unusable::TooDark),
        (&mut || RgbImage::from_pixel(480, 360, Rgb([255; 3])), Unusable::Covered),
        (&mut noise, Unusable::Noise),
    ];
    for (picture, reason) in cases {
        let mut student = Student::new();
        student.film(&photo(0, Act::Watching), 1.0);
        assert!(!student.send(&picture()).attention.is_scored());
        for _ in 0..12 {
            assert_eq!(student.send(&picture()).unusable, Some(reason));
        }
    }
}

#[test]
fn the_same_frame_for_ever_is_frozen_until_it_moves() {
    let mut student = Student::new();
    let readings: Vec<_> = (0..60).map(|_| student.send(&photo(0, Act::LookingAway))).collect();
    assert!(readings[16..].iter().all(|reading| reading.unusable == Some(Unusable::Frozen)));
    assert_eq!(student.flag(), None);
    assert_eq!(student.hold(&photo(0, Act::Watching), 1.0), Screen);
}

#[test]
fn dim_light_and_a_window_behind_are_evened_out_or_unknown_but_never_flagged() {
    let lit = |sitter, face: f32, window: bool| {
        let mut photo = photo(sitter, Act::Watching);
        for (x, _, pixel) in photo.enumerate_pixels_mut() {
            pixel.0 = pixel
                .0
                .map(|level| if window && !(130..350).contains(&x) { 250 } else { (f32::from(level) * face) as u8 });
        }
        photo
    };
    for sitter in SITTERS {
        for window in [false, true] {
            assert_eq!(Student::new().hold(&lit(sitter, 0.18, window), 3.0), Screen, "{sitter} {window}");
            let mut student = Student::new();
            student.film(&photo(sitter, Act::Watching), 2.5);
            for face in [0.12, 0.08, 0.05] {
                assert!(
                    student
                        .film(&lit(sitter, face, window), 3.0)
                        .iter()
                        .all(|read| read.is_on_task() || *read == Unknown),
                    "{sitter} {window} {face}"
                );
            }
            student.film(&lit(sitter, 0.02, window), 1.0);
            assert_eq!(
                student.tracker.reading().unusable,
                Some(if window { Unusable::Backlit } else { Unusable::TooDark })
            );
        }
    }
}

#[test]
fn a_look_down_at_the_keyboard_is_not_sleep_with_or_without_glasses() {
    for sitter in SITTERS {
        let (mut student, ahead) = (Student::new(), photo(sitter, Act::Watching));
        student.film(&ahead, 2.5);
        assert!(
            student
                .film(&Actor::new(sitter).marks().lower_lids(&ahead, 0.45), 5.0)
                .iter()
                .all(|read| read.is_on_task())
        );
    }
}

#[test]
fn the_readings_stay_with_the_student_when_a_sibling_walks_past_or_sits_behind() {
    let head = imageops::crop_imm(&photo(1, Act::LookingAway), 140, 40, 200, 250).to_image();
    let with_sibling = |act, size: u32, x| {
        let mut picture = photo(0, act);
        imageops::overlay(&mut picture, &imageops::resize(&head, size * 4 / 5, size, FilterType::Triangle), x, 40);
        picture
    };
    let mut student = Student::new();
    student.film(&photo(0, Act::Watching), 2.5);
    for x in (-160..480).step_by(40) {
        student.film(&with_sibling(Act::Watching, 240, x), 0.25);
    }
    assert_eq!(student.hold(&with_sibling(Act::Watching, 170, 340), 0.5), Screen);
    assert!(student.film(&with_sibling(Act::Watching, 170, 340), 5.0).iter().all(|read| *read == Screen));
    assert_eq!(student.sights.last().unwrap().faces, 2);
    assert_eq!(student.film(&with_sibling(Act::Gone, 170, 340), 25.0), [Absent; 100]);
    assert_eq!(student.hold(&with_sibling(Act::Watching, 170, 340), 0.5), Screen);
}

#[test]
fn an_adult_who_leans_in_close_does_not_take_the_students_place() {
    let (mut alone, mut student) =
        (imageops::resize(&photo(0, Act::Gone), 800, 400, FilterType::Triangle), Student::new());
    imageops::overlay(&mut alone, &photo(0, Act::Watching), 0, 40);
    let (mut helped, adult) =
        (alone.clone(), imageops::crop_imm(&photo(1, Act::LookingAway), 140, 40, 200, 220).to_image());
    imageops::overlay(&mut helped, &imageops::resize(&adult, 360, 400, FilterType::Triangle), 420, 0);
    student.film(&alone, 2.5);
    assert_eq!(student.film(&helped, 14.0), [Screen; 56]);
    assert_eq!(student.sights.last().unwrap().faces, 2);
}

#[test]
fn a_student_who_moves_the_laptop_is_found_again() {
    let placed = |x| {
        let mut room = imageops::resize(&photo(0, Act::Gone), 720, 400, FilterType::Triangle);
        imageops::overlay(&mut room, &*imageops::crop_imm(&photo(0, Act::Watching), 120, 0, 240, 360), x, 40);
        room
    };
    let mut student = Student::new();
    assert_eq!(student.hold(&placed(60), 3.0), Screen);
    assert_eq!(student.hold(&placed(400), 5.0), Screen);
}

/// The sitter's head and shoulders at this height, with the face's middle at `x`, before a wall.
fn seated(wall: &RgbImage, act: Act, height: u32, x: i64) -> RgbImage {
    let (mut room, portrait) = (wall.clone(), imageops::crop_imm(&photo(0, act), 140, 0, 200, 360).to_image());
    let portrait = imageops::resize(&portrait, height * 5 / 9, height, FilterType::Triangle);
    imageops::overlay(&mut room, &portrait, x - i64::from(portrait.width() / 2), i64::from((360 - height) * 2 / 5));
    room
}

fn plain_wall() -> RgbImage {
    RgbImage::from_pixel(640, 360, Rgb([170; 3]))
}

/// Seen by a camera that is turned by so many pixels.
fn shelves(turned: u32) -> RgbImage {
    RgbImage::from_fn(640, 360, |x, y| Rgb([60 + 50 * (((x + turned) / 70 + y / 90) % 4) as u8; 3]))
}

#[test]
fn a_student_who_leans_far_back_before_a_plain_wall_is_still_scored() {
    let mut student = Student::new();
    student.film(&seated(&plain_wall(), Act::Watching, 360, 320), 3.0);
    let far = seated(&plain_wall(), Act::Watching, 100, 320);
    assert!(!student.film(&far, 8.0).contains(&Unknown));
    assert_eq!(student.film(&far, 10.0), [Screen; 40]);
}

#[test]
fn a_poster_does_not_take_the_seat_of_a_student_who_has_left() {
    let (mut student, wall) = (Student::new(), seated(&plain_wall(), Act::Watching, 110, 470));
    student.film(&seated(&wall, Act::Watching, 360, 300), 5.0);
    assert_eq!(student.film(&wall, 45.0), [Absent; 180]);
}

#[test]
fn a_scene_that_shifts_loses_the_baseline_and_a_student_who_shifts_or_a_lamp_does_not() {
    let dimmed = |mut picture: RgbImage| {
        picture.iter_mut().for_each(|level| *level = (f32::from(*level) * 0.7) as u8);
        picture
    };
    for (after, is_lost) in [
        (seated(&shelves(90), Act::Watching, 360, 230), true),
        (seated(&shelves(0), Act::Watching, 360, 230), false),
        (dimmed(seated(&shelves(0), Act::Watching, 360, 280)), false),
    ] {
        let mut student = Student::new();
        student.film(&seated(&shelves(0), Act::Watching, 360, 320), 5.0);
        student.film(&after, 12.0);
        assert_eq!(student.tracker.baseline().is_none(), is_lost);
    }
}

#[test]
fn a_change_of_resolution_loses_no_time() {
    let large = imageops::resize(&photo(0, Act::Watching), 960, 720, FilterType::Triangle);
    let mut student = Student::new();
    student.film(&large, 3.0);
    for picture in [photo(0, Act::Watching), large] {
        assert_eq!(student.film(&picture, 5.0), [Screen; 20]);
    }
}

#[test]
fn a_dropped_head_of_dark_hair_in_a_bright_room_is_not_backlit() {
    let (mut student, mut picture) =
        (Student::new(), seated(&RgbImage::from_pixel(640, 360, Rgb([235; 3])), Act::Watching, 360, 320));
    student.film(&picture, 3.0);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        if (x as f32 - 320.0).hypot(y as f32 - 170.0) < 125.0 {
            *pixel = Rgb([20; 3]);
        }
    }
    assert_eq!(student.film(&picture, 4.0)[2..], [Absent; 14]);
}

#[test]
fn a_covered_mouth_or_eye_is_scored_and_on_task() {
    for sitter in SITTERS {
        for covering in Covering::ALL {
            let (mut student, ahead) = (Student::new(), photo(sitter, Act::Watching));
            student.film(&ahead, 2.5);
            let read = student.film(&Actor::new(sitter).marks().cover(&ahead, covering), 5.0);
            assert!(read.iter().all(|read| read.is_on_task()), "{sitter} {covering:?} {read:?}");
        }
    }
}

#[test]
fn the_stripes_that_firefox_gives_in_place_of_a_picture_are_unknown() {
    let (mut random, mut student) = (fastrand::Rng::with_seed(3), Student::new());
    for frame in 0..100 {
        // It fills what a page reads from a canvas with 32 random bytes, over and over.
        let colours: [[u8; 3]; 8] = std::array::from_fn(|_| std::array::from_fn(|_| random.u8(..)));
        let camera = Size { width: 640, height: 480 };
        let (region, size) = student.view.resolve(camera);
        let width = u32::from(size.width);
        let stripes = RgbImage::from_fn(width, size.height.into(), |x, y| Rgb(colours[(y * width + x) as usize % 8]));
        let (bytes, at) = (encode(&stripes, student.view.quality), Duration::from_millis(250 * frame));
        let sight = student
            .engine
            .analyse(&mut student.track, Frame { bytes: &bytes, at, placement: Some((region, camera)) }, Mode::Full)
            .unwrap();
        student.view = sight.next_view;
        assert!(matches!(sight.observation, Observation::Unusable(_)), "frame {frame}");
    }
}

#[test]
fn a_file_is_turned_as_its_exif_says() {
    let (mut engine, shown) = (engine(), photo(0, Act::LookingAway));
    let expected = face_in(&mut engine, &shown);
    let nose = engine.landmarks().nth(1).unwrap();
    let stored = [
        shown.clone(),
        imageops::flip_horizontal(&shown),
        imageops::rotate180(&shown),
        imageops::flip_vertical(&shown),
        imageops::flip_horizontal(&imageops::rotate90(&shown)),
        imageops::rotate270(&shown),
        imageops::flip_horizontal(&imageops::rotate270(&shown)),
        imageops::rotate90(&shown),
    ];
    for (orientation, stored) in (1..).zip(stored) {
        let mut jpeg = encode(&stored, 90);
        let exif =
            [b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]];
        jpeg.splice(2..2, exif.concat());
        let face = *still(&mut engine, &jpeg).unwrap().observation.face().unwrap();
        let [x, y] = engine.landmarks().nth(1).unwrap();
        assert!(face.head.angle_to(expected.head) < 3.0 && (x - nose[0]).hypot(y - nose[1]) < 2.0, "{orientation}");
    }
}

#[test]
fn a_blink_and_a_glance_are_measured_on_a_face_that_is_otherwise_skipped() {
    for sitter in SITTERS {
        let (mut student, ahead, marks) = (Student::new(), photo(sitter, Act::Watching), Actor::new(sitter).marks());
        let last = |student: &Student| *student.sights.last().unwrap().observation.face().unwrap();
        student.film(&ahead, 1.5);
        let (resting, head) = (last(&student), |sight: &Sight| sight.observation.face().unwrap().head);
        assert!(student.sights.windows(2).any(|pair| head(&pair[0]) == head(&pair[1])), "nothing was skipped");
        student.film(&marks.lower_lids(&ahead, 1.0), 0.25);
        assert!(last(&student).openness < 0.4 * resting.openness);
        student.film(&ahead, 0.5);
        student.film(&marks.move_irises(&ahead, 0.15), 0.25);
        assert!(last(&student).eyes.yaw > resting.eyes.yaw + 5.0);
    }
}

#[test]
fn a_student_uploads_under_150_kbit_a_second() {
    for sitter in SITTERS {
        let mut student = Student::new();
        student.film(&photo(sitter, Act::Watching), 12.0);
        assert!(student.uploaded * 8 / 12 < 150_000, "{}", student.uploaded * 8 / 12);
    }
}

#[test]
fn attention_only_mode_never_loads_the_emotion_model() {
    let (mut engine, bytes) = (engine(), encode(&photo(0, Act::Watching), 80));
    for mode in [Mode::AttentionOnly, Mode::Full, Mode::AttentionOnly] {
        let sight = engine
            .analyse(&mut Track::default(), Frame { bytes: &bytes, at: Duration::ZERO, placement: None }, mode)
            .unwrap();
        assert_eq!(engine.emotion_loaded(), mode == Mode::Full);
        assert_eq!(sight.observation.face().unwrap().emotions.is_some(), mode == Mode::Full);
    }
}

#[test]
fn an_idle_engine_forgets_the_last_face() {
    let mut engine = engine();
    let before = face_in(&mut engine, &photo(0, Act::Watching));
    engine.forget_frame();
    assert!(engine.landmarks().all(|point| point == [0.0; 2]) && !engine.emotion_loaded());
    assert_eq!(face_in(&mut engine, &photo(0, Act::Watching)), before);
}

#[test]
fn a_bad_frame_is_refused_with_its_cause() {
    let (mut engine, good) = (engine(), encode(&photo(0, Act::Watching), 80));
    assert!(matches!(still(&mut engine, b""), Err(Error::NotAnImage)));
    assert!(matches!(still(&mut engine, b"GIF89a and so on"), Err(Error::NotAnImage)));
    assert!(matches!(still(&mut engine, &vec![0xff; (1 << 20) + 1]), Err(Error::TooManyBytes { .. })));
    assert!(matches!(
        still(&mut engine, &encode(&RgbImage::new(1921, 8), 80)),
        Err(Error::TooManyPixels { width: 1921, .. })
    ));
    for percent in [1, 5, 50, 90, 99] {
        assert!(
            matches!(still(&mut engine, &good[..good.len() * percent / 100]), Err(Error::Corrupt(_))),
            "{percent}%"
        );
    }
    let placement = Some((Region { x: 600, y: 0, width: 100, height: 100 }, Size { width: 640, height: 480 }));
    let outside =
        engine.analyse(&mut Track::default(), Frame { bytes: &good, at: Duration::ZERO, placement }, Mode::Full);
    assert!(matches!(outside, Err(Error::BadRegion)));
    engine.set_limits(Limits { max_side: 400, ..Limits::default() });
    assert!(matches!(still(&mut engine, &good), Err(Error::TooManyPixels { limit: 400, .. })));
}

#[test]
fn damaged_frames_and_odd_regions_are_read_or_refused_but_never_panic() {
    let (mut engine, mut track, mut random) = (engine(), Track::default(), fastrand::Rng::with_seed(2));
    for round in 0..400 {
        let side = [1, 2, 9, 120, 160][random.usize(..5)];
        let mut bytes =
            encode(&imageops::thumbnail(Actor::new(0).photo(Act::Watching), side, [1, 120][random.usize(..2)]), 60);
        for _ in 0..random.usize(..4) {
            let index = random.usize(..bytes.len());
            bytes[index] = random.u8(..);
        }
        let region = Region {
            x: random.u16(..9),
            y: random.u16(..9),
            width: 1 << random.u8(..16),
            height: 1 << random.u8(..16),
        };
        let placement = random.bool().then_some((region, Size { width: u16::MAX, height: u16::MAX }));
        let result = engine.analyse(
            &mut track,
            Frame { bytes: &bytes, at: Duration::from_millis(250 * round), placement },
            Mode::Full,
        );
        assert!(result.map_or_else(|error| error.is_bad_frame(), |_| true), "round {round}");
    }
}

#[test]
fn a_users_own_model_of_the_wrong_shape_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(Models::load(Some(folder.path())), Err(Error::OwnModel { .. })));
    std::fs::write(folder.path().join("mesh.onnx"), rapt_models::DETECTOR.onnx).unwrap();
    assert!(matches!(Engine::new(&Models::load(Some(folder.path())).unwrap()), Err(Error::OwnModel { .. })));
}

#[test]
fn the_embedding_is_given_only_where_asked_and_nothing_of_expression_in_attention_only_mode() {
    let (mut engine, mut track, mut at) = (engine(), Track::default(), Duration::ZERO);
    let mut read = |wants_embedding, mode, seconds| {
        (track.wants_embedding, at) = (wants_embedding, at + Duration::from_secs_f32(seconds));
        let bytes = encode(&Actor::new(0).picture(Act::Watching, at), 80);
        let sight = engine.analyse(&mut track, Frame { bytes: &bytes, at, placement: None }, mode).unwrap();
        (sight.observation.face().unwrap().shape.is_some(), sight.embedding.map(|it| it.0 != [0.0; Embedding::COUNT]))
    };
    assert_eq!(read(false, Mode::Full, 0.0), (true, None));
    assert_eq!(read(true, Mode::Full, 2.0), (true, Some(true)));
    assert_eq!(read(false, Mode::Full, 0.25), (true, None));
    assert_eq!(read(true, Mode::Full, 2.0), (true, Some(true)));
    assert_eq!(read(true, Mode::AttentionOnly, 0.25), (false, None));
    assert_eq!(read(true, Mode::AttentionOnly, 2.0), (false, None));
}
