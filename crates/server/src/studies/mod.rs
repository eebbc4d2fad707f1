//! Studies and their labels.

mod access;
mod admin;
mod analysis;
mod clips;
mod codebook;
mod consent;
mod exchange;
mod learning;
mod measuring;
mod prompts;
mod rating;
pub mod reports;
mod schemes;
mod sealing;
mod tools;
mod upkeep;
mod upload;
mod watcher;
mod weights;

use std::sync::Arc;

use rapt_vision::Models;
use tokio::sync::Semaphore;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub(crate) use upkeep::start;

use crate::app::App;
use crate::error::{Failure, Result};

pub(crate) struct Studies {
    pub watcher: watcher::Watcher,
    models: Models,
    fingerprint: String,
    /// Fits, analyses and uploads take turns, so that lessons keep the other cores. Only admins can wait here.
    turn: Semaphore,
}

impl Studies {
    pub fn new(models: &Models) -> Self {
        Self {
            watcher: Default::default(),
            models: models.clone(),
            fingerprint: measuring::fingerprint(models),
            turn: Semaphore::new(1),
        }
    }

    async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let _turn = self.turn.acquire().await;
        tokio::task::spawn_blocking(work).await.map_err(Failure::internal)?
    }
}

pub(crate) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(admin::list_studies, admin::open_study))
        .routes(routes!(admin::get_study, admin::erase_study))
        .routes(routes!(admin::end_study))
        .routes(routes!(admin::add_rater))
        .routes(routes!(admin::invite_rater_again, admin::shut_rater_out))
        .routes(routes!(upload::upload_clip))
        .routes(routes!(analysis::get_study_analysis))
        .routes(routes!(exchange::import_labels, exchange::export_labels))
        .routes(routes!(exchange::export_marks))
        .routes(routes!(exchange::export_items))
        .routes(routes!(codebook::export_codebook))
        .routes(routes!(learning::fit_study_model))
        .routes(routes!(learning::adopt_model, learning::retire_model))
        .routes(routes!(weights::apply_weights))
        .routes(routes!(weights::undo_weights))
        .routes(routes!(tools::evaluate_file))
        .routes(routes!(tools::fit_weights_to_file))
        .routes(routes!(tools::measure_agreement_in_file))
        .routes(routes!(consent::list_own_studies))
        .routes(routes!(consent::consent_to_study, consent::withdraw_from_study))
        .routes(routes!(consent::start_clip))
        .routes(routes!(rating::accept_rater_invitation, rating::get_rater_desk))
        .routes(routes!(rating::answer_practice))
        .routes(routes!(clips::get_clip, clips::mark_clip))
        .routes(routes!(prompts::next_prompt))
        .routes(routes!(prompts::answer_prompt))
}
