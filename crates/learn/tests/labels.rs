//! Label models, the refitted attention classifier and the regression, on planted signals.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use rapt_engagement::*;
use rapt_learn::*;

fn labelled(signal: f32, seed: u64) -> Vec<Labelled> {
    let mut random = Rng::with_seed(seed);
    let example = |index: u32| {
        let (label, mut features) = (random.usize(..3), Vec::from_iter((0..171).map(|_| random.f32())));
        features[label * 9] += signal;
        Labelled { student: index % 12, features, label }
    };
    (0..360).map(example).collect()
}

#[test]
fn labels_are_learnt_only_where_there_is_a_signal() {
    let (model, score) = fit_labels(&labelled(0.6, 0), 3).unwrap();
    assert!(score.wins && score.model.accuracy > 0.8, "{score:?}");
    assert!(labelled(0.6, 1).iter().filter(|it| model.predict(&it.features).unwrap()[it.label] > 0.5).count() > 280);
    assert_eq!(model.predict(&[1.0]), None);
    assert!((0..20).all(|seed| !fit_labels(&labelled(0.0, seed), 3).unwrap().1.wins));
}

#[test]
fn labels_that_never_occur_give_no_gain() {
    let gain = |classes| fit_labels(&labelled(0.6, 0)[..60], classes).unwrap().1.gain;
    assert!((gain(3) - gain(20)).abs() < 1e-6);
}

#[test]
fn recognising_the_student_is_no_win() {
    let mut examples = labelled(0.0, 2);
    for example in &mut examples {
        example.label = example.student as usize % 3;
        example.features[example.student as usize] += 5.0;
    }
    assert!(!fit_labels(&examples, 3).unwrap().1.wins);
}

fn turned(yaw: f32, pitch: f32) -> Face {
    Face { head: Direction { yaw, pitch: pitch + Face::AVERAGE.head.pitch }, ..Face::AVERAGE }
}

fn looks(label: impl Fn(&Face, Features) -> usize) -> Vec<Labelled> {
    let mut random = Rng::with_seed(3);
    let example = |index: u32| {
        let face = turned(70.0 * random.f32(), 10.0 - 45.0 * random.f32());
        let features = Features::of(&face, &Baseline::default());
        Labelled { student: index % 10, features: features.0.into(), label: label(&face, features) }
    };
    (0..600).map(example).collect()
}

#[test]
fn a_school_with_wide_screens_gets_a_better_classifier_that_still_sees_shut_eyes() {
    let examples = looks(|face, _| if face.head.yaw > 50.0 { 2 } else { usize::from(face.head.pitch < -25.0) });
    let (refitted, score) = refit_attention(&examples, &Classifier::built_in()).unwrap();
    assert!(score.wins && score.model.accuracy > 0.9, "{score:?}");
    let read = |classifier: Arc<Classifier>, face: Face| {
        let mut tracker = Tracker::new(Settings::default(), Some(Baseline::default()), Duration::ZERO);
        tracker.set_classifier(classifier);
        (0..4).for_each(|at| _ = tracker.observe(Duration::from_secs(at), &Observation::Face(face)));
        tracker.reading().attention
    };
    assert_eq!(read(Classifier::built_in(), turned(40.0, 0.0)), Attention::Wandering);
    assert_eq!(read(refitted.clone().into(), turned(40.0, 0.0)), Attention::Screen);
    assert_eq!(
        read(refitted.into(), Face { lids: rapt_engagement::Lids::SHUT, ..Face::AVERAGE }),
        Attention::EyesClosed
    );
}

#[test]
fn a_classifier_that_was_adopted_under_release_0_2_is_still_the_schools_own() {
    let (screen, other) = ([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 9.0], [0.0_f32; 10]);
    let stored = serde_json::json!({"stream": [other, other, other, other], "refitted": [screen, other, other]});
    let adopted: Classifier = serde_json::from_value(stored).unwrap();
    assert!(adopted.with_eyes_open(Features::of(&turned(50.0, 0.0), &Baseline::default()))[0] > 0.99);
}

#[test]
fn a_classifier_that_the_labels_agree_with_is_kept() {
    let current = Classifier::built_in();
    let mut examples = looks(|_, features| {
        let own = current.with_eyes_open(features);
        (0..3).max_by(|&a, &b| own[a].total_cmp(&own[b])).unwrap()
    });
    assert!(!refit_attention(&examples, &current).unwrap().1.wins);
    examples.retain(|example| example.label != 1);
    assert_eq!(refit_attention(&examples, &current).unwrap_err().to_string(), "there is no example of Paper");
}

#[test]
fn the_regression_finds_the_units_that_were_planted() {
    let mut random = Rng::with_seed(4);
    let mean_of = |unit: ActionUnit| unit as usize * FaceStatistics::PER_UNIT;
    let mut examples = Vec::from_iter((0..400).map(|index| {
        let mut features = Vec::from_iter((0..FaceStatistics::UNIT_FEATURES).map(|_| random.f32()));
        features[1] = 7.0;
        let value = 3.0 * features[mean_of(ActionUnit::Au12)] + 1.5 * features[mean_of(ActionUnit::Au5)];
        Labelled { student: index % 10, label: f64::from(value + random.f32()), features }
    }));
    let score = evaluate_regression(&examples).unwrap();
    assert!(score.r2 > 0.8 && score.mae < score.base_mae / 2.0, "{score:?}");
    let mut units = unit_importance(&score);
    units.sort_by(|a, b| b.1.total_cmp(&a.1));
    assert_eq!([units[0].0, units[1].0], [ActionUnit::Au12, ActionUnit::Au5]);

    examples.iter_mut().for_each(|example| example.label = random.f64());
    assert!(evaluate_regression(&examples).unwrap().r2 < 0.02);
    examples.iter_mut().for_each(|example| example.label = 2.0);
    assert!(evaluate_regression(&examples).unwrap_err().to_string().contains("same label"));
}
