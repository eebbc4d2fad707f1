//! Learns from the school's own problems, and predicts how open ones will end.

mod faces;
mod fitting;
mod predicting;

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use rapt_engagement::FaceTrace;
use rapt_learn::Problem;
use rapt_protocol::problems::OutcomeEvaluation;
use rapt_store::problems::ProblemRow;

use crate::problems::Problems;
use crate::shared::prelude::*;

pub use fitting::{FitFailure, fit_outcome_models};
pub(super) use predicting::Predictor;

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

fn example(row: &ProblemRow, reading_time: Duration, face: FaceTrace) -> Problem {
    let outcome = row.effort.outcome(reading_time);
    Problem { face, ..Problem::new(row.skill.as_deref(), row.began_ms, row.closed_ms, &row.moments, outcome) }
}

pub async fn get_outcome_evaluation(State(store): State<Store>, _: Staff) -> Result<Json<Option<OutcomeEvaluation>>> {
    Ok(Json(store.outcome_evaluation().await?))
}

pub async fn fit_outcomes_now(area: Problems, _: Admin) -> Result<Json<OutcomeEvaluation>> {
    let _alone = area.fitting.lock().await;
    fit_outcome_models(&area.store).await.map(Json).map_err(|failure| match failure {
        FitFailure::Store(error) => error.into(),
        FitFailure::ModeChanged => Failure::new(ErrorCode::Conflict, "The school's mode changed during the fit."),
        other => Failure::internal(other),
    })
}
