//! Studies and their labels.

mod access;
mod admin;
mod clips;
mod codebook;
mod consent;
mod exchange;
mod learning;
mod prompts;
mod rating;
mod schemes;
mod tools;
mod upkeep;
mod upload;
mod weights;

use std::sync::Arc;

use parking_lot::Mutex;
use rapt_protocol::studies::StudyModelId;
use rapt_vision::Models;

use crate::shared::audit::Audit;
use crate::shared::auth::Auth;
use crate::shared::blocking::Turns;
use crate::shared::prelude::*;

pub(crate) use upkeep::start_jobs;

#[derive(Clone)]
pub(crate) struct Studies {
    store: Store,
    site: Site,
    live: Live,
    auth: Auth,
    audit: Arc<Audit>,
    /// The attention and affect models that lessons were last given.
    adopted: Arc<Mutex<Option<[Option<StudyModelId>; 2]>>>,
    models: Models,
    fingerprint: Arc<str>,
    /// Fits, analyses and uploads take turns, so that lessons keep the other cores. Only admins can wait here.
    turns: Turns,
}

state_parts!(Studies { store: Store, site: Site, live: Live, auth: Auth });

impl Studies {
    pub fn new(store: Store, site: Site, live: Live, auth: Auth, audit: Arc<Audit>, models: &Models) -> Self {
        let (fingerprint, turns) = (upkeep::fingerprint(models).into(), Turns::default());
        Self { store, site, live, auth, audit, adopted: Arc::default(), models: models.clone(), fingerprint, turns }
    }

    async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        self.turns.run(work).await
    }
}

routes! {
    Studies;
    /// The school's studies, and what a new one can be made of, for an admin.
    get "/api/studies" admin::list_studies, by session => OK StudyOverview;
    /// Opens a study. Its classes' students are then asked whether they will take part.
    post "/api/studies" admin::open_study, by session, body NewStudy => CREATED Study;
    /// A study with its raters, participants and models, for an admin.
    get "/api/studies/{id}" admin::get_study, by session => OK StudyDetail;
    /// Erases a study with all that it holds, its models too.
    delete "/api/studies/{id}" admin::erase_study, by session => NO_CONTENT;
    /// Ends a study: its clips are erased and its raters shut out. Its labels stay until its retention has passed.
    post "/api/studies/{id}/end" admin::end_study, by session => NO_CONTENT;
    /// Adds a rater, and makes their invitation.
    post "/api/studies/{id}/raters" admin::add_rater, by session, body NewRater => CREATED RaterInvitation;
    /// Makes a new invitation for a rater, and ends the access that they had.
    post "/api/study-raters/{id}/access" admin::invite_rater_again, by session => CREATED RaterInvitation;
    /// Ends a rater's access. Their labels stay.
    delete "/api/study-raters/{id}/access" admin::shut_rater_out, by session => NO_CONTENT;
    /// Adds a recording of a participant who agreed to uploads.
    post "/api/studies/{id}/clips" upload::upload_clip, by session, body ClipUpload => NO_CONTENT;
    /// Agreement, consensus, the mappings between schemes, and how the product's readings fare.
    get "/api/studies/{id}/analysis" learning::get_study_analysis, by session => OK StudyAnalysis;
    /// Adds the labels of a file with the columns `item`, `rater`, `label` and perhaps `question`: all of them or none.
    post "/api/studies/{id}/labels" exchange::import_labels, by session,
        params(exchange::ImportQuery), body String as "text/csv" => OK LabelImport;
    /// Every label, under pseudonyms, in the form that an import takes.
    get "/api/studies/{id}/labels" exchange::export_labels, by session => OK String as "text/csv";
    /// The changes of state that raters marked in clips, from which other windows can be cut.
    get "/api/studies/{id}/marks" exchange::export_marks, by session => OK String as "text/csv";
    /// Every item, under pseudonyms, with its consensus, the product's readings and the statistics of the face.
    get "/api/studies/{id}/items" exchange::export_items, by session => OK String as "text/csv";
    /// The columns of the exports, the study's schemes, and the versions of the models.
    get "/api/studies/{id}/codebook" codebook::export_codebook, by session => OK String as "text/plain";
    /// Fits a model to the study's labels, and judges it on held-out students. Nothing changes in lessons.
    post "/api/studies/{id}/models" learning::fit_study_model, by session, body NewStudyModel => CREATED StudyModel;
    /// Puts a model that won to use in every lesson.
    put "/api/study-models/{id}/adoption" learning::adopt_model, by session => NO_CONTENT;
    /// Takes a model out of use.
    delete "/api/study-models/{id}/adoption" learning::retire_model, by session => NO_CONTENT;
    /// Makes these the weights of a class or the school, for an admin.
    post "/api/study-weights" weights::apply_weights, by session, body NewWeights => CREATED WeightChange;
    /// Puts back the weights that these replaced, unless they have been changed since.
    delete "/api/study-weights/{id}" weights::undo_weights, by session => NO_CONTENT;
    /// Scores the rows of a file against its observers' verdicts, for an admin.
    post "/api/study-tools/evaluate" tools::evaluate_file, by session,
        params(tools::ThresholdQuery), body String as "text/csv" => OK ScoreEvaluation;
    /// Fits the emotions' weights to a survey, for an admin.
    post "/api/study-tools/weights" tools::fit_weights_to_file, by session,
        body String as "text/csv" => OK FittedWeights;
    /// Krippendorff's alpha of a file of labels, for an admin.
    post "/api/study-tools/agreement" tools::measure_agreement_in_file, by session,
        params(AgreementOptions), body String as "text/csv" => OK RaterAgreement;
    /// The studies that the calling student is asked to join, or has joined.
    get "/api/me/studies" consent::list_own_studies, by student => OK Vec<OwnStudy>;
    /// Takes part in a study, or changes what is agreed to. Clips that are no longer agreed to are erased.
    put "/api/me/studies/{id}" consent::consent_to_study, by student, body StudyConsent => OK OwnStudy;
    /// Leaves a study, and erases all that it holds of the calling student.
    delete "/api/me/studies/{id}" consent::withdraw_from_study, by student => NO_CONTENT;
    /// Starts the clip that is due. The caller must show the student that they are being recorded until it is over.
    post "/api/me/studies/{id}/clips" consent::start_clip, by student => CREATED OwnStudy;
    /// Spends an invitation, and answers with the rater's secret.
    post "/api/rater" rating::accept_rater_invitation, body LinkToken => OK LinkToken;
    /// The calling rater's study, and their work under each of its schemes.
    get "/api/rater" rating::get_rater_desk, by rater, params(rating::DeskQuery) => OK RaterDesk;
    /// Marks a practice round. Passing it qualifies the rater for that scheme.
    post "/api/rater/practice" rating::answer_practice, by rater, body PracticeAnswers => OK PracticeResult;
    /// A clip's pictures and sound, with the student's problem events.
    get "/api/rater/clips/{id}" clips::get_clip, by rater => OK RaterClip;
    /// Saves the calling rater's pass over a clip. Each window gets the label that holds for most of it.
    put "/api/rater/clips/{id}" clips::mark_clip, by rater, body ClipMarks => NO_CONTENT;
    /// The next student to observe in a running lesson.
    post "/api/rater/prompts" prompts::next_prompt, by rater, body PromptRequest => OK LivePrompt;
    /// Saves what the calling rater saw.
    put "/api/rater/prompts/{id}" prompts::answer_prompt, by rater, body PromptAnswer => NO_CONTENT;
}
