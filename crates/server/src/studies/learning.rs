//! What a study's labels show, the models fitted to them, and putting those that win to use.

use rapt_learn::study::{analyse, fit_model};
use rapt_protocol::studies::{NewStudyModel, StudyAnalysis, StudyModel, StudyModelId};
use rapt_store::Scope;

use super::Studies;
use super::access::{OwnStudy, Researcher};
use crate::shared::prelude::*;

pub async fn get_study_analysis(area: Studies, OwnStudy(study): OwnStudy) -> Result<Json<StudyAnalysis>> {
    let threshold = area.store.settings(Scope::School).await?.effective.threshold;
    let data = area.store.study_data(study.id, false).await?;
    area.compute(move || Ok(Json(analyse(&study, data, threshold)))).await
}

pub async fn fit_study_model(
    area: Studies,
    OwnStudy(study): OwnStudy,
    Body(NewStudyModel { kind }): Body<NewStudyModel>,
) -> Result<(StatusCode, Json<StudyModel>)> {
    let data = area.store.study_data(study.id, true).await?;
    let fitting = move || {
        fit_model(kind, &data).map_err(|error| Failure::new(ErrorCode::Conflict, format!("No model: {error}.")))
    };
    let (result, model) = area.compute(fitting).await?;
    let added = area.store.add_study_model(study.id, kind, &result, model).await?;
    Ok((StatusCode::CREATED, Json(added.ok_or_else(|| Failure::not_found("study"))?)))
}

async fn set_adopted(store: &Store, model: StudyModelId, adopted: bool) -> Result<StatusCode> {
    match store.set_model_adopted(model, adopted).await? {
        Some(true) => Ok(StatusCode::NO_CONTENT),
        Some(false) => {
            Err(Failure::new(ErrorCode::Conflict, "Only a model that won on held-out students can be used."))
        }
        None => Err(Failure::not_found("model")),
    }
}

pub async fn adopt_model(
    State(store): State<Store>,
    _: Researcher,
    Param(id): Param<StudyModelId>,
) -> Result<StatusCode> {
    set_adopted(&store, id, true).await
}

pub async fn retire_model(
    State(store): State<Store>,
    _: Researcher,
    Param(id): Param<StudyModelId>,
) -> Result<StatusCode> {
    set_adopted(&store, id, false).await
}
