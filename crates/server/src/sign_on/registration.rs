//! An admin registers providers and platforms. That is the only way in which an address comes to be called.

use rapt_protocol::sign_on::{
    LtiPlatform, LtiPlatformId, LtiSettings, OidcProvider, OidcProviderId, OidcRegistration, OidcSettings, SignOnSetup,
};
use rapt_store::sign_on::ProviderRow;
use url::{Host, Url};
use uuid::Uuid;

use super::provider::Metadata;
use super::{SignOn, lti, oidc, page};
use crate::shared::outbound::{self, Outbound};
use crate::shared::prelude::*;

const MOST_IN_A_LIST: usize = 100;
const SECRET_BYTES: usize = 1000;

/// Keys and tokens that cross a network in the clear could be swapped on the way.
fn secure_address(field: &str, text: &str) -> Result<Url> {
    let url = outbound::address(field, text)?;
    let is_local = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    let insecure = || Failure::invalid(field, "The address must start with https://, unless it is on this machine.");
    (url.scheme() == "https" || is_local).then_some(url).ok_or_else(insecure)
}

fn list(site: &Site, field: &str, items: &[String]) -> Result<Vec<String>> {
    if !(1..=MOST_IN_A_LIST).contains(&items.len()) {
        return Err(Failure::invalid(field, format!("Give from 1 to {MOST_IN_A_LIST} {field}.")));
    }
    items.iter().map(|item| input::name(site, field, item)).collect()
}

fn domain(typed: &str) -> Result<String> {
    let domain = typed.trim_start_matches('@').to_lowercase();
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|it| it.is_alphanumeric() || it == '-');
    let wrong = || Failure::invalid("domains", format!("{typed} is not a domain such as school.example."));
    (domain.contains('.') && domain.split('.').all(is_label)).then_some(domain).ok_or_else(wrong)
}

fn describe(provider: ProviderRow) -> Result<OidcProvider> {
    let metadata = oidc::metadata(&provider)?;
    let mut calls = Vec::from_iter(metadata.called_by_the_server().map(|url| url.origin().ascii_serialization()));
    calls.sort();
    calls.dedup();
    Ok(OidcProvider { id: provider.id, settings: provider.settings.0, calls })
}

async fn discover(outbound: &Outbound, issuer: &str) -> Result<Metadata> {
    secure_address("issuer", issuer)?;
    let fault = |cause| Failure::invalid("issuer", format!("No OpenID Connect provider was found there: {cause}."));
    let metadata = Metadata::discover(outbound, issuer).await.map_err(fault)?;
    for url in metadata.called_by_the_server().chain([&metadata.authorization_endpoint]) {
        secure_address("issuer", url.as_str()).map_err(|_| fault(format!("it names {url}, which is not HTTPS")))?;
    }
    metadata.check_keys(outbound).await.map_err(fault)?;
    Ok(metadata)
}

async fn save_provider(
    area: &SignOn,
    before: Option<ProviderRow>,
    body: OidcRegistration,
) -> Result<Json<OidcProvider>> {
    let settings = OidcSettings {
        name: input::name(&area.site, "name", &body.settings.name)?,
        issuer: input::name(&area.site, "issuer", &body.settings.issuer)?,
        client_id: input::name(&area.site, "client_id", &body.settings.client_id)?,
        domains: list(&area.site, "domains", &body.settings.domains)?
            .iter()
            .map(|it| domain(it))
            .collect::<Result<_>>()?,
        ..body.settings
    };
    let id = before.as_ref().map_or_else(|| Uuid::new_v4().into(), |before| before.id);
    // A kept secret is never sent to another issuer.
    let kept = before.filter(|before| before.settings.issuer == settings.issuer).map(|before| before.client_secret);
    let client_secret = (body.client_secret.map(|secret| secret.trim().to_owned()).or(kept))
        .filter(|secret| (1..=SECRET_BYTES).contains(&secret.len()) && !secret.contains(char::is_control))
        .ok_or_else(|| Failure::invalid("client_secret", "Give the client secret that the provider made."))?;
    let metadata = serde_json::json!(discover(&area.outbound, &settings.issuer).await?);
    audit::detail(format!("{} ({})", settings.name, settings.issuer));
    let provider = ProviderRow { id, settings: settings.into(), client_secret, metadata };
    area.store.save_oidc_provider(&provider).await?;
    describe(provider).map(Json)
}

async fn save_platform(area: &SignOn, id: LtiPlatformId, body: LtiSettings) -> Result<Json<LtiPlatform>> {
    let settings = LtiSettings {
        name: input::name(&area.site, "name", &body.name)?,
        issuer: input::name(&area.site, "issuer", &body.issuer)?,
        client_id: input::name(&area.site, "client_id", &body.client_id)?,
        deployments: list(&area.site, "deployments", &body.deployments)?,
        authorization_url: secure_address("authorization_url", &body.authorization_url)?.into(),
        token_url: secure_address("token_url", &body.token_url)?.into(),
        keys_url: secure_address("keys_url", &body.keys_url)?.into(),
        site_url: secure_address("site_url", &body.site_url)?.origin().ascii_serialization(),
        makes_teachers: body.makes_teachers,
    };
    lti::key::make_if_missing(&area.store).await?;
    if !area.store.save_lti_platform(id, &settings).await? {
        let message = "A platform with that issuer and client id is registered already.";
        return Err(Failure::new(ErrorCode::Conflict, message).in_field("client_id"));
    }
    audit::detail(format!("{} ({})", settings.name, settings.issuer));
    Ok(Json(LtiPlatform { id, settings }))
}

pub async fn get_sign_on_setup(area: SignOn, _: Admin) -> Result<Json<SignOnSetup>> {
    let providers = area.store.oidc_providers().await?.into_iter().map(describe).collect::<Result<_>>()?;
    Ok(Json(SignOnSetup {
        providers,
        platforms: area.store.lti_platforms().await?,
        oidc_redirect_url: area.site.link(page::OIDC_RETURN).into(),
        lti_login_url: area.site.link(page::LTI_LOGIN).into(),
        lti_launch_url: area.site.link(page::LTI_LAUNCH).into(),
        lti_keys_url: area.site.link("/api/sign-on/lti/keys").into(),
    }))
}

pub async fn add_provider(
    area: SignOn,
    _: Admin,
    Body(body): Body<OidcRegistration>,
) -> Result<(StatusCode, Json<OidcProvider>)> {
    Ok((StatusCode::CREATED, save_provider(&area, None, body).await?))
}

pub async fn change_provider(
    area: SignOn,
    _: Admin,
    Param(id): Param<OidcProviderId>,
    Body(body): Body<OidcRegistration>,
) -> Result<Json<OidcProvider>> {
    save_provider(&area, Some(oidc::provider(&area.store, id.0).await?), body).await
}

pub async fn remove_provider(
    State(store): State<Store>,
    _: Admin,
    Param(id): Param<OidcProviderId>,
) -> Result<StatusCode> {
    audit::detail(store.remove_oidc_provider(id).await?.ok_or_else(|| Failure::not_found("sign-in provider"))?);
    Ok(StatusCode::NO_CONTENT)
}

pub async fn add_platform(
    area: SignOn,
    _: Admin,
    Body(body): Body<LtiSettings>,
) -> Result<(StatusCode, Json<LtiPlatform>)> {
    Ok((StatusCode::CREATED, save_platform(&area, Uuid::new_v4().into(), body).await?))
}

pub async fn change_platform(
    area: SignOn,
    _: Admin,
    Param(id): Param<LtiPlatformId>,
    Body(body): Body<LtiSettings>,
) -> Result<Json<LtiPlatform>> {
    // Another issuer's user 7 is somebody else.
    if lti::platform(&area.store, id.0).await?.settings.issuer != body.issuer.trim() {
        return Err(Failure::invalid("issuer", "The issuer cannot change. Add another platform instead."));
    }
    save_platform(&area, id, body).await
}

pub async fn remove_platform(
    State(store): State<Store>,
    _: Admin,
    Param(id): Param<LtiPlatformId>,
) -> Result<StatusCode> {
    audit::detail(store.remove_lti_platform(id).await?.ok_or_else(|| Failure::not_found("learning platform"))?);
    Ok(StatusCode::NO_CONTENT)
}
