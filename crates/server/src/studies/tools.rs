//! `rapt study` over REST. The body is the file, and nothing of it is kept.

use axum::Json;
use axum::extract::State;
use rapt_engagement::Settings;
use rapt_protocol::studies::{FittedWeights, RaterAgreement, ScoreEvaluation};
use serde::Deserialize;

use super::access::{Researcher, StudyFile};
use super::reports::{self, AgreementOptions, ReportError};
use crate::app::Shared;
use crate::error::{Failure, Result};
use crate::input::Filter;

impl From<ReportError> for Failure {
    fn from(error: ReportError) -> Self {
        Self::invalid("file", error.to_string())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct Threshold {
    /// 3 unless given.
    threshold: Option<f64>,
}

pub(super) async fn evaluate_file(
    State(app): Shared,
    _: Researcher,
    Filter(options): Filter<Threshold>,
    StudyFile(file): StudyFile,
) -> Result<Json<ScoreEvaluation>> {
    let threshold = options.threshold.unwrap_or(Settings::default().threshold);
    app.studies.compute(move || Ok(Json(reports::evaluate_file(&file, threshold)?))).await
}

pub(super) async fn fit_weights_to_file(
    State(app): Shared,
    _: Researcher,
    StudyFile(file): StudyFile,
) -> Result<Json<FittedWeights>> {
    app.studies.compute(move || Ok(Json(reports::weights_of_file(&file)?))).await
}

pub(super) async fn measure_agreement_in_file(
    State(app): Shared,
    _: Researcher,
    Filter(options): Filter<AgreementOptions>,
    StudyFile(file): StudyFile,
) -> Result<Json<RaterAgreement>> {
    app.studies.compute(move || Ok(Json(reports::agreement_in_file(&file, &options)?))).await
}
