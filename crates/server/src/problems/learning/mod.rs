//! Learns from the school's own problems, and predicts how open ones will end.

mod faces;
mod fitting;
mod predicting;
mod sample;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use chrono::{DateTime, TimeDelta, Utc};
use rapt_engagement::FaceTrace;
use rapt_learn::{Action, ActionKind, Problem};
use rapt_problems::{Round, Step};
use rapt_protocol::ErrorCode;
use rapt_protocol::problems::OutcomeEvaluation;
use rapt_store::Store;
use rapt_store::problems::ProblemRow;

use super::{ABANDONED_MS, last_event_ms};
use crate::problems::Problems;
use crate::shared::auth::{Admin, Staff};
use crate::shared::error::{Failure, Result};

pub use fitting::{FitFailure, evaluate_log, fit_outcome_models};
pub(super) use predicting::Predictor;
pub use sample::store_sample_problems;

const FOLLOW_INTERVAL: Duration = Duration::from_millis(500);
const FIT_CHECK_INTERVAL: Duration = Duration::from_secs(60);
const FEWEST_NEW_PROBLEMS: u32 = 50;
/// So that what was erased, withdrawn or has expired leaves the models too.
const OLDEST_FIT: TimeDelta = TimeDelta::days(1);

pub(super) fn start(area: &Problems) {
    area.jobs.repeat(area, "following problems", FOLLOW_INTERVAL, |area| async move {
        faces::follow(&area.store, &area.live).await?;
        area.predictor.lock().await.run(&area).await
    });
    area.jobs.repeat_on_one_node(area, "fitting outcome models", FIT_CHECK_INTERVAL, |area| async move {
        let _alone = area.fitting.lock().await;
        if is_fit_due(&area.store).await? {
            match fit_outcome_models(&area.store).await {
                Err(FitFailure::Store(error)) => return Err(error),
                Err(error) => tracing::warn!(%error, "the outcome models were not fitted"),
                Ok(_) => {}
            }
        }
        Ok(())
    });
}

async fn is_fit_due(store: &Store) -> rapt_store::Result<bool> {
    let (since, enough) = match store.outcome_evaluation().await? {
        Some(last) if Utc::now() - last.fitted_at > OLDEST_FIT => return Ok(true),
        Some(last) => (last.fitted_at, FEWEST_NEW_PROBLEMS.max(last.outcomes.total() / 10)),
        None => (DateTime::UNIX_EPOCH, FEWEST_NEW_PROBLEMS),
    };
    Ok(store.problems_stored_since(since, enough).await? >= enough)
}

/// The models need only to tell skills apart.
fn skill_number(skill: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    skill.hash(&mut hasher);
    hasher.finish() as u32
}

fn example(row: &ProblemRow, student: u32, reading_time: Duration, face: FaceTrace) -> Problem {
    let action = |(after, step): (Duration, Step)| {
        let kind = match step {
            Step::Hint => ActionKind::Hint,
            Step::Right => ActionKind::Right,
            _ => ActionKind::Wrong,
        };
        Action { after_ms: u32::try_from(after.as_millis()).unwrap_or(u32::MAX), kind }
    };
    Problem {
        student,
        skill: row.skill.as_deref().map(skill_number),
        started_ms: row.began_ms,
        // Until then it is open: it must be predicted, and must not be another problem's history.
        ended_ms: row.closed_ms.unwrap_or_else(|| last_event_ms(row) + ABANDONED_MS),
        actions: Round::split(row.moments.clone()).iter().flat_map(Round::actions).map(action).collect(),
        outcome: row.effort.outcome(reading_time) as usize,
        face,
    }
}

pub(super) async fn get_outcome_evaluation(
    State(store): State<Store>,
    _: Staff,
) -> Result<Json<Option<OutcomeEvaluation>>> {
    Ok(Json(store.outcome_evaluation().await?))
}

pub(super) async fn fit_outcomes_now(State(area): State<Problems>, _: Admin) -> Result<Json<OutcomeEvaluation>> {
    let _alone = area.fitting.lock().await;
    fit_outcome_models(&area.store).await.map(Json).map_err(|failure| match failure {
        FitFailure::Store(error) => error.into(),
        FitFailure::ModeChanged => Failure::new(ErrorCode::Conflict, "The school's mode changed during the fit."),
        other => Failure::internal(other),
    })
}
