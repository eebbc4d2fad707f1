//! Action units and the running statistics, from made-up faces.

use std::time::Duration;

use rapt_engagement::ActionUnit::*;
use rapt_engagement::*;

const HAPPY: PerEmotion = PerEmotion::new([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);

/// A mouth that is wide and turned down even at rest.
fn smiling(share: f32) -> Face {
    let shape = Shape { mouth_width: 0.7 + 0.12 * share, lip_corners: -0.9 + 0.08 * share, ..Shape::default() };
    Face { shape: Some(shape), emotions: Some(if share > 0.0 { HAPPY } else { PerEmotion::NEUTRAL }), ..Face::AVERAGE }
}

struct Student {
    tracker: Tracker,
    now: Duration,
}

impl Student {
    fn new() -> Self {
        Self { tracker: Tracker::new(Settings::default(), None, Duration::ZERO), now: Duration::ZERO }
    }

    fn show(&mut self, face: Face, seconds: u32) -> Option<Vec<ActionUnit>> {
        for _ in 0..4 * seconds {
            self.tracker.observe(self.now, &Observation::Face(face));
            self.now += Duration::from_millis(250);
        }
        let units = self.tracker.reading().expression?.action_units?;
        Some(ActionUnit::ALL.into_iter().filter(|&unit| units.is_present(unit)).collect())
    }
}

#[test]
fn units_are_measured_against_the_students_own_resting_face() {
    let mut student = Student::new();
    assert_eq!(student.show(smiling(0.0), 1), None);
    assert_eq!(student.show(smiling(0.0), 10), Some(vec![]));
    assert_eq!(student.show(smiling(1.0), 60), Some(vec![Au12]));
    assert_eq!(student.show(smiling(0.0), 1), Some(vec![]));
    assert_eq!(student.show(Face { openness: 0.03, ..smiling(0.0) }, 1), Some(vec![Au45]));
}

#[test]
fn a_student_who_arrives_smiling_does_not_seem_sad_afterwards() {
    let mut student = Student::new();
    student.show(smiling(1.0), 10);
    assert_eq!(student.show(smiling(0.0), 4), Some(vec![]));
    assert_eq!(student.show(smiling(1.0), 1), Some(vec![Au12]));
}

#[test]
fn lids_lowered_to_write_and_a_turned_head_give_no_units() {
    let mut student = Student::new();
    student.show(smiling(0.0), 5);
    for head in [Direction { yaw: 0.0, pitch: -35.0 }, Direction { yaw: 45.0, pitch: 0.0 }] {
        assert_eq!(student.show(Face { head, openness: 0.1, ..smiling(0.0) }, 1), None);
        assert!(student.tracker.sample().is_some());
    }
}

#[test]
fn attention_only_mode_gives_no_sample_and_forgets_the_resting_shape() {
    let mut student = Student::new();
    student.show(smiling(0.0), 5);
    student.tracker.set_settings(Settings { mode: Mode::AttentionOnly, ..Settings::default() });
    assert!(student.tracker.sample().is_none());
    assert!(student.show(smiling(0.0), 5).is_none() && student.tracker.sample().is_none());
    student.tracker.set_settings(Settings::default());
    let reading = student.tracker.observe(student.now, &Observation::Face(smiling(0.0)));
    assert_eq!(reading.expression.unwrap().action_units, None);
}

/// A smile that comes and goes, and a head that turns at a degree a second.
fn sample(at: Duration) -> FaceSample {
    let face = smiling(0.5 + 0.5 * (at.as_secs_f32() / 2.0).sin());
    FaceSample {
        attention: Attention::Screen,
        pose: [at.as_secs_f32(), 0.0, 0.0, 0.0, 0.0],
        look: Features::of(&face, &Baseline::default()),
        action_units: ActionUnits::between(&smiling(0.0), &face),
        embedding: None,
    }
}

fn named(statistics: &FaceStatistics, name: &str) -> f32 {
    let (names, features) = (FaceStatistics::names(), statistics.features().unwrap());
    assert_eq!((names.len(), features.len()), (FaceStatistics::COUNT, FaceStatistics::COUNT));
    features[names.iter().position(|other| other == name).unwrap()]
}

#[test]
fn statistics_do_not_depend_on_the_frame_rate() {
    let [slow, fast] = [1, 8].map(|rate| {
        let mut statistics = FaceStatistics::default();
        (0..25 * rate).map(|frame| Duration::from_secs(1) * frame / rate).for_each(|at| {
            statistics = serde_json::from_str(&serde_json::to_string(&statistics).unwrap()).unwrap();
            statistics.add(at, Some(&sample(at)));
        });
        statistics.add(Duration::from_secs(25), None);
        statistics
    });
    for name in FaceStatistics::names().iter().filter(|name| name.starts_with("AU12")) {
        assert!((named(&slow, name) - named(&fast, name)).abs() < 0.05, "{name}");
    }
    assert!((named(&fast, "AU12_mean") - 1.75).abs() < 0.02);
    assert!((named(&fast, "yaw_deviation") - 25.0 / 12f32.sqrt()).abs() < 0.01);
    assert_eq!((named(&slow, "yaw_change_mean"), named(&fast, "yaw_change_mean")), (1.0, 1.0));
}

#[test]
fn a_frame_counts_for_two_seconds_at_most() {
    let mut statistics = FaceStatistics::default();
    statistics.add(Duration::ZERO, Some(&sample(Duration::ZERO)));
    assert_eq!(statistics.features(), None);
    statistics.add(Duration::from_secs(10), Some(&sample(Duration::from_secs(10))));
    assert_eq!((named(&statistics, "seen_share"), named(&statistics, "yaw_change_maximum")), (0.2, 0.0));
}

#[test]
fn a_face_whose_units_were_never_read_is_not_a_face_at_rest() {
    let means = |action_units| {
        let mut statistics = FaceStatistics::default();
        statistics.add(Duration::ZERO, Some(&FaceSample { action_units, ..sample(Duration::ZERO) }));
        statistics.add(Duration::from_secs(2), None);
        FaceStatistics::unit_means(&statistics.features().unwrap())
    };
    assert_eq!(means(None), None);
    assert_eq!(means(ActionUnits::between(&smiling(0.0), &smiling(0.0))), Some([0.0; ActionUnit::COUNT]));
}

#[test]
fn no_later_frame_changes_a_horizon() {
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..50 {
        let (started, horizon) = (Duration::from_millis(random.u64(..3000)), random.usize(1..4));
        let cut = started + Duration::from_secs(HORIZONS[horizon].into());
        let (mut cut_short, mut full) = (FaceRecorder::new(started), FaceRecorder::new(started));
        let mut at = Duration::ZERO;
        while at < Duration::from_secs(45) {
            let sample = sample(at).with_embedding(Some(Embedding([random.f32(); Embedding::COUNT])));
            full.add(at, Some(&sample));
            if at < cut {
                cut_short.add(at, Some(&sample));
            }
            at += Duration::from_millis(random.u64(100..1500));
        }
        let (early, late) = (cut_short.trace(cut), full.trace(at));
        assert!(early.face_at(horizon).is_some() && early.face_at(horizon + 1).is_none());
        assert!(early.embedding_at(horizon).is_some());
        assert_eq!(early.face_at(horizon), late.face_at(horizon));
        assert_eq!(early.embedding_at(horizon), late.embedding_at(horizon));
    }
}
