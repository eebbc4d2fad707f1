//! When each flag is raised and cleared.

use super::*;

#[test]
fn looking_away_is_flagged_after_most_of_a_window_and_clears_after_half() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 30.0);
    lesson.play(away(), 30.0);
    assert_eq!(lesson.raised(), [(FlagKind::LowEngagement, Some(Cause::LookingAway), 48.0)]);
    lesson.play(watching(), 13.5);
    assert_eq!(lesson.standing(), [FlagKind::LowEngagement]);
    lesson.play(watching(), 0.25);
    assert_eq!(lesson.standing(), []);
}

#[test]
fn being_away_often_is_flagged_over_four_windows() {
    let mut lesson = Lesson::usual();
    for _ in 0..8 {
        lesson.play(watching(), 7.5);
        lesson.play(away(), 7.5);
    }
    // Six times 7.5 s, and 3 s of the seventh, are 40% of 120 s.
    assert_eq!(lesson.raised(), [(FlagKind::LowEngagement, Some(Cause::LookingAway), 100.5)]);
}

#[test]
fn a_sad_face_raises_the_quiet_flag_which_turns_red_only_on_looking_away() {
    let mut lesson = Lesson::usual();
    lesson.play(sad(), 30.0);
    assert_eq!(lesson.standing(), [FlagKind::Expression]);
    lesson.play(away(), 19.0);
    assert_eq!(lesson.standing(), [FlagKind::LowEngagement]);
}

#[test]
fn a_frown_and_then_three_minutes_of_writing_raise_no_flag() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 10.0);
    lesson.play(sad(), 8.0);
    assert_eq!(lesson.play(writing(), 180.0).attention, Paper);
    assert_eq!(lesson.raised(), []);
}

#[test]
fn a_flag_clears_on_a_link_too_slow_to_cover_all_the_time() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 5.0);
    lesson.play(away(), 25.0);
    lesson.interval = Duration::from_secs(3);
    lesson.play(watching(), 21.0);
    assert_eq!((lesson.raised().len(), lesson.standing()), (1, vec![]));
}

#[test]
fn a_reading_counts_for_two_seconds_and_a_flag_outlives_the_face_by_five() {
    let mut lesson = Lesson::new(Settings::default(), 1);
    lesson.play(watching(), 5.0);
    lesson.play(away(), 25.0);
    assert_eq!(lesson.wait(1).attention, Wandering);
    assert_eq!(lesson.wait(1).unusable, Some(Unusable::NoFrames));
    lesson.wait(3);
    assert_eq!(lesson.standing(), [FlagKind::LowEngagement]);
    lesson.wait(1);
    assert_eq!(lesson.standing(), []);
}

#[test]
fn an_absent_student_gets_only_a_grey_flag_that_says_how_the_face_was_lost() {
    let stands_up = changed(writing(), |face| face.shift.down = -0.6);
    for (before, lost, kind) in [
        (watching(), Lost::Left, FlagKind::NotInView),
        (stands_up, Lost::Left, FlagKind::NotInView),
        (away(), Lost::TurnedAway, FlagKind::NotInView),
        (looking(22.0, 0.0), Lost::TurnedAway, FlagKind::NotInView),
        (writing(), Lost::HeadDown, FlagKind::HeadDown),
    ] {
        let mut lesson = Lesson::usual();
        lesson.play(watching(), 9.0);
        lesson.play(before, 1.0);
        assert_eq!(lesson.play(Observation::NoFace, 300.0).lost, Some(lost));
        assert_eq!(lesson.raised(), [(kind, None, 55.25)]);
        lesson.play(watching(), 20.0);
        assert_eq!(lesson.standing(), []);
    }
}

#[test]
fn a_head_that_hides_the_face_is_not_scored_and_is_grey_after_45_seconds() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 10.0);
    let reading = lesson.play(bowed(), 60.0);
    assert_eq!((reading.attention, reading.lost, mes(reading)), (Absent, Some(Lost::HeadDown), None));
    assert_eq!(lesson.raised(), [(FlagKind::HeadDown, None, 55.25)]);
    assert_eq!(lesson.play(writing(), 20.0).attention, Paper);
    assert_eq!(lesson.standing(), []);
}

#[test]
fn five_minutes_without_a_look_up_are_grey_in_a_lecture_alone() {
    for (activity, looks_up, raised) in
        [(Activity::Lecture, false, Some(310.0)), (Activity::Lecture, true, None), (Activity::Exercise, false, None)]
    {
        let mut lesson = Lesson::usual();
        lesson.tracker.set_activity(activity);
        lesson.play(watching(), 10.0);
        lesson.play(writing(), 200.0);
        lesson.play(if looks_up { watching() } else { writing() }, 0.25);
        assert!(mes(lesson.play(writing(), 200.0)).unwrap() > 4.5);
        assert_eq!(lesson.raised(), Vec::from_iter(raised.map(|at| (FlagKind::HeadDown, None, at))));
        lesson.play(watching(), 0.5);
        assert_eq!(lesson.standing(), []);
    }
}

#[test]
fn a_pause_counts_for_nothing_and_raises_nothing() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 5.0);
    lesson.play(away(), 25.0);
    lesson.tracker.set_paused(lesson.now, true);
    assert_eq!(lesson.play(away(), 300.0).attention, Unknown);
    assert_eq!((lesson.standing(), lesson.raised().len()), (vec![], 1));
    assert_eq!(lesson.summaries().len(), 6);
}
