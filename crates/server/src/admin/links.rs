//! Invitations and password resets. The server sends no mail: an admin passes the link on.

use std::time::Duration;

use rapt_protocol::admin::{LinkPurpose, LinkUse, NewStaffInvitation, OneTimeLink, StaffInvitation, StaffInvitationId};
use rapt_protocol::{AccountId, LinkToken};
use rapt_store::admin::{AccountRefusal, AuditRecord, LinkFor};
use url::Url;

use super::{Administration, accounts};
use crate::shared::auth::SignedIn;
use crate::shared::prelude::*;

const INVITATION_LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);
const RESET_LIFETIME: Duration = Duration::from_secs(24 * 3600);

async fn make(
    store: &Store,
    site: &Url,
    purpose: LinkFor<'_>,
    made_by: Option<AccountId>,
) -> rapt_store::Result<Option<OneTimeLink>> {
    let lifetime = if matches!(purpose, LinkFor::Reset(_)) { RESET_LIFETIME } else { INVITATION_LIFETIME };
    let token = secrets::new_token();
    let expiry = store.add_account_link(&secrets::hash(&token), purpose, made_by, lifetime).await?;
    Ok(expiry.map(|expires_at| OneTimeLink { url: format!("{site}welcome#{token}"), expires_at }))
}

/// For the command line. None if no account that is in use has that address.
pub async fn reset_link(store: &Store, site: &Url, email: &str) -> rapt_store::Result<Option<OneTimeLink>> {
    let Some((account, _)) = store.credentials(&email.trim().to_lowercase()).await? else { return Ok(None) };
    let link = make(store, site, LinkFor::Reset(account.id), None).await?;
    if link.is_some() {
        store.write_audit(&[AuditRecord::of_system("rapt reset-password", Some(account.email))]).await?;
    }
    Ok(link)
}

fn spent() -> Failure {
    Failure::invalid("token", "This link has been used, or has expired. Ask your school's admin for a new one.")
}

async fn purpose(store: &Store, token: &str) -> Result<LinkPurpose> {
    store.link_purpose(&secrets::hash(token)).await?.ok_or_else(spent)
}

pub async fn list_staff_invitations(State(store): State<Store>, _: Admin) -> Result<Json<Vec<StaffInvitation>>> {
    Ok(Json(store.staff_invitations().await?))
}

pub async fn invite_staff(
    area: Administration,
    Admin(admin): Admin,
    Body(NewStaffInvitation { email, role }): Body<NewStaffInvitation>,
) -> Result<(StatusCode, Json<OneTimeLink>)> {
    let email = input::email(&email)?;
    audit::detail(format!("{email} ({role:?})"));
    let link = make(&area.store, &area.site.url, LinkFor::Invitation { email: &email, role }, Some(admin.id)).await?;
    Ok((StatusCode::CREATED, Json(link.ok_or(AccountRefusal::EmailTaken)?)))
}

pub async fn withdraw_staff_invitation(
    State(store): State<Store>,
    _: Admin,
    Param(id): Param<StaffInvitationId>,
) -> Result<StatusCode> {
    audit::detail(store.withdraw_invitation(id).await?.ok_or_else(|| Failure::not_found("invitation"))?);
    Ok(StatusCode::NO_CONTENT)
}

pub async fn make_reset_link(
    area: Administration,
    Admin(admin): Admin,
    Param(id): Param<AccountId>,
) -> Result<(StatusCode, Json<OneTimeLink>)> {
    audit::detail(accounts::member(&area.store, id).await?.email);
    let link = make(&area.store, &area.site.url, LinkFor::Reset(id), Some(admin.id)).await?;
    let disabled = || Failure::new(ErrorCode::Conflict, "This account is disabled. Enable it first.");
    Ok((StatusCode::CREATED, Json(link.ok_or_else(disabled)?)))
}

pub async fn check_account_link(State(store): State<Store>, Body(body): Body<LinkToken>) -> Result<Json<LinkPurpose>> {
    purpose(&store, &body.token).await.map(Json)
}

pub async fn use_account_link(area: Administration, Body(body): Body<LinkUse>) -> Result<SignedIn> {
    let is_new = purpose(&area.store, &body.token).await?.new_account;
    let name = if is_new { input::name(&area.site, "name", &body.name.unwrap_or_default())? } else { String::new() };
    let password = area.auth.passwords.hash(body.password).await?;
    let account = area.store.use_account_link(&secrets::hash(&body.token), name, password).await?;
    area.auth.sign_in_as(account.ok_or_else(spent)?).await
}
