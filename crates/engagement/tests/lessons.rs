//! Lessons replayed from made-up observations.

use std::time::Duration;

use rapt_engagement::Attention::*;
use rapt_engagement::*;

const SAD: PerEmotion = PerEmotion::new([0.0, 0.0, 0.0, 0.0, 0.97, 0.0, 0.03]);

fn face(yaw: f32, pitch: f32, lids: Lids, emotions: PerEmotion) -> Observation {
    Observation::Face(Face { head: Direction { yaw, pitch }, lids, emotions: Some(emotions), ..Face::AVERAGE })
}

fn changed(observation: Observation, change: impl Fn(&mut Face)) -> Observation {
    let mut face = *observation.face().unwrap();
    change(&mut face);
    Observation::Face(face)
}

fn looking(yaw: f32, pitch: f32) -> Observation {
    face(yaw, pitch, Lids::OPEN, PerEmotion::NEUTRAL)
}

fn watching() -> Observation {
    looking(0.0, 0.0)
}

fn away() -> Observation {
    looking(50.0, 0.0)
}

fn asleep() -> Observation {
    face(0.0, 0.0, Lids::SHUT, PerEmotion::NEUTRAL)
}

fn writing() -> Observation {
    face(0.0, -30.0, Lids { down: 0.6, shut: 0.4, hidden: 0.0 }, SAD)
}

/// Only the top of the head shows, and the mesh guesses at the rest.
fn bowed() -> Observation {
    changed(looking(0.0, -30.0), |face| (face.shift.down, face.clarity) = (0.55, 0.15))
}

fn sad() -> Observation {
    face(0.0, 0.0, Lids::OPEN, SAD)
}

struct Lesson {
    tracker: Tracker,
    now: Duration,
    interval: Duration,
    events: Vec<Event>,
}

impl Lesson {
    fn new(settings: Settings, rate: u32) -> Self {
        let tracker = Tracker::new(settings, None, Duration::ZERO);
        Self { tracker, now: Duration::ZERO, interval: Duration::from_secs(1) / rate, events: Vec::new() }
    }

    fn usual() -> Self {
        Self::new(Settings::default(), 4)
    }

    fn play(&mut self, observation: Observation, seconds: f64) -> Reading {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            self.tracker.observe(self.now, &observation);
            self.now += self.interval;
        }
        self.events.extend(self.tracker.drain_events());
        self.tracker.reading()
    }

    fn wait(&mut self, seconds: u32) -> Reading {
        for _ in 0..seconds {
            self.now += Duration::from_secs(1);
            self.tracker.advance(self.now);
        }
        self.events.extend(self.tracker.drain_events());
        self.tracker.reading()
    }

    fn raised(&self) -> Vec<(FlagKind, Option<Cause>, f64)> {
        let raised = |event: &Event| match event {
            Event::Flag(FlagChange::Raised(flag)) => Some((flag.kind, flag.cause, flag.raised_at.as_secs_f64())),
            _ => None,
        };
        self.events.iter().filter_map(raised).collect()
    }

    fn standing(&self) -> Vec<FlagKind> {
        self.tracker.flags().map(|flag| flag.kind).collect()
    }

    fn summaries(mut self) -> Vec<Summary> {
        self.tracker.finish(self.now);
        self.events.extend(self.tracker.drain_events());
        self.events
            .iter()
            .filter_map(|event| if let Event::Summary(summary) = event { Some(*summary) } else { None })
            .collect()
    }
}

fn mes(reading: Reading) -> Option<f32> {
    reading.expression.unwrap().mes
}

fn attention_only() -> Settings {
    Settings { mode: Mode::AttentionOnly, ..Settings::default() }
}

#[test]
fn the_papers_formula_gives_the_papers_example() {
    let weights = PerEmotion { neutral: 4.12, ..Settings::default().weights };
    let settings = Settings { formula: Formula::Paper, weights, ..Settings::default() };
    let emotions = PerEmotion::new([0.0, 0.0, 0.0, 0.28, 0.0, 0.0, 0.72]);
    for on_task in [true, false] {
        assert!((settings.score(on_task, 0.76, emotions) - 3.726).abs() < 0.0005);
    }
}

#[test]
fn the_standard_formula_sums_emotions_and_needs_the_student_on_task() {
    let halfway = PerEmotion::new([0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.5]);
    assert!((Settings::default().score(true, 0.9, halfway) - 5.114_533).abs() < 1e-5);
    assert_eq!(Settings::default().score(false, 0.1, halfway), 0.1);
}

#[test]
fn the_papers_formula_is_red_exactly_while_the_mes_is_low() {
    let mut lesson = Lesson::new(Settings { formula: Formula::Paper, ..Settings::default() }, 4);
    lesson.play(watching(), 30.0);
    for observation in [sad(), watching()] {
        for _ in 0..120 {
            let low = mes(lesson.play(observation, 0.25)).unwrap() < 3.0;
            assert_eq!(lesson.standing(), Vec::from_iter(low.then_some(FlagKind::LowEngagement)));
        }
    }
    assert_eq!(lesson.raised().len(), 1);
}

#[test]
fn there_is_no_mes_until_half_of_the_window_is_scored() {
    let mut lesson = Lesson::usual();
    assert_eq!(mes(lesson.play(watching(), 15.0)), None);
    assert!((mes(lesson.play(watching(), 0.25)).unwrap() - 5.12).abs() < 0.05);
}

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
fn a_calm_serious_face_is_not_sad() {
    let mut lesson = Lesson::usual();
    let reading =
        lesson.play(face(0.0, 0.0, Lids::OPEN, PerEmotion::new([0.1, 0.0, 0.0, 0.0, 0.55, 0.0, 0.35])), 120.0);
    assert_eq!(reading.expression.unwrap().emotions.unwrap().likeliest().0, Emotion::Neutral);
    assert!(mes(reading).unwrap() > 4.0);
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
fn a_flag_clears_on_a_link_too_slow_to_cover_all_the_time() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 5.0);
    lesson.play(away(), 25.0);
    lesson.interval = Duration::from_secs(3);
    lesson.play(watching(), 21.0);
    assert_eq!((lesson.raised().len(), lesson.standing()), (1, vec![]));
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
fn a_second_screen_keeps_its_own_lids_and_outlasts_a_move_of_the_camera() {
    let lowered = Lids { down: 0.4, shut: 0.45, hidden: 0.0 };
    for (yaw, pitch, lids) in [(0.0, -8.0, lowered), (40.0, 0.0, Lids::OPEN)] {
        let mut lesson = Lesson::usual();
        lesson.play(watching(), 5.0);
        lesson.tracker.calibrate(Calibration::SecondScreen);
        assert_eq!(lesson.play(face(yaw, pitch, lids, PerEmotion::NEUTRAL), 10.0).attention, Screen);
        lesson.tracker.lose_baseline();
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
fn after_the_camera_moves_nobody_is_off_task_until_their_screen_is_known_again() {
    let mut lesson = Lesson::usual();
    lesson.play(looking(-20.0, 0.0), 10.0);
    lesson.play(looking(40.0, 0.0), 15.0);
    lesson.tracker.lose_baseline();
    assert_eq!(lesson.play(looking(40.0, 0.0), 14.0).unusable, Some(Unusable::NoBaseline));
    assert!(lesson.events.contains(&Event::BaselineLost));
    assert_eq!(lesson.play(looking(40.0, 0.0), 60.0).attention, Screen);
    assert_eq!(lesson.raised(), []);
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

#[test]
fn new_settings_apply_to_the_window_at_once() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 30.0);
    lesson.tracker.set_settings(Settings { weights: PerEmotion::new([1.0; 7]), ..Settings::default() });
    assert!(mes(lesson.play(watching(), 0.25)).unwrap() <= 2.0);
    assert_eq!(lesson.standing(), [FlagKind::Expression]);
    lesson.tracker.set_settings(Settings { threshold: 1.5, weights: PerEmotion::new([1.0; 7]), ..Settings::default() });
    lesson.play(watching(), 0.25);
    assert_eq!(lesson.standing(), []);
}

#[test]
fn attention_only_mode_flags_time_off_task_and_holds_no_expression() {
    let mut lesson = Lesson::new(attention_only(), 4);
    let reading = lesson.play(sad(), 30.0);
    assert_eq!((reading.expression, reading.on_task_share), (None, Some(1.0)));
    lesson.play(away(), 30.0);
    assert_eq!(lesson.raised(), [(FlagKind::LowEngagement, Some(Cause::LookingAway), 48.0)]);
    assert!(lesson.summaries().iter().all(|summary| summary.totals.expression.is_none()));
}

#[test]
fn switching_to_attention_only_forgets_expression() {
    let mut lesson = Lesson::usual();
    lesson.play(watching(), 5.0);
    lesson.play(sad(), 32.0);
    lesson.events.clear();
    lesson.tracker.set_settings(attention_only());
    assert_eq!(lesson.standing(), []);
    assert!(!format!("{:?}", lesson.tracker.baseline()).contains("sad"));
    assert!(lesson.summaries().iter().all(|summary| summary.totals.expression.is_none()));
}

#[test]
fn a_bad_setting_is_named() {
    let field = |overrides: Overrides| overrides.validate().err().map(|error| error.field);
    assert_eq!(field(Overrides::default()), None);
    assert_eq!(field(Overrides { threshold: Some(f64::NAN), ..Overrides::default() }).unwrap(), "threshold");
    assert_eq!(field(Overrides { window_seconds: Some(0), ..Overrides::default() }).unwrap(), "window_seconds");
    let weights = Some(PerEmotion { sad: -1.0, ..PerEmotion::NEUTRAL });
    assert_eq!(field(Overrides { weights, ..Overrides::default() }).unwrap(), "weights.sad");
}

fn random_script(seed: u64) -> Vec<(Observation, f64)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let acts =
        [watching(), watching(), away(), writing(), Observation::NoFace, Observation::Unusable(Unusable::TooDark)];
    let acts = (0..30).map(|_| (acts[random.usize(..acts.len())], f64::from(random.u8(1..25))));
    std::iter::once((watching(), 3.0)).chain(acts).collect()
}

#[test]
fn the_mes_does_not_depend_on_the_frame_rate() {
    for seed in 0..30 {
        let (mut fast, mut slow) = (Lesson::usual(), Lesson::new(Settings::default(), 1));
        for (observation, seconds) in random_script(seed) {
            let [fast, slow] = [&mut fast, &mut slow].map(|lesson| {
                lesson.play(observation, seconds);
                mes(lesson.tracker.advance(lesson.now))
            });
            assert_eq!(fast.is_some(), slow.is_some(), "seed {seed}");
            assert!((fast.unwrap_or(0.0) - slow.unwrap_or(0.0)).abs() < 0.01, "seed {seed}");
        }
    }
}

#[test]
fn summaries_account_for_every_millisecond_once_and_flags_pair_up() {
    for seed in 0..30 {
        let mut lesson = Lesson::new(Settings::default(), 1 + seed as u32 % 7);
        for (observation, seconds) in random_script(seed) {
            lesson.play(observation, seconds);
            lesson.wait(seed as u32 % 4);
        }
        let length = lesson.now.as_millis() as u32;
        let cleared = lesson.events.iter().filter(|event| matches!(event, Event::Flag(FlagChange::Cleared { .. })));
        assert_eq!(lesson.raised().len(), cleared.count() + lesson.standing().len(), "seed {seed}");
        let summaries = lesson.summaries();
        assert_eq!(summaries.len() as u32, length.div_ceil(5000), "seed {seed}");
        for (period, Summary { period: number, totals }) in (0..).zip(summaries) {
            assert_eq!(number, period, "seed {seed}");
            assert_eq!(
                totals.scored_ms() + totals.absent_ms + totals.unknown_ms,
                u64::from((length - period * 5000).min(5000)),
                "seed {seed}"
            );
            assert_eq!(totals.expression.map_or(0, |score| score.ms), totals.scored_ms(), "seed {seed}");
        }
    }
}
