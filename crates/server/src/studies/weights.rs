//! Applying fitted weights to a class or the school, and undoing that.

use rapt_engagement::Overrides;
use rapt_protocol::SettingName;
use rapt_protocol::studies::{NewWeights, WeightChange, WeightChangeId};
use rapt_store::Scope;

use super::Studies;
use super::access::{Researcher, impossible};
use crate::shared::prelude::*;

/// What a student who faces the screen gets for it. It is a probability, and so a little under 1.
const ON_TASK: f64 = 0.9;

pub async fn apply_weights(
    area: Studies,
    _: Researcher,
    Body(NewWeights { class_id, weights }): Body<NewWeights>,
) -> Result<(StatusCode, Json<WeightChange>)> {
    let classes = area.store.classes_to_study().await?;
    if class_id.is_some_and(|id| !classes.iter().any(|class| class.id == id)) {
        return Err(Failure::invalid("class_id", "There is no such class."));
    }
    let scope = class_id.map_or(Scope::School, Scope::Class);
    let level = area.store.settings(scope).await?;
    if class_id.is_some() && level.locked.contains(&SettingName::Weights) {
        return Err(Failure::new(ErrorCode::Conflict, "The weights are locked for the whole school."));
    }
    let overrides = Overrides { weights: Some(weights), ..level.own };
    overrides.validate().map_err(|invalid| Failure::invalid(&invalid.field, invalid.to_string()))?;
    let (calm, mut threshold) = (weights.neutral + ON_TASK, level.effective.threshold);
    for class in classes.iter().filter(|_| class_id.is_none()) {
        let level = area.store.settings(Scope::Class(class.id)).await?;
        if level.own.weights.is_none() {
            threshold = threshold.max(level.effective.threshold);
        }
    }
    if calm < threshold {
        let message = format!(
            "With these weights a calm, attentive student would score about {calm:.1}, and be flagged at the threshold \
             of {threshold}. Lower the threshold first."
        );
        return Err(Failure::new(ErrorCode::Conflict, message));
    }
    let change = area.store.add_weight_change(class_id, weights, level.own.weights).await?.ok_or_else(impossible)?;
    area.live.announce_lessons(area.store.set_overrides(scope, &overrides).await?);
    Ok((StatusCode::CREATED, Json(change)))
}

pub async fn undo_weights(area: Studies, _: Researcher, Param(id): Param<WeightChangeId>) -> Result<StatusCode> {
    let change = area.store.weight_changes().await?.into_iter().find(|change| change.id == id);
    let change = change.ok_or_else(|| Failure::not_found("change of weights"))?;
    let scope = change.class_id.map_or(Scope::School, Scope::Class);
    let own = area.store.settings(scope).await?.own;
    if own.weights != Some(change.weights) {
        return Err(Failure::new(
            ErrorCode::Conflict,
            "These weights are no longer in use. Undo the later change first.",
        ));
    }
    area.live.announce_lessons(area.store.set_overrides(scope, &Overrides { weights: change.previous, ..own }).await?);
    area.store.forget_weight_change(id).await?;
    Ok(StatusCode::NO_CONTENT)
}
