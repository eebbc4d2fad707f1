//! Who is calling. A handler's arguments show who may.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, header};
use cookie::{Cookie, SameSite};
use rapt_protocol::admin::TokenScope;
use rapt_protocol::{Account, AccountId, ClassId, ErrorCode, Lesson, LessonId, Role, StudentId};
use rapt_store::{ClassRow, StudentRow, TokenHash};

use crate::admin::audit;
use crate::app::App;
use crate::error::{Failure, Result};
use crate::input::Param;
use crate::secrets;

pub(crate) const COOKIE: &str = "rapt_session";
/// Tells an API token from a student's secret, and lets a scanner for leaked secrets find it.
pub(crate) const TOKEN_PREFIX: &str = "rapt_";
const REVOCATION_CHECK: Duration = Duration::from_secs(5);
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
    let account = app.store.add_session(&secrets::hash(&token), account, SESSION_LIFETIME).await?;
    let disabled = || Failure::new(ErrorCode::Forbidden, "This account is disabled. Ask your school's admin.");
    audit::by_staff(&account.ok_or_else(disabled)?, None);
    Ok(set_cookie(app, &token, SESSION_LIFETIME))
}

pub(crate) fn forget_session(app: &App) -> SetCookie {
    set_cookie(app, "", Duration::ZERO)
}

pub(crate) fn session(app: &App, headers: &HeaderMap) -> Option<TokenHash> {
    // Another site on this host may have set a cookie that is not ASCII.
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == cookie_name(app));
    cookie.map(|cookie| secrets::hash(cookie.value()))
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Any member of staff who is signed in, or an API token that acts for one.
pub(crate) struct Staff {
    /// Its role is `Admin` only if the caller may act as one.
    pub account: Account,
    /// The hash of the session's cookie, or of the token.
    pub session: TokenHash,
    pub by_token: bool,
}

impl Staff {
    /// By the session's cookie alone.
    pub async fn find(app: &App, headers: &HeaderMap) -> Result<Option<Self>> {
        let Some(session) = session(app, headers) else { return Ok(None) };
        Ok(app.store.session_account(&session).await?.map(|account| Self { account, session, by_token: false }))
    }

    /// With a tutor token's classes.
    async fn identify(app: &App, parts: &Parts) -> Result<(Self, Option<Vec<ClassId>>)> {
        let Some(token) = bearer(&parts.headers).filter(|token| token.starts_with(TOKEN_PREFIX)) else {
            let staff = Self::find(app, &parts.headers).await?;
            let staff = staff.ok_or_else(|| Failure::new(ErrorCode::Unauthenticated, "Sign in first."))?;
            audit::by_staff(&staff.account, None);
            return Ok((staff, None));
        };
        let session = secrets::hash(token);
        let unknown = || Failure::new(ErrorCode::Unauthenticated, "This API token is unknown, revoked or expired.");
        let mut holder = app.store.token_holder(&session).await?.ok_or_else(unknown)?;
        audit::by_staff(&holder.account, Some(&holder.token_name));
        if holder.scope == TokenScope::Read && !parts.method.is_safe() {
            return Err(Failure::new(ErrorCode::Forbidden, "This API token may only read."));
        }
        if holder.scope != TokenScope::Admin {
            holder.account.role = Role::Teacher;
        }
        let classes = (holder.scope == TokenScope::Tutor).then_some(holder.classes);
        Ok((Self { account: holder.account, session, by_token: true }, classes))
    }

    /// For an open socket: returns once the caller has lost their session, their token or the class.
    ///
    /// A database that cannot be reached shuts nobody out.
    pub async fn revoked(&self, app: &App, class: ClassId) {
        loop {
            tokio::time::sleep(REVOCATION_CHECK).await;
            if let Ok(false) = self.still_reaches(app, class).await {
                return;
            }
        }
    }

    async fn still_reaches(&self, app: &App, class: ClassId) -> rapt_store::Result<bool> {
        let is_valid = if self.by_token {
            match app.store.token_holder(&self.session).await? {
                Some(holder) if holder.scope == TokenScope::Tutor => return Ok(holder.classes.contains(&class)),
                holder => holder.is_some(),
            }
        } else {
            app.store.session_account(&self.session).await?.is_some()
        };
        Ok(is_valid && !app.store.classes(self.account.id, Some(class)).await?.is_empty())
    }
}

pub(crate) struct Admin(pub Account);

/// Whoever may do what a tutor program does: a tutor token for its classes, and staff for those that they teach.
pub(crate) struct Tutor {
    /// Only for `revoked`, and to say who made something. A tutor token has none of this account's other rights.
    pub caller: Staff,
    pub classes: Vec<ClassId>,
}

impl Tutor {
    pub fn check(&self, class: ClassId) -> Result<()> {
        audit::about(class.0);
        self.classes.contains(&class).then_some(()).ok_or_else(|| Failure::not_found("class"))
    }
}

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
        match Self::identify(app, parts).await? {
            (staff, None) => Ok(staff),
            (_, Some(_)) => Err(Failure::new(ErrorCode::Forbidden, "A tutor token may not do that.")),
        }
    }
}

impl FromRequestParts<Arc<App>> for Tutor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let (caller, classes) = Staff::identify(app, parts).await?;
        let classes = match classes {
            Some(classes) => classes,
            None => app.store.class_ids(caller.account.id).await?,
        };
        Ok(Self { caller, classes })
    }
}

impl FromRequestParts<Arc<App>> for Admin {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let account = Staff::from_request_parts(parts, app).await?.account;
        match account.role {
            Role::Admin => Ok(Self(account)),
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
        match Self::by_database(parts, app).await {
            Err(failure) if failure.is_unavailable() => Self::by_standby(parts, app).await.ok_or(failure),
            outcome => outcome,
        }
    }
}

impl OwnLesson {
    async fn by_standby(parts: &mut Parts, app: &Arc<App>) -> Option<Self> {
        let session = session(app, &parts.headers).filter(|_| bearer(&parts.headers).is_none())?;
        let Param::<LessonId>(id) = Param::from_request_parts(parts, app).await.ok()?;
        let (account, lesson) = app.standby.lesson(&session, id)?;
        audit::by_staff(&account, None);
        Some(Self { lesson, teacher: Staff { account, session, by_token: false } })
    }

    async fn by_database(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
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
        let secret = bearer(&parts.headers).ok_or_else(unknown)?;
        let student = app.store.student(&secrets::hash(secret)).await?.ok_or_else(unknown)?;
        audit::by_student(student.id);
        Ok(Self(student))
    }
}

/// The student in the path, whose class the caller teaches.
pub(crate) struct OwnStudent(pub ClassId, pub StudentId);

impl FromRequestParts<Arc<App>> for OwnStudent {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let teacher = Staff::from_request_parts(parts, app).await?.account.id;
        let Param(id) = Param::from_request_parts(parts, app).await?;
        let (class, id) = app.store.own_student(teacher, id).await?.ok_or_else(|| Failure::not_found("student"))?;
        Ok(Self(class, id))
    }
}
