//! Signing in and out.

use std::net::SocketAddr;

use axum::Json;
use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, StatusCode};
use rapt_protocol::{Account, ErrorCode, PasswordChange, Session, SignIn, SignInLink};

use crate::app::{App, Shared};
use crate::auth::{self, SetCookie, Staff};
use crate::error::{Failure, Result};
use crate::input::{self, Body};
use crate::{limiter, secrets};

pub(crate) type SignedIn = (SetCookie, Json<Session>);

async fn describe(app: &App, account: Option<Account>) -> Result<Json<Session>> {
    let school = app.store.school().await?;
    let (needs_setup, demo) = (school.is_none(), app.config.demo);
    Ok(Json(Session { needs_setup, demo, school: school.filter(|_| account.is_some()), account }))
}

pub(crate) async fn sign_in_as(app: &App, account: Account) -> Result<SignedIn> {
    Ok((auth::open_session(app, account.id).await?, describe(app, Some(account)).await?))
}

async fn check_password(app: &App, peer: SocketAddr, email: &str, password: String) -> Result<Option<Account>> {
    let (limiters, network) = (&app.limiters, limiter::network(peer));
    let (account, hash) = app.store.credentials(email).await?.unzip();
    limiters.wrong_sign_in.check(network)?;
    limiters.wrong_password.take((network, email))?;
    if app.passwords.verify(password, hash).await? {
        limiters.wrong_password.give_back((network, email));
        return Ok(account);
    }
    limiters.wrong_sign_in.take(network).map(|()| None)
}

pub(super) async fn get_session(State(app): Shared, headers: HeaderMap) -> Result<Json<Session>> {
    let by_database = async { describe(&app, Staff::find(&app, &headers).await?.map(|staff| staff.account)).await };
    by_database.await.or_else(|failure| {
        let session = auth::session(&app, &headers).filter(|_| failure.is_unavailable());
        let (account, school) = session.and_then(|session| app.standby.session(&session)).ok_or(failure)?;
        Ok(Json(Session { needs_setup: false, demo: app.config.demo, school: Some(school), account: Some(account) }))
    })
}

pub(super) async fn sign_in(
    State(app): Shared,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Body(body): Body<SignIn>,
) -> Result<SignedIn> {
    let account = check_password(&app, peer, &input::email(&body.email)?, body.password).await?;
    let wrong = || Failure::new(ErrorCode::Unauthenticated, "The email address or the password is wrong.");
    sign_in_as(&app, account.ok_or_else(wrong)?).await
}

pub(super) async fn sign_in_by_link(State(app): Shared, Body(body): Body<SignInLink>) -> Result<SignedIn> {
    let account = app.store.session_account(&secrets::hash(&body.token)).await?.filter(|_| app.config.demo);
    sign_in_as(&app, account.ok_or_else(|| Failure::new(ErrorCode::Unauthenticated, "This link does not work."))?).await
}

pub(super) async fn sign_out(State(app): Shared, staff: Result<Staff>) -> Result<(StatusCode, SetCookie)> {
    let ended = async { Ok::<_, Failure>(app.store.end_session(&staff?.session).await?) };
    match ended.await {
        // The browser forgets the session even while the database is away, or the next person would have it.
        Err(failure) if !failure.is_unavailable() => Err(failure),
        _ => Ok((StatusCode::NO_CONTENT, auth::forget_session(&app))),
    }
}

pub(super) async fn change_password(
    State(app): Shared,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    staff: Staff,
    Body(body): Body<PasswordChange>,
) -> Result<StatusCode> {
    let checking = check_password(&app, peer, &staff.account.email, body.current);
    let (account, hash) = tokio::join!(checking, app.passwords.hash(body.password));
    let account = account?.ok_or_else(|| Failure::invalid("current", "That is not your current password."))?;
    app.store.set_password(account.id, &hash?, &staff.session).await?;
    Ok(StatusCode::NO_CONTENT)
}
