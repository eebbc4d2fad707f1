//! Frames that are odd, damaged or of no use, and what the engine keeps of them.

use super::*;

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
        let face = sight.observation.face().unwrap();
        assert!(mode == Mode::Full || face.brows.is_none());
        (face.shape.is_some(), sight.embedding.map(|it| it.0 != [0.0; Embedding::COUNT]))
    };
    assert_eq!(read(false, Mode::Full, 0.0), (true, None));
    assert_eq!(read(true, Mode::Full, 2.0), (true, Some(true)));
    assert_eq!(read(false, Mode::Full, 0.25), (true, None));
    assert_eq!(read(true, Mode::Full, 2.0), (true, Some(true)));
    assert_eq!(read(true, Mode::AttentionOnly, 0.25), (false, None));
    assert_eq!(read(true, Mode::AttentionOnly, 2.0), (false, None));
}
