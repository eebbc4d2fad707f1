//! `rapt study` over REST. The body is the file, and nothing of it is kept.

use rapt_engagement::Settings;
use rapt_learn::study::{self, ReportError};
use rapt_protocol::studies::{AgreementOptions, FittedWeights, RaterAgreement, ScoreEvaluation};
use serde::Deserialize;

use super::Studies;
use super::access::{Researcher, StudyFile};
use crate::shared::prelude::*;

impl From<ReportError> for Failure {
    fn from(error: ReportError) -> Self {
        Self::invalid("file", error.to_string())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct ThresholdQuery {
    /// 3 unless given.
    threshold: Option<f64>,
}

pub async fn evaluate_file(
    area: Studies,
    _: Researcher,
    Query(options): Query<ThresholdQuery>,
    StudyFile(file): StudyFile,
) -> Result<Json<ScoreEvaluation>> {
    let threshold = options.threshold.unwrap_or(Settings::default().threshold);
    area.compute(move || Ok(Json(study::evaluate_file(&file, threshold)?))).await
}

pub async fn fit_weights_to_file(
    area: Studies,
    _: Researcher,
    StudyFile(file): StudyFile,
) -> Result<Json<FittedWeights>> {
    area.compute(move || Ok(Json(study::weights_of_file(&file)?))).await
}

pub async fn measure_agreement_in_file(
    area: Studies,
    _: Researcher,
    Query(options): Query<AgreementOptions>,
    StudyFile(file): StudyFile,
) -> Result<Json<RaterAgreement>> {
    area.compute(move || Ok(Json(study::agreement_in_file(&file, &options)?))).await
}
