//! Blinks, dozes, and heads that are lowered or tipped.

use super::*;

#[test]
fn a_blink_is_not_sleep() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 30.0);
    assert_eq!(lesson.play(asleep(), 1.75).attention, Screen);
    assert_eq!(lesson.play(asleep(), 0.25).attention, EyesClosed);
    lesson.play(asleep(), 20.0);
    assert_eq!(lesson.raised(), [(FlagKind::LowEngagement, Some(Cause::EyesClosed), 49.75)]);
}

#[test]
fn one_misread_frame_does_not_wake_a_sleeper() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 5.0);
    lesson.play(asleep(), 3.0);
    lesson.play(watching(), 0.25);
    assert_eq!(lesson.play(asleep(), 0.25).attention, EyesClosed);
}

#[test]
fn a_doze_between_shut_lids_and_a_nodding_head_is_one_episode() {
    for rate in [4, 1] {
        for nod in [face(0.0, -35.0, Lids::SHUT, PerEmotion::NEUTRAL), bowed(), Observation::NoFace] {
            let mut lesson = Lesson::new(Settings::default(), rate);
            lesson.play(watching(), 10.0);
            for _ in 0..20 {
                assert_eq!(lesson.play(asleep(), 8.0).attention, EyesClosed);
                assert!(!lesson.play(nod, 6.0).attention.is_on_task());
            }
            let red = lesson.raised().into_iter().filter(|(kind, ..)| *kind == FlagKind::LowEngagement);
            assert_eq!(Vec::from_iter(red.map(|(_, cause, _)| cause)), [Some(Cause::EyesClosed)], "{nod:?}");
        }
    }
}

#[test]
fn resting_the_eyes_and_then_writing_is_no_doze() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 10.0);
    lesson.play(asleep(), 3.0);
    assert_eq!(lesson.play(writing(), 120.0).attention, Paper);
    assert_eq!(lesson.raised(), []);
}

#[test]
fn a_slow_blink_does_not_turn_reading_into_sleep() {
    let lids = [(-10.0, 0.5, 0.3, 0.0), (-20.0, 0.6, 0.2, 0.0), (-20.0, 0.0, 0.0, 1.0)];
    for (pitch, down, shut, hidden) in lids {
        let mut lesson = Lesson::usual();
        lesson.play(watching(), 10.0);
        lesson.play(asleep(), 2.0);
        for _ in 0..20 {
            assert_eq!(lesson.play(face(0.0, pitch, Lids { down, shut, hidden }, SAD), 5.0).attention, Paper);
            lesson.play(face(0.0, pitch, Lids::SHUT, SAD), 0.25);
        }
        assert_eq!(lesson.raised(), []);
    }
}

#[test]
fn a_tipped_head_wanders_only_when_the_eyes_leave_the_screen() {
    for (roll, yaw, pitch, attention) in
        [(30.0, 8.0, 5.0, Screen), (-25.0, 18.0, 16.0, Wandering), (0.0, 0.0, 26.0, Wandering)]
    {
        let mut lesson = Lesson::usual();
        lesson.play(watching(), 5.0);
        assert_eq!(lesson.play(changed(looking(yaw, pitch), |face| face.roll = roll), 1.0).attention, attention);
    }
}

#[test]
fn narrow_or_hidden_eyes_face_the_screen() {
    let hidden = Lids { hidden: 1.0, ..Lids::OPEN };
    let changes: [&dyn Fn(&mut Face); 2] =
        [&|face| face.openness = 0.05, &|face| (face.lids, face.eyes.yaw) = (hidden, 40.0)];
    for change in changes {
        let mut lesson = Lesson::usual();
        lesson.play(watching(), 5.0);
        assert_eq!(lesson.play(changed(watching(), change), 60.0).attention, Screen);
    }
}

#[test]
fn shut_lids_that_seem_cast_down_are_still_closed_for_one_frame_alone() {
    let (mut lesson, lowered) = (Lesson::new(Settings::default(), 1), Lids { down: 0.9, ..Lids::OPEN });
    lesson.play(watching(), 5.0);
    lesson.play(asleep(), 5.0);
    let read = [(); 2].map(|()| lesson.play(face(0.0, 0.0, lowered, PerEmotion::NEUTRAL), 1.0).attention);
    assert_eq!(read, [EyesClosed, Paper]);
}
