//! Who is calling. A handler's arguments show who may.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, header};
use cookie::{Cookie, SameSite};
use rapt_protocol::{Account, AccountId, ClassId, ErrorCode, Lesson, LessonId, Role};
use rapt_store::{ClassRow, StudentRow, TokenHash};

use crate::app::App;
use crate::error::{Failure, Result};
use crate::input::Param;
use crate::secrets;

pub(crate) const COOKIE: &str = "rapt_session";
const SESSION_LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);

pub(crate) type SetCookie = [(HeaderName, String); 1];

/// Browsers share cookies between ports, so the demo would otherwise sign a teacher out of the real server.
fn cookie_name(app: &App) -> &'static str {
    if app.config.demo { "rapt_demo_session" } else { COOKIE }
}

fn set_cookie(app: &App, token: &str, lifetime: Duration) -> SetCookie {
    let cookie = Cookie::build((cookie_name(app), token)).path("/").http_only(true).same_site(SameSite::Lax);
    let lifetime = cookie::time::Duration::seconds(lifetime.as_secs() as i64);
    [(header::SET_COOKIE, cookie.secure(app.url.scheme() == "https").max_age(lifetime).to_string())]
}

pub(crate) async fn open_session(app: &App, account: AccountId) -> Result<SetCookie> {
    let token = secrets::new_token();
    app.store.add_session(&secrets::hash(&token), account, SESSION_LIFETIME).await?;
    Ok(set_cookie(app, &token, SESSION_LIFETIME))
}

pub(crate) fn forget_session(app: &App) -> SetCookie {
    set_cookie(app, "", Duration::ZERO)
}

/// Any member of staff who is signed in.
pub(crate) struct Staff {
    pub account: Account,
    pub session: TokenHash,
}

impl Staff {
    pub async fn find(app: &App, headers: &HeaderMap) -> Result<Option<Self>> {
        // Another site on this host may have set a cookie that is not ASCII.
        let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == cookie_name(app));
        let Some(session) = cookie.map(|cookie| secrets::hash(cookie.value())) else { return Ok(None) };
        Ok(app.store.session_account(&session).await?.map(|account| Self { account, session }))
    }
}

pub(crate) struct Admin;

/// The class in the path, which the caller teaches.
pub(crate) struct OwnClass(pub ClassRow);

/// The lesson in the path, whose class the caller teaches.
pub(crate) struct OwnLesson {
    pub lesson: Lesson,
    pub teacher: Staff,
}

/// The student whose secret is the bearer token.
pub(crate) struct Student(pub StudentRow);

impl FromRequestParts<Arc<App>> for Staff {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        Self::find(app, &parts.headers).await?.ok_or_else(|| Failure::new(ErrorCode::Unauthenticated, "Sign in first."))
    }
}

impl FromRequestParts<Arc<App>> for Admin {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        match Staff::from_request_parts(parts, app).await?.account.role {
            Role::Admin => Ok(Self),
            Role::Teacher => Err(Failure::new(ErrorCode::Forbidden, "Only an admin may do that.")),
        }
    }
}

impl FromRequestParts<Arc<App>> for OwnClass {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let teacher = Staff::from_request_parts(parts, app).await?;
        let Param::<ClassId>(id) = Param::from_request_parts(parts, app).await?;
        app.store
            .classes(teacher.account.id, Some(id))
            .await?
            .pop()
            .map(Self)
            .ok_or_else(|| Failure::not_found("class"))
    }
}

impl FromRequestParts<Arc<App>> for OwnLesson {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let teacher = Staff::from_request_parts(parts, app).await?;
        let Param::<LessonId>(id) = Param::from_request_parts(parts, app).await?;
        let lesson = app.store.lesson(teacher.account.id, id).await?.ok_or_else(|| Failure::not_found("lesson"))?;
        Ok(Self { lesson, teacher })
    }
}

impl FromRequestParts<Arc<App>> for Student {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let unknown = || Failure::new(ErrorCode::Unauthenticated, "No student has that secret.");
        let header = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let secret = header.and_then(|header| header.strip_prefix("Bearer ")).ok_or_else(unknown)?;
        app.store.student(&secrets::hash(secret)).await?.map(Self).ok_or_else(unknown)
    }
}
