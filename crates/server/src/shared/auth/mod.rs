//! Sessions and passwords, and who is calling.

pub mod limiter;

mod callers;
mod passwords;
mod standby;

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::http::{HeaderMap, HeaderName, header};
use cookie::{Cookie, SameSite};
use rapt_protocol::{Account, AccountId, ErrorCode, Session};
use rapt_store::{Store, TokenHash};

use super::error::{Failure, Result};
use super::secrets;
use super::site::Site;
use crate::shared::audit;

pub(crate) use callers::*;

pub(crate) const COOKIE: &str = "rapt_session";
const SESSION_LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);

pub(crate) type SetCookie = [(HeaderName, String); 1];
pub(crate) type SignedIn = (SetCookie, Json<Session>);

#[derive(Clone)]
pub(crate) struct Auth {
    store: Store,
    site: Site,
    pub passwords: Arc<passwords::Passwords>,
    pub limiters: Arc<limiter::Limiters>,
    pub standby: Arc<standby::Standby>,
}

impl Auth {
    pub fn new(store: Store, site: Site) -> Self {
        let limiters = Arc::new(limiter::Limiters::new(&site.config.limits));
        Self { store, site, passwords: Arc::default(), limiters, standby: Arc::default() }
    }

    /// Browsers share cookies between ports, so the demo would otherwise sign a teacher out of the real server.
    fn cookie_name(&self) -> &'static str {
        if self.site.config.demo { "rapt_demo_session" } else { COOKIE }
    }

    fn set_cookie(&self, token: &str, lifetime: Duration) -> SetCookie {
        let cookie = Cookie::build((self.cookie_name(), token)).path("/").http_only(true).same_site(SameSite::Lax);
        let lifetime = cookie::time::Duration::seconds(lifetime.as_secs() as i64);
        [(header::SET_COOKIE, cookie.secure(self.site.url.scheme() == "https").max_age(lifetime).to_string())]
    }

    pub async fn open_session(&self, account: AccountId) -> Result<SetCookie> {
        let token = secrets::new_token();
        let account = self.store.add_session(&secrets::hash(&token), account, SESSION_LIFETIME).await?;
        let disabled = || Failure::new(ErrorCode::Forbidden, "This account is disabled. Ask your school's admin.");
        audit::by_staff(&account.ok_or_else(disabled)?, None);
        Ok(self.set_cookie(&token, SESSION_LIFETIME))
    }

    pub async fn sign_in_as(&self, account: Account) -> Result<SignedIn> {
        Ok((self.open_session(account.id).await?, self.describe_session(Some(account)).await?))
    }

    pub async fn describe_session(&self, account: Option<Account>) -> Result<Json<Session>> {
        let school = self.store.school().await?;
        let (needs_setup, demo) = (school.is_none(), self.site.config.demo);
        Ok(Json(Session { needs_setup, demo, school: school.filter(|_| account.is_some()), account }))
    }

    pub fn forget_session(&self) -> SetCookie {
        self.set_cookie("", Duration::ZERO)
    }

    pub fn session(&self, headers: &HeaderMap) -> Option<TokenHash> {
        // Another site on this host may have set a cookie that is not ASCII.
        let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == self.cookie_name());
        cookie.map(|cookie| secrets::hash(cookie.value()))
    }
}
