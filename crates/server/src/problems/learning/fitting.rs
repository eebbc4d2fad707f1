//! Fits the outcome models and judges them, on a thread that gives way to lessons.

use std::time::Duration;

use chrono::{SubsecRound, Utc};
use rapt_learn::evaluate_outcomes;
use rapt_protocol::problems::OutcomeEvaluation;
use rapt_store::{Scope, Store};
use thread_priority::ThreadPriority;

use super::example;
use crate::problems::is_over;

/// The newest are taken. It bounds a fit's time and memory.
const MOST_PROBLEMS: usize = 100_000;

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
        let reading_time = Duration::from_secs_f64(settings.reading_seconds);
        let problems = rows.into_iter().zip(faces).map(|(row, face)| (row.student, example(&row, reading_time, face)));
        let _ = done.send(evaluate_outcomes(problems.collect(), now));
    });
    let (models, evaluation) = fitted.await.map_err(|_| FitFailure::BrokeOff)?;
    let is_saved = store.save_outcome_models(&serde_json::json!(models), &evaluation, settings.mode).await?;
    is_saved.then_some(evaluation).ok_or(FitFailure::ModeChanged)
}
