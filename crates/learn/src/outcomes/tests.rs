use rapt_engagement::FaceStatistics;

use super::*;

fn score(fit: &OutcomeFit, features: FeatureSet, seconds: u32) -> &rapt_protocol::HeldOutScore {
    &fit.scores.iter().find(|it| (it.features, it.seconds) == (features, seconds)).expect("it was tried").score
}

#[test]
fn a_planted_facial_signal_is_found_and_holds_for_new_students() {
    let fit = fit_outcomes(&simulated_problems(24, 40, 1)).unwrap();
    let (face, log, both) =
        (score(&fit, FeatureSet::Face, 5), score(&fit, FeatureSet::Log, 5), score(&fit, FeatureSet::Both, 5));
    assert!(face.wins && face.model.accuracy > face.reference.accuracy + 0.08, "{face:?}");
    assert!(face.model.macro_f1 > face.reference.macro_f1 && face.model.calibration_error < 0.08, "{face:?}");
    assert!(both.gain > log.gain + 0.1);
    assert!(fit.scores.iter().all(|it| it.score.wins || !it.used));

    let models: OutcomeModels = serde_json::from_str(&serde_json::to_string(&fit.models).unwrap()).unwrap();
    assert_eq!(models, fit.models);
    let (mut warned, mut right) = (0, 0);
    let new = simulated_problems(10, 40, 2);
    for (index, problem) in new.iter().enumerate().filter(|(_, problem)| problem.was_open_at(1)) {
        let prediction = models.predict(problem, &new[index / 40 * 40..index], Duration::from_secs(7)).unwrap();
        assert!(prediction.seconds == 5 && prediction.features.uses_face());
        assert!((prediction.probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-4);
        warned += usize::from(prediction.probabilities[GIVEUP] > 0.5);
        right += usize::from(prediction.probabilities[GIVEUP] > 0.5 && problem.outcome == GIVEUP);
    }
    assert!(warned > 30 && right * 4 > warned * 3, "{right} of {warned}");
}

#[test]
fn a_student_without_a_camera_gets_the_log_model() {
    let problems = simulated_problems(24, 80, 3);
    let models = fit_outcomes(&problems).unwrap().models;
    let seen = problems.iter().find(|problem| problem.was_open_at(3)).unwrap();
    let unseen = Problem { face: FaceTrace::default(), ..seen.clone() };
    let uses_face = |problem| models.predict(problem, &[], Duration::from_secs(20)).unwrap().features.uses_face();
    assert!(uses_face(seen) && !uses_face(&unseen));
}

#[test]
fn a_face_that_is_noise_is_not_carried_by_a_log_that_predicts() {
    for seed in 0..3 {
        let mut problems = simulated_problems(20, 60, seed);
        let mut random = fastrand::Rng::with_seed(seed);
        let faces = problems.iter_mut().flat_map(|it| it.face.early.iter_mut().chain(&mut it.face.whole));
        faces.for_each(|value| *value = random.f32());
        let fit = fit_outcomes(&problems).unwrap();
        assert!(score(&fit, FeatureSet::Both, 20).wins && !fit.models.is_empty());
        assert!(fit.scores.iter().all(|it| !(it.used && it.features.uses_face())), "seed {seed}");
    }
}

#[test]
fn a_model_that_knows_nothing_of_giving_up_is_not_used() {
    let mut random = fastrand::Rng::with_seed(6);
    let problem = |position: i64| {
        let student = position as u32 % 12;
        let outcome = if random.usize(..4) == 0 { GIVEUP } else { 3 + student as usize % 3 };
        Problem { student, started_ms: position, ended_ms: position, outcome, ..Problem::default() }
    };
    let fit = fit_outcomes(&Vec::from_iter((0..1200).map(problem))).unwrap();
    assert!(score(&fit, FeatureSet::LogPersonal, 0).wins && fit.models.is_empty());
}

#[test]
fn shuffled_outcomes_give_no_model() {
    for seed in 0..8 {
        let mut problems = simulated_problems(10 + 3 * seed as u32, 25, seed);
        let mut outcomes = Vec::from_iter(problems.iter().map(|problem| problem.outcome));
        fastrand::Rng::with_seed(seed).shuffle(&mut outcomes);
        problems.iter_mut().zip(outcomes).for_each(|(problem, outcome)| problem.outcome = outcome);
        let fit = fit_outcomes(&problems).unwrap();
        assert!(fit.scores.len() > 20 && fit.models.is_empty(), "seed {seed}");
    }
}

#[test]
fn a_log_without_times_is_predicted_from_earlier_problems_alone() {
    let log = |has_habits: bool| {
        let mut random = fastrand::Rng::with_seed(4);
        let problem = |position: i64| {
            let student = position as u32 % 12;
            let outcome = if has_habits && random.bool() { student as usize % 3 } else { random.usize(..OUTCOMES) };
            Problem { student, started_ms: position, ended_ms: position, outcome, ..Problem::default() }
        };
        fit_outcomes(&Vec::from_iter((0..1200).map(problem))).unwrap()
    };
    let fit = log(true);
    assert!(fit.scores.len() == 1 && score(&fit, FeatureSet::LogPersonal, 0).wins);
    assert!(log(false).models.is_empty());
}

#[test]
fn nothing_after_a_horizon_changes_what_is_known_at_it() {
    let known = |problems: &[Problem], target: usize, horizon: usize| {
        let cases = with_histories(problems);
        let (problem, history) = cases.iter().find(|(it, _)| std::ptr::eq(*it, &problems[target])).unwrap();
        FeatureSet::ALL.map(|set| Known::at(horizon, problem, history).features(set))
    };
    let mut random = fastrand::Rng::with_seed(5);
    for seed in 0..300 {
        let mut problems = simulated_problems(1, 12, seed);
        // Some overlap, as with two tutors at once.
        for problem in &mut problems {
            let shift = random.i64(0..=problem.started_ms) * 9 / 10;
            (problem.started_ms, problem.ended_ms) = (problem.started_ms - shift, problem.ended_ms - shift);
        }
        let target = random.usize(..problems.len());
        let horizon = (0..=random.usize(..HORIZONS.len())).rfind(|&it| problems[target].was_open_at(it)).unwrap();
        let (before, ms) = (known(&problems, target, horizon), HORIZONS[horizon] * 1000);
        let now = problems[target].started_ms + i64::from(ms);
        for (index, problem) in problems.iter_mut().enumerate().filter(|(_, problem)| problem.ended_ms > now) {
            let (seen_ms, rows) = if index == target { (ms, horizon) } else { (0, 0) };
            problem.outcome = random.usize(..OUTCOMES);
            problem.ended_ms = now.max(problem.started_ms) + random.i64(1..100_000);
            problem.actions.retain(|action| action.after_ms < seen_ms);
            problem.actions.insert(0, Action { after_ms: seen_ms + random.u32(..3), kind: Step::Hint });
            let FaceTrace { early, whole, embedding } = &mut problem.face;
            let later = early.iter_mut().skip(rows * FaceStatistics::COUNT).chain(whole);
            let later = later.chain(embedding.iter_mut().skip(rows * FaceStatistics::EMBEDDING_FEATURES));
            later.for_each(|value| *value = random.f32());
        }
        assert_eq!(known(&problems, target, horizon), before, "seed {seed}");
    }
}

#[test]
fn too_little_or_unsound_data_is_named() {
    let message = |problems: &[Problem]| fit_outcomes(problems).unwrap_err().to_string();
    assert!(message(&[]).starts_with("too few examples"));
    assert!(message(&simulated_problems(3, 40, 0)).starts_with("too few students"));
    let mut problems = simulated_problems(10, 10, 0);
    problems.iter_mut().for_each(|problem| problem.outcome = 3);
    assert!(message(&problems).contains("same label"));
    problems[0].outcome = 2;
    let scores = serde_json::to_string(&fit_outcomes(&problems).unwrap().scores).unwrap();
    assert!(!scores.contains("null"), "{scores}");
    problems[4].face.whole[0] = f32::NAN;
    assert!(message(&problems).starts_with("example 5 "));
}
