//! Pose, eyes and attention.

use super::*;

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
    let sight = still(&mut engine, include_bytes!("../../../camera/portraits/collins.jpg")).unwrap();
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
fn brows_that_stay_knit_raise_the_amber_flag() {
    for sitter in SITTERS {
        let (mut student, calm) = (Student::new(), photo(sitter, Act::Watching));
        face_in(&mut student.engine, &calm);
        let points: Vec<_> = student.engine.landmarks().collect();
        let ([x, y], unit) = (points[9], points[263][0] - points[33][0]);
        let knit = RgbImage::from_fn(calm.width(), calm.height(), |column, row| {
            let (across, down) = ((column as f32 - x) / unit, (row as f32 - y) / unit);
            let pull = 0.06 * unit * (-((across.abs() - 0.15) / 0.2).powi(2) - (down / 0.14).powi(2)).exp();
            let (from_x, from_y) = (column as f32 + pull * (12.0 * across).tanh(), row as f32 - pull);
            let fold = (-((across.abs() - 0.06) / 0.035).powi(2) - (down / 0.11).powi(2)).exp();
            let skin = imageops::interpolate_bilinear(&calm, from_x, from_y).unwrap_or(*calm.get_pixel(column, row));
            Rgb(skin.0.map(|value| (f32::from(value) * (1.0 - 0.3 * fold)) as u8))
        });
        student.film(&calm, 10.0);
        assert_eq!(student.flag(), None);
        assert_eq!((student.hold(&knit, 35.0), student.flag()), (Screen, Some((FlagKind::Expression, None))));
    }
}
