//! Fitted models and weights, and which of them are in use.

use rapt_engagement::PerEmotion;
use rapt_protocol::ClassId;
use rapt_protocol::studies::{
    StudyId, StudyModel, StudyModelId, StudyModelKind, StudyModelResult, WeightChange, WeightChangeId,
};
use serde_json::Value;
use sqlx::types::Json;

use crate::{Lock, Result, Store, word};

impl Store {
    /// Replaces the study's earlier fits of this kind, but for one in use. None if the study is gone.
    pub async fn add_study_model(
        &self,
        study: StudyId,
        kind: StudyModelKind,
        result: &StudyModelResult,
        model: Option<Value>,
    ) -> Result<Option<StudyModel>> {
        let insert = sqlx::query_scalar!(
            r#"WITH earlier AS (DELETE FROM study_models WHERE study_id = $1 AND kind = $2 AND NOT adopted)
               INSERT INTO study_models AS m (study_id, kind, result, model) SELECT id, $2, $3, $4 FROM studies WHERE id = $1
               RETURNING to_jsonb(m) - 'model' AS "model!: Json<StudyModel>""#,
            study.0,
            word(kind),
            Json(result) as _,
            model,
        );
        Ok(insert.fetch_optional(&self.pool).await?.map(|model| model.0))
    }

    /// The model, and the window that it was fitted on, in seconds.
    pub async fn study_model(&self, id: StudyModelId) -> Result<Option<(Value, u16)>> {
        let row = sqlx::query!(
            r#"SELECT model AS "model!", window_seconds FROM study_models m JOIN studies s ON s.id = study_id
               WHERE m.id = $1 AND model IS NOT NULL"#,
            id.0
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|row| (row.model, row.window_seconds as u16)))
    }

    /// It takes the place of the one in the same role. None if there is no such fit, and false if it did not win.
    pub async fn set_model_adopted(&self, id: StudyModelId, adopted: bool) -> Result<Option<bool>> {
        let mut transaction = self.begin_with(Lock::Settings).await?;
        let found = sqlx::query!(r#"SELECT kind, model IS NOT NULL AS "won!" FROM study_models WHERE id = $1"#, id.0);
        let Some(model) = found.fetch_optional(&mut *transaction).await? else { return Ok(None) };
        if adopted && !model.won {
            return Ok(Some(false));
        }
        let retire = sqlx::query!(
            "UPDATE study_models SET adopted = false WHERE $2 AND adopted AND (kind = 'attention') = ($1 = 'attention')",
            model.kind,
            adopted,
        );
        retire.execute(&mut *transaction).await?;
        let update = sqlx::query!("UPDATE study_models SET adopted = $2 WHERE id = $1", id.0, adopted);
        update.execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(Some(true))
    }

    pub async fn weight_changes(&self) -> Result<Vec<WeightChange>> {
        let rows = sqlx::query_scalar!(
            r#"SELECT to_jsonb(w) AS "w!: Json<WeightChange>" FROM study_weight_changes w ORDER BY applied_at DESC"#
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|change| change.0).collect())
    }

    /// None in attention-only mode.
    pub async fn add_weight_change(
        &self,
        class: Option<ClassId>,
        weights: PerEmotion,
        previous: Option<PerEmotion>,
    ) -> Result<Option<WeightChange>> {
        let insert = sqlx::query_scalar!(
            r#"INSERT INTO study_weight_changes AS w (class_id, weights, previous)
               SELECT $1, $2, $3 FROM school WHERE mode = 'full' FOR SHARE
               RETURNING to_jsonb(w) AS "w!: Json<WeightChange>""#,
            class.map(|class| class.0),
            Json(weights) as _,
            previous.map(Json) as _,
        );
        Ok(insert.fetch_optional(&self.pool).await?.map(|change| change.0))
    }

    pub async fn forget_weight_change(&self, id: WeightChangeId) -> Result<()> {
        sqlx::query!("DELETE FROM study_weight_changes WHERE id = $1", id.0).execute(&self.pool).await?;
        Ok(())
    }
}
