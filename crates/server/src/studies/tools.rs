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

#[derive(Deserialize, utoipa::IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Threshold {
    /// 3 unless given.
    threshold: Option<f64>,
}

/// Scores the rows of a file against its observers' verdicts, for an admin.
#[utoipa::path(
    post, path = "/api/study-tools/evaluate", params(Threshold), security(("session" = [])),
    request_body(content = String, content_type = "text/csv"), responses((status = OK, body = ScoreEvaluation))
)]
pub(super) async fn evaluate_file(
    State(app): Shared,
    _: Researcher,
    Filter(options): Filter<Threshold>,
    StudyFile(file): StudyFile,
) -> Result<Json<ScoreEvaluation>> {
    let threshold = options.threshold.unwrap_or(Settings::default().threshold);
    app.studies.compute(move || Ok(Json(reports::evaluate_file(&file, threshold)?))).await
}

/// Fits the emotions' weights to a survey, for an admin.
#[utoipa::path(
    post, path = "/api/study-tools/weights", security(("session" = [])),
    request_body(content = String, content_type = "text/csv"), responses((status = OK, body = FittedWeights))
)]
pub(super) async fn fit_weights_to_file(
    State(app): Shared,
    _: Researcher,
    StudyFile(file): StudyFile,
) -> Result<Json<FittedWeights>> {
    app.studies.compute(move || Ok(Json(reports::weights_of_file(&file)?))).await
}

/// Krippendorff's alpha of a file of labels, for an admin.
#[utoipa::path(
    post, path = "/api/study-tools/agreement", params(AgreementOptions), security(("session" = [])),
    request_body(content = String, content_type = "text/csv"), responses((status = OK, body = RaterAgreement))
)]
pub(super) async fn measure_agreement_in_file(
    State(app): Shared,
    _: Researcher,
    Filter(options): Filter<AgreementOptions>,
    StudyFile(file): StudyFile,
) -> Result<Json<RaterAgreement>> {
    app.studies.compute(move || Ok(Json(reports::agreement_in_file(&file, &options)?))).await
}
