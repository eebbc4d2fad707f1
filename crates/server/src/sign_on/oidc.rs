//! OpenID Connect's authorization code flow, for staff and students.

use std::net::SocketAddr;

use axum::Json;
use axum::extract::{ConnectInfo, State};
use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreIdTokenVerifier, CoreProviderMetadata,
    CoreUserInfoClaims,
};
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet,
    EndpointSet, HttpRequest, HttpResponse, Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, RequestTokenError, Scope, TokenResponse,
};
use rapt_protocol::admin::RosterEntry;
use rapt_protocol::sign_on::{OidcFinish, OidcSettings, OidcStart, SignOnDeparture, SignOnOption, SignOnOutcome};
use rapt_store::Store;
use rapt_store::sign_on::ProviderRow;
use serde::Deserialize;
use serde_json::json;
use uuid::Uuid;

use super::attempt::Attempt;
use super::people::{self, Person};
use super::{SignOn, page, refused};
use crate::shared::auth::limiter;
use crate::shared::error::{Failure, Result};
use crate::shared::input::Body;
use crate::shared::outbound::{Outbound, OutboundError};
use crate::shared::secrets;
use crate::shared::site::Site;

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

#[derive(Deserialize)]
struct Claims {
    #[serde(flatten)]
    person: Person,
    email_verified: Option<bool>,
}

impl<'c> AsyncHttpClient<'c> for Outbound {
    type Error = OutboundError;
    type Future = BoxFuture<'c, std::result::Result<HttpResponse, OutboundError>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(Outbound::call(self, request))
    }
}

pub(super) async fn provider(store: &Store, id: Uuid) -> Result<ProviderRow> {
    let found = store.oidc_providers().await?.into_iter().find(|provider| provider.id.0 == id);
    found.ok_or_else(|| Failure::not_found("sign-in provider"))
}

pub(super) fn metadata(provider: &ProviderRow) -> Result<CoreProviderMetadata> {
    serde_json::from_value(provider.metadata.clone()).map_err(Failure::internal)
}

fn client(site: &Site, provider: &ProviderRow, metadata: &CoreProviderMetadata) -> Client {
    let (id, secret) = (provider.settings.client_id.clone(), provider.client_secret.clone());
    let methods = metadata.token_endpoint_auth_methods_supported();
    let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
    CoreClient::from_provider_metadata(metadata.clone(), ClientId::new(id), Some(ClientSecret::new(secret)))
        .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
        .set_redirect_uri(RedirectUrl::from_url(site.link(page::OIDC_RETURN)))
}

pub(super) async fn list_sign_on_options(State(store): State<Store>) -> Result<Json<Vec<SignOnOption>>> {
    let option = |ProviderRow { id, settings, .. }| {
        let OidcSettings { name, for_staff, for_students, .. } = settings.0;
        SignOnOption { id, name, for_staff, for_students }
    };
    Ok(Json(store.oidc_providers().await?.into_iter().map(option).collect()))
}

pub(super) async fn start_oidc(
    State(area): State<SignOn>,
    Body(body): Body<OidcStart>,
) -> Result<Json<SignOnDeparture>> {
    let (provider, attempt) = (provider(&area.store, body.provider.0).await?, Attempt::new(body.provider.0));
    let (state, nonce) = (CsrfToken::new(attempt.state()), Nonce::new(attempt.nonce()));
    let metadata = metadata(&provider)?;
    let client = client(&area.site, &provider, &metadata);
    let (url, ..) = client
        .authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce)
        .add_scopes(["email", "profile"].map(|scope| Scope::new(scope.into())))
        .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(attempt.verifier())))
        .url();
    Ok(Json(attempt.depart(url)))
}

pub(super) async fn finish_oidc(
    State(area): State<SignOn>,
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
    let fault = |cause: &dyn std::fmt::Display| {
        refused(format!("{} did not confirm this sign-in: {cause}. Start again.", provider.settings.name))
    };
    let (metadata, http) = (metadata(provider)?, &*area.outbound);
    let client = client(&area.site, provider, &metadata);
    let exchange = client.exchange_code(AuthorizationCode::new(code)).map_err(|error| fault(&error))?;
    let answer = exchange.set_pkce_verifier(PkceCodeVerifier::new(attempt.verifier())).request_async(http).await;
    let answer = answer.map_err(|error| match error {
        RequestTokenError::ServerResponse(answer) => fault(answer.error()),
        RequestTokenError::Request(error) => fault(&error),
        error => fault(&error),
    })?;
    let token = answer.id_token().ok_or_else(|| fault(&"it sent no ID token"))?;
    let keys = area.key_sets.for_token(&area.outbound, metadata.jwks_uri(), &token.to_string()).await?;
    let verifier = CoreIdTokenVerifier::new_public_client(client.client_id().clone(), metadata.issuer().clone(), keys)
        .set_allowed_algs(metadata.id_token_signing_alg_values_supported().clone());
    let claims = token.claims(&verifier, &Nonce::new(attempt.nonce())).map_err(|error| fault(&error))?;
    // A provider may keep the address out of the token, and give it only to those who ask.
    let claims = if claims.email().is_some() {
        json!(claims)
    } else {
        let request = client.user_info(answer.access_token().clone(), Some(claims.subject().clone()));
        let request = request.map_err(|_| fault(&"it sent no email address"))?;
        let claims: CoreUserInfoClaims = request.request_async(http).await.map_err(|error| fault(&error))?;
        json!(claims)
    };
    serde_json::from_value(claims).map_err(Failure::internal)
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
