//! OpenID Connect's authorization code flow, for staff and students.

use std::net::SocketAddr;

use axum::extract::ConnectInfo;
use axum::response::{IntoResponse, Response};
use rapt_protocol::admin::RosterEntry;
use rapt_protocol::sign_on::{OidcFinish, OidcSettings, OidcStart, SignOnDeparture, SignOnOption, SignOnOutcome};
use rapt_store::sign_on::ProviderRow;
use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;

use super::attempt::Attempt;
use super::id_token::{self, Expected};
use super::people::{self, Person};
use super::provider::Metadata;
use super::{SignOn, page, refused};
use crate::shared::auth::limiter;
use crate::shared::prelude::*;

#[derive(Deserialize)]
struct Claims {
    sub: String,
    #[serde(flatten)]
    person: Person,
    email_verified: Option<bool>,
}

#[derive(Deserialize)]
struct IdToken {
    aud: Value,
    #[serde(rename = "iat")]
    _issued_at: f64,
    #[serde(flatten)]
    claims: Claims,
}

pub async fn provider(store: &Store, id: Uuid) -> Result<ProviderRow> {
    let found = store.oidc_providers().await?.into_iter().find(|provider| provider.id.0 == id);
    found.ok_or_else(|| Failure::not_found("sign-in provider"))
}

pub(super) fn metadata(provider: &ProviderRow) -> Result<Metadata> {
    serde_json::from_value(provider.metadata.clone()).map_err(Failure::internal)
}

pub async fn list_sign_on_options(State(store): State<Store>) -> Result<Json<Vec<SignOnOption>>> {
    let option = |ProviderRow { id, settings, .. }| {
        let OidcSettings { name, for_staff, for_students, .. } = settings.0;
        SignOnOption { id, name, for_staff, for_students }
    };
    Ok(Json(store.oidc_providers().await?.into_iter().map(option).collect()))
}

pub async fn start_oidc(area: SignOn, Body(body): Body<OidcStart>) -> Result<Json<SignOnDeparture>> {
    let (provider, attempt) = (provider(&area.store, body.provider.0).await?, Attempt::new(body.provider.0));
    let mut url = metadata(&provider)?.authorization_endpoint;
    url.query_pairs_mut()
        .extend_pairs([("response_type", "code"), ("scope", "openid email profile"), ("code_challenge_method", "S256")])
        .extend_pairs([("state", attempt.state()), ("nonce", attempt.nonce()), ("code_challenge", attempt.challenge())])
        .append_pair("client_id", &provider.settings.client_id)
        .append_pair("redirect_uri", area.site.link(page::OIDC_RETURN).as_str());
    Ok(Json(attempt.depart(url)))
}

pub async fn finish_oidc(
    area: SignOn,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Body(body): Body<OidcFinish>,
) -> Result<Response> {
    let attempt = Attempt::resume(body.attempt, &body.state)?;
    let (provider, network) = (provider(&area.store, attempt.with).await?, limiter::network(peer));
    let settings = &provider.settings;
    if !if body.join_code.is_some() { settings.for_students } else { settings.for_staff } {
        let whom = if body.join_code.is_some() { "students" } else { "staff" };
        return Err(refused(format!("{} is not set up for {whom}.", settings.name)));
    }
    if body.iss.is_some_and(|issuer| issuer != settings.issuer) {
        return Err(refused(format!("This answer did not come from {}.", settings.name)));
    }
    // Each try costs the provider a request, so those that fail are limited as wrong passwords are.
    area.auth.limiters.wrong_sign_in.check(network)?;
    let claims = redeem(&area, &provider, &attempt, body.code).await;
    let claims = claims.inspect_err(|_| _ = area.auth.limiters.wrong_sign_in.take(network))?;
    let email = allowed_address(settings, &claims)?;
    let name = claims.person.name_or(&area.site, email.split('@').next().unwrap_or_default());

    if let Some(typed) = body.join_code {
        let Some((class, invitation)) = area.store.invitation(&secrets::tidy_join_code(&typed)).await? else {
            area.auth.limiters.wrong_sign_in.take(network)?;
            return Err(Failure::not_found("class"));
        };
        let who = RosterEntry { name, email: Some(email), external_id: None };
        return people::admit_student(&area.store, class, &invitation.code, &who).await;
    }
    let no_account =
        || refused(format!("{email} has no teacher's account. Ask your school's admin for an invitation."));
    let account = area.store.account_or_invited(&email, &name).await?.ok_or_else(no_account)?;
    Ok((area.auth.open_session(account).await?, Json(SignOnOutcome::Done { path: "/".into() })).into_response())
}

async fn redeem(area: &SignOn, provider: &ProviderRow, attempt: &Attempt, code: String) -> Result<Claims> {
    let OidcSettings { name, client_id, .. } = &*provider.settings;
    let fault = |cause: String| refused(format!("{name} did not confirm this sign-in: {cause}. Start again."));
    let (metadata, back, verifier) = (metadata(provider)?, area.site.link(page::OIDC_RETURN), attempt.verifier());
    let form = [
        ("grant_type", "authorization_code"),
        ("code", &code),
        ("code_verifier", &verifier),
        ("redirect_uri", back.as_str()),
    ];
    let tokens = metadata.exchange(&area.outbound, [client_id, &provider.client_secret], &form).await.map_err(fault)?;
    let token = tokens.id_token.ok_or_else(|| fault("it sent no ID token".into()))?;
    let keys = area.key_sets.for_token(&area.outbound, metadata.jwks_uri.as_str(), &token).await?;
    let (issuer, algorithms) = (&metadata.issuer, &metadata.id_token_signing_alg_values_supported);
    let expected = Expected { issuer, client_id, nonce: &attempt.nonce(), algorithms, grace_seconds: 0 };
    let IdToken { aud, claims, .. } = id_token::verify(&token, &keys, &expected).map_err(fault)?;
    if aud.as_array().is_some_and(|all| all.iter().any(|it| it != client_id)) {
        return Err(fault(id_token::FOR_ANOTHER.into()));
    }
    if claims.person.email.is_some() {
        return Ok(claims);
    }
    // A provider may keep the address out of the token, and give it only to those who ask.
    let asked: Claims = metadata.user_info(&area.outbound, &tokens.access_token).await.map_err(fault)?;
    if asked.sub == claims.sub { Ok(asked) } else { Err(fault("it told of somebody else".into())) }
}

fn allowed_address(settings: &OidcSettings, claims: &Claims) -> Result<String> {
    let email = claims.person.address().ok_or_else(|| refused(format!("{} sent no email address.", settings.name)))?;
    if !claims.email_verified.unwrap_or(settings.trusts_addresses) {
        return Err(refused(format!("{} has not verified the address {email}.", settings.name)));
    }
    // Lower-casing turns some other letters into ASCII, as the Kelvin sign into k, which would make two addresses one.
    let is_as_sent = claims.person.email.as_ref().is_some_and(|sent| sent.trim().eq_ignore_ascii_case(&email));
    if !is_as_sent || !email.split_once('@').is_some_and(|(_, domain)| settings.domains.iter().any(|it| it == domain)) {
        let domains = settings.domains.join(" or ");
        return Err(refused(format!("{email} is not an address of this school. Use your account at {domains}.")));
    }
    Ok(email)
}
