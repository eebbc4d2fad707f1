//! A launch: the platform asks us to start, and answers our request with a signed token.

use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use rapt_protocol::sign_on::{LtiFinish, LtiPlatform, LtiStart, SignOnDeparture, SignOnOutcome};
use rapt_protocol::{AccountId, Role};
use rapt_store::NewAccountRow;
use rapt_store::sign_on::CourseKey;
use url::Url;

use super::claims::{Context, CourseRole, Launch};
use super::roster;
use crate::shared::prelude::*;
use crate::sign_on::attempt::Attempt;
use crate::sign_on::people::{self, one_line};
use crate::sign_on::{SignOn, page, refused};

pub async fn start_lti(area: SignOn, Body(body): Body<LtiStart>) -> Result<Json<SignOnDeparture>> {
    let mut platforms = area.store.lti_platforms().await?;
    platforms
        .retain(|it| it.settings.issuer == body.iss && body.client_id.iter().all(|id| *id == it.settings.client_id));
    let [LtiPlatform { id, settings }] = &platforms[..] else {
        let message = "This learning platform is not registered here. Ask your school's admin to add it.";
        return Err(Failure::new(ErrorCode::NotFound, message));
    };
    let attempt = Attempt::new(id.0);
    let mut url = Url::parse(&settings.authorization_url).map_err(Failure::internal)?;
    url.query_pairs_mut()
        .extend_pairs([("scope", "openid"), ("response_type", "id_token"), ("response_mode", "form_post")])
        .extend_pairs([("prompt", "none"), ("client_id", &settings.client_id), ("login_hint", &body.login_hint)])
        .extend_pairs([("state", attempt.state()), ("nonce", attempt.nonce())])
        .extend_pairs(body.lti_message_hint.map(|hint| ("lti_message_hint", hint)))
        .append_pair("redirect_uri", area.site.link(page::LTI_LAUNCH).as_str());
    Ok(Json(attempt.depart(url)))
}

pub async fn finish_lti(area: SignOn, headers: HeaderMap, Body(body): Body<LtiFinish>) -> Result<Response> {
    let attempt = Attempt::resume(body.attempt, &body.state)?;
    let platform = super::platform(&area.store, attempt.with).await?;
    let (settings, platform_name) = (&platform.settings, platform.settings.name.clone());
    let fault = |cause: &str| refused(format!("This link from {} cannot be used: {cause}.", settings.name));
    let keys = area.key_sets.for_token(&area.outbound, &settings.keys_url, &body.id_token).await?;
    let launch = Launch::verify(&body.id_token, &keys, settings, &attempt.nonce()).map_err(|cause| fault(&cause))?;
    let context = launch.context.as_ref().ok_or_else(|| fault("it is not in a course"))?;
    let role = CourseRole::of(&launch.roles).ok_or_else(|| fault("you neither teach nor study in this course"))?;
    let course = CourseKey { platform: platform.id, deployment: &launch.deployment, context: &context.id };
    let use_up = async || {
        let is_new = area.store.use_lti_nonce(&attempt.nonce(), launch.exp).await?;
        is_new.then_some(()).ok_or_else(|| fault("it has been used already"))
    };

    if role == CourseRole::Student {
        use_up().await?;
        let too_early = || Failure::new(ErrorCode::Conflict, "Your teacher has not opened rapt from this course yet.");
        let (class, join_code) = area.store.class_of_course(course).await?.ok_or_else(too_early)?;
        let who = roster::entry(&area.site, &launch.sub, &launch.person);
        return people::admit_student(&area.store, class, &join_code, &who).await;
    }
    // An address proves nothing here. An instructor gets an existing account only by being signed in to it, and agreeing.
    let linked = area.store.lti_teacher(platform.id, &launch.sub).await?;
    let account = match (linked, Staff::find(&area.auth, &headers).await?.map(|staff| staff.account)) {
        (Some(account), _) => account,
        (None, Some(account)) if body.link_to == Some(account.id) => {
            audit::detail("linked to a learning platform");
            account.id
        }
        (None, Some(account)) => {
            let launched_as = launch.person.name_or(&area.site, &launch.sub);
            return Ok(Json(SignOnOutcome::Confirm { account, platform_name, launched_as }).into_response());
        }
        (None, None) => match new_teacher(&area, &platform, &launch).await? {
            Some(account) => account,
            None => return Ok(Json(SignOnOutcome::SignInFirst { platform_name }).into_response()),
        },
    };
    use_up().await?;
    area.store.link_lti_teacher(platform.id, &launch.sub, account).await?;
    let cookie = area.auth.open_session(account).await?;
    let path = open_class(&area, account, course, context, &launch).await?;
    Ok((cookie, Json(SignOnOutcome::Done { path })).into_response())
}

/// None unless the admin allowed it, and the instructor has an address that no account has.
async fn new_teacher(area: &SignOn, platform: &LtiPlatform, launch: &Launch) -> Result<Option<AccountId>> {
    let Some(email) = launch.person.address().filter(|_| platform.settings.makes_teachers) else { return Ok(None) };
    if area.store.credentials(&email).await?.is_some() {
        return Ok(None);
    }
    let name = launch.person.name_or(&area.site, &email);
    // Under an address of their own choosing, the account would receive a colleague's sign-ins and classes.
    let tag = secrets::hash(&format!("{} {}", platform.id.0, launch.sub));
    let email = format!("lti-{:016x}@platform.invalid", u64::from_be_bytes(std::array::from_fn(|index| tag[index])));
    let account = NewAccountRow { name, email, password_hash: String::new(), role: Role::Teacher };
    Ok(area.store.add_account(account).await?.map(|account| account.id))
}

async fn open_class(
    area: &SignOn,
    teacher: AccountId,
    course: CourseKey<'_>,
    context: &Context,
    launch: &Launch,
) -> Result<String> {
    let name = [&context.title, &context.label].into_iter().flatten().find_map(|name| one_line(&area.site, name));
    let name = name.as_deref().unwrap_or("Course");
    let roster_url = launch.roster.as_ref().and_then(|service| Url::parse(&service.context_memberships_url).ok());
    let roster_url = roster_url.as_ref().map(Url::as_str);
    loop {
        let join_code = secrets::new_join_code();
        if let Some(class) = area.store.teach_course(course, teacher, (name, &join_code), roster_url).await? {
            audit::about(class.0);
            roster::sync(area, class).await?;
            return Ok(format!("/classes/{class}"));
        }
    }
}
