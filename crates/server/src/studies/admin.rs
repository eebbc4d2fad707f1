//! Opening and ending studies, and inviting their raters.

use std::ops::RangeInclusive;

use rapt_protocol::studies::{NewRater, NewStudy, RaterId, RaterInvitation, Study, StudyDetail, StudyOverview};

use super::access::{OwnStudy, Researcher, ended, impossible};
use super::upload::LONGEST_CLIP_SECONDS;
use super::{Studies, schemes};
use crate::shared::prelude::*;

fn within(field: &str, value: u16, range: RangeInclusive<u16>) -> Result<()> {
    let message = || format!("{field} must be from {} to {}", range.start(), range.end());
    range.contains(&value).then_some(()).ok_or_else(|| Failure::invalid(field, message()))
}

pub async fn list_studies(State(store): State<Store>, _: Researcher) -> Result<Json<StudyOverview>> {
    Ok(Json(StudyOverview {
        studies: store.studies(None).await?,
        classes: store.classes_to_study().await?,
        schemes: schemes::BUILT_IN.clone(),
        weight_changes: store.weight_changes().await?,
    }))
}

pub async fn open_study(
    area: Studies,
    _: Researcher,
    Body(mut new): Body<NewStudy>,
) -> Result<(StatusCode, Json<Study>)> {
    (new.name, new.purpose) =
        (input::name(&area.site, "name", &new.name)?, schemes::paragraph("purpose", &new.purpose)?);
    within("window_seconds", new.window_seconds, 2..=30)?;
    within("retention_days", new.retention_days, 1..=730)?;
    if let Some(plan) = &mut new.clip_plan {
        within("clip_plan.seconds", plan.seconds, new.window_seconds..=LONGEST_CLIP_SECONDS)?;
        within("clip_plan.every_minutes", plan.every_minutes, 1..=1440)?;
        plan.seconds -= plan.seconds % new.window_seconds;
    }
    let classes = area.store.classes_to_study().await?;
    if !new.classes.iter().all(|id| classes.iter().any(|class| class.id == *id)) {
        return Err(Failure::invalid("classes", "There is no such class."));
    }
    if let Some(key) = new.schemes.iter().find(|key| !schemes::BUILT_IN.iter().any(|scheme| scheme.key == **key)) {
        return Err(Failure::invalid("schemes", format!("There is no scheme \"{key:.40}\".")));
    }
    let mut chosen: Vec<_> = schemes::BUILT_IN.iter().filter(|it| new.schemes.contains(&it.key)).cloned().collect();
    chosen.extend(new.own_scheme.as_ref().map(|own| schemes::own(&area.site, own)).transpose()?);
    if chosen.is_empty() {
        return Err(Failure::invalid("schemes", "Choose at least one scheme."));
    }
    let study = area.store.open_study(&new, &chosen).await?.ok_or_else(impossible)?;
    super::consent::tell_students(&area.live);
    Ok((StatusCode::CREATED, Json(study)))
}

pub async fn get_study(State(store): State<Store>, OwnStudy(study): OwnStudy) -> Result<Json<StudyDetail>> {
    store.study_detail(study.id).await?.map(Json).ok_or_else(|| Failure::not_found("study"))
}

pub async fn end_study(area: Studies, OwnStudy(study): OwnStudy) -> Result<StatusCode> {
    area.store.end_study(study.id).await?;
    super::consent::tell_students(&area.live);
    Ok(StatusCode::NO_CONTENT)
}

pub async fn erase_study(area: Studies, OwnStudy(study): OwnStudy) -> Result<StatusCode> {
    area.store.erase_study(study.id).await?;
    super::consent::tell_students(&area.live);
    Ok(StatusCode::NO_CONTENT)
}

async fn invite(area: &Studies, rater: RaterId) -> Result<(StatusCode, Json<RaterInvitation>)> {
    let token = secrets::new_token();
    if !area.store.set_rater_invitation(rater, Some(&secrets::hash(&token))).await? {
        return Err(Failure::not_found("rater in an open study"));
    }
    Ok((StatusCode::CREATED, Json(RaterInvitation { rater, link: area.site.link(&format!("/rate#{token}")).into() })))
}

pub async fn add_rater(
    area: Studies,
    OwnStudy(study): OwnStudy,
    Body(new): Body<NewRater>,
) -> Result<(StatusCode, Json<RaterInvitation>)> {
    if study.ended_at.is_some() {
        return Err(ended());
    }
    invite(&area, area.store.add_rater(study.id, &input::name(&area.site, "name", &new.name)?).await?).await
}

pub async fn invite_rater_again(
    area: Studies,
    _: Researcher,
    Param(rater): Param<RaterId>,
) -> Result<(StatusCode, Json<RaterInvitation>)> {
    invite(&area, rater).await
}

pub async fn shut_rater_out(
    State(store): State<Store>,
    _: Researcher,
    Param(rater): Param<RaterId>,
) -> Result<StatusCode> {
    let found = store.set_rater_invitation(rater, None).await?;
    found.then_some(StatusCode::NO_CONTENT).ok_or_else(|| Failure::not_found("rater in an open study"))
}
