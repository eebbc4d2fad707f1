//! A fit of the outcome models, as staff are shown it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::time::Duration;

use chrono::{DateTime, Utc};
use rapt_engagement::{ActionUnit, FaceStatistics};
use rapt_formats::tutor_log::{TutorLog, Work};
use rapt_problems::Outcome;
use rapt_protocol::problems::{NamedUnit, OutcomeEvaluation, UnitMeans, UnitsByOutcome};

use super::{OutcomeModels, Problem, fit_outcomes};

/// The mean face of fewer would say too much about each of them.
const FEWEST_CHARTED: usize = 5;

fn units_by_outcome(problems: &[Problem]) -> Option<UnitsByOutcome> {
    let means = |outcome: Outcome| {
        let (mut sums, mut students, mut count) = ([0.0; ActionUnit::COUNT], HashSet::new(), 0_u32);
        for problem in problems.iter().filter(|it| it.outcome == outcome as usize) {
            let Some(means) = FaceStatistics::unit_means(&problem.face.whole) else { continue };
            sums.iter_mut().zip(means).for_each(|(sum, mean)| *sum += f64::from(mean));
            students.insert(problem.student);
            count += 1;
        }
        let means = sums.map(|sum| (sum / f64::from(count)) as f32).to_vec();
        let students = Some(students.len()).filter(|&students| students >= FEWEST_CHARTED)? as u32;
        Some(UnitMeans { outcome, problems: count, students, means })
    };
    let outcomes: Vec<_> = Outcome::ALL.into_iter().filter_map(means).collect();
    let units = ActionUnit::ALL.map(|unit| NamedUnit { unit, name: unit.name().into() }).to_vec();
    (!outcomes.is_empty()).then_some(UnitsByOutcome { units, outcomes })
}

/// Each problem comes with whatever tells its student from the others. A fit that fails says why in the evaluation.
pub fn evaluate_outcomes<S: Copy + Ord + Hash>(
    problems: Vec<(S, Problem)>,
    fitted_at: DateTime<Utc>,
) -> (OutcomeModels, OutcomeEvaluation) {
    let students: BTreeSet<_> = problems.iter().map(|(student, _)| *student).collect();
    let numbers: HashMap<_, _> = students.into_iter().zip(0..).collect();
    let problems: Vec<_> = problems.into_iter().map(|(who, it)| Problem { student: numbers[&who], ..it }).collect();
    let (models, scores, shortfall) = match fit_outcomes(&problems) {
        Ok(fit) => (fit.models, fit.scores, None),
        Err(error) => (OutcomeModels::default(), Vec::new(), Some(error.to_string())),
    };
    let outcomes = problems.iter().map(|problem| Outcome::ALL[problem.outcome]).collect();
    let (students, action_units) = (numbers.len() as u32, units_by_outcome(&problems));
    (models, OutcomeEvaluation { fitted_at, students, outcomes, shortfall, scores, action_units })
}

/// Judges the models that a log alone can give.
pub fn evaluate_log(log: &TutorLog, reading_time: Duration, now: DateTime<Utc>) -> OutcomeEvaluation {
    let problems = log.problems.iter().map(|logged| {
        let (began_ms, closed_ms, moments) = match &logged.work {
            Work::Timed(round) => (round.began_ms(), round.closed_ms(), round.moments()),
            Work::Untimed { order, .. } => (*order, Some(*order), &[][..]),
        };
        let outcome = logged.work.effort().outcome(reading_time);
        (&logged.student, Problem::new(logged.skill.as_deref(), began_ms, closed_ms, moments, outcome))
    });
    evaluate_outcomes(problems.collect(), now).1
}
