//! Where the student's screens are, and when that is no longer known.

use super::*;

fn pause(lesson: &mut Lesson, seconds: u32) {
    lesson.tracker.set_paused(lesson.now, true);
    lesson.wait(seconds);
    lesson.tracker.set_paused(lesson.now, false);
}

#[test]
fn a_reconnect_hides_no_look_away() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 10.0);
    pause(&mut lesson, 1);
    lesson.play(looking(40.0, 0.0), 30.0);
    assert_eq!(lesson.standing(), [FlagKind::LowEngagement]);
}

#[test]
fn a_camera_beside_or_below_the_screen_reads_screen_after_the_baseline() {
    for (yaw, pitch) in [(45.0, 0.0), (-45.0, 0.0), (0.0, 28.0), (0.0, -20.0)] {
        let mut lesson = Lesson::usual();
        assert_eq!(lesson.play(looking(yaw, pitch), 120.0).attention, Screen);
        assert_eq!(lesson.raised(), []);
    }
}

#[test]
fn a_second_monitor_is_a_screen_once_it_is_added() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 5.0);
    assert_eq!(lesson.play(away(), 1.0).attention, Wandering);
    lesson.tracker.calibrate(Calibration::SecondScreen);
    assert_eq!(lesson.play(away(), 2.0).attention, Screen);
    assert_eq!(lesson.play(watching(), 1.0).attention, Screen);
    assert_eq!(lesson.play(looking(-50.0, 0.0), 1.0).attention, Wandering);
}

#[test]
fn a_long_look_away_never_becomes_normal() {
    for (start, attention) in [(0.0, Unknown), (5.0, Wandering)] {
        let mut lesson = Lesson::usual();
        lesson.play(watching(), start);
        assert_eq!(lesson.play(away(), 3600.0).attention, attention);
    }
}

#[test]
fn a_baseline_taken_while_glancing_aside_does_not_flag_a_student_who_faces_the_camera() {
    let mut lesson = Lesson::usual();
    lesson.play(looking(37.0, 0.0), 3.0);
    assert_eq!(lesson.play(watching(), 60.0).attention, Screen);
}

#[test]
fn eyes_that_look_shut_during_the_step_are_never_read_as_closed() {
    let mut lesson = Lesson::usual();
    lesson.tracker.calibrate(Calibration::MainScreen);
    lesson.play(face(0.0, 0.0, Lids { shut: 0.6, ..Lids::OPEN }, PerEmotion::NEUTRAL), 3.0);
    assert_eq!(lesson.play(asleep(), 60.0).attention, Screen);
}

#[test]
fn nobody_is_off_task_before_their_baseline() {
    for observation in [away(), asleep()] {
        let mut lesson = Lesson::usual();

        assert_eq!(lesson.play(observation, 40.0).unusable, Some(Unusable::NoBaseline));
        assert_eq!(lesson.raised(), []);
        lesson.tracker.calibrate(Calibration::MainScreen);
        assert_eq!(lesson.play(observation, 3.0).attention, Screen);
    }
}

#[test]
fn a_step_that_found_no_face_does_not_take_a_later_pose_for_the_screen() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 3.0);
    lesson.tracker.calibrate(Calibration::MainScreen);
    lesson.play(Observation::NoFace, 13.0);
    assert_eq!(lesson.play(away(), 5.0).attention, Wandering);
}

#[test]
fn a_baseline_that_leaves_the_server_holds_nothing_from_expression() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 5.0);
    assert!(!serde_json::to_string(&lesson.tracker.baseline()).unwrap().contains("neutral"));
}

#[test]
fn a_resumed_tracker_keeps_the_baseline() {
    let mut lesson = Lesson::usual();
    lesson.play(looking(35.0, 0.0), 3.0);
    let mut resumed = Tracker::new(Settings::default(), lesson.tracker.baseline(), lesson.now);
    assert_eq!(resumed.observe(lesson.now, &looking(45.0, 0.0)).attention, Screen);
}

#[test]
fn a_second_screen_keeps_its_own_lids_and_outlasts_a_move_of_the_camera() {
    let lowered = Lids { down: 0.4, shut: 0.45, hidden: 0.0 };
    for (yaw, pitch, lids) in [(0.0, -8.0, lowered), (40.0, 0.0, Lids::OPEN)] {
        let mut lesson = Lesson::usual();
        lesson.play(watching(), 5.0);
        lesson.tracker.calibrate(Calibration::SecondScreen);
        assert_eq!(lesson.play(face(yaw, pitch, lids, PerEmotion::NEUTRAL), 10.0).attention, Screen);
        lesson.tracker.notice(SceneChange::CameraMoved);
        lesson.play(looking(20.0, 0.0), 20.0);
        assert_eq!(lesson.play(face(yaw + 20.0, pitch, lids, PerEmotion::NEUTRAL), 10.0).attention, Screen);
    }
}

#[test]
fn neither_the_desk_nor_a_high_camera_counts_against_a_student_without_a_baseline() {
    for observation in [looking(0.0, -25.0), face(0.0, -15.0, Lids { down: 0.8, ..Lids::OPEN }, PerEmotion::NEUTRAL)] {
        let mut lesson = Lesson::usual();
        lesson.play(observation, 400.0);
        assert_eq!((lesson.tracker.baseline(), lesson.raised()), (None, vec![]));
    }
}

#[test]
fn after_the_camera_moves_nobody_is_off_task_until_their_screen_is_known_again() {
    let mut lesson = Lesson::usual();
    lesson.play(looking(-20.0, 0.0), 10.0);
    lesson.play(looking(40.0, 0.0), 15.0);
    lesson.tracker.notice(SceneChange::CameraMoved);
    assert_eq!(lesson.play(looking(40.0, 0.0), 14.0).unusable, Some(Unusable::NoBaseline));
    assert!(lesson.events.contains(&Event::BaselineLost));
    assert_eq!(lesson.play(looking(40.0, 0.0), 60.0).attention, Screen);
    assert_eq!(lesson.raised(), []);
}

#[test]
fn a_camera_that_was_moved_while_it_was_off_raises_no_flag() {
    for rate in [1, 4] {
        let mut lesson = Lesson::new(Settings::default(), rate);
        lesson.play(looking(-25.0, 0.0), 10.0);
        pause(&mut lesson, 10);
        // The click that turns it on is made at the camera.
        lesson.play(watching(), 3.0);
        assert_eq!(lesson.play(looking(35.0, 0.0), 120.0).attention, Screen);
        assert!(lesson.events.contains(&Event::BaselineLost) && lesson.raised().is_empty());
    }
}

#[test]
fn a_long_look_away_after_a_pause_does_not_turn_the_real_screen_red() {
    let mut lesson = Lesson::usual();
    lesson.play(looking(-25.0, 0.0), 10.0);
    pause(&mut lesson, 10);
    lesson.play(looking(35.0, 0.0), 30.0);
    assert_eq!((lesson.play(looking(-25.0, 0.0), 60.0).attention, lesson.raised()), (Screen, vec![]));
}

#[test]
fn a_pause_hides_no_sleeper_no_turned_back_and_no_look_away_after_one_at_the_screen() {
    for (seconds_at_screen, observation) in [(0.0, asleep()), (0.0, away()), (1.5, looking(35.0, 0.0))] {
        let mut lesson = Lesson::usual();
        lesson.play(looking(-25.0, 0.0), 10.0);
        pause(&mut lesson, 10);
        lesson.play(looking(-25.0, 0.0), seconds_at_screen);
        lesson.play(observation, 30.0);
        assert_eq!(lesson.standing(), [FlagKind::LowEngagement]);
    }
}

#[test]
fn a_move_during_a_step_that_finds_no_face_still_loses_the_baseline() {
    let mut lesson = Lesson::usual();
    lesson.play(looking(-25.0, 0.0), 10.0);
    lesson.tracker.calibrate(Calibration::MainScreen);
    lesson.tracker.notice(SceneChange::CameraMoved);
    lesson.play(Observation::NoFace, 13.0);
    assert_eq!((lesson.play(looking(35.0, 0.0), 60.0).attention, lesson.raised()), (Screen, vec![]));
}
