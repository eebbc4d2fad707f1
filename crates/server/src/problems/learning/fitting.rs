//! Fits the outcome models and judges them, on a thread that gives way to lessons.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use chrono::{DateTime, SubsecRound, Utc};
use rapt_engagement::{ActionUnit, FaceStatistics, FaceTrace};
use rapt_formats::tutor_log::{LoggedProblem, TutorLog, Work};
use rapt_learn::{OutcomeModels, Problem, fit_outcomes};
use rapt_problems::Outcome;
use rapt_protocol::StudentId;
use rapt_protocol::problems::{NamedUnit, OutcomeEvaluation, UnitMeans, UnitsByOutcome};
use rapt_store::problems::ProblemRow;
use rapt_store::{Scope, Store};
use thread_priority::ThreadPriority;
use uuid::Uuid;

use super::example;
use crate::problems::is_over;

/// The newest are taken. It bounds a fit's time and memory.
const MOST_PROBLEMS: usize = 100_000;
/// The mean face of fewer would say too much about each of them.
const FEWEST_CHARTED: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum FitFailure {
    #[error(transparent)]
    Store(#[from] rapt_store::Error),
    #[error("the school is not set up")]
    NoSchool,
    #[error("the school's mode changed during the fit")]
    ModeChanged,
    #[error("the fit broke off")]
    BrokeOff,
}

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

fn fit(
    rows: Vec<ProblemRow>,
    faces: impl Iterator<Item = FaceTrace>,
    reading_time: Duration,
    fitted_at: DateTime<Utc>,
) -> (OutcomeModels, OutcomeEvaluation) {
    let students: BTreeSet<_> = rows.iter().map(|row| row.student).collect();
    let numbers: HashMap<_, _> = students.into_iter().zip(0..).collect();
    let problems: Vec<_> = rows
        .into_iter()
        .zip(faces)
        .map(|(row, face)| example(&row, numbers[&row.student], reading_time, face))
        .collect();
    let (models, scores, shortfall) = match fit_outcomes(&problems) {
        Ok(fit) => (fit.models, fit.scores, None),
        Err(error) => (OutcomeModels::default(), Vec::new(), Some(error.to_string())),
    };
    let outcomes = problems.iter().map(|problem| Outcome::ALL[problem.outcome]).collect();
    let (students, action_units) = (numbers.len() as u32, units_by_outcome(&problems));
    (models, OutcomeEvaluation { fitted_at, students, outcomes, shortfall, scores, action_units })
}

/// Fits on the school's problems, and keeps the models that beat the base rate in place of those it had.
pub async fn fit_outcome_models(store: &Store) -> Result<OutcomeEvaluation, FitFailure> {
    store.school().await?.ok_or(FitFailure::NoSchool)?;
    // Postgres keeps microseconds, and the time is how servers tell one fit from another.
    let (now, settings) = (Utc::now().trunc_subsecs(6), store.settings(Scope::School).await?.effective);
    let mut rows = store.newest_problems(MOST_PROBLEMS).await?;
    rows.retain(|row| is_over(row, now.timestamp_millis()));
    let faces = store.faces(&rows, true).await?;

    let (done, fitted) = tokio::sync::oneshot::channel();
    // Not one of the runtime's threads, whose priority could not be raised again.
    thread_priority::spawn(ThreadPriority::Min, move |_| {
        let _ = done.send(fit(rows, faces.into_iter(), Duration::from_secs_f64(settings.reading_seconds), now));
    });
    let (models, evaluation) = fitted.await.map_err(|_| FitFailure::BrokeOff)?;
    let is_saved = store.save_outcome_models(&serde_json::json!(models), &evaluation, settings.mode).await?;
    is_saved.then_some(evaluation).ok_or(FitFailure::ModeChanged)
}

/// Judges the models that a log alone can give. Nothing is kept.
pub fn evaluate_log(log: &TutorLog, reading_time: Duration) -> OutcomeEvaluation {
    let names: BTreeSet<_> = log.problems.iter().map(|problem| &problem.student).collect();
    let ids: HashMap<_, _> = names.into_iter().zip(0..).collect();
    let row = |LoggedProblem { student, problem, skill, work, .. }: &LoggedProblem| {
        let (began_ms, closed_ms, moments) = match work {
            Work::Timed(round) => (round.began_ms(), round.closed_ms(), round.moments().to_vec()),
            Work::Untimed { order, .. } => (*order, Some(*order), Vec::new()),
        };
        let (student, problem, skill) = (StudentId(Uuid::from_u128(ids[student])), problem.clone(), skill.clone());
        let effort = work.effort();
        ProblemRow {
            student,
            problem,
            skill,
            began_ms,
            closed_ms,
            moments,
            effort,
            cut_short: false,
            predicted_seconds: None,
            seen_seconds: None,
            give_up: None,
        }
    };
    fit(log.problems.iter().map(row).collect(), std::iter::repeat_with(FaceTrace::default), reading_time, Utc::now()).1
}
