//! Staff accounts, for an admin.

use rapt_protocol::admin::{AccountChange, HandOver, StaffMember};
use rapt_protocol::{Account, AccountId, NewAccount, Role};
use rapt_store::NewAccountRow;
use rapt_store::admin::AccountRefusal;

use super::Administration;
use crate::shared::prelude::*;

impl From<AccountRefusal> for Failure {
    fn from(refusal: AccountRefusal) -> Self {
        let conflict = |message: &str| Self::new(ErrorCode::Conflict, message);
        match refusal {
            AccountRefusal::NoSuchAccount => Self::not_found("account"),
            AccountRefusal::EmailTaken => conflict("An account has that email address already.").in_field("email"),
            AccountRefusal::LastAdmin => conflict("The school needs an admin. Make somebody else one first."),
            AccountRefusal::OnlyTeacher(classes) => {
                conflict(&format!("Nobody else teaches {classes} of this account's classes. Hand them over first."))
            }
            AccountRefusal::NoSuccessor => {
                Self::invalid("to", "Classes can go only to another account that is in use.")
            }
        }
    }
}

pub async fn member(store: &Store, id: AccountId) -> Result<StaffMember> {
    store.staff(Some(id)).await?.pop().ok_or_else(|| Failure::not_found("account"))
}

pub async fn checked(area: &Administration, account: NewAccount) -> Result<NewAccountRow> {
    Ok(NewAccountRow {
        name: input::name(&area.site, "name", &account.name)?,
        email: input::email(&account.email)?,
        password_hash: area.auth.passwords.hash(account.password).await?,
        role: account.role,
    })
}

pub async fn list_accounts(State(store): State<Store>, _: Admin) -> Result<Json<Vec<Account>>> {
    Ok(Json(store.accounts().await?))
}

pub async fn add_account(
    area: Administration,
    _: Admin,
    Body(body): Body<NewAccount>,
) -> Result<(StatusCode, Json<Account>)> {
    let account = area.store.add_account(checked(&area, body).await?).await?;
    Ok((StatusCode::CREATED, Json(account.ok_or(AccountRefusal::EmailTaken)?)))
}

pub async fn list_staff(State(store): State<Store>, _: Admin) -> Result<Json<Vec<StaffMember>>> {
    Ok(Json(store.staff(None).await?))
}

pub async fn change_account(
    area: Administration,
    _: Admin,
    Param(id): Param<AccountId>,
    Body(mut change): Body<AccountChange>,
) -> Result<Json<StaffMember>> {
    change.name = change.name.map(|name| input::name(&area.site, "name", &name)).transpose()?;
    change.email = change.email.map(|email| input::email(&email)).transpose()?;
    let before = member(&area.store, id).await?;
    area.store.change_account(id, &change).await??;
    let after = member(&area.store, id).await?;
    let changes = [
        (before.name != after.name).then_some("renamed"),
        (before.email != after.email).then_some(after.email.as_str()),
        (before.role != after.role).then_some(if after.role == Role::Admin { "made admin" } else { "made teacher" }),
        (before.disabled != after.disabled).then_some(if after.disabled { "disabled" } else { "enabled" }),
    ];
    audit::detail([Some(before.email.as_str())].into_iter().chain(changes).flatten().collect::<Vec<_>>().join(", "));
    Ok(Json(after))
}

pub async fn remove_account(State(store): State<Store>, _: Admin, Param(id): Param<AccountId>) -> Result<StatusCode> {
    audit::detail(store.remove_account(id).await??);
    Ok(StatusCode::NO_CONTENT)
}

pub async fn hand_over_classes(
    State(store): State<Store>,
    _: Admin,
    Param(id): Param<AccountId>,
    Body(body): Body<HandOver>,
) -> Result<StatusCode> {
    let from = member(&store, id).await?.email;
    audit::detail(format!("{from} → {}", store.hand_over_classes(id, body.to).await??));
    Ok(StatusCode::NO_CONTENT)
}
