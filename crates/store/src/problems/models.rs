//! The outcome models, their evaluation, and what they predict.

use chrono::{DateTime, Utc};
use rapt_engagement::Mode;
use rapt_protocol::problems::OutcomeEvaluation;
use serde_json::Value;
use sqlx::types::Json;

use super::ProblemRow;
use crate::{Result, Store, word};

/// A problem, when it was due, and the seconds seen with the chance of giving up.
type DuePrediction<'a> = (&'a ProblemRow, u32, Option<(u32, f32)>);

impl Store {
    pub async fn outcome_evaluation(&self) -> Result<Option<OutcomeEvaluation>> {
        let row = sqlx::query_scalar!(r#"SELECT evaluation AS "it: Json<OutcomeEvaluation>" FROM outcome_models"#);
        Ok(row.fetch_optional(&self.pool).await?.map(|evaluation| evaluation.0))
    }

    /// When they were fitted, and the models themselves unless that is the time `known`.
    pub async fn outcome_models(&self, known: Option<DateTime<Utc>>) -> Result<Option<(DateTime<Utc>, Option<Value>)>> {
        let row = sqlx::query!(
            "SELECT fitted_at, CASE WHEN fitted_at IS DISTINCT FROM $1 THEN models END AS models FROM outcome_models",
            known
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|row| (row.fitted_at, row.models)))
    }

    /// False, with nothing saved, if the school is no longer in the mode that they were fitted in.
    pub async fn save_outcome_models(
        &self,
        models: &Value,
        evaluation: &OutcomeEvaluation,
        mode: Mode,
    ) -> Result<bool> {
        let mut transaction = self.begin_beside_erasure().await?;
        let upsert = sqlx::query!(
            "INSERT INTO outcome_models (fitted_at, models, evaluation) SELECT $1, $2, $3 FROM school WHERE mode = $4
             ON CONFLICT (only_row) DO UPDATE SET fitted_at = $1, models = $2, evaluation = $3",
            evaluation.fitted_at,
            models,
            Json(evaluation) as _,
            word(mode),
        );
        let is_saved = upsert.execute(&mut *transaction).await?.rows_affected() > 0;
        transaction.commit().await?;
        Ok(is_saved)
    }

    /// Counts no further than `most`.
    pub async fn problems_stored_since(&self, time: DateTime<Utc>, most: u32) -> Result<u32> {
        let count = sqlx::query_scalar!(
            r#"SELECT count(*) AS "count!" FROM (SELECT FROM problems WHERE stored_at > $1 LIMIT $2) new"#,
            time,
            i64::from(most),
        );
        Ok(count.fetch_one(&self.pool).await? as u32)
    }

    /// Returns the places of those saved. Of servers that predict the same, only the first is saved, and none once the
    /// models fitted at `fitted_at` have gone.
    pub async fn save_predictions(
        &self,
        predictions: &[DuePrediction<'_>],
        fitted_at: DateTime<Utc>,
    ) -> Result<Vec<usize>> {
        let (students, problems, times, seconds, chances): (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) = predictions
            .iter()
            .map(|&(row, seconds, chance)| {
                (row.student.0, &*row.problem, row.began_ms, seconds as i32, chance.map(|it| it.1))
            })
            .collect();
        let seen: Vec<_> = predictions.iter().map(|(.., chance)| chance.map(|it| it.0 as i32)).collect();
        let mut transaction = self.begin_beside_erasure().await?;
        super::events::lock_students(&mut transaction, &students).await?;
        let update = sqlx::query_scalar!(
            r#"UPDATE problems SET predicted_seconds = seconds, seen_seconds = seen, give_up = chance
               FROM unnest($1::uuid[], $2::text[], $3::bigint[], $4::integer[], $5::real[], $7::integer[])
                   WITH ORDINALITY new (student, name, began, seconds, chance, seen, place)
               WHERE (student_id, problem, began_ms) = (student, name, began) AND closed_ms IS NULL
                   AND coalesce(predicted_seconds, 0) < seconds AND $6 = (SELECT fitted_at FROM outcome_models)
               RETURNING place AS "place!""#,
            &students,
            &problems as _,
            &times,
            &seconds,
            &chances as _,
            fitted_at,
            &seen as _,
        );
        let saved = update.fetch_all(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(saved.into_iter().map(|place| place as usize - 1).collect())
    }
}
