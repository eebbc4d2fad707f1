//! The amber flag for knit brows.

use super::*;

const AT_REST: f32 = -3.0;
const KNIT: f32 = -0.5;

fn rested(settings: Settings, rate: u32) -> Lesson {
    let mut lesson = Lesson::new(settings, rate);
    lesson.play(with_brows(watching(), AT_REST), 8.0);
    lesson
}

#[test]
fn a_held_frown_is_amber_within_45_seconds_and_leaves_the_score_alone() {
    for rate in [1, 4] {
        let mut lesson = rested(Settings::default(), rate);
        assert_eq!(mes(lesson.play(with_brows(watching(), KNIT), 45.0)), mes(Lesson::usual().play(watching(), 45.0)));
        assert_eq!(lesson.standing(), [FlagKind::Expression]);
        lesson.play(with_brows(watching(), AT_REST), 15.0);
        assert_eq!((lesson.standing(), lesson.raised().len()), (vec![], 1));
    }
}

#[test]
fn a_short_frown_a_furrowed_resting_face_and_a_frown_over_notes_raise_nothing() {
    let (frown, calm) = (with_brows(watching(), KNIT), with_brows(watching(), AT_REST));
    let over_notes = with_brows(writing(), KNIT);
    for script in [
        [(calm, 8.0), (frown, 20.0), (calm, 60.0)],
        [(frown, 60.0); 3],
        [(calm, 8.0), (frown, 10.0), (over_notes, 180.0)],
    ] {
        let mut lesson = Lesson::usual();
        script.into_iter().for_each(|(observation, seconds)| _ = lesson.play(observation, seconds));
        assert_eq!(lesson.raised(), []);
    }
}

#[test]
fn brows_that_stay_changed_become_the_resting_face() {
    let mut lesson = rested(Settings::default(), 4);
    lesson.play(with_brows(watching(), KNIT), 600.0);
    assert_eq!((lesson.standing(), lesson.raised().len()), (vec![], 1));
}

#[test]
fn brows_that_were_raised_for_a_while_do_not_make_a_frown_of_the_calm_face() {
    let mut lesson = rested(Settings::default(), 4);
    lesson.play(with_brows(watching(), AT_REST), 30.0);
    lesson.play(with_brows(watching(), AT_REST - 2.0), 30.0);
    lesson.play(with_brows(watching(), AT_REST), 120.0);
    assert_eq!(lesson.raised(), []);
}

#[test]
fn a_frown_gives_way_to_the_red_flag_and_is_forgotten_in_attention_only_mode() {
    let frowning = || {
        let mut lesson = rested(Settings::default(), 4);
        lesson.play(with_brows(watching(), KNIT), 40.0);
        lesson
    };
    let mut lesson = frowning();
    lesson.play(away(), 25.0);
    assert_eq!(lesson.standing(), [FlagKind::LowEngagement]);
    let mut lesson = frowning();
    lesson.tracker.set_settings(attention_only());
    lesson.play(with_brows(watching(), KNIT + 3.0), 60.0);
    assert_eq!((lesson.standing(), lesson.raised().len()), (vec![], 1));
}

#[test]
fn a_frown_that_is_over_neither_lingers_through_glances_nor_hides_being_often_away() {
    for (seconds_away, standing) in [(2.0, vec![]), (5.0, vec![FlagKind::LowEngagement])] {
        let mut lesson = rested(Settings::default(), 4);
        lesson.play(with_brows(watching(), KNIT), 40.0);
        for _ in 0..12 {
            lesson.play(with_brows(watching(), AT_REST), 10.0 - seconds_away);
            lesson.play(away(), seconds_away);
        }
        assert_eq!(lesson.standing(), standing);
    }
}

#[test]
fn the_resting_brows_are_not_learnt_at_a_second_screen() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 3.0);
    lesson.tracker.calibrate(Calibration::SecondScreen);
    lesson.play(with_brows(looking(35.0, 0.0), AT_REST - 1.2), 60.0);
    lesson.play(with_brows(watching(), AT_REST), 60.0);
    assert_eq!(lesson.raised(), []);
}
