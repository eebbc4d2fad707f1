//! A rater's way in: the invitation, the practice round, and the work that waits.

use rapt_protocol::LinkToken;
use rapt_protocol::studies::{ClipId, PracticeAnswers, PracticeResult, RaterDesk, RaterPass};
use serde::Deserialize;

use super::access::Rater;
use super::{clips, schemes};
use crate::shared::prelude::*;

pub async fn accept_rater_invitation(
    State(store): State<Store>,
    Body(invitation): Body<LinkToken>,
) -> Result<Json<LinkToken>> {
    let token = secrets::new_token();
    if !store.accept_rater_invitation(&secrets::hash(&invitation.token), &secrets::hash(&token)).await? {
        let message = "This link has been used, or has expired. Ask the study’s admin for a new one.";
        return Err(Failure::new(ErrorCode::NotFound, message));
    }
    Ok(Json(LinkToken { token }))
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub(super) struct DeskQuery {
    /// A clip that the rater has open. The answer is 404 once it is withdrawn, and asking is no viewing.
    clip: Option<ClipId>,
}

pub async fn get_rater_desk(
    State(store): State<Store>,
    rater: Rater,
    Query(DeskQuery { clip }): Query<DeskQuery>,
) -> Result<Json<RaterDesk>> {
    if let Some(clip) = clip {
        clips::find(&store, &rater, clip).await?;
    }
    let Rater(rater) = rater;
    let (study, mut passes) = (&rater.study, Vec::new());
    for scheme in &study.schemes {
        let (progress, qualified) =
            (store.clip_progress(&rater, &scheme.key).await?, rater.qualified.contains(&scheme.key));
        let cases = schemes::practice(scheme, &rater).into_iter().filter(|_| !qualified);
        let mut scheme = scheme.clone();
        scheme.labels.iter_mut().for_each(|label| label.examples.clear());
        passes.push(RaterPass {
            scheme,
            practice: cases.map(|(case, _)| case.to_owned()).collect(),
            clips_done: progress.done,
            clips_left: progress.left,
            next_clip: progress.next.filter(|_| qualified),
        });
    }
    let lessons = if rater.qualified.is_empty() { Vec::new() } else { store.lessons_to_observe(study.id).await? };
    let (study_name, purpose, window_seconds) = (study.name.clone(), study.purpose.clone(), study.window_seconds);
    Ok(Json(RaterDesk { name: rater.name, study_name, purpose, window_seconds, passes, lessons }))
}

pub async fn answer_practice(
    State(store): State<Store>,
    rater: Rater,
    Body(answers): Body<PracticeAnswers>,
) -> Result<Json<PracticeResult>> {
    let scheme = rater.scheme(&answers.scheme)?;
    let cases = schemes::practice(scheme, &rater.0);
    if answers.labels.len() != cases.len() {
        return Err(Failure::invalid("labels", format!("Give a label for each of the {} cases.", cases.len())));
    }
    let right: Vec<_> = cases.iter().zip(&answers.labels).map(|((_, key), given)| key == given).collect();
    let passed = 5 * right.iter().filter(|&&right| right).count() >= 4 * right.len();
    store.record_practice(rater.0.id, &scheme.key, passed).await?;
    Ok(Json(PracticeResult { passed, right }))
}
