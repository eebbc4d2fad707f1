//! Signing in and out.

use std::net::SocketAddr;

use axum::extract::ConnectInfo;
use axum::http::HeaderMap;
use rapt_protocol::{Account, LinkToken, PasswordChange, Session, SignIn};

use super::SignOn;
use crate::shared::auth::{SetCookie, SignedIn, limiter};
use crate::shared::prelude::*;

async fn check_password(area: &SignOn, peer: SocketAddr, email: &str, password: String) -> Result<Option<Account>> {
    let (limiters, network) = (&area.auth.limiters, limiter::network(peer));
    let (account, hash) = area.store.credentials(email).await?.unzip();
    limiters.wrong_sign_in.check(network)?;
    limiters.wrong_password.take((network, email))?;
    if area.auth.passwords.verify(password, hash).await? {
        limiters.wrong_password.give_back((network, email));
        return Ok(account);
    }
    limiters.wrong_sign_in.take(network).map(|()| None)
}

pub async fn get_session(area: SignOn, headers: HeaderMap) -> Result<Json<Session>> {
    let by_database =
        async { area.auth.describe_session(Staff::find(&area.auth, &headers).await?.map(|staff| staff.account)).await };
    by_database.await.or_else(|failure| {
        let session = area.auth.session(&headers).filter(|_| failure.is_unavailable());
        let (account, school) = session.and_then(|session| area.auth.standby.session(&session)).ok_or(failure)?;
        Ok(Json(Session {
            needs_setup: false,
            demo: area.site.config.demo,
            school: Some(school),
            account: Some(account),
        }))
    })
}

pub async fn sign_in(
    area: SignOn,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Body(body): Body<SignIn>,
) -> Result<SignedIn> {
    let account = check_password(&area, peer, &input::email(&body.email)?, body.password).await?;
    let wrong = || Failure::new(ErrorCode::Unauthenticated, "The email address or the password is wrong.");
    area.auth.sign_in_as(account.ok_or_else(wrong)?).await
}

pub async fn sign_in_by_link(area: SignOn, Body(body): Body<LinkToken>) -> Result<SignedIn> {
    let account = area.store.session_account(&secrets::hash(&body.token)).await?.filter(|_| area.site.config.demo);
    let account = account.ok_or_else(|| Failure::new(ErrorCode::Unauthenticated, "This link does not work."))?;
    area.auth.sign_in_as(account).await
}

pub async fn sign_out(area: SignOn, staff: Result<Staff>) -> Result<(StatusCode, SetCookie)> {
    let ended = async { Ok::<_, Failure>(area.store.end_session(&staff?.session).await?) };
    match ended.await {
        // The browser forgets the session even while the database is away, or the next person would have it.
        Err(failure) if !failure.is_unavailable() => Err(failure),
        _ => Ok((StatusCode::NO_CONTENT, area.auth.forget_session())),
    }
}

pub async fn change_password(
    area: SignOn,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    staff: Staff,
    Body(body): Body<PasswordChange>,
) -> Result<StatusCode> {
    let checking = check_password(&area, peer, &staff.account.email, body.current);
    let (account, hash) = tokio::join!(checking, area.auth.passwords.hash(body.password));
    let account = account?.ok_or_else(|| Failure::invalid("current", "That is not your current password."))?;
    area.store.set_password(account.id, &hash?, &staff.session).await?;
    Ok(StatusCode::NO_CONTENT)
}
