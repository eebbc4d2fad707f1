//! The score, its mean, and the settings that it follows.

use super::*;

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
fn a_calm_serious_face_is_not_sad() {
    let mut lesson = Lesson::usual();
    let reading =
        lesson.play(face(0.0, 0.0, Lids::OPEN, PerEmotion::new([0.1, 0.0, 0.0, 0.0, 0.55, 0.0, 0.35])), 120.0);
    assert_eq!(reading.expression.unwrap().emotions.unwrap().likeliest().0, Emotion::Neutral);
    assert!(mes(reading).unwrap() > 4.0);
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
