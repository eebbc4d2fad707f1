//! Staff accounts, for an admin.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use rapt_protocol::{Account, ErrorCode, NewAccount};
use rapt_store::NewAccountRow;

use crate::app::{App, Shared};
use crate::auth::Admin;
use crate::error::{Failure, Result};
use crate::input::{self, Body};

pub(super) async fn checked(app: &App, account: NewAccount) -> Result<NewAccountRow> {
    Ok(NewAccountRow {
        name: input::name(app, "name", &account.name)?,
        email: input::email(&account.email)?,
        password_hash: app.passwords.hash(account.password).await?,
        role: account.role,
    })
}

pub(super) async fn list_accounts(State(app): Shared, _: Admin) -> Result<Json<Vec<Account>>> {
    Ok(Json(app.store.accounts().await?))
}

pub(super) async fn add_account(
    State(app): Shared,
    _: Admin,
    Body(body): Body<NewAccount>,
) -> Result<(StatusCode, Json<Account>)> {
    let account = app.store.add_account(checked(&app, body).await?).await?;
    let taken = || Failure::new(ErrorCode::Conflict, "An account has that email address already.").in_field("email");
    Ok((StatusCode::CREATED, Json(account.ok_or_else(taken)?)))
}
